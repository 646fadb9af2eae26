"""An engine that is a program: requests go to its standard input, and answers come from its output.

`_Process` owns the program and its pipes, and sees that nothing which it starts outlives it.
`PipeTransport` picks the answers out of its output, past any log lines, and says what is wrong when
none comes: a crash, a hang, a missing flush or a missing newline.
"""

import fcntl
import os
import select
import signal
import subprocess
import termios
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any

from zadan.errors import InputError
from zadan.game.lines import Line
from zadan.oracle.transports import base
from zadan.oracle.transports.base import (
    MOST_BYTES,
    Deadlines,
    Transport,
    TransportError,
    as_answer,
    text_of,
    timed_out,
)
from zadan.text.spelling import quote

try:
    import psutil
except ImportError:  # in a slim install, only the process group is ended
    psutil = None  # type: ignore[assignment]

_CHUNK = 2**16
_KEPT_ERROR_BYTES = 2_000
_KEPT_ERROR_LINES = 12
_MOST_LINES = 200_000  # from one answer to the next
_SECONDS_TO_START = 60  # on top of the time-out, while the first request lies unread
_SECONDS_TO_FLUSH = 2
_SECONDS_TO_EXIT = 0.5
# A wait is counted in ticks, so that time in which zadan itself could not run is not counted.
_TICK = 0.25


class _Process:
    def __init__(self, command: Sequence[str]) -> None:
        self.popen = _start(command)
        assert self.popen.stdin and self.popen.stdout and self.popen.stderr
        self.input, self.output, self.errors = (
            self.popen.stdin,
            self.popen.stdout,
            self.popen.stderr,
        )
        self._open = {self.output.fileno(), self.errors.fileno()}
        self._poll = select.poll()
        for descriptor in self._open:
            self._poll.register(descriptor, select.POLLIN)
        self._last_errors = b""
        self._descendants: set[Any] = set()

    def write(self, data: bytes) -> None:
        """`data` must fit in the pipe. If the engine has gone, the next `read` says so."""
        with suppress(BrokenPipeError):
            self.input.write(data)

    def has_unread_input(self) -> bool:
        """False where the system cannot tell."""
        with suppress(OSError):
            return any(fcntl.ioctl(self.input, termios.FIONREAD, bytes(4)))
        return False

    @property
    def has_closed_output(self) -> bool:
        return self.output.fileno() not in self._open

    def read(self, seconds: float) -> bytes | None:
        """More standard output: `b""` at its end, and None if there is none yet."""
        return b"" if self.has_closed_output else self._read_ready(seconds)

    def _read_ready(self, seconds: float) -> bytes | None:
        output = None
        for descriptor, _ in self._poll.poll(seconds * 1_000):
            data = os.read(descriptor, _CHUNK)
            if not data:
                self._poll.unregister(descriptor)
                self._open.remove(descriptor)
            if descriptor == self.output.fileno():
                output = data
            else:
                self._last_errors = (self._last_errors + data)[-_KEPT_ERROR_BYTES:]
        return output

    def end_input(self) -> None:
        self.note_descendants()
        self.input.close()

    def ending(self) -> str | None:
        """How the process ended, if it does so in a moment: `exited with status 1`."""
        deadline = monotonic() + _SECONDS_TO_EXIT
        while self._open and (left := deadline - monotonic()) > 0:
            self._read_ready(left)
        with suppress(subprocess.TimeoutExpired):
            self.popen.wait(max(deadline - monotonic(), 0))
        status = self.popen.returncode
        if status is None:
            return None
        if status < 0:
            return f"was killed by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"

    def error_lines(self) -> list[str]:
        return self._last_errors.decode("utf-8", "replace").splitlines()[-_KEPT_ERROR_LINES:]

    def note_descendants(self) -> None:
        """One that leaves the process group can be found only while its parent lives."""
        if psutil and self.popen.returncode is None:
            with suppress(psutil.Error):
                self._descendants.update(psutil.Process(self.popen.pid).children(recursive=True))

    def close(self) -> None:
        try:
            self.end_input()
            self.ending()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.popen.pid, signal.SIGKILL)
            for descendant in self._descendants:
                with suppress(psutil.Error):
                    descendant.kill()
            self.popen.wait()
            for stream in (self.input, self.output, self.errors):
                stream.close()


def _start(command: Sequence[str]) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        advice = "Check the path, and put the interpreter before a script: node engine.mjs"
        if len(command) == 1 and " " in command[0] and isinstance(error, FileNotFoundError):
            advice = "If that is a program and its arguments, leave off the quotes"
        raise InputError(
            f"cannot start the engine {quote(command[0], 300)}: {cause}. {advice}"
        ) from None


