"""A record's line, with the place where it was written and the game that it belongs to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from zadan.errors import InputError
from zadan.game.lines import Line

UNNOTED = "?"  # in `draws`: one card that nobody noted

Warn = Callable[[str], None]


class PastLimit(InputError):
    """The input may be right, but it is too large to judge. A command exits with status 3."""


@dataclass(slots=True)
class SourceLine:
    number: int
    line: Line
    # The typed notation gives each field of a `state` a line of its own.
    state_places: Mapping[str, int] | None = None
    language: str = "en"
    doubts: Sequence[tuple[int, str]] = ()  # warnings about what stood above it, by line
    # If it cannot be read, `line` has only what shows which game it belongs to.
    error: InputError | None = None


@dataclass(eq=False)
class GameLabel:
    """Tells one game of a file from the others."""

    file: str
    number: int  # from 1, in the order of the headers. 0 for lines that belong to no game.
    name: Any = None  # its header's `game`
    names: tuple[str, ...] = ()  # of the players
    is_over: bool = False  # set by whoever judges it, so that it is soon forgotten
    is_closed: bool = False  # no later line can belong to it
