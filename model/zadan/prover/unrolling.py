"""Bounded model checking, for a breach near the start that needs too rare a coincidence to meet."""

from contextlib import suppress

from zadan.claims.claim import Claim
from zadan.game.opening import Opening
from zadan.game.profile import Profile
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
from zadan.prover.runs import DeadEnd, Run, Turn
from zadan.prover.scope import Scope
from zadan.rules.pieces import DEAL, DRAW, KINDS, NO_CARD, NOBODY
from zadan.symbolic.memory import Heap
from zadan.symbolic.smtlib import Writer
from zadan.symbolic.solvers import Values, open_steady_solver
from zadan.symbolic.terms import Value, all_of, equal, ite, not_, variable, within

_STEPS_AFTER_THE_DEAL = 11  # enough for a round with three swaps, or for two short rounds
_MOST_SEATS = 4
_EFFORT = 3_000_000  # for each depth, in Z3's own units


def unrolled_game(claim: Claim, profile: Profile, players: int) -> Run | None:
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
            return _played(claim, profile, players, solver.values(), depth)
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


def _played(claim: Claim, profile: Profile, players: int, values: Values, last: int) -> Run | None:
    moves: list[tuple[int, int, int, list[int]]] = []
    for depth in range(last + 1):
        move, seat, card = (values.get(f"{name}.{depth}", 0) for name in ("move", "seat", "card"))
        if move != DRAW:
            moves.append((move, seat, card, []))
        elif moves:
            moves[-1][3].append(card)

    scores = tuple(values.get(f"opening.scores.{seat}", 0) for seat in range(players))
    first, has_scores = values.get("opening.first", 0), values.get("opening.has_scores")
    with suppress(DeadEnd):
        run = Run(Opening(players, profile, first, scores if has_scores else None), [claim])
        for move, seat, card, draws in moves:
            shift = 0 if move == DEAL else (seat - run.state.turn) % players
            if run.allows(turn := Turn(move, card, shift, tuple(draws))):
                run.repeat(turn)
        return run if run.is_broken else None
    return None
