"""Bounded model checking, for a breach near the start that needs too rare a coincidence to meet."""

from contextlib import suppress

from zadan.errors import RuleError
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.steps import play_steps
from zadan.prover.conjuncts import Conjecture
from zadan.prover.obligations import Solver
from zadan.prover.scope import Scope
from zadan.prover.system import START, STEPS, WITH_CARD, WITHOUT_SEAT, TransitionSystem, changing
from zadan.rules.pieces import KINDS, NO_CARD, NOBODY
from zadan.search.traces import Draft, Intent
from zadan.symbolic.memory import Heap, Struct
from zadan.symbolic.solvers import Values
from zadan.symbolic.terms import Value, all_of, equal, ite, not_, variable, within

_STEPS_AFTER_THE_DEAL = 11  # enough for a round with three swaps, or for two short rounds
_MOST_SEATS = 4
_EFFORT = 20_000_000  # for all the depths together, in Z3's own units


def unrolled_game(conjecture: Conjecture, profile: Profile, players: int) -> Draft | None:
    """A game of the fewest steps that disproves it, if the solver finds one soon enough."""
    if players > _MOST_SEATS:
        return None
    cases, claim = TransitionSystem(Scope((players,), profile), players), conjecture.claim
    heap, given = cases.after(START, claim), cases.event(START)[1]
    solver = Solver(effort=_EFFORT // 2)
    for depth in range(1 + players + _STEPS_AFTER_THE_DEAL):
        step, is_a_step = _any_step(depth, players)
        heap, is_legal = cases.take(heap, *step)
        heap = cases.take_notes(heap, claim)
        holds = all_of(cases.holds(part, heap) for part in conjecture.parts)
        heap, is_next = _next_state(heap, changing(claim), depth)
        solver.assume(given, is_a_step, is_legal, is_next)
        found = solver.check(not_(holds), model=True)
        if found.answer == "sat":
            return _played(profile, players, found.values, depth)
        if found.answer == "unknown" or solver.work > _EFFORT:
            break
    return None


def _any_step(depth: int, players: int) -> tuple[tuple[Value, Value, Value], Value]:
    move, seat, card = (variable(f"{name}.{depth}", int) for name in ("move", "seat", "card"))
    has_seat = all_of(not_(equal(move, each)) for each in WITHOUT_SEAT)
    lacks_card = all_of(not_(equal(move, each)) for each in WITH_CARD)
    return (move, seat, card), all_of(
        [
            within(0, move, len(STEPS)),
            ite(has_seat, within(0, seat, players), equal(seat, NOBODY)),
            ite(lacks_card, equal(card, NO_CARD), within(0, card, KINDS)),
        ]
    )


def _next_state(heap: Heap, records: list[Struct], depth: int) -> tuple[Heap, Value]:
    """New variables stand for the state after the step, so that the terms stay shallow."""
    fresh, links = dict(heap), []
    for place in (place for record in records for place in record.places()):
        key, field = place.key, place.field
        if not field.is_log:  # each step starts that afresh
            cells = heap[key] if field.indexed_by else (heap[key],)
            names = [variable(f"{key}.{n}.at.{depth}", field.type) for n in range(len(cells))]
            links += list(map(equal, names, cells))
            fresh[key] = tuple(names) if field.indexed_by else names[0]
    return fresh, all_of(links)


def _played(profile: Profile, players: int, values: Values, last: int) -> Draft | None:
    def step(depth: int) -> tuple[int, int, int]:
        move, seat, card = (values.get(f"{name}.{depth}", 0) for name in ("move", "seat", "card"))
        return move, seat, card

    scores = tuple(values.get(f"opening.scores.{seat}", 0) for seat in range(players))
    first, has_scores = values.get("opening.first", 0), values.get("opening.has_scores")
    opening = Opening(players, profile, first, scores if has_scores else None)
    with suppress(RuleError, IndexError):
        moves = play_steps(opening, map(step, range(last + 1)))
        return Draft(opening, [Intent(each.move, each.draws, each.before) for each in moves])
    return None
