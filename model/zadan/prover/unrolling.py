"""Bounded model checking, for a breach near the start that needs too rare a coincidence to meet."""

from contextlib import suppress

from zadan.claims.claim import Claim
from zadan.errors import RuleError
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.steps import play_steps
from zadan.prover.obligations import (
    AFTER,
    GAME,
    HISTORY,
    STEPS,
    WITH_CARD,
    WITHOUT_SEAT,
    Cases,
    parts_of,
)
from zadan.prover.queries import assertions
from zadan.prover.scope import Scope
from zadan.rules.pieces import KINDS, NO_CARD, NOBODY
from zadan.search.drafts import Draft, Intent
from zadan.symbolic.memory import Heap
from zadan.symbolic.smtlib import Writer
from zadan.symbolic.solvers import Values, open_steady_solver
from zadan.symbolic.terms import Value, all_of, equal, ite, not_, variable, within

_STEPS_AFTER_THE_DEAL = 11  # enough for a round with three swaps, or for two short rounds
_MOST_SEATS = 4
_EFFORT = 3_000_000  # for each depth, in Z3's own units


def unrolled_game(claim: Claim, profile: Profile, players: int) -> Draft | None:
    """A game of the fewest steps that breaks the claim, if the solver finds one soon enough."""
    if players > _MOST_SEATS:
        return None
    cases = Cases(Scope((players,), profile), players, parts_of([claim]))
    heap, given = cases.opening()
    writer, solver = Writer(), open_steady_solver(_EFFORT)
    for depth in range(1 + players + _STEPS_AFTER_THE_DEAL):
        step, is_a_step = _any_step(depth, players)
        heap, is_legal = cases.take(heap, *step)
        holds = all_of(map(cases.goals_after(heap).__getitem__, cases.parts))
        heap, is_next = _next_state(heap, depth)
        writer.define_premise(f"step.{depth}", all_of([given, is_a_step, is_legal, is_next]))
        writer.define_premise(f"breach.{depth}", not_(holds))
        solver.add(writer.take_text() + assertions([f"step.{depth}"]))
        solver.push()
        solver.add(assertions([f"breach.{depth}"]))
        found = solver.check()
        if found == "sat":
            return _played(profile, players, solver.values(), depth)
        if found == "unknown":
            break
        solver.pop()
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


def _next_state(heap: Heap, depth: int) -> tuple[Heap, Value]:
    """New variables stand for the state after the step, so that the terms stay shallow."""
    fresh, links = dict(heap), []
    olds, news = AFTER.places() + HISTORY.places(), GAME.places() + HISTORY.places()
    for old, new in zip(olds, news, strict=True):
        cells = heap[old.key] if old.field.indexed_by else (heap[old.key],)
        names = [variable(f"{new.key}.{n}.at.{depth}", new.field.type) for n in range(len(cells))]
        links += list(map(equal, names, cells))
        fresh[new.key] = tuple(names) if new.field.indexed_by else names[0]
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
