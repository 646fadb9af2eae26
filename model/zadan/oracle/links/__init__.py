"""The ways to reach an engine: pipes to a program, HTTP, or calls to a Python object."""

import os
import sys
from collections.abc import Callable, Sequence

from zadan.errors import InputError
from zadan.oracle.engine import Engine
from zadan.oracle.links.link import Link, Patience
from zadan.oracle.links.objects import ObjectLink
from zadan.text.spelling import quote

EngineSource = Sequence[str | os.PathLike[str]] | str | Callable[[], Engine]


def is_url(word: str) -> bool:
    return word.lower().startswith(("http://", "https://"))


def link_to(engine: EngineSource, patience: Patience) -> Link:
    """Each kind is imported only when it is used: one needs POSIX, and the other loads slowly."""
    if callable(engine):
        return ObjectLink(engine)
    if isinstance(engine, str) and is_url(engine):
        from zadan.oracle.links.posts import HttpLink

        return HttpLink(engine, patience)
    if isinstance(engine, str) or not isinstance(engine, Sequence) or not engine:
        raise InputError(
            'an engine is a list of words, such as ["node", "engine.mjs"], a URL that starts with'
            f" http://, or a class or function that makes an Engine, not {quote(engine)}"
        )
    if sys.platform == "win32" or not hasattr(os, "killpg"):
        raise InputError(
            "running a command needs POSIX pipes and process groups. On Windows, put the engine"
            " behind HTTP and give its address (--url), or use WSL"
        )
    from zadan.oracle.links.pipes import PipeLink

    return PipeLink([os.fspath(word) for word in engine], patience)
