"""Playing one round by a tactic. The tester picks the draws, so it deals the cards too."""

from functools import cache
from random import Random
from typing import NamedTuple

from zadan.game.move import Move
from zadan.game.table import Table
from zadan.game.words import CARDS
from zadan.layout import clone
from zadan.oracle.plan.tactics import Tactic
from zadan.oracle.script import Exchange, is_unsettled, take
from zadan.rules import clause
from zadan.rules.legal import can_be_worn
from zadan.rules.pieces import (
    DEALING,
    KINDS,
    PROPOSING,
    RAINBOW,
    RESPONDING,
    ROTTEN,
    UNLUCKY,
    is_ordinary,
)
from zadan.rules.seats import right_of
from zadan.rules.smash import is_paid
from zadan.rules.state import State

_ORDINARY = [card for card in range(KINDS) if is_ordinary(card)]

move_of = cache(Move)  # making one checks its spelling


class Shuffle(NamedTuple):
    """How a pile is stacked."""

    unlucky: str  # first, last or anywhere
    sorted_as: tuple[int, ...] = ()  # kind after kind, so that a missing card soon shows


def any_shuffle(random: Random) -> Shuffle:
    unlucky = random.choice(("first", "last", "anywhere"))
    return Shuffle(unlucky, random.choice(((), tuple(random.sample(range(KINDS), KINDS)))))


class Round:
    """One round on a copy of the table. `shuffles` stack the pile at hand, and the next."""

    def __init__(
        self, table: Table, tactic: Tactic, shuffles: tuple[Shuffle, Shuffle], random: Random
    ) -> None:
        self.table = table.copy()
        self.tactic = tactic
        self.shuffle, self.next_shuffle = shuffles
        self.random = random
        self.egg = random.choice(_ORDINARY)
        self.wishes = self._wishes()

    def play(self) -> list[Exchange]:
        steps: list[Exchange] = []
        while not steps or self.table.state.phase in (PROPOSING, RESPONDING):
            step = take(self.table, self._move(self.table.state), self._draw)
            if step.outcome == "refused":
                step = take(self.table, move_of("agree", self.table.state.turn))
            if is_unsettled(step, self.table.rules):
                break
            steps.append(step)
        return steps

    def _wishes(self) -> dict[str, list[int]]:
        proposed = clone(self.table.state)
        proposed.proposal = self.egg
        paid = [egg for egg in _ORDINARY if is_paid(proposed, self.table.rules, egg)]
        unpaid = [egg for egg in (*_ORDINARY, ROTTEN) if egg not in paid]
        return {"paid": paid, "unpaid": unpaid, "rainbow": [RAINBOW], "any": []}

    def _move(self, state: State) -> Move:
        seat, random = state.turn, self.random
        if state.phase == DEALING:
            return move_of("deal")
        if state.phase == PROPOSING:
            changes_mind = any(state.swapped) and random.random() < 0.5
            egg = random.choice(_ORDINARY) if changes_mind else self.egg
            return move_of("propose", seat, CARDS[egg])
        manner = self.tactic[seat]
        is_last = right_of(self.table.rules, seat) == state.hammer
        is_eager = manner.swaps_first or (manner.swaps_last and is_last)
        if is_eager and not self.table.refusal(move_of("swap", seat)):
            return move_of("swap", seat)
        habit = manner.after_a_swap if manner.after_a_swap and any(state.swapped) else manner.habit
        [choice] = random.choices(("agree", "swap", "wrong", "right"), habit)
        if choice in ("agree", "swap"):
            return move_of(choice, seat)
        worn = state.eggs[seat]
        wrong = [egg for egg in range(KINDS) if egg != worn and can_be_worn(self.table.rules, egg)]
        return move_of("guess", seat, CARDS[worn if choice == "right" else random.choice(wrong)])

    def _draw(self, state: State) -> int:
        if clause.RESHUFFLE in state.cited:
            self.shuffle = self.next_shuffle
        eggs = [card for card in range(UNLUCKY) if state.pile[card]]
        odds = {"first": 1, "last": 0, "anywhere": 1 / sum(state.pile)}[self.shuffle.unlucky]
        if state.pile[UNLUCKY] and (not eggs or self.random.random() < odds):
            return UNLUCKY
        wished = [card for card in self.wishes[self.tactic[state.turn].wish] if card in eggs]
        if self.shuffle.sorted_as:
            return min(wished or eggs, key=self.shuffle.sorted_as.index)
        cards = wished or eggs
        return self.random.choices(cards, [state.pile[card] for card in cards])[0]
