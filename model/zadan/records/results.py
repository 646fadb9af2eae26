"""What a whole replay came to."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from zadan.errors import InputError
from zadan.game.profile import Profile
from zadan.records.judged import Judged
from zadan.records.source import GameLabel, PastLimit


class Problem(NamedTuple):
    """The line at which a game ended: at fault, or else unreadable or past a limit."""

    file: str
    game: Any  # its name, or else its number in the file. None if the line belongs to no game.
    line: int | None
    clause: str | None  # of a fault
    message: str
    hint: str | None = None
    is_past_limit: bool = False

    @property
    def is_unreadable(self) -> bool:
        return self.clause is None and not self.is_past_limit

    @property
    def place(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


@dataclass
class Judgement:
    games: int = 0
    moves: int = 0
    last: Judged | None = None
    errors: list[Problem] = field(default_factory=list)
    stopped: bool = False  # at the first problem, so that what follows it was not judged
    explained_by: dict[str, str] | None = None
    # For each question, the readings under which games were judged.
    readings: dict[str, set[str]] = field(default_factory=dict)

    def by_clause(self) -> list[tuple[str, int]]:
        """The number of faulty games, the commonest fault first."""
        return Counter(error.clause for error in self.errors if error.clause).most_common()

    def add_profile(self, profile: Profile) -> None:
        for question, reading in profile.readings.items():
            self.readings.setdefault(question, set()).add(reading)

    def add_fault(self, judged: Judged) -> None:
        assert judged.fault
        place = judged.game.file, _called(judged.game), judged.number
        hint = judged.hint[judged.language] if judged.hint else None
        self.errors.append(Problem(*place, judged.fault.clause, judged.reason(), hint))

    def add_error(self, game: GameLabel, error: InputError) -> None:
        place = game.file, _called(game), error.line
        self.errors.append(Problem(*place, None, error.message, None, isinstance(error, PastLimit)))


def _called(game: GameLabel) -> Any:
    return game.number or None if game.name is None else game.name
