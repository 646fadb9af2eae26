"""Tactics: for one round, which egg each seat is dealt and how it responds."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from zadan.rules.finish import target
from zadan.rules.state import Rules, State

# The odds that a seat agrees, swaps, guesses wrong and guesses right.
Habit = tuple[int, int, int, int]
AGREES: Habit = (1, 0, 0, 0)
SWAPS: Habit = (0, 1, 0, 0)
WRONG: Habit = (0, 0, 1, 0)
RIGHT: Habit = (0, 0, 0, 1)
_PURE = (AGREES, AGREES, SWAPS, WRONG, WRONG, WRONG, RIGHT)
_MIXED = ((1, 0, 1, 0), (2, 1, 0, 0), (0, 1, 2, 0), (0, 2, 0, 1), (1, 3, 8, 1), (3, 3, 3, 1))
WISHES = ("paid", "unpaid", "rainbow", "any")


class Manner(NamedTuple):
    wish: str  # the egg that the seat gets, while the pile has one
    habit: Habit
    after_a_swap: Habit | None = None  # the habit once anyone has swapped, if it changes
    swaps_first: bool = False  # whenever it may
    swaps_last: bool = False  # whenever it may, if all the others have answered


Tactic = Sequence[Manner]  # by seat


def varied(players: int, random: Random) -> Iterator[Tactic]:
    """Two camps, each with any manner. Or one swap, after which the table changes its mind."""
    while True:
        wishes = random.choices((*WISHES, "any"), k=2)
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
        swappers = random.sample(range(players), min(players, random.randint(3, 5)))
        yield [
            Manner("any", _MIXED[0], swaps_first=True)
            if seat in swappers
            else Manner("any", AGREES)
            for seat in range(players)
        ]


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

    def any_manner() -> Manner:
        habit = random.choice((*_PURE, RIGHT, RIGHT, _MIXED[0]))
        return Manner(random.choice(WISHES), habit)

    top = max(state.scores)
    while True:
        far_behind = Manner("unpaid", AGREES) if random.random() < 0.6 else any_manner()
        by_gap = (any_manner(), any_manner(), any_manner(), far_behind)
        tactic = [by_gap[min(top - score, 3)] for score in state.scores]
        if random.random() < 0.5:
            near = [seat for seat, score in enumerate(state.scores) if top - score <= 1]
            tactic[random.choice(near)] = any_manner()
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
    return [Manner(random.choice(WISHES), random.choice(_PURE + _MIXED)) for _ in range(players)]
