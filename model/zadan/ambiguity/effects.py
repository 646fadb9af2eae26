"""What other rules do to play: measure by measure, as one effect size, and by who is playing.

The input is two sets of games that are paired by number, from `sampling.py`.

**A measure shifts** under a policy if its change, over all the tables, is both beyond chance and
large enough for a table to notice. The shifts are ordered as a table would notice them.

**The effect size** is the widest gap between the two sets on any one measure that moves that much.
For a share, the gap is the difference. For a length it is the Kolmogorov-Smirnov distance: the
difference in the share of games that last at most so long, where that is widest. The widest of many
gaps is wide by chance alone, so it is chosen on one half of the games and measured on the other,
and then the halves change places. With no change of rules the effect is then 0 on average. Each
policy has its own effect size, and the overall one is their mean.

**It depends on the players** if two policies differ by more than chance, and either go opposite
ways or one goes twice as far.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from zadan.ambiguity.sampling import Design, Measured
from zadan.simulation.measures import LENGTHS, MEASURES
from zadan.simulation.statistics import DIGITS, Estimate, Numbers, mean_difference, rounded

_LEAST_CHANGE_OF_LENGTH = 0.05  # as a share of it: under one round in a usual game
_LEAST_CHANGE_OF_SHARE = 0.02  # unless the share doubles
# A report tries over a thousand differences, so each must clear a high bar to be put in words.
_CHANCE_OF_A_FALSE_SHIFT = 3e-5
_UNFINISHED = ("stuck", "cut_off")


@dataclass(frozen=True)
class EffectSize:
    """From 0, if games go as before, to 1, if every game gives the change away."""

    overall: Estimate
    by_policy: dict[str, Estimate]

    @property
    def range(self) -> tuple[float, float]:
        values = [each.value for each in self.by_policy.values()]
        return min(values), max(values)

    @property
    def depends_on_players(self) -> bool:
        pairs = product(self.by_policy.values(), repeat=2)
        return any(more.low > less.high and more.value >= 2 * less.value for more, less in pairs)

    def is_beyond(self, placebo: "EffectSize") -> bool:
        return self.overall.low > placebo.overall.high


@dataclass(frozen=True)
class Figure:
    """One measure, at one table and under one policy."""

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
    disagree: bool  # it depends on the players
    by_policy: tuple[PolicyShift, ...]


@dataclass(frozen=True)
class Effects:
    size: EffectSize
    shifts: tuple[Shift, ...]
    figures: tuple[Figure, ...]


class Standing(NamedTuple):
    """A subject's place among others, by effect size."""

    rank: int
    by_policy: dict[str, int]
    depends_on_players: bool  # it is clearly above another under one policy, and below under one


def effects_of(design: Design, a: Measured, b: Measured) -> Effects:
    policies = list(map(str, design.policies))
    cells = product(enumerate(MEASURES), enumerate(design.players), enumerate(policies))
    return Effects(
        effect_size(policies, a, b),
        tuple(sorted(_shifts(policies, a, b), key=_prominence, reverse=True)),
        tuple(
            Figure(measure, players, policy, *_means(a[who, table, row], b[who, table, row]))
            for (row, measure), (table, players), (who, policy) in cells
        ),
    )


def _shifts(policies: Sequence[str], a: Measured, b: Measured) -> Iterator[Shift]:
    for row, measure in enumerate(MEASURES):
        by_policy = tuple(
            _policy_shift(measure, policy, a[who, :, row].ravel(), b[who, :, row].ravel())
            for who, policy in enumerate(policies)
        )
        if any(each.direction for each in by_policy):
            disagree = any(_disagree(*pair) for pair in combinations(by_policy, 2))
            yield Shift(measure, disagree, by_policy)


def _policy_shift(measure: str, policy: str, a: Numbers, b: Numbers) -> PolicyShift:
    difference = mean_difference(b - a, _CHANCE_OF_A_FALSE_SHIFT)
    direction = (difference.low > 0) - (difference.high < 0) if _matters(measure, a, b) else 0
    return PolicyShift(policy, *_means(a, b), direction)


def _means(a: Numbers, b: Numbers) -> tuple[float, float, tuple[float, float]]:
    difference = mean_difference(b - a)
    before, after = (round(float(each.mean()), DIGITS) + 0.0 for each in (a, b))
    return before, after, (difference.low, difference.high)


def _matters(measure: str, a: Numbers, b: Numbers) -> bool:
    less, more = sorted((float(a.mean()), float(b.mean())))
    if measure in LENGTHS:
        return more - less >= _LEAST_CHANGE_OF_LENGTH * less
    return more - less >= min(_LEAST_CHANGE_OF_SHARE, less)


