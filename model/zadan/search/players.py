"""Players and dealers with a bias. Fair play rarely reaches overtime, or the end of the pile."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple, Protocol

from zadan.game.move import Move, move_of, to_step
from zadan.game.table import Table
from zadan.game.words import CARDS, MOVES
from zadan.layout import clone
from zadan.rules import clause
from zadan.rules.legal import can_be_worn
from zadan.rules.pieces import (
    DEALING,
    KINDS,
    OVER,
    PROPOSING,
    RAINBOW,
    RESPONDING,
    ROTTEN,
    STUCK,
    UNLUCKY,
    is_ordinary,
)
from zadan.rules.round import take_step
from zadan.rules.seats import right_of
from zadan.rules.smash import is_paid
from zadan.rules.state import State
from zadan.search.tactics import Tactic, any_tactic

_ORDINARY = [card for card in range(KINDS) if is_ordinary(card)]


class Player(Protocol):
    """It plays every seat, and deals the cards too."""

    def choices(self, table: Table) -> Iterator[Move]:
        """Moves in order of preference. They need not be legal."""

    def deal(self, state: State) -> int: ...


class Shuffle(NamedTuple):
    """How a pile is stacked."""

    unlucky: str  # first, last or anywhere
    sorted_as: tuple[int, ...] = ()  # kind after kind, so that a missing card soon shows


def any_shuffle(random: Random) -> Shuffle:
    unlucky = random.choice(("first", "last", "anywhere"))
    return Shuffle(unlucky, random.choice(((), tuple(random.sample(range(KINDS), KINDS)))))


class Tactician:
    """Plays one round by a tactic. `shuffles` stack the pile at hand, and the next."""

    def __init__(
        self, table: Table, tactic: Tactic, shuffles: tuple[Shuffle, Shuffle], random: Random
    ) -> None:
        self.tactic = tactic
        self.shuffle, self.next_shuffle = shuffles
        self.random = random
        self.egg = random.choice(_ORDINARY)
        proposed = clone(table.state)
        proposed.proposal = self.egg
        paid = [egg for egg in _ORDINARY if is_paid(proposed, table.rules, egg)]
        unpaid = [egg for egg in (*_ORDINARY, ROTTEN) if egg not in paid]
        self.wishes = {"paid": paid, "unpaid": unpaid, "rainbow": [RAINBOW], "any": []}

    def choices(self, table: Table) -> Iterator[Move]:
        state, seat, random = table.state, table.state.turn, self.random
        if state.phase == DEALING:
            yield move_of("deal")
        elif state.phase == PROPOSING:
            changes_mind = any(state.swapped) and random.random() < 0.5
            egg = random.choice(_ORDINARY) if changes_mind else self.egg
            yield move_of("propose", seat, CARDS[egg])
        elif state.phase == RESPONDING:
            manner = self.tactic[seat]
            is_last = right_of(table.rules, seat) == state.hammer
            if manner.swaps_first or (manner.swaps_last and is_last):
                yield move_of("swap", seat)
            yield self._response(table)
            yield move_of("agree", seat)

    def _response(self, table: Table) -> Move:
        state, seat = table.state, table.state.turn
        manner, worn = self.tactic[seat], state.eggs[seat]
        habit = manner.after_a_swap if manner.after_a_swap and any(state.swapped) else manner.habit
        [choice] = self.random.choices(("agree", "swap", "wrong", "right"), habit)
        if choice in ("agree", "swap"):
            return move_of(choice, seat)
        wrong = [egg for egg in range(KINDS) if egg != worn and can_be_worn(table.rules, egg)]
        egg = worn if choice == "right" else self.random.choice(wrong or _ORDINARY)
        return move_of("guess", seat, CARDS[egg])

    def deal(self, state: State) -> int:
        if clause.RESHUFFLE in state.cited:
            self.shuffle = self.next_shuffle
        eggs = [card for card in range(UNLUCKY) if state.pile[card] > 0]
        if not eggs:
            return UNLUCKY
        anywhere = 1 / max(sum(state.pile), 1)
        odds = {"first": 1, "last": 0, "anywhere": anywhere}[self.shuffle.unlucky]
        if state.pile[UNLUCKY] > 0 and self.random.random() < odds:
            return UNLUCKY
        wished = [card for card in self.wishes[self.tactic[state.turn].wish] if card in eggs]
        if self.shuffle.sorted_as:
            return min(wished or eggs, key=self.shuffle.sorted_as.index)
        cards = wished or eggs
        return self.random.choices(cards, [state.pile[card] for card in cards])[0]


class Wanderer:
    """Plays one game, with tastes of its own, so that some game suits each corner.

    `wildness` is how often it first tries any move by any seat, in case the rules allow too much.
    """

    def __init__(self, random: Random, wildness: float = 0) -> None:
        self.random, self.wildness = random, wildness
        self.shuffles = any_shuffle(random), any_shuffle(random)
        self.keeps_its_tactic = random.random() < 0.25
        self.hurries = random.random() < 0.4
        self.is_stubborn = random.random() < 0.4  # shuns the moves that would end the game
        self.round: Tactician | None = None

    def choices(self, table: Table) -> Iterator[Move]:
        if self.round is None or table.state.phase == DEALING:
            if self.round and self.keeps_its_tactic:
                tactic = self.round.tactic
            else:
                tactic = any_tactic(table.state, table.rules, self.random, self.hurries)
            self.round = Tactician(table, tactic, self.shuffles, self.random)
        if self.random.random() < self.wildness:
            yield self._wild_move(table.rules.players)
        moves = [*self.round.choices(table)]
        if self.is_stubborn and table.state.phase == RESPONDING:
            others = table.legal_moves()
            self.random.shuffle(others)
            yield from (move for move in (*moves, *others) if _goes_on_after(table, move))
        yield from moves

    def deal(self, state: State) -> int:
        assert self.round is not None
        return self.round.deal(state)

    def _wild_move(self, players: int) -> Move:
        kind = self.random.choice(MOVES)
        egg = self.random.choice(CARDS) if kind in ("propose", "guess") else None
        return move_of(kind, None if kind == "deal" else self.random.randrange(players), egg)


def _goes_on_after(table: Table, move: Move) -> bool:
    if not table.allows(move):
        return False
    after = clone(table.state)
    take_step(after, table.rules, *to_step(move))
    return after.phase not in (OVER, STUCK)
