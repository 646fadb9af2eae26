"""Talking to an engine that is a program, and saying what is wrong when it does not answer."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from time import monotonic

from zadan import limits
from zadan.game.lines import Line
from zadan.oracle.engine import Breakdown, Symptom, check_id
from zadan.oracle.process import Process
from zadan.text.spelling import quote

SECONDS_TO_START = 8  # on top of the time-out, for the first answer
_SECONDS_TO_FLUSH = 1
# On standard output, between two answers.
_MOST_BYTES = 8 * limits.LINE_LENGTH
_MOST_LINES = 200_000


class Wire:
    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self.process = Process(command)
        self.timeout = timeout
        self.has_answered = False
        self.lines: deque[bytes] = deque()
        self.unfinished = bytearray()
        self.first_log_line: str | None = None
        self.log_line: str | None = None  # the latest, since the last answer

    def ask(self, requests: Sequence[Line]) -> Iterator[Line]:
        self.process.write("".join(json.dumps(request) + "\n" for request in requests).encode())
        for request in requests:
            answer = self._await_answer()
            try:
                yield check_id(answer, request)
            except Breakdown as wrong:
                raise self._breakdown(wrong.symptom, str(wrong)) from None
            self.log_line = None

    def close(self) -> None:
        self.process.close()

    def _await_answer(self) -> Line:
        seconds = self.timeout + (0 if self.has_answered else SECONDS_TO_START)
        answer = self._read_answer(monotonic() + seconds)
        if answer is None:
            raise self._diagnose_silence(seconds)
        if not self.has_answered:
            self.has_answered = True
            self.process.note_descendants()
        return answer

    def _read_answer(self, deadline: float) -> Line | None:
        """None if standard output ends or the time runs out."""
        size = count = 0
        while size <= _MOST_BYTES and count <= _MOST_LINES:
            while self.lines:
                if answer := self._answer_on(self.lines.popleft()):
                    return answer
            data = self.process.read(deadline)
            if not data:
                return None
            *ended, rest = data.split(b"\n")
            size, count = size + len(data), count + len(ended)
            for part in ended:
                self.lines.append(bytes(self.unfinished) + part)
                self.unfinished.clear()
            self.unfinished += rest
        message = f"endless output: the engine wrote {size:,} bytes, and no answer"
        raise self._breakdown("flood", message)

    def _answer_on(self, line: bytes) -> Line | None:
        text = line.decode("utf-8", "replace").strip().lstrip("\ufeff")
        answer = _as_answer(text)
        if text and answer is None:
            self.log_line = text
            self.first_log_line = self.first_log_line or text
        return answer

    def _diagnose_silence(self, seconds: float) -> Breakdown:
        if self._answer_on(bytes(self.unfinished)):
            message = "the answer has no newline after it. End each answer with one, and flush"
            return self._breakdown("no newline", message)
        if ending := self.process.ending():
            return self._breakdown("crash", f"the engine crashed: it {ending} before it answered")
        if self.process.read(monotonic()) == b"":
            return self._breakdown("crash", "the engine closed its standard output unanswered")
        if self._answers_once_input_ends():
            message = (
                f"no answer came for {seconds:g} s, until the engine's input was closed. Flush"
                " standard output after each answer, and answer each line as soon as it is read"
            )
            return self._breakdown("no flush", message)
        message = (
            f"the engine timed out: no answer came for {seconds:g} s."
            " Either it hangs, or it needs a longer --timeout"
        )
        return self._breakdown("hang", message)

    def _answers_once_input_ends(self) -> bool:
        self.process.end_input()
        answer = self._read_answer(monotonic() + _SECONDS_TO_FLUSH)
        return bool(answer or self._answer_on(bytes(self.unfinished)))

    def _breakdown(self, symptom: Symptom, message: str) -> Breakdown:
        lines = [message]
        if self.log_line:
            lines.append(
                f"Its last other output was {quote(self.log_line, 200)}. An answer is one JSON"
                ' object on one line, with "id" and "state", "refused" or "misdeal"'
            )
        if errors := self.process.error_lines():
            lines += ["The end of its standard error:", *(f"  {line}" for line in errors)]
        return Breakdown(symptom, "\n".join(lines))


def _as_answer(text: str) -> Line | None:
    """Anything else is taken for a log line, even if it is JSON."""
    if not text.startswith("{"):
        return None
    try:
        line: Line = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if "id" not in line:
        state = line.get("state")
        return line if isinstance(state, dict) and len(line) == 1 else None
    return line if line.keys() & {"state", "refused", "misdeal", "error"} else None
