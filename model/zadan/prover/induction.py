"""Finding the largest part of the claims that is inductive.

All parts are assumed before a step and must be shown after it. One that cannot be shown is no
longer assumed, under the readings to blame, and the rest are shown again without it. When no
assumed part fails any more, what is left has been proved from nothing but itself and its base.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from copy import copy
from dataclasses import dataclass, field

from zadan.catalog import QUESTIONS, reading_number
from zadan.claims.cards import CARD_COUNTS
from zadan.output import MARK
from zadan.progress import Progress, silent
from zadan.prover.conjuncts import Part
from zadan.prover.scope import Readings, Scope, widest
from zadan.prover.system import CASES, Case, Cases
from zadan.symbolic.smtlib import Writer, is_long_sum
from zadan.symbolic.solvers import LOGIC, Answer, Solver, SolverChoice, Values, assertions
from zadan.workers import stream

# One case of the induction as text, and what a solver makes of it. This is a worker's task.

_MOST_EXCEPTIONS = 6  # for one goal. Past that it is given up under every reading.


@dataclass(frozen=True)
class Query:
    definitions: str
    premises: tuple[str, ...]
    sums: tuple[str, ...]  # premises that slow a solver down, and that few goals need
    goals: Mapping[str, str]
    counting_goals: frozenset[str]  # those that are known to need the long sums
    open_readings: Readings  # each open question, with the reading that a counterexample prefers
    solver: SolverChoice
    checks_premises: bool


@dataclass(frozen=True)
class Gap:
    """Under these readings the goal does not follow. With no `values`, the solver gave up."""

    goal: str
    readings: Readings
    values: Values | None


@dataclass(frozen=True)
class Reply:
    premises: Answer  # whether they can all be true
    gaps: tuple[Gap, ...]


def agreeing(readings: Readings) -> str:
    """The formula that says that the rules have these readings."""
    tests = [
        f"(= rules.{QUESTIONS[question].field} {reading_number(question, reading)})"
        for question, reading in readings.items()
    ]
    return f"(and {' '.join(tests)})" if tests[1:] else "".join(tests) or "true"


def answer(query: Query) -> Reply:
    """Each goal is tried without the long sums, and again with them if it does not follow."""
    if not query.goals and not query.checks_premises:
        return Reply("unknown", ())
    solver = query.solver.open()
    solver.add(query.definitions + assertions(query.premises))
    first = {
        name: "sat" if name in query.counting_goals else _check(solver, f"(not {goal})")
        for name, goal in query.goals.items()
    }
    gaps = [Gap(name, {}, None) for name, found in first.items() if found == "unknown"]
    if "sat" not in first.values() and not query.checks_premises:
        return Reply("unknown", tuple(gaps))

    solver = query.solver.open()  # a fresh one is quicker
    solver.add(query.definitions + assertions(query.premises + query.sums))
    premises = solver.check() if query.checks_premises else "unknown"
    for name, goal in query.goals.items():
        if first[name] == "sat":
            found = list(_gaps(solver, name, goal, query.open_readings))
            gaps += found
            if not found:
                solver.add(assertions([goal]))  # it follows, so the goals after it may use it
    return Reply(premises, tuple(gaps))


def _check(solver: Solver, *formulas: str) -> Answer:
    solver.push()
    solver.add(assertions(formulas))
    found = solver.check()
    solver.pop()
    return found


def _gaps(solver: Solver, name: str, goal: str, preferred: Readings) -> Iterator[Gap]:
    """Sets of readings, such that the goal follows under all others."""
    solver.push()
    solver.add(assertions([f"(not {goal})"]))
    for attempt in range(_MOST_EXCEPTIONS + 1):
        found = solver.check()
        if found == "unknown":
            yield Gap(name, {}, None)
        if found != "sat":
            break
        values = _plainest_counterexample(solver, preferred)
        readings = (
            _readings_to_blame(solver, values, preferred) if attempt < _MOST_EXCEPTIONS else {}
        )
        yield Gap(name, readings, values)
        solver.add(assertions([f"(not {agreeing(readings)})"]))
        if not readings:
            break
    solver.pop()


def _plainest_counterexample(solver: Solver, preferred: Readings) -> Values:
    """One that keeps as many of the preferred readings as it can."""
    values = solver.values()
    kept: dict[str, str] = {}
    for question, reading in preferred.items():
        if readings_in(values, preferred)[question] != reading:
            solver.push()
            solver.add(assertions([agreeing(kept | {question: reading})]))
            if solver.check() == "sat":
                values = solver.values()
            solver.pop()
        kept[question] = readings_in(values, preferred)[question]
    return values


def _readings_to_blame(solver: Solver, values: Values, preferred: Readings) -> Readings:
    """The counterexample's readings for which some other reading would leave none.

    Blaming too few is sound: it only excepts more profiles from the proof.
    """
    found = readings_in(values, preferred)
    return {
        question: reading
        for question, reading in found.items()
        if reading != preferred[question]
        or any(
            _check(solver, agreeing(found | {question: other})) == "unsat"
            for other in QUESTIONS[question].reading_ids
            if other != reading
        )
    }


def readings_in(values: Values, questions: Iterable[str]) -> dict[str, str]:
    asked = [QUESTIONS[question] for question in questions]
    return {each.id: each.reading_ids[values.get(f"rules.{each.field}", 0)] for each in asked}


# A case as SMT-LIB, once it is known under which readings each part is in doubt.

# The readings under which a part is neither assumed nor to be shown.
Exceptions = Mapping[Part, Sequence[Readings]]


def is_given_up(part: Part, exceptions: Exceptions) -> bool:
    return not all(exceptions.get(part, ()))


def open_goals(case: Case) -> list[Part]:
    """Without those that are plainly true, or are premises."""
    goals = case.goals.items()
    return [
        part for part, goal in goals if goal is not True and goal is not case.premises.get(part)
    ]


class CaseText:
    """The definitions of a case, for these of its goals."""

    def __init__(self, case: Case, goals: Sequence[Part]) -> None:
        self.players, self.name = case.players, case.name
        self._premises, self._goals = list(case.premises), goals
        self._sums = {
            part
            for part in (*case.premises, *goals)
            if part.claim == CARD_COUNTS or is_long_sum(case.premises.get(part, True))
        }
        self.counting_goals = frozenset(part.name for part in goals if part in self._sums)
        self.writer = Writer()
        self.writer.define_premise("given", case.given)
        for part, formula in case.premises.items():
            self.writer.define_premise(f"before.{part.name}", formula)
        for part in goals:
            self.writer.define_goal(f"goal.{part.name}", case.goals[part])
        self.definitions = self.writer.take_text() + assertions(["given"])

    def premises(self, exceptions: Exceptions, sums: bool) -> tuple[str, ...]:
        parts = [part for part in self._premises if (part in self._sums) == sums]
        return tuple(_formulas("before", parts, exceptions).values())

    def goals(self, exceptions: Exceptions) -> dict[str, str]:
        return _formulas("goal", self._goals, exceptions)


def _formulas(prefix: str, parts: Iterable[Part], exceptions: Exceptions) -> dict[str, str]:
    formulas = {}
    for part in parts:
        excepted, formula = exceptions.get(part, ()), f"{prefix}.{part.name}"
        if all(excepted):
            options = " ".join(map(agreeing, excepted))
            formulas[part.name] = f"(or {options} {formula})" if excepted else formula
    return formulas


def standalone(case: Case, claim: str, exceptions: Exceptions) -> str:
    """One claim's obligation as a whole file, which is `unsat` if it holds.

    A part that was given up under every reading is put back here, so that its failure can be seen.
    """
    parts = [part for part in case.goals if part.claim.id == claim]
    given_up = [part for part in parts if is_given_up(part, exceptions)]
    exceptions = {part: sets for part, sets in exceptions.items() if part not in given_up}
    text = CaseText(case, parts)
    premises = text.premises(exceptions, False) + text.premises(exceptions, True)
    goals = " ".join(text.goals(exceptions).values())
    legend = "".join(
        f"; {part.name}: {'never ' * (part.kind == 'sometimes')}{part.function.__name__!a}\n"
        for part in parts
    )
    return (
        f"; {claim}, {case.players} players, case {case.name}. unsat means that it holds.\n"
        f"; {MARK}\n{legend}"
        f"(set-logic {LOGIC})\n(set-info :status {'unknown' if given_up else 'unsat'})\n"
        f"{text.definitions}{assertions([*premises, f'(not (and true {goals}))'])}(check-sat)\n"
    )


# Finding the largest part of the claims that is inductive.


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