class PipeTransport(Transport):
    def __init__(self, command: Sequence[str], deadlines: Deadlines) -> None:
        self._command, self._deadlines = command, deadlines
        self._process: _Process | None = None
        self._lines: deque[bytes] = deque()
        self._unfinished = bytearray()
        self._log_line: str | None = None  # the latest, since the last answer
        self._waited = 0.0  # for the answer at hand

    @property
    def is_new(self) -> bool:
        return self._process is None

    def ask(self, requests: Sequence[str]) -> Iterator[Line]:
        is_first = self._process is None
        process = self._process = self._process or _Process(self._command)
        process.write("\n".join([*requests, ""]).encode())
        for _ in requests:
            self._log_line, self._waited = None, 0
            seconds = self._deadlines.timeout
            answer = self._first_answer(process) if is_first else self._answer(process, seconds)
            if answer is None:
                raise self._diagnose_silence(process)
            is_first = False
            yield answer

    def explain(self, error: TransportError) -> TransportError:
        lines = [str(error)]
        if self._log_line:
            lines.append(
                f"Its last other output was {quote(self._log_line, 200)}. An answer is one JSON"
                ' object on one line, with "id" and "state", "refused" or "misdeal"'
            )
        if self._process and (errors := self._process.error_lines()):
            lines += ["The end of its standard error:", *(f"  {line}" for line in errors)]
        return TransportError(error.symptom, "\n".join(lines))

    def close(self) -> None:
        process, self._process = self._process, None
        self._lines.clear()
        self._unfinished.clear()
        if process:
            process.close()

    def _first_answer(self, process: _Process) -> Line | None:
        """An engine that has yet to read its input is still starting, and is given longer."""
        timeout = self._deadlines.timeout
        answer = self._answer(process, timeout + _SECONDS_TO_START, process.has_unread_input)
        if answer is None and not process.has_unread_input():
            answer = self._answer(process, timeout, lambda: True) or self._answer(
                process, base.SECONDS_TO_WARM_UP, lambda: not self._lacks_a_newline()
            )
        process.note_descendants()
        return answer

    def _answer(
        self, process: _Process, seconds: float, goes_on: Callable[[], bool] | None = None
    ) -> Line | None:
        """None if standard output ends, or the wait does."""
        size = count = 0
        while size <= MOST_BYTES and count <= _MOST_LINES:
            while self._lines:
                if answer := self._answer_on(self._lines.popleft()):
                    return answer
            if seconds <= 0 or (goes_on and not goes_on()):
                return None
            began = monotonic()
            data = process.read(min(seconds, _TICK, self._deadlines.time_left()))
            if data == b"":
                return None
            waited = min(monotonic() - began, _TICK)
            seconds, self._waited = seconds - waited, self._waited + waited
            if data:
                size, count = size + len(data), count + self._take_lines(data)
        raise TransportError(
            "flood", f"endless output: the engine wrote {size:,} bytes, and no answer"
        )

    def _take_lines(self, data: bytes) -> int:
        *ended, rest = data.split(b"\n")
        if ended and self._unfinished:
            ended[0] = bytes(self._unfinished) + ended[0]
            self._unfinished.clear()
        self._lines.extend(ended)
        self._unfinished += rest
        return len(ended)

    def _answer_on(self, line: bytes) -> Line | None:
        answer = as_answer(line)
        if answer is None and (text := text_of(line)):
            self._log_line = text
            self.first_log_line = self.first_log_line or text
        return answer

    def _lacks_a_newline(self) -> bool:
        return as_answer(bytes(self._unfinished)) is not None

    def _diagnose_silence(self, process: _Process) -> TransportError:
        seconds = max(self._deadlines.timeout, int(self._waited))
        if self._answer_on(bytes(self._unfinished)):
            message = "the answer has no newline after it. End each answer with one, and flush"
            return TransportError("no newline", message)
        if ending := process.ending():
            return TransportError("crash", f"the engine crashed: it {ending} before it answered")
        if process.has_closed_output:
            return TransportError("crash", "the engine closed its standard output unanswered")
        process.end_input()
        if self._answer(process, _SECONDS_TO_FLUSH) or self._lacks_a_newline():
            message = (
                f"no answer came for {seconds:g} s, until the engine's input was closed. Flush"
                " standard output after each answer, and answer each line as soon as it is read."
                " If it is only slow, it needs a longer --timeout"
            )
            return TransportError("no flush", message)
        return timed_out(seconds)
