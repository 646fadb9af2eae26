"""Requests that must be turned down. They show state that no field reports.

An illegal move shows who may still swap or guess, and whether a refusal changes anything.
Impossible draws show that the engine's pile has no card too many.
"""

from collections.abc import Iterator, Sequence
from random import Random

from zadan.game.move import Move, move_of
from zadan.game.table import Table
from zadan.game.words import CARDS, MOVES
from zadan.layout import clone
from zadan.oracle.protocol import Features
from zadan.oracle.script import Case, Exchange, Junk, Script, draws_again, has_ended, take
from zadan.oracle.steering import Depth, Marks, Novelty, Stretches
from zadan.rules import clause
from zadan.rules.pieces import KINDS, NO_CARD, PROPOSING, RESPONDING, STUCK, UNLUCKY
from zadan.rules.state import State

_JUNK_MOVES = ("pass", "draw", "smash", "constructor")
_JUNK_EGGS = ("dragon", "banana", "hidden", None)
_TRIES_AT_THE_END = 8
_AGAIN = 0.03  # the odds of a probe that is nothing new
_AGAIN_IN_TURN = 0.4  # the same, for a right that the seat to move has lost


def with_probes(case: Case, features: Features, novelty: Novelty, random: Random) -> Case:
    """The same game, with illegal moves slipped in between the legal ones."""

    def moves(game: Script) -> Stretches:
        depth = Depth()

        def probes(state: State) -> Iterator[Exchange]:
            table = Table(game.opening, state)
            for move in _tries(table, features, random):
                if isinstance(move, Junk) or not table.allows(move):
                    marks = _marks(move, table, depth.follow(game.steps))
                    if novelty.of(marks) or random.random() < _odds_again(move, state):
                        novelty.note(marks)
                        yield take(
                            table, move, () if features.deals else _draws(move, state, random)
                        )

        for stretch in case.moves(game):
            state, probed = game.steps[-1].after, list[Move | Exchange]()
            for planned in stretch:
                probed += [*probes(state), planned]
                state = planned.after if isinstance(planned, Exchange) else state
            yield probed
        yield [*probes(game.steps[-1].after)]

    return case._replace(moves=moves)


def _tries(table: Table, features: Features, random: Random) -> Iterator[Move]:
    state, seats = table.state, range(table.rules.players)
    is_rare = state.overtime or sum(state.out) > 1 or sum(state.swapped) > 1
    for _ in range(_TRIES_AT_THE_END if has_ended(state) else 1 + is_rare):
        out = [seat for seat in seats if state.out[seat]]
        suspects = random.choice((seats, out or seats, [state.hammer], [max(state.turn, 0)]))
        move = _move(random.choice(MOVES), random.choice(suspects), state, random)
        if move.kind != "deal" or not features.auto_deal:
            yield move
    if state.phase == PROPOSING:
        yield _move("propose", state.turn, state, random)
    if state.phase == RESPONDING:
        yield move_of("swap", state.turn)
        yield _move("guess", state.turn, state, random)
    if features.any_seat and random.random() < 0.3:
        yield _stranger(table, random)
    if features.any_move and random.random() < 0.3:
        yield _junk(table, random)


def _move(kind: str, seat: int, state: State, random: Random) -> Move:
    if kind in ("propose", "guess"):
        worn = state.eggs[seat % len(state.eggs)]
        is_right = kind == "guess" and worn != NO_CARD and random.random() < 0.5
        return move_of(kind, seat, CARDS[worn] if is_right else random.choice(CARDS))
    return move_of(kind, None if kind == "deal" else seat)


def _nearly_legal(table: Table, random: Random) -> Move:
    """A legal move, each kind as likely as any other. If no seat has one, any move."""
    legal = [move for move in table.legal_moves() if move.seat is not None]
    kind = random.choice(sorted({move.kind for move in legal}) or MOVES[1:])
    of_the_kind = [move for move in legal if move.kind == kind]
    return random.choice(of_the_kind) if of_the_kind else _move(kind, 0, table.state, random)


def _stranger(table: Table, random: Random) -> Move:
    """Mostly a move that would be legal, if -1 were the last seat or the seats went round."""
    players, move = table.rules.players, _nearly_legal(table, random)
    seat = {0: players, players - 1: -1}.get(table.state.turn)
    if seat is None or random.random() < 0.3:
        seat = random.choice((-1, players))
    return move_of(move.kind, seat, move.egg)


def _junk(table: Table, random: Random) -> Junk:
    """A legal move with one part spoiled or missing."""
    move = _nearly_legal(table, random)
    spoiled = [
        Junk(random.choice(_JUNK_MOVES), move.seat, move.egg),
        Junk(move.kind, None, move.egg),
    ]
    if move.egg:
        spoiled += [Junk(move.kind, move.seat, random.choice(_JUNK_EGGS))] * 2
    return random.choice(spoiled)


