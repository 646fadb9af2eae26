"""Proving that two profiles are the same game: a bisimulation whose relation is equality.

The two `TransitionSystem`s share their variables, so both run on one symbolic state. They must open
alike. In any state that keeps the invariants proved of the first, each must show every seat the
same, allow just the steps that the other does, and lead by them to one state again. Only a step
that ends the game may leave them apart, and only in fields that no record compares any more:
nothing can follow it.

The proof is sufficient and not necessary. Where it fails it gives `StepCounterexample`s, for a
search to turn into a game on which the profiles really part.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from zadan.claims import invariants
from zadan.claims.history import Step, has_ended
from zadan.claims.registry import EVERY_CLAIM
from zadan.game.profile import Profile
from zadan.game.words import PHASES
from zadan.prover.conjuncts import Conjunct, as_invariants
from zadan.prover.induction import ProofContext, invariants_among
from zadan.prover.obligations import Solver, remembered
from zadan.prover.scope import Scope
from zadan.prover.system import (
    GAME,
    REQUEST,
    RULES,
    START,
    STEPS,
    TransitionSystem,
    is_legal,
    writable,
)
from zadan.records.compare import compared_fields
from zadan.rules.pieces import DEAL, NO_CARD, NOBODY, OVER, STUCK
from zadan.rules.state import State
from zadan.rules.view import hide_from
from zadan.symbolic.executor import IN_BOUNDS
from zadan.symbolic.memory import Heap, cells_at, filled, instance
from zadan.symbolic.solvers import Values
from zadan.symbolic.terms import (
    Value,
    all_equal,
    all_of,
    and_,
    any_of,
    equal,
    not_,
    or_,
)

_EFFORT = 30_000_000  # for each obligation, in Z3's own units
# All but the citations, which no rule reads.
_FIELDS = [place.field.name for place in GAME.places() if not place.field.is_log]

_PLAIN = [each for each in (*invariants.LEMMAS, *EVERY_CLAIM) if not (each.notes or each.from_zero)]
_FEW = as_invariants(*invariants.GUESSES)
# These count the cards too, which a house deck may call for. They take far longer to prove.
_MANY = as_invariants(*invariants.GUESSES, *(part for claim in _PLAIN for part in claim.always))


class StepCounterexample(NamedTuple):
    """A counterexample to induction: a state and a step that the profiles treat differently.

    No game need reach the state. If it only looks different to some seat, the step means nothing.
    """

    state: State
    step: Step


@dataclass(frozen=True)
class Bisimulation:
    """At one table."""

    players: int
    is_proved: bool
    invariants: tuple[str, ...] = ()  # the statements that the proof assumed, each proved too
    counterexamples: tuple[StepCounterexample, ...] = ()


def prove_same(
    scope: Scope, others: Iterable[Profile], thorough: bool = False
) -> list[Bisimulation]:
    """For the scope's one table. Its open questions are read alike on both sides, in every way."""
    context, candidates = ProofContext(scope), _MANY if thorough else _FEW
    attempt = partial(_attempt, context, candidates)
    return [remembered(("same", scope, x, candidates), partial(attempt, x)) for x in others]


def _attempt(context: ProofContext, candidates: list[Conjunct], other: Profile) -> Bisimulation:
    [players] = context.scope.players
    ours = context.system(players)
    theirs = TransitionSystem(replace(context.scope, profile=other), players)
    proved = invariants_among(context, candidates) or []
    solver = Solver(ours.is_in_scope, effort=_EFFORT)

    faults = _faults(ours, theirs, all_of(map(ours.premise, proved)))
    results = [(move, solver.check(*fault, model=True)) for move, fault in faults]
    if all(result.answer == "unsat" for _, result in results):
        return Bisimulation(players, is_proved=True, invariants=tuple(x.statement for x in proved))
    found = (_counterexample(players, move, x.values) for move, x in results if x.answer == "sat")
    return Bisimulation(players, is_proved=False, counterexamples=tuple(found))


def _faults(
    ours: TransitionSystem, theirs: TransitionSystem, invariant: Value
) -> Iterator[tuple[int, tuple[Value, ...]]]:
    """Each way in which the proof could fail, with the kind of step that it is about."""
    (one, may_open), (other, may_open_too) = ours.event(START), theirs.event(START)
    yield DEAL, (may_open, may_open_too, not_(_end_alike(one, other)))

    is_at_an_end = ours.executor(ours.anywhere).run(has_ended, GAME)
    views = ((_view(ours, seat), _view(theirs, seat)) for seat in range(ours.players))
    look_alike = all_of(_agree_on(_FIELDS, *pair) for pair in views)
    yield DEAL, (invariant, not_(is_at_an_end), not_(look_alike))

    for move, case in enumerate(STEPS):
        (one, _), (other, _) = ours.event(case), theirs.event(case)
        yield move, (invariant, not_(equal(is_legal(one), is_legal(other))))
        yield move, (invariant, is_legal(one), not_(_end_alike(one, other)))
        # With no invariant: at its end, one game may be in a state that the other never reaches.
        yield move, (is_at_an_end, or_(is_legal(one), is_legal(other)))
    # A refusal must keep in bounds too, and allow no step but those above.
    in_bounds = all_of(system.event(REQUEST)[0][IN_BOUNDS] for system in (ours, theirs))
    yield DEAL, (invariant, not_(in_bounds))


def _view(system: TransitionSystem, seat: int) -> Heap:
    executor = system.executor(system.anywhere)
    executor.run(hide_from, writable(GAME), RULES, seat)
    return executor.heap


def _end_alike(one: Heap, other: Heap) -> Value:
    ends = (
        and_(equal(one["game.phase"], end), _agree_on(compared_fields(PHASES[end]), one, other))
        for end in (OVER, STUCK)
    )
    return any_of([_agree_on(_FIELDS, one, other), *ends])


def _agree_on(fields: Iterable[str], one: Heap, other: Heap) -> Value:
    """Terms stand for what the rules do only where those have kept in bounds."""
    keys = [GAME.place(name).key for name in fields]
    pairs = (all_equal(cells_at(one, key), cells_at(other, key)) for key in keys)
    return all_of([one[IN_BOUNDS], other[IN_BOUNDS], *pairs])


def _counterexample(players: int, move: int, values: Values) -> StepCounterexample:
    heap = filled(GAME, players, lambda name, kind: kind(values.get(name, 0)))
    step = Step(move, values.get("step.seat", NOBODY), values.get("step.card", NO_CARD))
    return StepCounterexample(instance(heap, GAME), step)
