"""A record's line, with the place where it was written."""

from dataclasses import dataclass, field

from zadan.game.lines import Line


@dataclass(slots=True)
class SourceLine:
    number: int
    line: Line
    # The typed notation gives each field of a `state` a line of its own.
    state_places: dict[str, int] = field(default_factory=dict)
