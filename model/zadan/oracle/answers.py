"""Answers that are known by heart. Decoding them is most of a later run's work, so it is put off.

An answer is known only if these very bytes were judged right before, for the same request of the
same plan. So a verdict does not depend on what is remembered.
"""

import marshal
from collections.abc import Iterator
from hashlib import sha256

from zadan import cache
from zadan.game.lines import Line
from zadan.oracle.transports.base import as_answer

_DIGEST_BYTES = 16
_MOST_ANSWERS = 200_000
_RUNS_KEPT = 8


class Answers:
    """Those of one game. One that came as bytes is decoded when it is looked at."""

    def __init__(self) -> None:
        self._answers: list[Line | bytes] = []
        self.append, self.clear = self._answers.append, self._answers.clear

    def __len__(self) -> int:
        return len(self._answers)

    def __getitem__(self, at: int) -> Line:
        answer = self._answers[at]
        if isinstance(answer, bytes):
            answer = self._answers[at] = as_answer(answer) or {}
        return answer

    def __iter__(self) -> Iterator[Line]:
        return (self[at] for at in range(len(self)))


class RightAnswers:
    """By its digest, the fields of each answer that was right in the last run under this key."""

    def __init__(self, key: str) -> None:
        self._key = key
        stored = cache.load("answers", key)
        self._earlier: dict[bytes, tuple[str, ...]] = marshal.loads(stored) if stored else {}
        self._now: dict[bytes, tuple[str, ...]] = {}
        self._fields: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._latest: bytes | None = None
        self._has_news = False

    def recall(self, request: bytes, text: bytes) -> tuple[str, ...] | None:
        """The fields of the text's state, if it is known to be the right answer."""
        self._latest = sha256(request + text).digest()[:_DIGEST_BYTES]
        fields = self._earlier.get(self._latest)
        if fields is not None:
            self._now[self._latest], self._latest = fields, None
        return fields

    def learn(self, fields: tuple[str, ...]) -> None:
        """The text that was last asked about has been judged right."""
        if self._latest and len(self._now) < _MOST_ANSWERS:
            self._now[self._latest] = self._fields.setdefault(fields, fields)
            self._latest, self._has_news = None, True

    def store(self) -> None:
        if self._has_news:
            cache.store("answers", self._key, marshal.dumps(self._now), kept=_RUNS_KEPT)
