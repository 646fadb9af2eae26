"""Ways to make a game simpler. An edit upsets what follows it, so the rest is mended."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.table import Table, stacked_dealer
from zadan.game.words import CARDS
from zadan.oracle.script import Exchange, Script, is_unsettled, script_of, take
from zadan.rules.pieces import DEALING, FEWEST_SEATS, NO_CARD, PROPOSING, RESPONDING

Exchanges = Sequence[Exchange]

_PHASE_OF = {"deal": DEALING, "propose": PROPOSING}


def size_of(games: Sequence[Script]) -> tuple[int, int, int]:
    """Every edit that is kept makes this smaller, so shrinking ends."""
    steps = [step for game in games for step in game.steps]
    frills = sum(("unlucky" in step.draws) + ("agree" not in step.clauses) for step in steps)
    frills += sum(game.opening.first for game in games)
    return len(steps), sum(game.opening.players for game in games), frills


def simpler_games(game: Script) -> Iterator[Script]:
    """The boldest edits come first. Twins get the same edits, in the same order."""
    opening, moves = game.opening, game.steps[1:]
    yield _mend(
        opening, [step for step in moves[:-1] if step.outcome == "accepted"] + [*moves[-1:]]
    )
    starts = [index for index, step in enumerate(moves) if "deal" in step.clauses and _stands(step)]
    for start, end in _spans(starts):
        first = moves[end].before.hammer if start == starts[0] else opening.first
        yield _mend(replace(opening, first=first), [*moves[:start], *moves[end:]])
    if opening.players > FEWEST_SEATS:
        for seat in reversed(range(opening.players)):
            yield _without_seat(game, seat)
    for index in reversed(range(len(moves))):
        for steps in _instead_of(moves[index]):
            yield _go_on(game.cut(index + 1), [*steps, *moves[index + 1 :]])
    for first in range(opening.first):
        yield _mend(replace(opening, first=first), moves)


def _stands(step: Exchange) -> bool:
    return step.outcome == "accepted"


def _spans(starts: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Runs of whole rounds, long ones first."""
    lengths = {len(starts) - 1, len(starts) - 2, *(len(starts) // 2**k for k in range(1, 9)), 2, 1}
    for length in sorted((each for each in lengths if each > 0), reverse=True):
        for index in range(0, len(starts) - length, max(1, length // 2)):
            yield starts[index], starts[index + length]


def _instead_of(step: Exchange) -> Iterator[Exchanges]:
    assert step.move is not None
    if step.outcome == "refused" or step.move.kind in ("agree", "swap", "guess"):
        yield []
    if _stands(step) and step.before.phase == RESPONDING:
        yield [step._replace(move=Move("agree", step.move.seat))]
        yield [
            step._replace(move=Move("guess", step.move.seat, CARDS[0]), clauses=("guess-right",))
        ]
    if _stands(step) and step.draws:
        yield [step._replace(draws=tuple(card for card in step.draws if card != "unlucky"))]


def _without_seat(game: Script, seat: int) -> Script:
    opening = game.opening
    first = (opening.first - (opening.first > seat)) % (opening.players - 1)
    kept = []
    for step in game.steps[1:]:
        assert step.move is not None
        if _stands(step) and step.move.seat == seat and step.move.kind != "propose":
            continue
        if _stands(step) and step.move.kind == "deal":
            step = step._replace(draws=_without_egg(step, seat))
        kept.append(step)
    return _mend(Opening(opening.players - 1, opening.profile, first), kept)


def _without_egg(deal: Exchange, seat: int) -> tuple[str, ...]:
    """The draws of a deal that starts at the holder, but for this seat's egg."""
    eggs = [index for index, card in enumerate(deal.draws) if card != "unlucky"]
    place = (seat - deal.before.hammer) % len(deal.before.eggs)
    return tuple(
        card for index, card in enumerate(deal.draws) if [index] != eggs[place : place + 1]
    )


def _mend(opening: Opening, wanted: Exchanges) -> Script:
    return _go_on(script_of(opening, ()), wanted)


def _go_on(start: Script, wanted: Exchanges) -> Script:
    """Play the steps as nearly as the rules allow, each by the seat whose turn it now is."""
    opening, steps = start.opening, list(start.steps)
    table = Table(opening, steps[-1].after)
    for old in wanted:
        for step in _play_like(old, table) if _stands(old) else [_probe_like(old, table)]:
            if is_unsettled(step, table.rules):
                return Script(opening, steps)
            steps.append(step)
            if step.outcome == "misdeal":
                return Script(opening, steps)
    return Script(opening, steps)


def _play_like(old: Exchange, table: Table) -> Iterator[Exchange]:
    assert old.move is not None
    kind, egg = old.move.kind, old.move.egg
    while kind == "deal" and table.state.phase == RESPONDING:
        yield take(table, Move("agree", table.state.turn))
    state = table.state
    if state.phase != _PHASE_OF.get(kind, RESPONDING):
        return
    if kind == "guess" and (worn := state.eggs[state.turn]) != NO_CARD:
        if "guess-right" in old.clauses:
            egg = CARDS[worn]
        elif egg == CARDS[worn]:
            egg = CARDS[0 if worn else 1]
    move = Move(kind, None if kind == "deal" else state.turn, egg)
    yield take(table, move, stacked_dealer(old.draws))


def _probe_like(old: Exchange, table: Table) -> Exchange:
    """The same request, from the seat that is now as far from the holder."""
    assert old.move is not None
    move = old.move
    if move.seat is not None:
        seat = (move.seat - old.before.hammer + table.state.hammer) % table.rules.players
        move = replace(move, seat=seat)
    fewer = len(old.before.eggs) - table.rules.players if move.kind == "deal" else 0
    return take(table, move, old.draws[fewer:])
