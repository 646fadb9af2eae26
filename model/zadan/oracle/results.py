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
    known_as: tuple[str, ...] = ()  # the entry of the known failures that excuses it
    needs_whole_run: bool = False  # its record alone has not been seen to fail again
    other_clauses: tuple[str, ...] = ()  # that fail too, probably for the same reason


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
    no_verdict: str | None  # why the run cannot be a pass, even if nothing failed

    games: int
    requests: int
    players_played: tuple[int, ...]
    situations: int  # that the run was to meet
    not_reached: tuple[str, ...]  # those of them that never came up
    not_fully_tested: tuple[str, ...]  # their clauses
    exercised: dict[str, int]  # by clause, the number of answers that were judged by it
    not_exercised: tuple[str, ...]
    unchecked: tuple[str, ...]  # clauses and situations that the engine's fields cannot show
    unreported_fields: tuple[str, ...]
    cut_short: bool  # the time limit was reached

    features: tuple[str, ...]  # those that the engine lists, and zadan knows
    fairness: "Fairness | None"  # of the shuffle, if the engine deals
    leak_limits: str | None  # what the test of leaks cannot see, if there was one
    warnings: tuple[str, ...]
    first_log_line: str | None  # on standard output, if there were any

    @property
    def ok(self) -> bool:
        return not (self.failures or self.no_longer_failing or self.no_verdict)
