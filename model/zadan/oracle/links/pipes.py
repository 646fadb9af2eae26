"""Talking to an engine that is a program, and saying what is wrong when it does not answer."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from time import monotonic

from zadan import limits
from zadan.game.lines import Line
from zadan.oracle.links import link
from zadan.oracle.links.link import (
    IsKnown,
    Link,
    LinkError,
    Patience,
    as_answer,
    text_of,
    timed_out,
)
from zadan.oracle.links.process import Process
from zadan.text.spelling import quote

SECONDS_TO_START = 60  # on top of the time-out, while the first request lies unread
_SECONDS_TO_FLUSH = 2
# A wait is counted in ticks, so that time in which zadan itself could not run is not counted.
_TICK = 0.25
# On standard output, between two answers.
_MOST_BYTES = 8 * limits.LINE_LENGTH
_MOST_LINES = 200_000


class PipeLink(Link):
    def __init__(self, command: Sequence[str], patience: Patience) -> None:
        self._command, self._patience = command, patience
        self._process: Process | None = None
        self._lines: deque[bytes] = deque()
        self._unfinished = bytearray()
        self._log_line: str | None = None  # the latest, since the last answer
        self._is_known: IsKnown = lambda _: False
        self._waited = 0.0  # for the answer at hand

    @property
    def is_new(self) -> bool:
        return self._process is None

    def ask(self, requests: Sequence[str], is_known: IsKnown) -> Iterator[Line | bytes]:
        self._is_known = is_known
        is_first = self._process is None
        process = self._process = self._process or Process(self._command)
        process.write("\n".join([*requests, ""]).encode())
        for _ in requests:
            self._log_line, self._waited = None, 0
            seconds = self._patience.timeout
            answer = self._first_answer(process) if is_first else self._answer(process, seconds)
            if answer is None:
                raise self._diagnose_silence(process)
            is_first = False
            yield answer

    def explain(self, error: LinkError) -> LinkError:
        lines = [str(error)]
        if self._log_line:
            lines.append(
                f"Its last other output was {quote(self._log_line, 200)}. An answer is one JSON"
                ' object on one line, with "id" and "state", "refused" or "misdeal"'
            )
        if self._process and (errors := self._process.error_lines()):
            lines += ["The end of its standard error:", *(f"  {line}" for line in errors)]
        return LinkError(error.symptom, "\n".join(lines))

    def close(self) -> None:
        process, self._process = self._process, None
        self._lines.clear()
        self._unfinished.clear()
        if process:
            process.close()

    def _first_answer(self, process: Process) -> Line | bytes | None:
        """An engine that has yet to read its input is still starting, and is given longer."""
        timeout = self._patience.timeout
        answer = self._answer(process, timeout + SECONDS_TO_START, process.has_unread_input)
        if answer is None and not process.has_unread_input():
            answer = self._answer(process, timeout, lambda: True) or self._answer(
                process, link.SECONDS_TO_WARM_UP, lambda: not self._lacks_a_newline()
            )
        process.note_descendants()
        return answer

    def _answer(
        self, process: Process, seconds: float, goes_on: Callable[[], bool] | None = None
    ) -> Line | bytes | None:
        """None if standard output ends, or the wait does."""
        size = count = 0
        while size <= _MOST_BYTES and count <= _MOST_LINES:
            while self._lines:
                if answer := self._answer_on(self._lines.popleft()):
                    return answer
            if seconds <= 0 or (goes_on and not goes_on()):
                return None
            began = monotonic()
            data = process.read(min(seconds, _TICK, self._patience.time_left()))
            if data == b"":
                return None
            waited = min(monotonic() - began, _TICK)
            seconds, self._waited = seconds - waited, self._waited + waited
            if data:
                size, count = size + len(data), count + self._take_lines(data)
        raise LinkError("flood", f"endless output: the engine wrote {size:,} bytes, and no answer")

    def _take_lines(self, data: bytes) -> int:
        *ended, rest = data.split(b"\n")
        if ended and self._unfinished:
            ended[0] = bytes(self._unfinished) + ended[0]
            self._unfinished.clear()
        self._lines.extend(ended)
        self._unfinished += rest
        return len(ended)

    def _answer_on(self, line: bytes) -> Line | bytes | None:
        answer = line if self._is_known(line) else as_answer(line)
        if answer is None and (text := text_of(line)):
            self._log_line = text
            self.first_log_line = self.first_log_line or text
        return answer

    def _lacks_a_newline(self) -> bool:
        return as_answer(bytes(self._unfinished)) is not None

    def _diagnose_silence(self, process: Process) -> LinkError:
        seconds = max(self._patience.timeout, int(self._waited))
        if self._answer_on(bytes(self._unfinished)):
            message = "the answer has no newline after it. End each answer with one, and flush"
            return LinkError("no newline", message)
        if ending := process.ending():
            return LinkError("crash", f"the engine crashed: it {ending} before it answered")
        if process.has_closed_output:
            return LinkError("crash", "the engine closed its standard output unanswered")
        process.end_input()
        if self._answer(process, _SECONDS_TO_FLUSH) or self._lacks_a_newline():
            message = (
                f"no answer came for {seconds:g} s, until the engine's input was closed. Flush"
                " standard output after each answer, and answer each line as soon as it is read."
                " If it is only slow, it needs a longer --timeout"
            )
            return LinkError("no flush", message)
        return timed_out(seconds)
