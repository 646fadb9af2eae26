"""E-values from counts: how much a gambler who bet against a fair shuffle would have won.

Each draw falls in one cell of a table. A cell has `observed` draws, and the odds that it was given
add up to `expected`. Fix a factor f for each cell, and let

    M = the product over the cells of f ** observed * exp((1 - f) * expected).

One fair draw multiplies M by a number whose mean is s * exp(1 - s), where s is the sum of odds
times factor over its cells. That is at most 1, whatever the players did before. So M is a
supermartingale that starts at 1, and so is any average of such products: over the factors, and over
the tables. By Ville's inequality the chance that it ever reaches 1 / p is at most p.
"""

from collections.abc import Sequence
from math import exp, lgamma, log

Cell = tuple[int, float]  # observed, expected

# A cell's factor is 1, or has a gamma distribution of mean 1. A larger shape is a slighter bias.
_SHAPES = (0.5, 4, 32, 256, 2048)
_SHARES_BIASED = (1, 0.1, 0.01)


def log_e_value(cells: Sequence[Cell]) -> float:
    """M, averaged over gross and slight biases, in all the cells or in a few."""
    bets = []
    for shape in _SHAPES:
        gains = [log_gain(cell, shape) for cell in cells]
        bets += [sum(_in_part(gain, share) for gain in gains) for share in _SHARES_BIASED]
    return log_mean(bets)


def log_gain(cell: Cell, shape: float = _SHAPES[1]) -> float:
    """One cell's part of M, integrated over its factor."""
    observed, expected = cell
    prior = shape * log(shape) - lgamma(shape)
    return prior + lgamma(shape + observed) - (shape + observed) * log(shape + expected) + expected


def log_mean(logs: Sequence[float]) -> float:
    top = max(logs)
    return top + log(sum(exp(each - top) for each in logs) / len(logs))


def _in_part(gain: float, share: float) -> float:
    return gain if share == 1 else log(2) + log_mean([log(share) + gain, log(1 - share)])
