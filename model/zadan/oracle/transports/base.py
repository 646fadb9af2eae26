"""What every transport has in common: how it is used, how it fails, and what counts as an answer.

A `TransportError` is the engine's fault. What is not raises something else: `InputError` for an
engine that cannot be reached at all, `NoVerdict` for a server that stays too busy, `TimeUp` and
`Interrupted`.
"""

import json
import math
from collections.abc import Iterator, Sequence
from time import monotonic
from typing import Literal, Protocol

from zadan import limits
from zadan.errors import InputError
from zadan.game.lines import Line

Symptom = Literal[
    "crash",
    "hang",
    "no flush",
    "no newline",
    "flood",
    "wrong id",
    "not JSON",
    "connection",
    "unreachable",
]
SILENCES = ("hang", "no flush", "no newline")
# On top of the time-out, for the first answer.
SECONDS_TO_WARM_UP = 30
MOST_BYTES = 8 * limits.LINE_LENGTH  # from one answer to the next

_ANSWER_KEYS = frozenset({"state", "refused", "misdeal", "error"})


class TransportError(Exception):
    """The engine can no longer be talked to."""

    def __init__(self, symptom: Symptom, message: str) -> None:
        super().__init__(message)
        self.symptom = symptom


class Interrupted(Exception):
    """A request may or may not have arrived, by nobody's fault. Its game cannot go on."""

    def __str__(self) -> str:
        return (
            "the server closed a kept connection as a request went out. That game was given up,"
            " and each later request had a connection of its own"
        )


class TimeUp(Exception):
    """The user's time limit has been reached. That is no fault of the engine's."""


class Deadlines:
    """The only two clocks: one for each answer, and one for the whole test if the user set it."""

    def __init__(self, timeout: float, time_limit: float | None = None) -> None:
        for what, seconds in (("timeout", timeout), ("time limit", time_limit)):
            if seconds is not None and not seconds > 0:
                raise InputError(f"the {what} must be more than 0 seconds, not {seconds}")
        self.timeout = timeout
        self.ran_out = False
        self._end = monotonic() + (time_limit or math.inf)

    def time_left(self) -> float:
        """Raises `TimeUp` if there is none."""
        if (left := self._end - monotonic()) <= 0:
            self.ran_out = True
            raise TimeUp
        return left


class Transport(Protocol):
    first_log_line: str | None = None

    @property
    def is_new(self) -> bool:
        """Whether the next request is the first of an engine's life."""

    def ask(self, requests: Sequence[str]) -> Iterator[Line]:
        """One answer for each request, in order. Starts the engine if need be."""

    def explain(self, error: TransportError) -> TransportError:
        """The same, with whatever else the engine has said."""
        return error

    def close(self) -> None:
        """End the engine's life, if that is in our hands."""


def as_answer(written: bytes) -> Line | None:
    """Anything else is taken for a log line, even if it is JSON."""
    text = text_of(written)
    if not text.startswith("{"):
        return None
    try:
        line: Line = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if "id" not in line:
        is_bare = isinstance(line.get("state"), dict) and line.keys() <= {
            "state",
            "features",
            "deal",
        }
        return line if is_bare else None
    return None if _ANSWER_KEYS.isdisjoint(line) else line


def text_of(written: bytes) -> str:
    return written.decode("utf-8", "replace").strip().lstrip("\ufeff")


def timed_out(seconds: float) -> TransportError:
    message = (
        f"the engine timed out: no answer came for {seconds:g} s."
        " Either it hangs, or it needs a longer --timeout"
    )
    return TransportError("hang", message)
