"""Tolerant replay. An edit upsets the moves after it, so they are played as nearly as may be."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from zadan.game.move import Move, move_of
from zadan.game.opening import Opening
from zadan.game.table import Table
from zadan.game.words import CARDS
from zadan.rules.pieces import CHICKEN, DUCK, KINDS, RESPONDING
from zadan.rules.state import State


class Intent(NamedTuple):
    """A move of another game, and the state in which it was made there."""

    move: Move
    draws: tuple[str, ...]
    before: State
    is_probe: bool = False  # the rules did not accept it, and were not meant to


class Draft(NamedTuple):
    """A game that need not be legal."""

    opening: Opening
    intents: Sequence[Intent]
    unchanged: int = 0  # so many intents at the start will play as they did before the edit


def moves_for(intent: Intent, table: Table) -> Iterator[Move]:
    """The moves that carry the intent out here. Play each, if it is legal, before taking the next.

    A deal first has everyone agree, and a guess stays right or wrong whatever egg is now worn.
    """
    kind, seat, egg = intent.move.kind, intent.move.seat, intent.move.egg
    if seat is None:
        for _ in range(table.rules.players):
            if table.state.phase == RESPONDING and not table.allows(intent.move):
                yield move_of("agree", table.state.turn)
    else:
        was_right = egg == egg_of(intent.before, seat)
        seat = (table.state.turn + seat - intent.before.turn) % table.rules.players
        if kind == "guess" and (worn := egg_of(table.state, seat)) and was_right != (egg == worn):
            egg = worn if was_right else wrong_egg(worn)
    move = move_of(kind, seat, egg)
    if table.state.phase == intent.before.phase or table.allows(move):
        yield move


def egg_of(state: State, seat: int) -> str | None:
    card = state.eggs[seat % len(state.eggs)]
    return CARDS[card] if 0 <= card < KINDS else None


def wrong_egg(worn: str | None) -> str:
    return CARDS[DUCK if worn == CARDS[CHICKEN] else CHICKEN]
