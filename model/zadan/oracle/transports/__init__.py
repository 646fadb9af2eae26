"""The ways to reach an engine: pipes to a program, HTTP, or calls to a Python object.

`open_transport` picks one by what it is given. Each sends requests and yields their answers, and
knows nothing of the game.
"""

import json
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from zadan.errors import InputError
from zadan.game.lines import Line
from zadan.oracle.protocol import Engine
from zadan.oracle.transports.base import (
    SILENCES,
    Deadlines,
    Interrupted,
    Symptom,
    TimeUp,
    Transport,
    TransportError,
)
from zadan.oracle.transports.secrets import public_url
from zadan.text.spelling import quote

__all__ = [
    "SILENCES",
    "Deadlines",
    "EngineSource",
    "Interrupted",
    "Symptom",
    "TimeUp",
    "Transport",
    "TransportError",
    "is_url",
    "open_transport",
]

EngineSource = Sequence[str | os.PathLike[str]] | str | Callable[[], Engine]


def is_url(word: str) -> bool:
    return word.lower().startswith(("http://", "https://"))


def open_transport(
    engine: EngineSource, deadlines: Deadlines, headers: Mapping[str, str] | None = None
) -> Transport:
    """Each kind is imported only when it is used: one needs POSIX, and the other loads slowly."""
    if isinstance(engine, str) and is_url(engine):
        from zadan.oracle.transports.http import HttpTransport

        return HttpTransport(engine, deadlines, headers or {})
    if headers:
        raise InputError("--header needs --url: only a server is sent headers")
    if callable(engine):
        return _ObjectTransport(engine)
    if isinstance(engine, str) or not isinstance(engine, Sequence) or not engine:
        given = public_url(engine) if isinstance(engine, str) else engine
        raise InputError(
            'an engine is a list of words, such as ["node", "engine.mjs"], a URL that starts with'
            f" http://, or a class or function that makes an Engine, not {quote(given)}"
        )
    if sys.platform == "win32" or not hasattr(os, "killpg"):
        raise InputError(
            "running a command needs POSIX pipes and process groups. On Windows, put the engine"
            " behind HTTP and give its address (--url), or use WSL"
        )
    from zadan.oracle.transports.pipes import PipeTransport

    return PipeTransport([os.fspath(word) for word in engine], deadlines)


class _ObjectTransport(Transport):
    def __init__(self, make_engine: Callable[[], Engine]) -> None:
        self._make_engine = make_engine
        self._engine: Engine | None = None

    @property
    def is_new(self) -> bool:
        return self._engine is None

    def ask(self, requests: Sequence[str]) -> Iterator[Line]:
        for request in requests:
            try:
                if self._engine is None:
                    self._engine = self._make_engine()
                answer = self._engine.answer(json.loads(request))
            except (Exception, SystemExit) as error:
                trace = "".join(traceback.format_exception(error, limit=-3)).rstrip()
                raise TransportError("crash", f"the engine crashed:\n{trace}") from error
            yield _as_json(answer)

    def close(self) -> None:
        self._engine = None


def _as_json(answer: Any) -> Line:
    """A copy, since the engine may go on to change the lists that it handed out."""
    try:
        copy: Line = json.loads(json.dumps({**answer}))
    except (TypeError, ValueError, RecursionError) as error:
        raise TransportError("not JSON", f"the answer is not a JSON object: {error}") from error
    return copy
