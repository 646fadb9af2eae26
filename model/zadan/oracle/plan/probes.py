"""Illegal moves, slipped in between the legal ones. They show state that no field reports."""

from collections.abc import Iterator
from itertools import chain
from random import Random

from zadan.game.move import Move, move_of
from zadan.game.table import Table
from zadan.game.words import CARDS, MOVES
from zadan.oracle.plan.novelty import Novelty, Situations
from zadan.oracle.plan.situations import action_of, role_of
from zadan.oracle.script import Exchange, Script, take
from zadan.rules.pieces import NO_CARD, OVER, PROPOSING, RESPONDING, STUCK, UNLUCKY
from zadan.rules.state import State

_NEW_ENOUGH = 5_000  # some situation of the probe has never been seen


def with_probes(script: Script, novelty: Novelty, random: Random, any_seat: bool) -> Script:
    steps = []
    for step in script.steps:
        steps.append(step)
        table = Table(script.opening, step.after)
        for move in probes_after(step, table, novelty, random, any_seat):
            steps.append(take(table, move, _draws(move, step.after, random)))
    return Script(script.opening, steps)


def probes_after(
    step: Exchange, table: Table, novelty: Novelty, random: Random, any_seat: bool
) -> Iterator[Move]:
    """`table` is as the step left it. With `any_seat`, some come from seats that are not there."""
    for move in chain(_tries(step.after, random), _strangers(table, random) if any_seat else ()):
        if table.allows(move):
            continue
        situations = _situations(move, step)
        if novelty.of(situations) >= _NEW_ENOUGH or random.random() < _chance(move, step.after):
            novelty.note(situations)
            yield move


def _strangers(table: Table, random: Random) -> Iterator[Move]:
    """Mostly a move that would be legal, if -1 were the last seat or the seats went round."""
    state, players = table.state, table.rules.players
    seat = {0: players, players - 1: -1}.get(state.turn)
    if seat is None or random.random() < 0.3:
        seat = random.choice((-1, players))
    legal = [move for move in table.legal_moves() if move.seat is not None]
    kind = random.choice(sorted({move.kind for move in legal}) or MOVES[1:])
    eggs = [move.egg for move in legal if move.kind == kind]
    yield move_of(kind, seat, random.choice(eggs)) if eggs else _move(kind, seat, state, random)


def _tries(state: State, random: Random) -> Iterator[Move]:
    seats = range(len(state.scores))
    for _ in range(8 if state.phase in (OVER, STUCK) else 1):
        out = [seat for seat in seats if state.out[seat]]
        suspects = random.choice((seats, out or seats, [state.hammer], [max(state.turn, 0)]))
        yield _move(random.choice(MOVES), random.choice(suspects), state, random)
    if state.phase == PROPOSING:
        yield _move("propose", state.turn, state, random)
    if state.phase == RESPONDING:
        yield move_of("swap", state.turn)
        yield _move("guess", state.turn, state, random)


def _move(kind: str, seat: int, state: State, random: Random) -> Move:
    if kind in ("propose", "guess"):
        worn = state.eggs[seat % len(state.eggs)]
        is_right = kind == "guess" and worn != NO_CARD and random.random() < 0.5
        return move_of(kind, seat, CARDS[worn] if is_right else random.choice(CARDS))
    return move_of(kind, None if kind == "deal" else seat)


def _chance(move: Move, state: State) -> float:
    """The odds of a probe that is nothing new. States that take long to reach get more."""
    lost_right = move.seat == state.turn and state.phase == RESPONDING and move.egg != "unlucky"
    if lost_right or state.phase in (OVER, STUCK):
        return 0.6
    return 0.3 if state.overtime or sum(state.out) > 1 else 0.04


def _situations(move: Move, last: Exchange) -> Situations:
    state = last.after
    attempt = ("probe", move.kind, state.phase)
    if move.seat is not None and not 0 <= move.seat < len(state.scores):
        wraps = move.seat % len(state.scores) == state.turn
        return {(attempt, "stranger", move.seat, wraps), (attempt, move.seat < 0, state.overtime)}
    role = None if move.seat is None else role_of(last, move.seat)
    return {
        (attempt, role, state.overtime),
        (attempt, action_of(last), state.overtime, any(state.used)),
        (attempt, len(state.scores), move.seat == state.turn),
        (attempt, move.egg, move.seat == state.turn, any(state.swapped)),
    }


def _draws(move: Move, state: State, random: Random) -> list[str]:
    """Mostly cards that would do. Sometimes ones that would not: legality is judged first."""
    if random.random() < 0.15:
        return random.choice(([], [CARDS[UNLUCKY]] * 2))
    needed = {"deal": len(state.scores), "swap": 1}.get(move.kind, 0)
    if not needed:
        return []
    pile, used = (
        [CARDS[kind] for kind in range(UNLUCKY) for _ in range(counts[kind])]
        for counts in (state.pile, state.used)
    )
    return [*random.sample(pile, len(pile)), *used][:needed]
