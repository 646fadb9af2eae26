import math
from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from zadan.simulation.statistics import Estimate, Sample, mean, share, share_within_games


@pytest.mark.parametrize(("hits", "games"), [(0, 1), (0, 500), (3, 10), (250, 1_000), (40, 40)])
def test_a_share_has_wilson_s_interval(hits, games):
    expected = stats.binomtest(hits, games).proportion_ci(method="wilson")
    found = share(Sample.of([1] * hits + [0] * (games - hits)))
    assert astuple(found) == pytest.approx((hits / games, *expected), abs=1e-6)


def test_a_mean_has_student_s_interval():
    values = [12, 15, -3, 40, 15, 9]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    found = mean(Sample.of(values[:2]) + Sample.of(values[2:]))
    assert astuple(found) == pytest.approx((np.mean(values), *expected), abs=1e-6)


def test_one_game_does_not_bound_a_mean():
    assert mean(Sample.of([7])) == Estimate(7, -math.inf, math.inf)


def test_a_share_of_rounds_keeps_its_confidence_when_rounds_go_together():
    random = np.random.default_rng(0)
    covered = 0
    for _ in range(1_000):
        rounds = random.integers(10, 40, 200)
        part = random.binomial(rounds, random.choice([0.05, 0.55], 200))
        found = share_within_games(*map(Sample.of, (part, rounds - part, rounds)))
        covered += found.low <= 0.3 <= found.high
    assert 930 <= covered <= 970


def test_a_share_of_rounds_that_was_never_seen_is_not_called_impossible():
    rounds = Sample.of([10] * 50)
    assert share_within_games(Sample.of([0] * 50), rounds, rounds).high > 0
