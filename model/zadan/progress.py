"""How a tool says how far it has got. Only the command line shows it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol


class Progress(Protocol):
    def __call__(self, task: str, done: int, total: int | None = None, /) -> None: ...


def silent(task: str, done: int, total: int | None = None, /) -> None:
    """Show nothing."""


# Work that no tool asks for by name, such as compiling, is told to the last of these.
_listeners: list[Progress] = [silent]


def listener() -> Progress:
    return _listeners[-1]


def listen(progress: Progress) -> None:
    _listeners.append(progress)


@contextmanager
def listening(progress: Progress) -> Iterator[None]:
    listen(progress)
    try:
        yield
    finally:
        _listeners.remove(progress)


@contextmanager
def lasting(task: str) -> Iterator[None]:
    """Count the seconds of one long step that cannot say how far it has got."""
    progress, has_ended, label = listener(), threading.Event(), f"{task} (seconds)"

    def count() -> None:
        seconds = 0
        while not has_ended.wait(1):
            progress(label, seconds := seconds + 1)
        if seconds:
            progress(label, seconds, seconds)

    counter = threading.Thread(target=count, daemon=True)
    counter.start()
    try:
        yield
    finally:
        has_ended.set()
        counter.join()
