"""What testing an engine comes to."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from zadan.game.lines import Record

if TYPE_CHECKING:
    from zadan.fairness import Fairness


@dataclass(frozen=True)
class Failure:
    clause: str  # or "protocol"
    message: str
    # It ends at the fault. Its lines have what the model answers or, if the engine deals, the
    # engine's own cards and claims.
    record: Record
    expected: Any
    actual: Any
    known_as: tuple[str, ...]  # the entries of the known failures that cover it
    needs_whole_run: bool = False  # it rests on many games, so its record alone may not fail again


@dataclass(frozen=True)
class Conformance:
    failures: tuple[Failure, ...]
    # The fewest changes under which the engine passes: {} if it passes as it is, None if no
    # readings explain it.
    explained_by: dict[str, str] | None
    # By question, other readings that would have given the same answers.
    indistinguishable: dict[str, list[str]]
    known_failures: tuple[Failure, ...]
    no_longer_failing: tuple[str, ...]
    games: int
    requests: int
    exercised: dict[str, int]  # by clause, the number of answers that were judged by it
    not_exercised: tuple[str, ...]
    unchecked: tuple[str, ...]  # clauses that the engine's fields cannot show
    unreported_fields: tuple[str, ...]
    cut_short: bool  # the time limit was reached
    first_log_line: str | None  # on standard output, if there were any
    features: tuple[str, ...] = ()  # those that the engine lists, and zadan knows
    fairness: "Fairness | None" = None  # of the shuffle, if the engine deals
    warnings: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not (self.failures or self.no_longer_failing or self.cut_short)
