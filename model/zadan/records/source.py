"""A record's line, with the place where it was written and the game that it belongs to."""

from dataclasses import dataclass, field

from zadan.game.lines import Line


@dataclass(slots=True)
class SourceLine:
    number: int
    line: Line
    # The typed notation gives each field of a `state` a line of its own.
    state_places: dict[str, int] = field(default_factory=dict)


@dataclass(eq=False)
class GameLabel:
    """Tells one game of a file from the others."""

    file: str
    number: int  # from 1, in the order of the headers