def _disagree(one: PolicyShift, other: PolicyShift) -> bool:
    """Twice as far must hold both outright and in proportion, since policies start far apart."""
    if one.interval[0] <= other.interval[1] and other.interval[0] <= one.interval[1]:
        return False
    outright = [each.b - each.a for each in (one, other)]
    if not all(each.a and each.b for each in (one, other)):  # from or to nothing has no proportion
        return _are_far_apart(*outright)
    in_proportion = [(each.b - each.a) / (each.a + each.b) for each in (one, other)]
    return _are_far_apart(*outright) and _are_far_apart(*in_proportion)


def _are_far_apart(x: float, y: float) -> bool:
    return x * y < 0 or max(abs(x), abs(y)) >= 2 * min(abs(x), abs(y))


def _prominence(shift: Shift) -> tuple[bool, float]:
    """Games that do not finish come first. Then a third fewer moves weighs as 33 points of a share.

    Time at the table goes by the moves, so the rounds count for half.
    """
    scale = {"moves": 1, "rounds": 2}.get(shift.measure)
    changes = (
        abs(each.b - each.a) / (scale * (each.a or 1) if scale else 1)
        for each in shift.by_policy
        if each.direction
    )
    return shift.measure in _UNFINISHED, max(changes)


def effect_size(policies: Sequence[str], a: Measured, b: Measured) -> EffectSize:
    first, second = slice(a.shape[-1] // 2), slice(a.shape[-1] // 2, None)
    halves = [
        np.array([_gaps(*pair, *turn) for pair in zip(a, b, strict=True)])
        for turn in ((first, second), (second, first))
    ]
    return EffectSize(
        _mean_gap([half.mean(0) for half in halves]),
        {policy: _mean_gap([half[who] for half in halves]) for who, policy in enumerate(policies)},
    )


def _mean_gap(halves: Sequence[Numbers]) -> Estimate:
    """Each half chose for the other, so they are not independent.

    The mean of their bounds is wide enough however closely they go together.
    """
    bounds = [(each.value, each.low, each.high) for each in map(mean_difference, halves)]
    return rounded(*np.clip(np.mean(bounds, 0), 0, 1).tolist())


def _gaps(a: Numbers, b: Numbers, choosing: slice, measuring: slice) -> Numbers:
    """For one policy: what each pair of the measuring games adds to the gap that was chosen."""
    widest, gaps = 0.0, np.zeros_like(a[:, 0, measuring])
    for row, measure in enumerate(MEASURES):
        ours, theirs = a[:, row], b[:, row]
        if _matters(measure, ours[:, choosing], theirs[:, choosing]):
            if measure in LENGTHS:
                cuts = np.vstack(list(map(_best_cut, ours[:, choosing], theirs[:, choosing])))
                ours, theirs = (np.float64(1) * (each <= cuts) for each in (ours, theirs))
            gap = float((theirs - ours)[:, choosing].mean())
            if abs(gap) > widest:
                widest, gaps = abs(gap), np.sign(gap) * (theirs - ours)[:, measuring]
    return gaps.ravel()


def _best_cut(a: Numbers, b: Numbers) -> float:
    """Where the distribution functions of two samples of one size are furthest apart."""
    lengths = np.union1d(a, b)
    below_a, below_b = (np.searchsorted(np.sort(each), lengths, "right") for each in (a, b))
    return float(lengths[np.abs(below_a - below_b).argmax()])


def standings(sizes: Mapping[str, Sequence[EffectSize]]) -> dict[str, Standing]:
    """Each subject goes by the largest of its effects. Equal ones keep their order."""
    overall = {name: max(size.overall.value for size in each) for name, each in sizes.items()}
    order = sorted(sizes, key=lambda name: -overall[name])
    policies = sizes[order[0]][0].by_policy
    largest = {
        policy: {
            name: max((size.by_policy[policy] for size in sizes[name]), key=lambda x: x.value)
            for name in order
        }
        for policy in policies
    }

    def rank(name: str, policy: str) -> int:
        return sorted(order, key=lambda each: -largest[policy][each].value).index(name) + 1

    def is_ever_above(one: str, other: str) -> bool:
        return any(each[one].low > each[other].high for each in largest.values())

    return {
        name: Standing(
            place,
            {policy: rank(name, policy) for policy in policies},
            any(is_ever_above(name, other) and is_ever_above(other, name) for other in order),
        )
        for place, name in enumerate(order, 1)
    }
