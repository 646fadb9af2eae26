"""Guided search, for a goal that lies at the end of many unlikely rounds.

A climb plays each round several ways, and goes on from the way that best serves its aim: to come
nearer the goal, or to raise or lower one feature. The nearest game of each niche is kept, and
later climbs start from its rounds.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from random import Random
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from zadan.game.opening import Opening
from zadan.rules.pieces import DEALING
from zadan.rules.state import Rules, State
from zadan.search.players import (
    AGREES,
    RIGHT,
    SWAPS,
    WISHES,
    WRONG,
    Manner,
    Tactic,
    Tactician,
    any_shuffle,
    any_tactic,
    stalling,
)
from zadan.search.traces import DeadEnd, Goal, Playthrough

_MOST_TRIES = 24  # at one round
_PATIENCE = 2  # rounds in a row that bring no gain
_MOVES_IN_A_CLIMB = 3_000
_LONGEST_ROUND = 200
_HABITS = (AGREES, SWAPS, WRONG, RIGHT)


class Bearings(NamedTuple):
    niche: Hashable
    distance: int
    features: tuple[int, ...]


class GuidedGoal(Goal, Protocol):
    def copy(self) -> Self: ...
    def bearings(self) -> Bearings: ...


Guided = TypeVar("Guided", bound=GuidedGoal)


class _Aim(NamedTuple):
    feature: int
    sign: int  # 0 leaves the feature out
    weight: float  # of the distance

    def cost(self, bearings: Bearings) -> float:
        return self.weight * bearings.distance - self.sign * bearings.features[self.feature]


class Climber(Generic[Guided]):
    def __init__(
        self, goal: Callable[[Opening], Guided], opening: Callable[[], Opening], random: Random
    ) -> None:
        self._goal, self._opening, self._random = goal, opening, random
        # By niche: the distance and length of the nearest game, and that game before each round.
        self._nearest: dict[Hashable, tuple[tuple[int, int], list[Playthrough[Guided]]]] = {}
        self._climbs = count()
        self._moves_left = 0

    def search(self, moves: int) -> Playthrough[Guided] | None:
        """Go on for so many moves more."""
        self._moves_left = moves
        while self._moves_left > 0:
            self._moves_left -= 1
            with suppress(DeadEnd):
                if found := self._climb(*self._start()):
                    return found
        return None

    def _start(self) -> tuple[list[Playthrough[Guided]], _Aim]:
        random, number = self._random, next(self._climbs)
        if not self._nearest or random.random() < 0.25:
            trail = [Playthrough(self._opening(), self._goal)]
        else:
            ranked = sorted(self._nearest.values(), key=lambda each: each[0][0])
            _, trail = ranked[int(len(ranked) * random.random() ** 2)]
            trail = trail[: len(trail) if random.random() < 0.6 else random.randint(1, len(trail))]
        features = len(trail[-1].goal.bearings().features)
        if number % 3 == 1:
            return trail, _Aim(0, 0, 1)
        feature = random.randrange(features) if number % 3 == 2 else 0
        sign = random.choice((1, -1)) if number else 1
        return trail, _Aim(feature, sign, random.choice((0.01, 0.01, 0.3)))

    def _climb(self, trail: list[Playthrough[Guided]], aim: _Aim) -> Playthrough[Guided] | None:
        cost, stop = aim.cost(trail[-1].goal.bearings()), self._moves_left - _MOVES_IN_A_CLIMB
        tactics: list[Tactic] = []
        hoped_for, patience = float("inf"), _PATIENCE
        while patience and self._moves_left > max(stop, 0):
            best: tuple[float, Playthrough[Guided]] | None = None
            for tactic in self._tactics(trail[-1], tactics):
                game, met = self._round(trail, tactic)
                if game.goal.is_reached:
                    return game
                if met and game.table.state.phase == DEALING:
                    nearest = min(each.distance for each in met)
                    new = aim.cost(met[-1]._replace(distance=nearest))
                    if best is None or new < best[0]:
                        best, tactics[:] = (new, game), [tactic]
                    if cost - new >= hoped_for:
                        break
            if best is None:
                break
            gain, cost, trail = cost - best[0], best[0], [*trail, best[1]]
            hoped_for, patience = (gain, _PATIENCE) if gain > 0 else (hoped_for, patience - 1)
        return None

    def _round(
        self, trail: list[Playthrough[Guided]], tactic: Tactic
    ) -> tuple[Playthrough[Guided], list[Bearings]]:
        start, met = trail[-1], list[Bearings]()
        game, shuffles = start.fork(start.goal.copy()), (any_shuffle(self._random),) * 2
        player = Tactician(game.table, tactic, shuffles, self._random)
        while len(met) < _LONGEST_ROUND and not game.goal.is_reached:
            if not game.play_first(player.choices(game.table), player.deal):
                break
            met.append(bearings := game.goal.bearings())
            key = bearings.distance, len(game.moves)
            if bearings.niche not in self._nearest or key < self._nearest[bearings.niche][0]:
                self._nearest[bearings.niche] = key, trail
            if game.table.state.phase == DEALING:
                break
        self._moves_left -= len(met) + 1
        return game, met

    def _tactics(self, game: Playthrough[Guided], best: list[Tactic]) -> Iterator[Tactic]:
        """The `best` so far, if there is one; it with one seat's manner changed; and new ones."""
        state, rules, random = game.table.state, game.table.rules, self._random
        yield from best[:]
        for _ in range(_MOST_TRIES):
            roll = random.random()
            if best and roll < 0.3:
                changed = list(best[0])
                changed[random.randrange(rules.players)] = _any_manner(random)
                yield changed
            elif roll < 0.65:
                yield _singling_out(state, rules, random)
            elif roll < 0.98:
                yield any_tactic(state, rules, random, random.random() < 0.1)
            else:
                yield stalling(rules.players)


def _any_manner(random: Random) -> Manner:
    return Manner(random.choice(WISHES), random.choice(_HABITS), swaps_first=random.random() < 0.2)


def _singling_out(state: State, rules: Rules, random: Random) -> Tactic:
    """The leaders or one seat have one manner, and the rest another. One may take the hammer."""
    seats = range(rules.players)
    leaders = [seat for seat in seats if state.scores[seat] == max(state.scores)]
    chosen = random.choice((leaders, leaders[:1], [random.choice(seats)], [0]))
    theirs = Manner(random.choice(WISHES), random.choice((RIGHT, RIGHT, WRONG, AGREES)))
    others = Manner(random.choice(WISHES), random.choice((AGREES, AGREES, WRONG)))
    if state.hammer in chosen:
        others = others._replace(habit=SWAPS, after_a_swap=others.habit)
    return [theirs if seat in chosen else others for seat in seats]


W = TypeVar("W")

_CHANGED_TRIES = 0.3  # the share of tries that change the best tactic so far


def nearest_ways(
    tactics: Iterable[Tactic],
    play: Callable[[Tactic], W | None],
    miss: Callable[[W], float],
    random: Random,
    *,
    enough: int = 1,
    tries: int = _MOST_TRIES,
) -> list[tuple[Tactic, W]]:
    """Play one round in several ways, and give those that miss the aim by least.

    It stops once `enough` of them miss by nothing. Until one does, some tries are the best tactic
    so far with one seat's manner changed.
    """
    fresh, least = iter(tactics), float("inf")
    nearest: list[tuple[Tactic, W]] = []
    for _ in range(tries):
        if nearest and least > 0 and random.random() < _CHANGED_TRIES:
            tactic = list(nearest[-1][0])
            tactic[random.randrange(len(tactic))] = _any_manner(random)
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
