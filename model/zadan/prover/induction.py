"""Finding the largest part of the claims that is inductive.

All parts are assumed before a step and must be shown after it. One that cannot be shown is no
longer assumed, under the readings to blame, and the rest are shown again without it. When no
assumed part fails any more, what is left has been proved from nothing but itself and its base.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from copy import copy
from dataclasses import dataclass, field

from zadan.claims.counting import CARD_COUNTS
from zadan.progress import Progress, silent
from zadan.prover.case_text import CaseText, Exceptions, is_given_up, open_goals
from zadan.prover.obligations import CASES, Case, Cases
from zadan.prover.parts import Part
from zadan.prover.queries import Query, answer
from zadan.prover.scope import Readings, Scope, widest
from zadan.symbolic.solvers import Answer, SolverChoice, Values
from zadan.workers import stream


@dataclass(frozen=True)
class ProofContext:
    """What the stages of one proof share."""

    scope: Scope
    executor: Executor | None = None
    solver: SolverChoice = field(default_factory=SolverChoice)
    progress: Progress = silent
    _cases: dict[int, Cases] = field(default_factory=dict)

    def cases(self, players: int) -> Cases:
        if players not in self._cases:
            self._cases[players] = Cases(self.scope, players)
        return self._cases[players]


@dataclass(frozen=True)
class InductionFailure:
    """A part that did not follow. `values` is the counterexample, unless the solver gave up."""

    part: Part
    readings: Readings
    players: int
    case: str
    values: Values | None


class Induction:
    """Whatever the `base` has proved is assumed. The base never leans on these parts in return."""

    def __init__(
        self, context: ProofContext, parts: Sequence[Part], base: "Induction | None" = None
    ) -> None:
        self.context, self.parts, self.base = context, parts, base
        # Whether the premises of each case can be true, by number of players and case.
        self.premises: dict[tuple[int, str], Answer] = {}
        # By number of players. Each starts with the failures found at smaller tables.
        self._failures: dict[int, list[InductionFailure]] = {}
        self._checked, self._to_check = 0, len(context.scope.players) * len(CASES)

    def run(self) -> "Induction":
        deque(self.failures_as_found(), maxlen=0)
        return self

    def failures_as_found(self) -> Iterator[InductionFailure]:
        """Small tables go first, since a failure is found and explained there most cheaply."""
        players = sorted(self.context.scope.players)
        for wave in (players[:1], players[1:2], players[:1:-1]):
            inherited = self.failures
            self._failures |= {count: list(inherited) for count in wave}
            yield from self._settle(text for count in wave for text in self._texts(count))

    def portable(self) -> "Induction":
        """What has been proved, for a worker to build on."""
        sent = copy(self)
        sent.context = ProofContext(self.context.scope, solver=self.context.solver)
        return sent

    @property
    def failures(self) -> list[InductionFailure]:
        every = [each for count in sorted(self._failures) for each in self._failures[count]]
        return list({id(failure): failure for failure in every}.values())

    def exceptions(self, players: int) -> Exceptions:
        """For a table outside the scope, they are a guess: those of the smallest inside it."""
        failures = self._failures.get(players, self._failures[min(self._failures)])
        own = {
            part: widest(each.readings for each in failures if each.part == part)
            for part in self.parts
        }
        return {**(self.base.exceptions(players) if self.base else {}), **own}

    def proved(self, players: int) -> list[Part]:
        """What a later proof may assume, with the `exceptions`."""
        exceptions = self.exceptions(players)
        useful = [part for part in exceptions if part.is_invariant or part.claim == CARD_COUNTS]
        return [part for part in useful if not is_given_up(part, exceptions)]

    def case(self, players: int, name: str, parts: Sequence[Part]) -> Case:
        inherited = self.base.proved(players) if self.base else []
        assumed = [part for part in inherited if part not in self.parts]
        return self.context.cases(players).case(name, parts, assumed)

    def _texts(self, players: int) -> Iterator[CaseText]:
        exceptions = self.exceptions(players)
        parts = [part for part in self.parts if not is_given_up(part, exceptions)]
        for name in CASES:
            case = self.case(players, name, parts) if parts else None
            if case and (open_goals(case) or not self.base):
                yield CaseText(case, open_goals(case))
            else:
                self._to_check -= 1

    def _settle(self, texts: Iterable[CaseText]) -> Iterator[InductionFailure]:
        """Texts are built here while the workers solve the earlier ones."""
        by_name = {part.name: part for part in self.parts}
        sent: list[CaseText] = []
        weakened = set()

        def queries() -> Iterator[Query]:
            for text in texts:
                sent.append(text)
                self._show_progress()
                yield self._query(text, exceptions[text.players])

        # The same for each case of a pass, so that the number of workers changes nothing.
        exceptions = {players: self.exceptions(players) for players in self._failures}
        for number, reply in enumerate(stream(self.context.executor, answer, queries())):
            players, name = sent[number].players, sent[number].name
            self._checked += 1
            self._show_progress()
            self.premises[players, name] = reply.premises
            for gap in reply.gaps:
                part = by_name[gap.goal]
                failure = InductionFailure(part, gap.readings, players, name, gap.values)
                self._failures[players].append(failure)
                weakened |= {players} if part.is_invariant else set()
                yield failure
        if again := [text for text in sent if text.players in weakened]:
            self._to_check += len(again)
            yield from self._settle(again)

    def _query(self, text: CaseText, exceptions: Exceptions) -> Query:
        scope = self.context.scope
        return Query(
            text.definitions,
            text.premises(exceptions, sums=False),
            text.premises(exceptions, sums=True),
            text.goals(exceptions),
            text.counting_goals,
            {question: scope.profile.readings[question] for question in scope.open_questions},
            self.context.solver,
            checks_premises=self.base is None,
        )

    def _show_progress(self) -> None:
        self.context.progress("proving cases", self._checked, self._to_check)
