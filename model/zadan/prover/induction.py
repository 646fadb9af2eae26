"""Proof by induction on the length of a game, with Houdini's loop to find what is inductive.

The obligations are those of the `TransitionSystem`: each invariant holds at the start, and each
conjunct holds after each kind of step from any state in which all the invariants hold. A conjunct
that cannot be shown is no longer assumed, and the rest are shown again without it. When nothing
that is assumed fails any more, what is left has been proved from nothing but itself and its base.

A scope may leave questions open. A failed conjunct is then given up only under the readings to
blame, its *exceptions*, and is still proved for every other profile.

Small tables are proved one at a time. The larger ones are first tried all at once, with the number
of players as an unknown, and only a case that this does not settle is then put to each of them.

A failure is a counterexample to induction, from a state that no game need reach. It refutes
nothing.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple, TypeVar

from zadan.catalog import QUESTIONS, reading_number
from zadan.claims.cards import CARD_COUNTS
from zadan.errors import InputError
from zadan.output import MARK
from zadan.progress import Progress, silent
from zadan.prover.conjuncts import BOUNDS, Conjunct
from zadan.prover.obligations import Goal, Obligations, Solver, decide, remembered
from zadan.prover.scope import Readings, Scope, widest
from zadan.prover.system import CASES, START, STEPS, TransitionSystem, bears_on, reading_of
from zadan.symbolic.smtlib import LOGIC, Writer, assertions, is_long_sum
from zadan.symbolic.solvers import Answer, SolverChoice, Values
from zadan.symbolic.terms import Value, all_of, any_of, equal, not_

F = TypeVar("F")

# The readings under which a conjunct is neither assumed nor to be shown.
Exceptions = Mapping[Conjunct, Sequence[Readings]]

_MOST_EXCEPTIONS = 6  # for one goal. Past that it is given up under every reading.
_FIRST_TRY = 8  # a goal gets this fraction of the effort in its batch, and then all of it alone
_FEWEST_AT_ONCE = 4  # tables. Fewer are quicker one at a time.


def houdini(counterexamples: Callable[[], Iterable[F]], weaken: Callable[[F], bool]) -> Iterator[F]:
    """Weaken some candidates by each counterexample to them, until they are inductive.

    `counterexamples` assumes the candidates as they stand. `weaken` says whether it changed one
    that is assumed, which calls for another pass. Each counterexample is yielded once it has been
    used.
    """
    is_weakened = True
    while is_weakened:
        is_weakened = False
        for counterexample in counterexamples():
            is_weakened |= weaken(counterexample)
            yield counterexample


@dataclass(frozen=True)
class ProofContext:
    """What the stages of one proof share."""

    scope: Scope
    executor: Executor | None = None
    solver: SolverChoice = field(default_factory=SolverChoice)
    progress: Progress = silent
    _systems: dict[int, TransitionSystem] = field(default_factory=dict)

    def system(self, players: int) -> TransitionSystem:
        if players not in self._systems:
            self._systems[players] = TransitionSystem(self.scope, players)
        return self._systems[players]


class InductionFailure(NamedTuple):
    """A conjunct that did not follow. `values` is the counterexample, unless the solver gave up."""

    part: Conjunct
    readings: Readings
    players: int
    case: str
    values: Values | None


class Assumptions(NamedTuple):
    light: list[Value]
    sums: list[Value]  # the counts of the cards, which slow a solver down


class _Case(NamedTuple):
    system: TransitionSystem
    name: str
    goals: dict[Conjunct, Value]
    assumptions: Assumptions


class Induction:
    """Whatever the `base` has proved is assumed. The base never leans on these parts in return.

    Without `explains`, a failure has no values and blames no reading, which is quicker.
    """

    def __init__(
        self,
        context: ProofContext,
        parts: Sequence[Conjunct],
        base: "Induction | None" = None,
        *,
        explains: bool = True,
    ) -> None:
        self.context, self.parts, self.base = context, parts, base
        self._explains = explains
        # Whether the premises of each case can be true, by number of players and case. If they
        # cannot, the case proves nothing.
        self.premises: dict[tuple[int, str], Answer] = {}
        # By number of players. Each starts with the failures found at smaller tables.
        self._failures: dict[int, list[InductionFailure]] = {}
        self._checked = self._to_check = 0

    def run(self) -> "Induction":
        """To the end. If no code has changed since the last time, no formula is even built."""
        scope, base = self.context.scope, self.base
        assumed = [base.exceptions(players) for players in scope.players] if base else None
        inputs = ("induction", scope, self.parts, assumed, self._explains)
        failures, self.premises = remembered(inputs, self._outcome, self.context.solver)
        self._failures = {
            players: [InductionFailure(self.parts[number], *rest) for number, *rest in found]
            for players, found in failures.items()
        }
        return self

    def _outcome(self) -> tuple[dict[int, list[tuple[Any, ...]]], dict[tuple[int, str], Answer]]:
        """With each failure's conjunct as a number, since a user's function does not pickle."""
        self._find_failures()
        failures = {
            players: [(self.parts.index(part), *rest) for part, *rest in found]
            for players, found in self._failures.items()
        }
        return failures, self.premises

    def _find_failures(self) -> None:
        """Small tables go first, since a failure is found and explained there most cheaply."""
        players = sorted(self.context.scope.players)
        self._to_check = len(players) * len(CASES)
        for tables in (players[:1], players[1:2], players[:1:-1]):
            inherited = self.failures
            self._failures |= {count: list(inherited) for count in tables}
            unsettled = list(tables)
            loop = houdini(partial(self._pass, unsettled), partial(self._weaken, unsettled))
            deque(loop, maxlen=0)

    def portable(self) -> "Induction":
        """What has been proved, for a worker to build on."""
        sent = copy(self)
        sent.context = ProofContext(self.context.scope, solver=self.context.solver)
        sent.base = self.base and self.base.portable()
        return sent

    # What has been proved.

    @property
    def failures(self) -> list[InductionFailure]:
        found: list[InductionFailure] = []
        for players in sorted(self._failures):
            found += [each for each in self._failures[players] if each not in found]
        return found

    def exceptions(self, players: int) -> Exceptions:
        """For a table outside the scope, they are a guess: those of the smallest inside it."""
        failures = self._failures.get(players, self._failures[min(self._failures)])
        own = {
            part: widest(each.readings for each in failures if each.part == part)
            for part in self.parts
        }
        return {**(self.base.exceptions(players) if self.base else {}), **own}

    def proved(self, players: int) -> list[Conjunct]:
        """What a later proof may assume, with the `exceptions`."""
        return _assumable(self.exceptions(players))

    def assumptions(self, players: int, case: str, parts: Sequence[Conjunct] = ()) -> Assumptions:
        """For a later proof of `parts`: what is proved, and that they hold before the step."""
        exceptions = {**self.exceptions(players), **dict.fromkeys(parts, ())}
        return _assumptions(self.context.system(players), case, parts, exceptions)

    def smtlib(self, players: int, case: str, claim: str) -> str | None:
        """One claim's obligation, if it has one, as a whole file that is `unsat` if it holds.

        A part that was given up under every reading is put back, so that its failure can be seen.
        """
        parts = [part for part in self.parts if part.claim.id == claim and bears_on(case, part)]
        if not parts:
            return self.base.smtlib(players, case, claim) if self.base else None
        exceptions, system = self.exceptions(players), self.context.system(players)
        given_up: Exceptions = {part: () for part in parts if _is_given_up(exceptions[part])}
        exceptions = {**exceptions, **given_up}
        light, sums = _assumptions(system, case, _standing(self.parts, exceptions), exceptions)
        goals = (_unless(exceptions[part], system.goal(part, case)) for part in parts)
        writer = Writer()
        formulas = assertions(map(writer.formula, (*light, *sums, not_(all_of(goals)))))
        legend = "".join(
            f"; {part.name}: {'never ' * (part.kind == 'sometimes')}{part.function.__name__!a}\n"
            for part in parts
        )
        return (
            f"; {claim}, {players} players, case {case}. unsat means that it holds.\n"
            f"; {MARK}\n{legend}"
            f"(set-logic {LOGIC})\n(set-info :status {'unknown' if given_up else 'unsat'})\n"
            f"{writer.take_text()}{formulas}(check-sat)\n"
        )

    # Houdini's two halves.

    def _pass(self, unsettled: list[int]) -> Iterator[InductionFailure]:
        """Every case of these tables, which are then settled unless `_weaken` says otherwise."""
        # The same for each case of a pass, so that the number of workers changes nothing.
        exceptions = {players: self.exceptions(players) for players in unsettled}
        unsettled.clear()
        shown = self._shown_at_once(exceptions)
        left = list(product(exceptions, (name for name in CASES if name not in shown)))
        cases: deque[_Case] = deque()

        def batches() -> Iterator[Obligations]:
            for players, name in left:
                self._show_progress()
                cases.append(self._case(self.context.system(players), name, exceptions[players]))
                yield self._obligations(cases[-1], [players])

        solver = self.context.solver
        first_try = replace(solver, effort=solver.effort // _FIRST_TRY)
        for answers in decide(batches(), first_try, self.context.executor):
            case = cases.popleft()
            if self._checks_premises:
                self.premises[case.system.players, case.name] = answers.pop(0)
            yield from self._failures_in(case, dict(zip(case.goals, answers, strict=True)))
            self._checked += 1
            self._show_progress()

    def _shown_at_once(self, by_table: Mapping[int, Exceptions]) -> list[str]:
        """The cases in which every goal follows at all these tables, by one proof for them all."""
        tables = sorted(by_table)
        is_general = self.base is None and all(part.formulas is None for part in self.parts)
        if len(tables) < _FEWEST_AT_ONCE or not is_general:
            return []
        *smaller, players = tables
        if any(by_table[each] != by_table[players] for each in smaller):
            return []
        system = TransitionSystem(self.context.scope, players, smaller=smaller)
        batches = (
            self._obligations(self._case(system, x, by_table[players]), tables) for x in CASES
        )
        solver = replace(self.context.solver, effort=self.context.solver.effort // 2)
        possible, shown = len(tables) * self._checks_premises, []
        with suppress(InputError):  # `seat % rules.players`, say, is then not linear
            for name, answers in zip(
                CASES, decide(batches, solver, self.context.executor), strict=True
            ):
                if {*answers[:possible]} <= {"sat"} and {*answers[possible:]} <= {"unsat"}:
                    shown.append(name)
                    self.premises |= {(count, name): "sat" for count in tables[:possible]}
                    self._checked += len(tables)
                    self._show_progress()
        return shown

    def _weaken(self, unsettled: list[int], failure: InductionFailure) -> bool:
        self._failures[failure.players].append(failure)
        if failure.part.is_invariant and failure.players not in unsettled:
            unsettled.append(failure.players)
            self._to_check += len(CASES)
        return failure.part.is_invariant

    def _show_progress(self) -> None:
        self.context.progress("proving cases", self._checked, self._to_check)

    # One case.

    @property
    def _checks_premises(self) -> bool:
        return self.base is None and self._explains

    def _case(self, system: TransitionSystem, name: str, exceptions: Exceptions) -> _Case:
        """Without the goals that are plainly true, or are premises."""
        parts, goals = _standing(self.parts, exceptions), {}
        for part in (each for each in parts if bears_on(name, each)):
            goal = system.goal(part, name)
            is_premise = name != START and part.is_invariant and goal is system.premise(part)
            if goal is not True and not is_premise:
                goals[part] = _unless(exceptions[part], goal)
        return _Case(system, name, goals, _assumptions(system, name, parts, exceptions))

    def _obligations(self, case: _Case, tables: Sequence[int]) -> Obligations:
        """First a goal for each table, which can be false just if the premises can hold there."""
        system, asked = case.system, tables if self._checks_premises else ()
        goals = [Goal(not_(equal(system.seats, count)), needs_sums=True) for count in asked]
        goals += [Goal(x, p.claim.id, _counts_cards(system, p)) for p, x in case.goals.items()]
        return Obligations(goals, *case.assumptions)

    def _failures_in(
        self, case: _Case, answers: Mapping[Conjunct, Answer]
    ) -> Iterator[InductionFailure]:
        """A solver of its own finds the counterexamples, whatever the cache held of the batch."""
        scope, system, players = self.context.scope, case.system, case.system.players
        failed = [part for part, answer in answers.items() if answer != "unsat"]
        if not failed or not self._explains:
            yield from (InductionFailure(x, {}, players, case.name, None) for x in failed)
            return
        shown = {part: goal for part, goal in case.goals.items() if part not in failed}
        stones = [goal for part, goal in shown.items() if _counts_cards(system, part)]
        light, sums = case.assumptions
        solver = Solver(*light, *sums, *stones, choice=self.context.solver)
        preferred = {each: scope.profile.readings[each] for each in scope.open_questions}
        for part in failed:
            for readings, values in _exceptions_to(solver, case.goals[part], preferred):
                yield InductionFailure(part, readings, players, case.name, values)


def invariants_among(
    context: ProofContext, candidates: Sequence[Conjunct]
) -> list[Conjunct] | None:
    """Those that are proved from one another, under every profile and at every table in scope.

    None if they do not show that the rules keep in bounds, without which no term can be trusted.
    """
    induction = Induction(context, [BOUNDS, *candidates], explains=False).run()
    failed = {failure.part for failure in induction.failures}
    return None if BOUNDS in failed else [each for each in candidates if each not in failed]


def _is_given_up(exceptions: Sequence[Readings]) -> bool:
    """An exception that names no reading is one for every profile."""
    return not all(exceptions)


def _standing(parts: Iterable[Conjunct], exceptions: Exceptions) -> list[Conjunct]:
    return [part for part in parts if not _is_given_up(exceptions[part])]


def _assumable(exceptions: Exceptions) -> list[Conjunct]:
    """Of what is claimed about steps, only the counts of the cards help other proofs."""
    useful = (part for part in exceptions if part.is_invariant or part.claim == CARD_COUNTS)
    return _standing(useful, exceptions)


def _assumptions(
    system: TransitionSystem, case: str, parts: Sequence[Conjunct], exceptions: Exceptions
) -> Assumptions:
    """For a proof of `parts`. Whatever else still stands in `exceptions` has been proved."""
    proved = [part for part in _assumable(exceptions) if part not in parts]
    invariants = [part for part in (*proved, *parts) if part.is_invariant and case != START]
    formulas = {part: system.premise(part) for part in invariants}
    if case in STEPS:
        formulas |= {part: system.goal(part, case) for part in proved if not part.is_invariant}
    found = Assumptions([system.event(case)[1]], [])
    for part, formula in formulas.items():
        kind = found.sums if _counts_cards(system, part) else found.light
        kind.append(_unless(exceptions[part], formula))
    return found


def _counts_cards(system: TransitionSystem, part: Conjunct) -> bool:
    return part.claim == CARD_COUNTS or (part.is_invariant and is_long_sum(system.premise(part)))


# The readings to blame for a failure.


def readings_in(values: Values, questions: Iterable[str]) -> dict[str, str]:
    asked = [QUESTIONS[question] for question in questions]
    return {each.id: each.reading_ids[values.get(f"rules.{each.field}", 0)] for each in asked}


def _agreeing(readings: Readings) -> list[Value]:
    """That the rules have these readings."""
    return [equal(reading_of(key), reading_number(key, each)) for key, each in readings.items()]


def _unless(exceptions: Sequence[Readings], formula: Value) -> Value:
    return any_of([*(all_of(_agreeing(each)) for each in exceptions), formula])


def _exceptions_to(
    solver: Solver, goal: Value, preferred: Readings
) -> Iterator[tuple[Readings, Values | None]]:
    """Sets of readings, each with a counterexample, such that the goal follows under all others."""
    blamed: list[Readings] = []
    while not _is_given_up(blamed):
        breach = not_(_unless(blamed, goal))
        answer, values, _ = solver.check(breach, model=True)
        if answer == "unknown":
            yield {}, None
        if answer != "sat":
            return
        values = _plainest(solver, breach, values, preferred)
        has_room = len(blamed) < _MOST_EXCEPTIONS
        blamed.append(_to_blame(solver, breach, values, preferred) if has_room else {})
        yield blamed[-1], values


def _plainest(solver: Solver, breach: Value, values: Values, preferred: Readings) -> Values:
    """A counterexample that keeps as many of the preferred readings as it can."""
    kept: dict[str, str] = {}
    for question, reading in preferred.items():
        if readings_in(values, preferred)[question] != reading:
            plainer = solver.check(breach, *_agreeing(kept | {question: reading}), model=True)
            values = plainer.values if plainer.answer == "sat" else values
        kept[question] = readings_in(values, preferred)[question]
    return values


def _to_blame(solver: Solver, breach: Value, values: Values, preferred: Readings) -> Readings:
    """The counterexample's readings for which some other reading would leave none.

    Blaming too few is sound: it only excepts more profiles from the proof.
    """
    found = readings_in(values, preferred)
    return {
        question: reading
        for question, reading in found.items()
        if reading != preferred[question]
        or any(
            solver.check(breach, *_agreeing(found | {question: other})).answer == "unsat"
            for other in QUESTIONS[question].reading_ids
            if other != reading
        )
    }
