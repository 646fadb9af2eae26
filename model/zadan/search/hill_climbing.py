"""Search round by round, for a goal that lies at the end of many unlikely rounds.

One round is played in several ways, each by a tactic that says which egg a seat is dealt and how it
responds. The way that comes nearest to the aim is kept, and the game goes on from its end. That is
`nearest_ways`. `climb` repeats it until a goal is reached, and the oracle steers its games with it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from random import Random
from typing import Protocol, Self, TypeVar

from zadan.rules.pieces import DEALING
from zadan.search.players import (
    WRONG,
    Manner,
    Tactic,
    Tactician,
    any_manner,
    any_shuffle,
    any_tactic,
)
from zadan.search.traces import DeadEnd, Goal, Playthrough

Way = TypeVar("Way")

_CHANGED_TRIES = 0.3  # the share of tries that change the best tactic so far
_TRIES_IN_A_CLIMB = 8
_LONGEST_ROUND = 200  # only broken rules come near it


def nearest_ways(
    tactics: Iterable[Tactic],
    play: Callable[[Tactic], Way | None],
    miss: Callable[[Way], float],
    random: Random,
    *,
    tries: int,
    enough: int = 1,
) -> list[tuple[Tactic, Way]]:
    """Play one round in several ways, and give those that miss the aim by least.

    It stops once `enough` of them miss by nothing. Until one does, some tries are the best tactic
    so far with one seat's manner changed.
    """
    fresh, least = iter(tactics), float("inf")
    nearest: list[tuple[Tactic, Way]] = []
    for _ in range(tries):
        if nearest and least > 0 and random.random() < _CHANGED_TRIES:
            tactic = list(nearest[-1][0])
            tactic[random.randrange(len(tactic))] = any_manner(random)
        elif not (tactic := list(next(fresh, ()))):
            break
        if (way := play(tactic)) is None:
            continue
        if (distance := miss(way)) < least:
            least, nearest = distance, []
        if distance == least:
            nearest.append((tactic, way))
        if least <= 0 and len(nearest) >= enough:
            break
    return nearest


class GuidedGoal(Goal, Protocol):
    def copy(self) -> Self: ...

    def distance(self) -> float:
        """Not negative, and the less the nearer that the goal seems."""


Guided = TypeVar("Guided", bound=GuidedGoal)


def climb(
    start: Callable[[], Playthrough[Guided]], random: Random, moves: int
) -> Playthrough[Guided] | None:
    """Try so many moves in all. A game that cannot go on is started again."""

    def play(game: Playthrough[Guided], tactic: Tactic) -> Playthrough[Guided] | None:
        nonlocal moves
        way = game.fork(game.goal.copy())
        player = Tactician(way.table, tactic, (any_shuffle(random),) * 2, random)
        for _ in range(_LONGEST_ROUND):
            moves -= 1
            if not way.play_first(player.choices(way.table), player.deal):
                break
            if way.goal.is_reached or way.table.state.phase == DEALING:
                return way
        return None

    def miss(way: Playthrough[Guided]) -> float:
        return 0 if way.goal.is_reached else 1 + way.goal.distance()

    while (moves := moves - 1) > 0:
        with suppress(DeadEnd):
            game = start()
            while moves > 0:
                ways = nearest_ways(
                    _tactics(game, random),
                    partial(play, game),
                    miss,
                    random,
                    tries=_TRIES_IN_A_CLIMB,
                )
                if not ways:
                    break
                game = ways[0][1]
                if game.goal.is_reached:
                    return game
    return None


def _tactics(game: Playthrough[Guided], random: Random) -> Iterator[Tactic]:
    """First one in which nobody gains, so that the game can go on."""
    state, rules = game.table.state, game.table.rules
    yield [
        Manner("unpaid" if seat == state.hammer else "any", WRONG) for seat in range(rules.players)
    ]
    while True:
        yield any_tactic(state, rules, random, hurries=random.random() < 0.5)
