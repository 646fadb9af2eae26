import numpy as np
import pytest

from zadan.ambiguity.effects import affordable_games, effect_size, effects_of, placebo_of, sample
from zadan.game.profile import RECOMMENDED, Profile
from zadan.progress import silent
from zadan.simulation.measures import MEASURES, WEAKER
from zadan.simulation.play import Series
from zadan.simulation.summary import simulate

PLAYERS, GAMES = 6, 2_000
CHANGED = {
    name: Profile(dict([name.split("=")]))
    for name in (
        "payout=smashed",
        "swap-limit=per-table",
        "tie=shared-win",
        "unopposed=stuck",
        "reshuffle-time=when-empty",
        "unlucky-egg=worn",
        "deal-order=after-hammer",
    )
}


def made_up(random, stuck=0.2, rounds=16):
    """Games at two tables, with one policy, whose measures have known distributions."""
    games = random.random((2, 1, len(MEASURES), 400)) < 0.2
    games = games.astype(np.float64)
    games[:, :, MEASURES.index("stuck")] = random.random((2, 1, 400)) < stuck
    games[:, :, MEASURES.index("rounds")] = random.normal(rounds, 2, (2, 1, 400))
    return games


@pytest.mark.parametrize(
    ("change", "truth"),
    [
        ({}, 0),
        ({"stuck": 0.5}, 0.3),
        ({"rounds": 20}, 0.6827),  # two deviations apart: the share within one of the mean
        ({"rounds": 1000}, 1),
    ],
)
def test_the_interval_holds_the_true_gap(change, truth):
    random = np.random.default_rng(0)
    sizes = [effect_size(made_up(random), made_up(random, **change)) for _ in range(100)]
    assert sum(each.low <= truth <= each.high for each in sizes) >= 93
    assert np.mean([each.value for each in sizes]) == pytest.approx(truth, abs=0.015)


def test_the_very_same_games_have_no_effect_but_prove_nothing():
    games = made_up(np.random.default_rng(0))
    size = effect_size(games, games)
    assert size.low == size.value == 0 < size.high


@pytest.fixture(scope="module")
def samples(executor):
    return sample([RECOMMENDED, *CHANGED.values()], [PLAYERS], GAMES, executor, silent)


@pytest.fixture(scope="module")
def effects(samples):
    placebo = placebo_of(samples)
    return {name: effects_of(samples, RECOMMENDED, each, placebo) for name, each in CHANGED.items()}


def shifts(effects, name):
    return {shift.measure: shift for shift in effects[name].changes}


def test_harmless_readings_sit_with_the_placebo(samples, effects):
    assert placebo_of(samples).low == 0
    for name in ("unlucky-egg=worn", "deal-order=after-hammer"):
        assert not effects[name].beyond_placebo
        assert effects[name].changes == ()
    payout, swaps, tie = list(effects.values())[:3]
    assert payout.effect.low > swaps.effect.high > swaps.effect.low > tie.effect.high
    assert tie.beyond_placebo


def test_the_means_are_those_of_simulate(effects):
    for policy in WEAKER:
        summary = simulate(Series(CHANGED["unopposed=stuck"], (policy,) * PLAYERS, 0), GAMES)
        cells = effects["unopposed=stuck"].effects
        b = {each.measure: each.b for each in cells if each.policy == policy}
        assert b["rounds"] == summary.mean_rounds.value
        assert b["moves"] == summary.mean_moves.value
        assert b["stuck"] == summary.stuck_share.value > 0
        assert b["overtime"] == summary.overtime_share.value
        assert b["first_seat_wins"] == summary.win_shares[0].value
        assert all(each.interval[0] < each.b - each.a < each.interval[1] for each in cells)


def test_a_shared_win_turns_overtime_into_shared_wins_and_helps_no_seat(effects):
    moved = shifts(effects, "tie=shared-win")
    assert set(moved) == {"overtime", "shared_wins"}
    for overtime, shared in zip(
        moved["overtime"].by_policy, moved["shared_wins"].by_policy, strict=True
    ):
        assert (overtime.b, shared.a, shared.b) == (0, 0, overtime.a)
    assert not moved["overtime"].disagree


def test_the_policies_disagree_on_what_only_a_counter_can_use(effects):
    edge = shifts(effects, "reshuffle-time=when-empty")["skill_edge"]
    assert edge.disagree
    assert {each.policy: each.direction for each in edge.by_policy} == {
        "sensible": 0,
        "counter": -1,
    }


def test_each_stronger_player_wins_more_than_its_share(effects):
    edges = [each.a for each in effects["tie=shared-win"].effects if each.measure == "skill_edge"]
    assert len(edges) == len(WEAKER)
    assert min(edges) > 1.2 / PLAYERS


def test_longer_games_are_fewer():
    short, long = (affordable_games([Profile(target=each)], [5], 10**6) for each in (3, 30))
    assert short > 3 * long
