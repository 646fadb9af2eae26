"""How a tool says how far it has got. Only the command line shows it."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, task: str, done: int, total: int | None = None, /) -> None: ...


def silent(task: str, done: int, total: int | None = None, /) -> None:
    """Show nothing."""