def _marks(move: Move, table: Table, depth: Depth) -> Marks:
    """What the probe tries. Plain ones are wanted in every setting, and odd ones just once."""
    state, seat, players = table.state, move.seat, table.rules.players
    attempt = move.kind, state.phase
    if isinstance(move, Junk):
        return {"junk": {(attempt, seat is None, move.egg in CARDS or move.egg)}}
    if seat is not None and not 0 <= seat < players:
        return {"strangers": {(attempt, seat < 0, seat % players == state.turn, state.overtime)}}
    if seat is None:
        return {setting: {attempt} for setting in depth.settings(state, table.rules)}
    is_in_turn = seat == state.turn
    role = attempt, is_in_turn, seat == state.hammer, state.out[seat]
    marks: Marks = {setting: {role} for setting in depth.settings(state, table.rules)}
    return marks | {"eggs": {(role, state.swapped[seat], is_in_turn and move.egg)}}


def _odds_again(move: Move, state: State) -> float:
    is_in_turn = move.seat == state.turn and not isinstance(move, Junk)
    if has_ended(state) or (is_in_turn and move.kind == "swap" and state.phase == RESPONDING):
        return _AGAIN_IN_TURN
    return _AGAIN * (1 + 2 * is_in_turn) * (1 + 2 * state.overtime)


def _draws(move: Move, state: State, random: Random) -> list[str]:
    """Mostly cards that would do. Sometimes ones that would not: legality is judged first."""
    if random.random() < 0.15:
        return random.choice(([], [CARDS[UNLUCKY]] * 2))
    needed = {"deal": len(state.scores), "swap": 1}.get(move.kind, 0)
    if not needed:
        return []
    pile, used = (
        [CARDS[kind] for kind in range(KINDS) if kind != UNLUCKY for _ in range(counts[kind])]
        for counts in (state.pile, state.used)
    )
    return [*random.sample(pile, len(pile)), *used][:needed]


def misdealt(script: Script, novelty: Novelty, random: Random) -> Script | None:
    """The start of the script, with the draws of its last move spoiled.

    A misdeal abandons the game, so each costs a replay. The newest for its length is chosen.
    """
    steps = script.steps
    places = [at for at, step in enumerate(steps) if _can_be_spoiled(step)]
    if not places:
        return None
    found = [
        (novelty.of(marks) / (at + 40), at, step, marks)
        for at in random.choices(places, [_interest(steps[at]) for at in places], k=6)
        for step, marks in _spoiled(script, at, random)
    ]
    if not found:
        return None
    _, at, step, marks = max(found, key=lambda each: each[0])
    novelty.note(marks)
    return Script(script.opening, [*steps[:at], step])


def _can_be_spoiled(step: Exchange) -> bool:
    return step.move is not None and step.outcome == "accepted" and step.after.phase != STUCK


def _interest(step: Exchange) -> int:
    if not step.draws:
        return 10 if step.before.overtime else 1
    return 100 if sum(step.before.pile) <= len(step.draws) + 1 or step.before.overtime else 8


def _spoiled(script: Script, at: int, random: Random) -> Iterator[tuple[Exchange, Marks]]:
    step, rules = script.steps[at], script.opening.rules
    assert step.move is not None
    settings = Depth().follow(script.steps[: at + 1]).settings(step.before, rules)
    for draws, how in _wrong_draws(script, step, random):
        spoiled = take(script.table_before(step), step.move, draws)
        if spoiled.outcome == "misdeal":
            marks: Marks = {setting: {("misdeal", how[0])} for setting in settings}
            yield spoiled, marks | {"misdeals": {(step.move.kind, *how)}}


def _wrong_draws(
    script: Script, step: Exchange, random: Random
) -> Iterator[tuple[list[str], tuple[object, ...]]]:
    draws = list(step.draws)
    spare = [CARDS[kind] for kind in range(KINDS) if step.after.pile[kind]] or list(CARDS)
    extra = random.choice(spare)
    yield [*draws, extra], ("too long", extra == "unlucky", step.after.phase)
    yield draws[:-1], ("too short", "unlucky" in draws)
    yield [], ("none",)
    yield [*draws[:-1], "unlucky"], ("ends unlucky", step.before.pile[UNLUCKY])

    redraws = draws_again(script.opening.rules)
    for place, state in enumerate(_states_at_draws(script, step)):
        lacking = [kind for kind in range(KINDS) if not state.pile[kind]]
        if not lacking:
            continue
        card = random.choice(lacking)
        where = (card == UNLUCKY, state.used[card] > 0, step.before.pile[card] > 0)
        when = (min(sum(state.pile), 3), draws[place] == "unlucky", clause.RESHUFFLE in state.cited)
        # The number of cards must be right, or that alone would make it a misdeal.
        removed = 1 + redraws * ((draws[place] == "unlucky") - (card == UNLUCKY))
        wrong = [*draws[:place], CARDS[card], *draws[place + removed :]]
        yield wrong, ("not in the pile", where, when)


def _states_at_draws(script: Script, step: Exchange) -> Sequence[State]:
    """The state just before each card of the step is drawn."""
    states: list[State] = []

    def draw(state: State) -> int:
        states.append(clone(state))
        return CARDS.index(step.draws[len(states) - 1])

    assert step.move is not None
    script.table_before(step).play(step.move, draw)
    return states
