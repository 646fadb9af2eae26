import math
from collections import Counter
from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from zadan.game.profile import RECOMMENDED, Profile
from zadan.simulation.measures import MEASURES, Experiment, estimate, run_experiment
from zadan.simulation.play import Series
from zadan.simulation.policies import BuiltIn
from zadan.simulation.statistics import Estimate, Sample, mean, mean_difference, percentiles, share
from zadan.simulation.summary import simulate


@pytest.mark.parametrize(("hits", "games"), [(0, 1), (0, 500), (3, 10), (250, 1_000), (40, 40)])
def test_a_share_has_wilson_s_interval(hits, games):
    expected = stats.binomtest(hits, games).proportion_ci(method="wilson")
    found = share(Sample.of([1] * hits + [0] * (games - hits)).totals)
    assert astuple(found) == pytest.approx((hits / games, *expected), abs=1e-6)


def test_a_mean_has_student_s_interval():
    values = [12, 15, -3, 40, 15, 9]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    found = mean(Sample.of(values[:2]).totals + Sample.of(values[2:]).totals)
    assert astuple(found) == pytest.approx((np.mean(values), *expected), abs=1e-6)


def test_one_game_does_not_bound_a_mean():
    assert mean(Sample.of([7]).totals) == Estimate(7, -math.inf, math.inf)


def test_a_share_of_rounds_keeps_its_confidence_when_rounds_go_together():
    random = np.random.default_rng(0)
    covered = 0
    for _ in range(1_000):
        rounds = random.integers(10, 40, 200)
        part = random.binomial(rounds, random.choice([0.05, 0.55], 200))
        found = share(Sample.of(part, rounds).totals)
        covered += found.low <= 0.3 <= found.high
    assert 930 <= covered <= 970


def test_a_share_of_rounds_that_was_never_seen_is_not_called_impossible():
    assert share(Sample.of([0] * 50, 10).totals).high > 0


def test_a_share_of_rounds_is_a_ratio_of_totals():
    sample = Sample.of([1, 0], [1, 19])
    assert sample.value == estimate("unopposed", sample).value == 0.05
    assert sample.by_game.mean() == pytest.approx(0.05)


def test_a_difference_of_ratios_keeps_its_confidence():
    random = np.random.default_rng(0)
    covered = 0
    for _ in range(1_000):
        rounds, luck = random.integers(1, 30, (2, 1_000)), random.choice([0.0, 0.4], 1_000)
        a, b = (
            Sample.of(random.binomial(n, p + luck), n)
            for n, p in zip(rounds, (0.1, 0.25), strict=True)
        )
        found = mean_difference(b.by_game - a.by_game)
        assert found.value == pytest.approx(b.value - a.value, abs=1e-6)
        covered += found.low <= 0.15 <= found.high
    assert 935 <= covered <= 980


@pytest.mark.parametrize("size", [1, 2, 10, 333])
def test_percentiles_are_numpy_s(size):
    values = np.random.default_rng(size).integers(0, 50, size)
    expected = np.percentile(values, [10, 50, 90], method="inverted_cdf")
    assert list(percentiles(Counter(values.tolist())).values()) == list(expected)


def test_an_experiment_and_a_simulation_give_the_same_figures():
    profile, policy = Profile({"tie": "shared-win", "unopposed": "stuck"}), BuiltIn("counter", 3)
    samples = run_experiment(Experiment(profile, 4, policy, 9, 3_000))
    measures = simulate(Series(profile, (policy,) * 4, 9), 3_000).measures
    assert set(MEASURES) - set(measures) == {"skill_edge"}
    for name, found in measures.items():
        assert astuple(estimate(name, samples[name])) == pytest.approx(astuple(found), abs=2e-6)


def test_getting_stuck_does_not_make_unopposed_rounds_more_common():
    # Random players take no notice of the score, so every round has the same chance. With 3, that
    # is about a half, and the mean of each game's own share would be 0.7.
    a, b = (
        run_experiment(Experiment(profile, 3, BuiltIn("random"), 0, 3_000))
        for profile in (RECOMMENDED, Profile({"unopposed": "stuck"}))
    )
    for name in ("unopposed", "right_guesses"):
        change = mean_difference(b[name].by_game - a[name].by_game, error=0.001)
        assert -0.05 < change.low < 0 < change.high < 0.05
    assert (
        estimate("skill_edge", a["skill_edge"]).low
        < 1 / 3
        < estimate("skill_edge", a["skill_edge"]).high
    )
