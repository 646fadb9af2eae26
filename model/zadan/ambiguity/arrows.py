"""The arrows of the phase diagram: that of a move, and all that a solver cannot rule out.

Games show which arrows there are. `possible_arrows` bounds them from above, by one step from any
state whose values are in range. If the two sets are equal, the diagram is complete.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product

from zadan.claims.history import Step, is_right_guess
from zadan.claims.invariants import RANGES
from zadan.game.move import to_step
from zadan.game.profile import Profile
from zadan.game.table import Played
from zadan.game.words import MOVES, PHASES
from zadan.graphs.results import Arrow
from zadan.prover.conjuncts import as_invariants
from zadan.prover.induction import ProofContext, invariants_among
from zadan.prover.obligations import Solver, remembered
from zadan.prover.scope import Scope
from zadan.prover.system import BEFORE, STEP, STEPS, TransitionSystem
from zadan.rules.pieces import DRAW, DRAWING, GUESS, STUCK
from zadan.symbolic.terms import Value, all_equal, not_, variable

_EFFORT = 30_000_000  # for each check, in Z3's own units
_PHASES = ("phase.before", "phase.after")


class _NoAnswer(Exception):
    """The solver gave up, or the rules may index out of bounds."""


def arrow_of(played: Played) -> Arrow:
    step = Step(*to_step(played.move))
    name = _move_name(step.move, is_right_guess(played.before, step))
    return Arrow(PHASES[played.before.phase], name, PHASES[played.after.phase])


def possible_arrows(
    profile: Profile, players: Sequence[int], deck_holds_out: bool
) -> set[Arrow] | None:
    """`deck_holds_out` if it is proved that no game sticks for want of a card. None if unknown."""

    def at_every_table() -> set[Arrow] | None:
        with suppress(_NoAnswer):
            scopes = (Scope((count,), profile) for count in players)
            return {arrow for scope in scopes for arrow in _arrows_in(scope, deck_holds_out)}
        return None

    return remembered(("arrows", profile, tuple(players), deck_holds_out), at_every_table)


def _move_name(move: int, is_right: bool) -> str:
    return MOVES[move] if move != GUESS else "right guess" if is_right else "wrong guess"


def _arrows_in(scope: Scope, deck_holds_out: bool) -> Iterator[Arrow]:
    """A move goes on through its draws."""
    context = ProofContext(scope)
    invariants = invariants_among(context, as_invariants(*RANGES))
    if invariants is None:
        raise _NoAnswer
    system = context.system(*scope.players)
    solver = Solver(*map(system.premise, invariants), effort=_EFFORT)
    phase_steps = partial(_phase_steps, system, solver)

    no_end = {DRAWING, STUCK} if deck_holds_out else {DRAWING}
    after_draws = {end for _, end in phase_steps(DRAW)} - no_end
    is_right = system.executor(system.event(STEPS[GUESS])[0]).run(is_right_guess, BEFORE, STEP)
    cases = [(move, False, True) for move in range(len(STEPS)) if move not in (GUESS, DRAW)]
    for move, right, condition in (*cases, (GUESS, True, is_right), (GUESS, False, not_(is_right))):
        steps = phase_steps(move, condition)
        if drawing := {source for source, end in steps if end == DRAWING}:
            steps = {(source, end) for source, end in steps if end not in no_end}
            steps.update(product(drawing, after_draws))
        yield from (Arrow(PHASES[a], _move_name(move, right), PHASES[b]) for a, b in steps)


def _phase_steps(
    system: TransitionSystem, solver: Solver, move: int, condition: Value = True
) -> set[tuple[int, int]]:
    """The phases before and after a legal step of this kind: each model rules one more pair out."""
    heap, is_taken = system.event(STEPS[move])
    phases = [variable(name, int) for name in _PHASES]
    given = [is_taken, condition, all_equal(phases, (heap["before.phase"], heap["game.phase"]))]
    found: set[tuple[int, int]] = set()
    while (result := solver.check(*given, model=True)).answer == "sat":
        source, end = (result.values.get(name, 0) for name in _PHASES)
        found.add((source, end))
        given.append(not_(all_equal(phases, (source, end))))
    if result.answer == "unknown":
        raise _NoAnswer
    return found
