"""An engine's process and its pipes. Nothing that it starts outlives it."""

import fcntl
import os
import select
import signal
import subprocess
import termios
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import Any

from zadan.errors import InputError
from zadan.resources import usable_cores
from zadan.text.spelling import quote

try:
    import psutil
except ImportError:  # in a slim install, only the process group is ended
    psutil = None  # type: ignore[assignment]

_CHUNK = 2**16
_LOOKS_BEFORE_SLEEP = 150
_KEPT_ERROR_BYTES = 2_000
_KEPT_ERROR_LINES = 12
_SECONDS_TO_EXIT = 0.5


class Process:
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
        self._looks = _LOOKS_BEFORE_SLEEP if usable_cores() > 1 else 0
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
        for descriptor, _ in self._ready(seconds):
            data = os.read(descriptor, _CHUNK)
            if not data:
                self._poll.unregister(descriptor)
                self._open.remove(descriptor)
            if descriptor == self.output.fileno():
                output = data
            else:
                self._last_errors = (self._last_errors + data)[-_KEPT_ERROR_BYTES:]
        return output

    def _ready(self, seconds: float) -> list[tuple[int, int]]:
        """To be woken takes as long as a quick engine's answer, so look for a moment first."""
        for _ in range(self._looks):
            if ready := self._poll.poll(0):
                return ready
        return self._poll.poll(seconds * 1_000)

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
