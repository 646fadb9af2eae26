"""From games to figures with 95% confidence intervals.

Every figure is a ratio of totals. Each game gives a `part` and a `whole`: its moves and 1, say, or
its unopposed rounds and its rounds. The mean of each game's own ratio would be another figure, in
which a game of one round weighs as much as a game of twenty.

Games are independent, and the rounds of one game are not. So the spread of a ratio is taken from
each game's residual, `part - value * whole` (the delta method).
"""

import math
from collections import Counter
from dataclasses import astuple, dataclass
from itertools import accumulate
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.float64]

DIGITS = 6  # so that the last bits of a library's arithmetic never reach a report
PERCENTILES = (10, 50, 90)
_ERROR = 0.05


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Totals:
    """All that an interval needs of a sample. They add up, so any number of games fits."""

    games: int = 0
    part: float = 0
    whole: float = 0
    part_squares: float = 0
    products: float = 0
    whole_squares: float = 0

    @classmethod
    def of_count(cls, count: int, games: int) -> "Totals":
        """For something that happened in `count` of the games."""
        return cls(games, count, games, count, count, games)

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def value(self) -> float:
        return self.part / self.whole

    @property
    def variance(self) -> float:
        """Of `value`."""
        value = self.value
        residuals = self.part_squares - 2 * value * self.products + value**2 * self.whole_squares
        return max(residuals, 0) / self.whole**2


@dataclass(frozen=True)
class Sample:
    """Each array is by game."""

    part: Numbers
    whole: Numbers

    @classmethod
    def of(cls, part: ArrayLike, whole: ArrayLike = 1) -> "Sample":
        parts = np.array(part, np.float64)
        return cls(parts, np.full_like(parts, whole))

    @property
    def value(self) -> float:
        return float(self.part.sum() / self.whole.sum())

    @property
    def totals(self) -> Totals:
        part, whole = self.part, self.whole
        sums = (
            float(each.sum()) for each in (part, whole, part * part, part * whole, whole * whole)
        )
        return Totals(len(part), *sums)

    @property
    def by_game(self) -> Numbers:
        """Pseudo-values, whose mean has the value and the spread of the ratio."""
        whole = self.whole.mean()
        return np.asarray((self.part + self.value * (whole - self.whole)) / whole)


def mean(totals: Totals) -> Estimate:
    """Student's interval. One game gives no bounds."""
    games, value = totals.games, totals.value
    if games == 1:
        return Estimate(value, -math.inf, math.inf)
    margin = _student(games, _ERROR) * math.sqrt(totals.variance * games / (games - 1))
    return rounded(value, value - margin, value + margin)


def share(totals: Totals) -> Estimate:
    """Wilson's interval, which has some width even for what was never seen.

    Rounds count only for as many trials as the spread between games bears out. With no spread to
    go by, each game counts as one trial.
    """
    value, trials = totals.value, float(totals.games)
    if totals.variance > 0 and 0 < value < 1:
        trials = min(totals.whole, value * (1 - value) / totals.variance)
    prior = NormalDist().inv_cdf(1 - _ERROR / 2) ** 2 / trials
    centre = (value + prior / 2) / (1 + prior)
    margin = math.sqrt(prior * value * (1 - value) + prior**2 / 4) / (1 + prior)
    return rounded(value, centre - margin, centre + margin)


def mean_difference(differences: Numbers, error: float = _ERROR) -> Estimate:
    """Of paired games, as in `b.by_game - a.by_game`. It misses with the chance `error`.

    The spread counts a few pairs more, which differ by one either way, so that a difference which
    was never seen has an interval too (after Agresti and Min).
    """
    games, value = len(differences), float(differences.mean())
    deviates = _student(games, error)
    squares = float(np.square(differences - value).sum()) + deviates**2
    margin = deviates * math.sqrt(squares / (games * (games - 1)))
    return rounded(value, value - margin, value + margin)


def percentiles(counts: Counter[int]) -> dict[int, int]:
    """For each of `PERCENTILES`, the least value that so many in 100 do not exceed."""
    values = sorted(counts)
    at_most = list(zip(values, accumulate(counts[value] for value in values), strict=True))
    return {
        percent: next(value for value, count in at_most if 100 * count >= percent * counts.total())
        for percent in PERCENTILES
    }


def rounded(*numbers: float) -> Estimate:
    return Estimate(*(round(number, DIGITS) + 0.0 for number in numbers))  # no "-0.0"


def _student(games: int, error: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(games - 1, 1 - error / 2))
