"""A player that makes for the state in which an induction failed, and then takes its step."""

from collections.abc import Iterator
from random import Random

from zadan.claims.history import Step
from zadan.game.move import Move, move_of
from zadan.game.table import Table
from zadan.game.words import CARDS, MOVES
from zadan.rules.pieces import DRAW, GUESS, KINDS, PROPOSE
from zadan.rules.state import State
from zadan.search.drafts import egg_of, wrong_egg
from zadan.search.players import Wanderer


class Imitator(Wanderer):
    def __init__(self, random: Random, goal: State, last: Step) -> None:
        super().__init__(random)
        self.goal, self.move, self.card = goal, last.move, last.card
        self.is_stubborn = False

    def deal(self, state: State) -> int:
        seat, goal = state.turn % len(state.eggs), self.goal
        cards = [goal.eggs[seat], goal.revealed[seat], *([self.card] if self.move == DRAW else [])]
        if not state.swapped[seat]:
            cards.insert(0, goal.face_down[seat])
        cards = [card for card in cards if 0 <= card < KINDS and state.pile[card] > 0]
        return cards[0] if cards and self.random.random() < 0.95 else super().deal(state)

    def choices(self, table: Table) -> Iterator[Move]:
        state, goal = table.state, self.goal
        seat, usual = state.turn % table.rules.players, [*super().choices(table)]
        if self.random.random() < 0.9:
            is_there = (seat, state.hammer, state.out) == (goal.turn, goal.hammer, goal.out)
            if is_there and PROPOSE <= self.move <= GUESS:
                egg = CARDS[self.card] if self.move in (PROPOSE, GUESS) else None
                yield move_of(MOVES[self.move], seat, egg)
            yield move_of("propose", seat, CARDS[goal.proposal % KINDS])
            if goal.swapped[seat] and not state.swapped[seat]:
                yield move_of("swap", seat)
            if goal.out[seat]:
                yield move_of("guess", seat, wrong_egg(egg_of(state, seat)))
            yield move_of("agree", seat)
        yield from usual
