"""The arrows of the phase diagram: that of a move, and all that a solver cannot rule out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from zadan.claims.history import Step, is_right_guess
from zadan.game.move import to_step
from zadan.game.profile import Profile
from zadan.game.table import Played
from zadan.game.words import MOVES, PHASES
from zadan.graphs.results import Arrow
from zadan.prover.equivalence import CARD, PHASE, RANGES, SEAT, AnyState
from zadan.prover.scope import Scope
from zadan.prover.system import GAME
from zadan.rules.pieces import DRAW, DRAWING, GUESS, STUCK
from zadan.rules.state import State
from zadan.symbolic.terms import Value, and_, equal, not_, variable

_END = "phase.after"


class _NoAnswer(Exception):
    """The solver gave up."""


def arrow_of(played: Played) -> Arrow:
    step = Step(*to_step(played.move))
    name = _move_name(step.move, is_right_guess(played.before, step))
    return Arrow(PHASES[played.before.phase], name, PHASES[played.after.phase])


def possible_arrows(
    profile: Profile, players: Sequence[int], deck_holds_out: bool
) -> set[Arrow] | None:
    """`deck_holds_out` if it is proved that no game sticks for want of a card. None if unknown."""
    games = [AnyState(Scope((count,), profile), RANGES) for count in players]
    with suppress(_NoAnswer):
        if all(game.invariants for game in games):  # or else an index may be out of bounds
            return {arrow for game in games for arrow in _arrows_from(game, deck_holds_out)}
    return None


def _move_name(move: int, is_right: bool) -> str:
    return MOVES[move] if move != GUESS else "right guess" if is_right else "wrong guess"


def _arrows_from(game: AnyState, deck_holds_out: bool) -> Iterator[Arrow]:
    """A move goes on through its draws."""
    no_end = {DRAWING, STUCK} if deck_holds_out else {DRAWING}
    after_draws = {end for _, end in _phase_steps(game, DRAW)} - no_end
    is_right = game.run(_is_worn, GAME, variable(SEAT, int), variable(CARD, int))
    cases = [(move, False, True) for move in range(len(MOVES)) if move != GUESS]
    for move, right, condition in (*cases, (GUESS, True, is_right), (GUESS, False, not_(is_right))):
        steps = _phase_steps(game, move, condition)
        if drawing := {source for source, end in steps if end == DRAWING}:
            steps = {(source, end) for source, end in steps if end not in no_end}
            steps.update(product(drawing, after_draws))
        yield from (Arrow(PHASES[a], _move_name(move, right), PHASES[b]) for a, b in steps)


def _is_worn(game: State, seat: int, card: int) -> bool:
    return game.eggs[seat] == card


def _phase_steps(game: AnyState, move: int, condition: Value = True) -> set[tuple[int, int]]:
    """The phases before and after a legal step of this kind."""
    step, before, after = game.step(move, game.scope), variable(PHASE, int), variable(_END, int)
    given = [game.keeps_invariants, step.is_legal, condition, equal(after, step.after["phase"])]
    found: set[tuple[int, int]] = set()
    while True:
        answer, values = game.example(*given)
        if answer == "unknown":
            raise _NoAnswer
        if answer == "unsat":
            return found
        source, end = values.get(PHASE, 0), values.get(_END, 0)
        found.add((source, end))
        given.append(not_(and_(equal(before, source), equal(after, end))))
