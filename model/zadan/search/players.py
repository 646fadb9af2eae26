"""Players and dealers with a bias. Fair play rarely reaches overtime, or the end of the pile.

A tactic says, for one round, which egg each seat is dealt and how it responds. Each family of
tactics makes for one corner of the rules. A `Tactician` plays one round by a tactic, and a
`Wanderer` plays a whole game, with a new tactic for each round.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple, Protocol

from zadan.game.move import Move, move_of, to_step
from zadan.game.table import Table
from zadan.game.words import CARDS, MOVES
from zadan.layout import clone
from zadan.rules import clause
from zadan.rules.finish import target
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
from zadan.rules.state import Rules, State

# Tactics.

# The odds that a seat agrees, swaps, guesses wrong and guesses right.
Habit = tuple[int, int, int, int]
AGREES: Habit = (1, 0, 0, 0)
SWAPS: Habit = (0, 1, 0, 0)
WRONG: Habit = (0, 0, 1, 0)
RIGHT: Habit = (0, 0, 0, 1)
_PURE = (AGREES, AGREES, SWAPS, WRONG, WRONG, WRONG, RIGHT)
_MIXED = ((1, 0, 1, 0), (2, 1, 0, 0), (0, 1, 2, 0), (0, 2, 0, 1), (1, 3, 8, 1), (3, 3, 3, 1))
_WISHES = ("paid", "unpaid", "rainbow", "any")


class Manner(NamedTuple):
    wish: str  # the egg that the seat gets, while the pile has one
    habit: Habit
    after_a_swap: Habit | None = None  # the habit once anyone has swapped, if it changes
    swaps_first: bool = False  # whenever it may
    swaps_last: bool = False  # whenever it may, if all the others have answered


Tactic = Sequence[Manner]  # by seat


def any_manner(random: Random) -> Manner:
    habit = random.choice((AGREES, SWAPS, WRONG, RIGHT))
    return Manner(random.choice(_WISHES), habit, swaps_first=random.random() < 0.2)


def varied(players: int, random: Random) -> Iterator[Tactic]:
    """Two camps, each with any manner. Or one swap, after which the table changes its mind."""
    while True:
        wishes = random.choices((*_WISHES, "any"), k=2)
        if random.random() < 0.25:
            before, after = random.choice((AGREES, _MIXED[0])), random.choice(_PURE)
            tactic = [Manner(wishes[0], before, after)] * players
            tactic[random.randrange(players)] = Manner(wishes[1], SWAPS, after)
            yield tactic
        else:
            camps = [Manner(wish, random.choice((*_PURE, *_MIXED))) for wish in wishes]
            yield random.choices(camps, (1, random.choice((0, 1, 1, 4))), k=players)


def agreeing(players: int, wish: str = "any") -> Tactic:
    return [Manner(wish, AGREES)] * players


def guessing_wrong(players: int) -> Tactic:
    return [Manner("any", WRONG)] * players


def swapping(players: int, random: Random) -> Iterator[Tactic]:
    """Several seats swap, and then some of them guess wrong."""
    while True:
        yield _with_a_crowd(Manner("any", _MIXED[0], swaps_first=True), AGREES, players, random)


def crowding(players: int, random: Random) -> Iterator[Tactic]:
    """Several seats swap or go out, and the round then goes on in any way."""
    while True:
        crowd = random.choice(((_MIXED[0], True), (_MIXED[-1], True), (WRONG, False)))
        others = random.choice((AGREES, AGREES, _MIXED[-1], _MIXED[1]))
        yield _with_a_crowd(Manner("any", crowd[0], swaps_first=crowd[1]), others, players, random)


def _with_a_crowd(manner: Manner, others: Habit, players: int, random: Random) -> Tactic:
    crowd = random.sample(range(players), min(players, random.randint(3, 5)))
    return [manner if seat in crowd else Manner("any", others) for seat in range(players)]


def stalling(players: int) -> Tactic:
    """The longest round: each seat in turn hears everyone else agree, and then swaps."""
    return [Manner("unpaid", AGREES, swaps_last=True)] * players


def draining(players: int, random: Random) -> Iterator[Tactic]:
    """Every other tactic has swaps empty the pile while cards lie revealed and face down."""
    for tactic in varied(players, random):
        yield tactic
        yield [Manner("any", (random.randint(0, 1), 3, random.randint(1, 2), 0))] * players


def idling(state: State, target: int, random: Random) -> Iterator[Tactic]:
    """A right guess is the quickest way to end a round, and a wrong one takes a point back."""
    yield [Manner("any", RIGHT if score < target - 3 else WRONG) for score in state.scores]
    yield [Manner("unpaid", WRONG if score else RIGHT) for score in state.scores]
    yield from varied(len(state.scores), random)


def climbing(players: int, behind: Collection[int], sprint: bool) -> Iterator[Tactic]:
    """The seats that are behind gain, and the others as little as may be."""
    ways = [(Manner("paid", AGREES), AGREES), (Manner("paid", RIGHT), AGREES)]
    if sprint:
        ways += [(Manner("rainbow", RIGHT), AGREES), (Manner("rainbow", AGREES), RIGHT)]
    for theirs, others in ways:
        yield [theirs if seat in behind else Manner("unpaid", others) for seat in range(players)]


def closing(state: State, random: Random) -> Iterator[Tactic]:
    """Seats with equal scores mostly act alike, which makes ties and keeps them."""

    def eager_manner() -> Manner:
        habit = random.choice((*_PURE, RIGHT, RIGHT, _MIXED[0]))
        return Manner(random.choice(_WISHES), habit)

    top = max(state.scores)
    while True:
        far_behind = Manner("unpaid", AGREES) if random.random() < 0.6 else eager_manner()
        by_gap = (eager_manner(), eager_manner(), eager_manner(), far_behind)
        tactic = [by_gap[min(top - score, 3)] for score in state.scores]
        if random.random() < 0.5:
            near = [seat for seat, score in enumerate(state.scores) if top - score <= 1]
            tactic[random.choice(near)] = eager_manner()
        if random.random() < 0.3:
            # Low seats more often, so that a seat swaps in one round after another.
            swappers = random.randint(1, 4)
            tactic[:swappers] = [each._replace(swaps_first=True) for each in tactic[:swappers]]
        yield tactic


def slumping(state: State, random: Random) -> Iterator[Tactic]:
    """The leaders fall back. An outsider may take the hammer, so that all of them can."""
    top = max(state.scores)
    for tactic in closing(state, random):
        others = Manner("unpaid", random.choice((SWAPS, _MIXED[1], AGREES)), AGREES)
        near = random.randint(0, 1)
        yield [Manner("unpaid", WRONG) if top - each <= near else others for each in state.scores]
        yield tactic


def any_tactic(state: State, rules: Rules, random: Random, hurries: bool) -> Tactic:
    """One that suits the state. A player in a hurry makes for the end of the pile."""
    players, left = rules.players, sum(state.pile)
    if hurries and not state.overtime:
        if left < 2 * players:
            return random.choice([*islice(draining(players, random), 2), _motley(players, random)])
        # An odd swap changes how much the last deal leaves.
        return [Manner("any", (0, 1, 0, 6))] * players
    choices = [varied(players, random), iter([_motley(players, random)])]
    if max(state.scores) + rules.guess_reward >= target(rules) or state.overtime:
        quickest = [Manner("rainbow", RIGHT)] * players
        choices += [closing(state, random), closing(state, random), iter([quickest])]
    if state.overtime:
        choices += [slumping(state, random)] * 3
    return next(random.choice(choices))


def _motley(players: int, random: Random) -> Tactic:
    """Each seat has a manner of its own."""
    return [Manner(random.choice(_WISHES), random.choice(_PURE + _MIXED)) for _ in range(players)]


# Players.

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
        eggs = [card for card in range(KINDS) if card != UNLUCKY and state.pile[card] > 0]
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
