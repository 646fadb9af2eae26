"""What testing an engine comes to."""

from dataclasses import dataclass
from typing import Any

from zadan.game.lines import Record


@dataclass(frozen=True)
class Failure:
    clause: str  # or "protocol"
    message: str
    record: Record  # ends at the fault. Each line has what the model answers.
    expected: Any
    actual: Any
    known_as: tuple[str, ...]  # the entries of the known failures that cover it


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
    cut_short: bool  # the engine was too slow for the usual number of requests
    first_log_line: str | None  # on standard output, if there were any

    @property
    def ok(self) -> bool:
        return not self.failures and not self.no_longer_failing
