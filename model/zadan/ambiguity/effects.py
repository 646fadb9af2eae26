"""What other rules do to the games: measure by measure, and as one effect size."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zadan.game.profile import Profile
from zadan.progress import Progress
from zadan.simulation.measures import (
    LENGTHS,
    MEASURES,
    WEAKER,
    Batch,
    Measured,
    measure,
    moves_a_game,
)
from zadan.simulation.statistics import DIGITS, Estimate, mean_difference, rounded
from zadan.workers import stream

# One figure for how far apart two distributions of games are.
#
# Ask one question of a game, of the form "is this measure at most so much?". The effect is by how
# much the share of yes differs between two sets of rules, for the question on which it differs
# most. The widest of many gaps is wide by chance alone, so the question is chosen on one half of
# the games and put to the other half. With no change, the effect is then 0 on average. Only a
# measure whose mean moves enough to matter is asked about.

Numbers = NDArray[np.float64]

_LEAST_CHANGE_OF_LENGTH = 0.05  # as a share of it: under one round in a usual game
_LEAST_CHANGE_OF_SHARE = 0.02  # unless the share doubles


def matters(measure: str, a: Numbers, b: Numbers) -> bool:
    """Whether the means are far enough apart for a table to notice."""
    less, more = sorted((float(a.mean()), float(b.mean())))
    if measure in LENGTHS:
        return more - less >= _LEAST_CHANGE_OF_LENGTH * less
    return more - less >= min(_LEAST_CHANGE_OF_SHARE, less)


class Cut(NamedTuple):
    """The share of `a` that is at most `threshold`, less the same share of `b`."""

    gap: float
    threshold: float


def best_cut(a: Numbers, b: Numbers) -> Cut:
    """The Kolmogorov-Smirnov statistic of two samples of one size, with its sign and place."""
    thresholds = np.union1d(a, b)
    below_a, below_b = (np.searchsorted(np.sort(each), thresholds, "right") for each in (a, b))
    widest = np.abs(below_a - below_b).argmax()
    return Cut(float(below_a[widest] - below_b[widest]) / len(a), float(thresholds[widest]))


def effect_size(a: Measured, b: Measured) -> Estimate:
    """From 0 to 1: the mean over all tables and policies. Games of one number are paired."""
    a, b = (each.reshape(-1, *each.shape[-2:]) for each in (a, b))
    first, second = slice(a.shape[-1] // 2), slice(a.shape[-1] // 2, None)
    halves = [
        mean_difference(np.mean([_answers(*pair, *turn) for pair in zip(a, b, strict=True)], 0))
        for turn in ((first, second), (second, first))
    ]
    # Each half chose for the other, so they are not independent. The mean of their bounds is wide
    # enough however closely they go together.
    return rounded(*np.clip(np.mean([(e.value, e.low, e.high) for e in halves], 0), 0, 1).tolist())


def _answers(a: Numbers, b: Numbers, choosing: slice, asked: slice) -> Numbers:
    """For each pair of games asked: 1 if it answers as the gap foretells, -1 if the other way."""
    cuts = [
        best_cut(ours, theirs) if matters(measure, ours, theirs) else Cut(0, 0)
        for measure, ours, theirs in zip(MEASURES, a[:, choosing], b[:, choosing], strict=True)
    ]
    row = max(range(len(cuts)), key=lambda each: abs(cuts[each].gap))
    yes_a, yes_b = (np.float64(1) * (each[row, asked] <= cuts[row].threshold) for each in (a, b))
    return np.asarray(np.sign(cuts[row].gap) * (yes_a - yes_b), np.float64)


# Playing the games from which effects are measured.

SEED = 0
_PLACEBO_SEED = 1
_TRIAL_GAMES = 3
_FEWEST_GAMES, _MOST_GAMES = 20, 20_000


@dataclass(frozen=True)
class Samples:
    """Each array is by table, policy, measure and game."""

    players: tuple[int, ...]
    games: int
    by_profile: dict[Profile, Measured]  # all with the same random numbers
    placebo: Measured  # the first profile again, with other random numbers


def affordable_games(profiles: Sequence[Profile], players: Sequence[int], moves: int) -> int:
    """How many games a batch may have, if all are to take about so many moves.

    A house rule can make games a hundred times as long, so a few are tried first. The work is
    bounded in moves and not in seconds, so that every machine gets the same figures.
    """
    cost = moves_a_game(_batches(profiles, players, _TRIAL_GAMES))
    games = min(max(moves // cost, _FEWEST_GAMES), _MOST_GAMES)
    return games - games % int(10 ** max(len(str(games)) - 2, 1))  # a round number


def sample(
    profiles: Sequence[Profile],
    players: Sequence[int],
    games: int,
    executor: Executor,
    progress: Progress,
) -> Samples:
    batches, results = _batches(profiles, players, games), []
    for result in stream(executor, measure, batches):
        results.append(result)
        progress("playing batches of games", len(results), len(batches))
    placebo, *others = np.split(np.stack(results), len(batches) // len(players))
    by_profile = dict(zip(dict.fromkeys(profiles), others, strict=True))
    return Samples(tuple(players), games, by_profile, placebo)


def _batches(profiles: Sequence[Profile], players: Sequence[int], games: int) -> list[Batch]:
    seeded = [(profiles[0], _PLACEBO_SEED), *((each, SEED) for each in dict.fromkeys(profiles))]
    return [Batch(profile, count, seed, games) for profile, seed in seeded for count in players]


# What other rules do to the games: measure by measure, and as one effect size.

# A report tries some hundreds of differences, so each must clear a high bar to be put in words.
_CHANCE_OF_A_FALSE_SHIFT = 1e-4


@dataclass(frozen=True)
class MeasureEffect:
    measure: str
    players: int
    policy: str
    a: float
    b: float
    interval: tuple[float, float]  # 95%, for b - a


@dataclass(frozen=True)
class PolicyShift:
    """Over all the tables together."""

    policy: str
    a: float
    b: float
    interval: tuple[float, float]
    direction: int  # 0 if the change is not both clear and large enough to matter


@dataclass(frozen=True)
class Shift:
    """A measure that moves under some policy."""

    measure: str
    disagree: bool
    by_policy: tuple[PolicyShift, ...]


@dataclass(frozen=True)
class Effects:
    effect: Estimate
    effect_by_policy: dict[str, Estimate]
    beyond_placebo: bool
    changes: tuple[Shift, ...]  # the widest gap first
    effects: tuple[MeasureEffect, ...]


def placebo_of(samples: Samples) -> Estimate:
    return effect_size(next(iter(samples.by_profile.values())), samples.placebo)


def effects_of(samples: Samples, one: Profile, other: Profile, placebo: Estimate) -> Effects:
    a, b = samples.by_profile[one], samples.by_profile[other]
    effect = effect_size(a, b)
    return Effects(
        effect,
        {policy: effect_size(a[:, at], b[:, at]) for at, policy in enumerate(WEAKER)},
        beyond_placebo=effect.low > placebo.high,
        changes=_shifts(a, b),
        effects=tuple(
            MeasureEffect(measure, players, policy, *_means(a[cell], b[cell]))
            for measure, players, policy, cell in cells_of(samples)
        ),
    )


def cells_of(samples: Samples) -> Iterator[tuple[str, int, str, tuple[int, int, int]]]:
    """Each measure, table and policy, with its place in the arrays."""
    for (row, name), (table, players), (at, policy) in product(
        enumerate(MEASURES), enumerate(samples.players), enumerate(WEAKER)
    ):
        yield name, players, policy, (table, at, row)


def mean_of(numbers: Numbers) -> float:
    return round(float(numbers.mean()), DIGITS)


def _means(a: Numbers, b: Numbers) -> tuple[float, float, tuple[float, float]]:
    difference = mean_difference(b - a)
    return mean_of(a), mean_of(b), (difference.low, difference.high)


def _shifts(a: Measured, b: Measured) -> tuple[Shift, ...]:
    found = []
    for row, name in enumerate(MEASURES):
        ours, theirs = a[:, :, row], b[:, :, row]
        by_policy = tuple(
            _policy_shift(name, policy, ours[:, at].mean(0), theirs[:, at].mean(0))
            for at, policy in enumerate(WEAKER)
        )
        if any(each.direction for each in by_policy):
            cells = np.ndindex(ours.shape[:-1])
            gap = sum(abs(best_cut(ours[cell], theirs[cell]).gap) for cell in cells)
            disagree = any(_disagree(*pair) for pair in combinations(by_policy, 2))
            found.append((gap, Shift(name, disagree, by_policy)))
    return tuple(shift for _, shift in sorted(found, key=lambda each: -each[0]))


def _policy_shift(name: str, policy: str, a: Numbers, b: Numbers) -> PolicyShift:
    difference = mean_difference(b - a, _CHANCE_OF_A_FALSE_SHIFT)
    direction = (difference.low > 0) - (difference.high < 0) if matters(name, a, b) else 0
    return PolicyShift(policy, *_means(a, b), direction)


def _disagree(one: PolicyShift, other: PolicyShift) -> bool:
    """By more than chance, and both outright and in proportion, one goes twice as far or more."""
    if one.interval[0] <= other.interval[1] and other.interval[0] <= one.interval[1]:
        return False
    outright = [each.b - each.a for each in (one, other)]
    in_proportion = [(each.b - each.a) / (each.a + each.b or 1) for each in (one, other)]
    return all(
        x * y < 0 or max(abs(x), abs(y)) >= 2 * min(abs(x), abs(y))
        for x, y in (outright, in_proportion)
    )
