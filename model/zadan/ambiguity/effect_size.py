"""One figure for how far apart two distributions of games are.

Ask one question of a game, of the form "is this measure at most so much?". The effect is by how
much the share of yes differs between two sets of rules, for the question on which it differs most.
The widest of many gaps is wide by chance alone, so the question is chosen on one half of the games
and put to the other half. With no change, the effect is then 0 on average. Only a measure whose
mean moves enough to matter is asked about.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zadan.simulation.estimates import Estimate, mean_difference, rounded
from zadan.simulation.measures import LENGTHS, MEASURES, Measured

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
