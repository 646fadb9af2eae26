"""One symbolic state that stands for every state of every game, and the steps from it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from zadan.claims.claim import Claim
from zadan.prover.obligations import WITH_CARD, WITHOUT_SEAT
from zadan.prover.parts import parts_of
from zadan.prover.proof import invariants_among
from zadan.prover.scope import Scope
from zadan.prover.transitions import GAME, RULES, Transitions, rules_heap
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import KINDS, NO_CARD, NOBODY
from zadan.rules.round import take_step
from zadan.rules.state import State
from zadan.symbolic.executor import IN_BOUNDS, Executor
from zadan.symbolic.memory import Heap, Struct, filled, instance
from zadan.symbolic.smtlib import Writer
from zadan.symbolic.solvers import Answer, Values, open_steady_solver
from zadan.symbolic.terms import Value, all_of, and_, equal, not_, or_, variable, within

_EFFORT = 30_000_000  # for each question, in Z3's own units

SEAT, CARD, PHASE = "step.seat", "step.card", GAME.place("phase").key


class SymbolicStep(NamedTuple):
    is_legal: Value
    after: dict[str, Any]  # by field of `State`
    is_in_bounds: Value  # if not, these terms do not stand for what the rules do


class AnyState:
    """At the scope's one table. All that is known of it are the candidates that are proved."""

    def __init__(self, scope: Scope, candidates: Sequence[Claim]) -> None:
        [self.players] = scope.players
        self.scope = scope
        self.invariants = parts_of(invariants_among(scope, candidates))
        transitions = Transitions(scope, self.players)
        self._heap = transitions.anywhere
        self._given = and_(transitions.real_readings, within(0, variable(CARD, int), KINDS))
        self.keeps_invariants = all_of(
            transitions.holds(each, self._heap) for each in self.invariants
        )
        self._writer, self._solver = Writer(), open_steady_solver(_EFFORT)
        self._switches: dict[Value, str] = {}

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return Executor(self._heap).run(function, *arguments)

    def start(self, scope: Scope) -> SymbolicStep:
        """The setting up, with any first seat and any opening scores that the rules allow."""
        heap, is_allowed = Transitions(scope, self.players).opening()
        return SymbolicStep(is_allowed, _fields(heap, GAME), heap[IN_BOUNDS])

    def step(self, move: int, scope: Scope) -> SymbolicStep:
        """A step of this kind by any seat, with any card, under that scope's rules."""
        seat = NOBODY if move in WITHOUT_SEAT else variable(SEAT, int)
        card = variable(CARD, int) if move in WITH_CARD else NO_CARD
        executor = Executor(self._heap | rules_heap(scope, self.players)[0])
        is_legal = equal(executor.run(refusal, GAME, RULES, move, seat, card), clause.NONE)
        is_judged_in_bounds = executor.heap[IN_BOUNDS]
        after = executor.copy(GAME, "after")
        executor.run(take_step, after, RULES, move, seat, card)
        return SymbolicStep(
            is_legal,
            _fields(executor.heap, after),
            and_(is_judged_in_bounds, or_(not_(is_legal), executor.heap[IN_BOUNDS])),
        )

    def example(self, *formulas: Value) -> tuple[Answer, Values]:
        """Whether the formulas can all be true, and if so with which values."""
        if all_of(formulas) is False:
            return "unsat", {}
        switches = [self._switch(formula) for formula in (self._given, *formulas)]
        self._solver.add(self._writer.take_text())
        answer = self._solver.check(switches)
        return answer, self._solver.values() if answer == "sat" else {}

    def state_in(self, values: Values) -> State:
        heap = filled(GAME, self.players, lambda name, kind: kind(values.get(name, 0)))
        state: State = instance(heap, GAME)
        return state

    def _switch(self, formula: Value) -> str:
        if formula not in self._switches:
            self._switches[formula] = f"switch.{len(self._switches)}"
            self._writer.define_switch(self._switches[formula], formula)
        return self._switches[formula]


def _fields(heap: Heap, state: Struct) -> dict[str, Any]:
    """All but the citations, which no rule reads."""
    return {place.field.name: heap[place.key] for place in state.places() if not place.field.is_log}
