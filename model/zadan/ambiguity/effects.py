"""What other rules do to the games: measure by measure, and as one effect size."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from zadan.ambiguity.effect_size import Numbers, best_cut, effect_size, matters
from zadan.ambiguity.sampling import Samples
from zadan.game.profile import Profile
from zadan.simulation.estimates import DIGITS, Estimate, mean_difference
from zadan.simulation.measures import MEASURES, WEAKER, Measured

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
    for (row, measure), (table, players), (at, policy) in product(
        enumerate(MEASURES), enumerate(samples.players), enumerate(WEAKER)
    ):
        yield measure, players, policy, (table, at, row)


def mean_of(numbers: Numbers) -> float:
    return round(float(numbers.mean()), DIGITS)


def _means(a: Numbers, b: Numbers) -> tuple[float, float, tuple[float, float]]:
    difference = mean_difference(b - a)
    return mean_of(a), mean_of(b), (difference.low, difference.high)


def _shifts(a: Measured, b: Measured) -> tuple[Shift, ...]:
    found = []
    for row, measure in enumerate(MEASURES):
        ours, theirs = a[:, :, row], b[:, :, row]
        by_policy = tuple(
            _policy_shift(measure, policy, ours[:, at].mean(0), theirs[:, at].mean(0))
            for at, policy in enumerate(WEAKER)
        )
        if any(each.direction for each in by_policy):
            cells = np.ndindex(ours.shape[:-1])
            gap = sum(abs(best_cut(ours[cell], theirs[cell]).gap) for cell in cells)
            disagree = any(_disagree(*pair) for pair in combinations(by_policy, 2))
            found.append((gap, Shift(measure, disagree, by_policy)))
    return tuple(shift for _, shift in sorted(found, key=lambda each: -each[0]))


def _policy_shift(measure: str, policy: str, a: Numbers, b: Numbers) -> PolicyShift:
    difference = mean_difference(b - a, _CHANCE_OF_A_FALSE_SHIFT)
    direction = (difference.low > 0) - (difference.high < 0) if matters(measure, a, b) else 0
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
