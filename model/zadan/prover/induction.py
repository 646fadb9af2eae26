"""Finding the largest part of the claims that is inductive.

All parts are assumed before a step and must be shown after it. One that cannot be shown is no
longer assumed, under the readings to blame, and the rest are shown again without it. When no
assumed part fails any more, what is left has been proved from nothing but itself.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field

from zadan.progress import Progress
from zadan.prover.case_text import CaseText, Exceptions
from zadan.prover.obligations import BOUNDS, CASES, Cases, Part
from zadan.prover.queries import Query, Reply, answer
from zadan.prover.scope import Readings, Scope, widest
from zadan.symbolic.solvers import Answer, Values
from zadan.workers import stream


@dataclass(frozen=True)
class Failure:
    """A part that did not follow. `values` is the counterexample, unless the solver gave up."""

    part: Part
    readings: Readings
    players: int
    case: str
    values: Values | None


def exceptions_of(failures: Sequence[Failure]) -> Exceptions:
    parts = dict.fromkeys(failure.part for failure in failures)
    return {part: widest(each.readings for each in failures if each.part == part) for part in parts}


@dataclass
class Induction:
    scope: Scope
    parts: Sequence[Part]
    executor: Executor | None
    solver: str
    timeout: float
    progress: Progress
    # By number of players. Each starts with the failures found at smaller tables.
    failures: dict[int, list[Failure]] = field(default_factory=dict)
    # Whether the premises of each case can be true, by number of players and case.
    premises: dict[tuple[int, str], Answer] = field(default_factory=dict)
    _checked: int = 0
    _repeats: int = 0

    def run(self) -> None:
        """Small tables go first, since a failure is found and explained there most cheaply."""
        players = sorted(self.scope.players)
        for wave in (players[:1], players[1:2], players[:1:-1]):
            inherited = self.all_failures()
            self.failures |= {count: list(inherited) for count in wave}
            self._settle(self._scripts(wave))

    def all_failures(self) -> list[Failure]:
        every = [each for count in sorted(self.failures) for each in self.failures[count]]
        return list({id(failure): failure for failure in every}.values())

    def _scripts(self, wave: Sequence[int]) -> Iterator[CaseText]:
        for players in wave:
            cases = Cases(self.scope, players, self.parts)
            yield from (CaseText(cases.case(name)) for name in CASES)

    def _settle(self, scripts: Iterator[CaseText]) -> None:
        by_name = {part.name: part for part in (BOUNDS, *self.parts)}
        while replies := self._ask(scripts):
            weakened = set()
            for script, reply in replies:
                self.premises[script.players, script.name] = reply.premises
                for gap in reply.gaps:
                    part = by_name[gap.goal]
                    failure = Failure(part, gap.readings, script.players, script.name, gap.values)
                    self.failures[script.players].append(failure)
                    if part.is_invariant:
                        weakened.add(script.players)
            self._repeats += len(weakened) * len(CASES)
            scripts = iter([script for script, _ in replies if script.players in weakened])

    def _ask(self, scripts: Iterator[CaseText]) -> list[tuple[CaseText, Reply]]:
        """Scripts are built here while the workers solve the earlier ones."""
        sent, replies = [], []

        def queries() -> Iterator[Query]:
            for script in scripts:
                sent.append(script)
                self._show_progress()
                yield self._query(script)

        for reply in stream(self.executor, answer, queries()):
            replies.append(reply)
            self._checked += 1
            self._show_progress()
        return list(zip(sent, replies, strict=True))

    def _query(self, script: CaseText) -> Query:
        exceptions = exceptions_of(self.failures[script.players])
        readings = self.scope.profile.readings
        return Query(
            script.definitions,
            script.premises(exceptions, sums=False),
            script.premises(exceptions, sums=True),
            script.goals(exceptions),
            script.counting_goals,
            {question: readings[question] for question in self.scope.open_questions},
            self.solver,
            self.timeout,
        )

    def _show_progress(self) -> None:
        total = len(self.scope.players) * len(CASES) + self._repeats
        self.progress("proving cases", self._checked, total)
