"""From samples to figures with 95% confidence intervals."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

_UPPER_TAIL = 0.975
DIGITS = 6  # so that the last bits of a library's arithmetic never reach a report


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Sample:
    """One whole number from each game. The sums are exact, so samples add up alike in any order."""

    count: int = 0
    total: int = 0
    squares: int = 0

    @classmethod
    def of(cls, values: ArrayLike) -> "Sample":
        numbers = np.asarray(values, np.int64)
        return cls(len(numbers), int(numbers.sum()), int(numbers @ numbers))

    def __add__(self, other: "Sample") -> "Sample":
        return Sample(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )


def mean(sample: Sample) -> Estimate:
    """Student's interval. One game gives no bounds."""
    from scipy.special import stdtrit

    count, value = sample.count, sample.total / sample.count
    if count == 1:
        return Estimate(value, -math.inf, math.inf)
    variance = (count * sample.squares - sample.total**2) / (count * (count - 1))
    margin = float(stdtrit(count - 1, _UPPER_TAIL)) * math.sqrt(variance / count)
    return rounded(value, value - margin, value + margin)


def mean_difference(differences: NDArray[np.float64], error: float = 0.05) -> Estimate:
    """Of paired games. The interval misses the truth with about this chance.

    The spread counts a few pairs more, which differ by one either way, so that a difference which
    was never seen has an interval too (after Agresti and Min).
    """
    from scipy.special import stdtrit

    count, value = len(differences), float(differences.mean())
    deviates = float(stdtrit(count - 1, 1 - error / 2))
    squares = float(np.square(differences - value).sum()) + deviates**2
    margin = deviates * math.sqrt(squares / (count * (count - 1)))
    return rounded(value, value - margin, value + margin)


def share(sample: Sample) -> Estimate:
    """Of the games whose number is 1 and not 0."""
    return _wilson(sample.total / sample.count, sample.count)


def share_within_games(part: Sample, rest: Sample, whole: Sample) -> Estimate:
    """Of things that come many to a game, such as rounds. In each game, `part + rest = whole`.

    One game's rounds are not independent, so they count only for as many trials as the spread
    between games bears out. With no spread to go by, each game counts as one trial.
    """
    value = part.total / whole.total
    # The sum over the games of (part - value * whole)**2, times whole.total**2 to keep it exact.
    spread = (
        part.squares * whole.total**2
        - (part.squares + whole.squares - rest.squares) * part.total * whole.total
        + whole.squares * part.total**2
    )
    if spread == 0:
        return _wilson(value, whole.count)
    return _wilson(value, min(whole.total, value * (1 - value) * whole.total**4 / spread))


def _wilson(value: float, trials: float) -> Estimate:
    """Wilson's interval, which has some width even for what was never seen."""
    prior = NormalDist().inv_cdf(_UPPER_TAIL) ** 2 / trials
    centre = (value + prior / 2) / (1 + prior)
    margin = math.sqrt(prior * value * (1 - value) + prior**2 / 4) / (1 + prior)
    return rounded(value, centre - margin, centre + margin)


def rounded(*numbers: float) -> Estimate:
    return Estimate(*(round(number, DIGITS) + 0.0 for number in numbers))  # no "-0.0"
