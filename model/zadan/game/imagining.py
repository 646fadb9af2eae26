"""The games that a seat cannot tell from the one that is being played, and how likely each is."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product
from random import Random
from typing import NamedTuple

from zadan.errors import RuleError
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.table import Table
from zadan.game.views import View
from zadan.game.words import CARDS
from zadan.rules.legal import can_be_worn
from zadan.rules.pieces import DEALING, KINDS, NO_CARD
from zadan.rules.state import State

MoveWithDraws = tuple[Move, tuple[str, ...]]
Moves = tuple[MoveWithDraws, ...]


class World(NamedTuple):
    moves: Moves
    state: State  # shared, so clone it before it is changed
    odds: float


def imagine(opening: Opening, moves: Moves, seat: int, random: Random) -> World:
    """Fair to the cards alone: it reads nothing into the other seats' choices."""
    worlds = _worlds(opening, moves, seat)
    return random.choices(worlds, [each.odds for each in worlds])[0]


@lru_cache(16)  # a search bot asks again and again
def _worlds(opening: Opening, moves: Moves, seat: int) -> list[World]:
    """The round is played again with each choice of the seat's own eggs.

    So a reshuffle in mid-round counts: an egg can only have come from the pile of its time.
    """
    table = Table(opening)
    start, first = table.state, 0
    for count, (move, draws) in enumerate(moves, 1):
        if table.play(move, draws).after.phase == DEALING:
            start, first = table.state, count

    real = _Round(table.at(start), moves[first:], seat, ())
    eggs = [card for card in range(KINDS) if can_be_worn(opening.rules, card)]
    worlds = []
    for own_eggs in product(eggs, repeat=real.own_draws):
        with suppress(RuleError):
            other = _Round(table.at(start), moves[first:], seat, own_eggs)
            if other.views == real.views:
                worlds.append(World((*moves[:first], *other.moves), other.table.state, other.odds))
    return worlds


class _Round:
    """Plays the moves, with `own_eggs` in place of the eggs that the seat drew."""

    def __init__(self, table: Table, moves: Moves, seat: int, own_eggs: Sequence[int]) -> None:
        self.table, self.seat, self.own_eggs = table, seat, own_eggs
        self.odds, self.own_draws = 1.0, 0
        self.moves: Moves = ()
        self.views: list[tuple[View, int]] = []
        for move, draws in moves:
            self.cards = map(CARDS.index, draws)
            drawn = table.play(move, self._deal).draws
            self.moves += ((move, drawn),)
            self.views.append((table.view(seat), len(drawn)))

    def _deal(self, state: State) -> int:
        card = next(self.cards, NO_CARD)
        if state.turn == self.seat and can_be_worn(self.table.rules, card):
            card = self.own_eggs[self.own_draws] if self.own_eggs else card
            self.own_draws += 1
        self.odds *= state.pile[card] / sum(state.pile)
        return card
