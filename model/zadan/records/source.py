"""What every reader gives: a record's line, with its place in the file and its game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from zadan.errors import InputError
from zadan.game.lines import Line

UNNOTED = "?"  # in `draws`: one card that nobody noted

# Is told the line and the text of a thing that was not read: a title, a column or a key.
Skip = Callable[[int, str], None]


class PastLimit(InputError):
    """The input may be right, but it is too large to judge. A command exits with status 3."""


@dataclass(slots=True, eq=False)
class SourceLine:
    number: int
    line: Line
    # Typed claims have lines of their own: these, by field. Each must check something.
    claim_places: Mapping[str, int] | None = None
    language: str = "en"
    # If it cannot be read, `line` has only what shows which game it belongs to.
    error: InputError | None = None


@dataclass(eq=False)
class GameLabel:
    """Tells one game of a file from the others."""

    file: str
    number: int  # from 1, in the order of the headers. 0 for lines that belong to no game.
    name: Any = None  # its header's `game`
    names: tuple[str, ...] = ()  # of the players
    players: int = 0
    language: str = "en"  # of its notes
    is_closed: bool = False  # no later line can belong to it

    # The judge's. They go when the game is forgotten.
    referee: Any = None
    is_over: bool = False  # so that it is soon forgotten
    is_given_up: bool = False  # at a fault, or at a line that cannot be read

    @property
    def is_running(self) -> bool:
        """Whether it is being judged, and has not come to its end."""
        return self.referee is not None and not self.is_over
