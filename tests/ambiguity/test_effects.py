import numpy as np
import pytest

from zadan.ambiguity.effects import EffectSize, effect_size, effects_of, standings
from zadan.ambiguity.sampling import Design, affordable_games, sample
from zadan.ambiguity.tournament import hold_tournament
from zadan.game.profile import RECOMMENDED, Profile
from zadan.progress import silent
from zadan.simulation.measures import MEASURES
from zadan.simulation.play import Series
from zadan.simulation.policies import PANEL_POLICIES, read_policies
from zadan.simulation.statistics import Estimate
from zadan.simulation.summary import simulate

PLAYERS, GAMES = 6, 1_500
DESIGN = Design(read_policies(["sensible", "counter", "sensible:spite=10"]), (PLAYERS,), GAMES)
CHANGED = {
    name: Profile(dict([name.split("=")]))
    for name in (
        "payout=smashed",
        "swap-limit=per-table",
        "tie=shared-win",
        "unopposed=stuck",
        "used-cards=face-down",
        "deal-order=after-hammer",
    )
}


def made_up(random, stuck=0.2, rounds=16):
    """Games with one policy, at two tables, whose measures have known distributions."""
    games = (random.random((1, 2, len(MEASURES), 400)) < 0.2).astype(np.float64)
    games[:, :, list(MEASURES).index("stuck")] = random.random((1, 2, 400)) < stuck
    games[:, :, list(MEASURES).index("rounds")] = random.normal(rounds, 2, (1, 2, 400))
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
    pairs = ((made_up(random), made_up(random, **change)) for _ in range(100))
    sizes = [effect_size(["any"], *pair).overall for pair in pairs]
    assert sum(each.low <= truth <= each.high for each in sizes) >= 93
    assert np.mean([each.value for each in sizes]) == pytest.approx(truth, abs=0.015)


def test_the_very_same_games_have_no_effect_but_prove_nothing():
    games = made_up(np.random.default_rng(0))
    size = effect_size(["any"], games, games).overall
    assert size.low == size.value == 0 < size.high


def size_of(mild, mean):
    def about(value):
        return Estimate(value, value - 0.02, value + 0.02)

    return [EffectSize(about((mild + mean) / 2), {"mild": about(mild), "mean": about(mean)})]


def test_a_rank_depends_on_the_players_only_if_two_questions_clearly_change_places():
    ranked = standings(
        {
            "noise": size_of(0.00, 0.02),
            "more noise": size_of(0.02, 0.00),
            "steady": size_of(0.2, 0.2),
            "fickle": size_of(0.5, 0.1),
            "always first": size_of(0.6, 0.9),
        }
    )
    assert list(ranked) == ["always first", "fickle", "steady", "noise", "more noise"]
    assert ranked["fickle"] == (2, {"mild": 2, "mean": 3}, True)
    assert [name for name in ranked if ranked[name].depends_on_players] == ["fickle", "steady"]


@pytest.fixture(scope="module")
def samples(executor):
    return sample([RECOMMENDED, *CHANGED.values()], DESIGN, executor, silent)


@pytest.fixture(scope="module")
def effects(samples):
    others = {name: samples.by_profile[each] for name, each in CHANGED.items()}
    others["placebo"] = samples.placebo
    own = samples.by_profile[RECOMMENDED]
    return {name: effects_of(DESIGN, own, other) for name, other in others.items()}


def shifts(effects, name):
    return {shift.measure: shift for shift in effects[name].shifts}


def directions(shift):
    return [each.direction for each in shift.by_policy]


def test_a_harmless_reading_sits_with_the_placebo(effects):
    placebo = effects["placebo"].size
    assert placebo.overall.low == 0
    for name in ("placebo", "deal-order=after-hammer"):
        size = effects[name].size
        assert not size.is_beyond(placebo) and not size.depends_on_players
        assert effects[name].shifts == ()
    payout, swaps, tie = (each.size.overall for each in list(effects.values())[:3])
    assert payout.low > swaps.high > swaps.low > tie.high > tie.low > placebo.overall.high


def test_every_figure_is_that_of_simulate(effects):
    for policy in DESIGN.policies:
        summary = simulate(Series(CHANGED["unopposed=stuck"], (policy,) * PLAYERS, 0), GAMES)
        figures = [x for x in effects["unopposed=stuck"].figures if x.policy == str(policy)]
        ours = {each.measure: each.b for each in figures if each.measure != "skill_edge"}
        assert ours == pytest.approx(
            {name: summary.measures[name].value for name in ours}, abs=2e-6
        )
        assert all(each.interval[0] < each.b - each.a < each.interval[1] for each in figures)


def test_getting_stuck_does_not_make_unopposed_rounds_commoner(effects):
    """A game that sticks in its first round must not count as if all rounds were unopposed."""
    stuck = effects["unopposed=stuck"]
    assert (stuck.shifts[0].measure, stuck.shifts[0].disagree) == ("stuck", True)
    assert "unopposed" not in shifts(effects, "unopposed=stuck")
    for figure in stuck.figures:
        assert figure.measure != "unopposed" or figure.b <= 1.25 * figure.a


def test_a_shared_win_turns_overtime_into_shared_wins_and_helps_no_seat(effects):
    moved = shifts(effects, "tie=shared-win")
    assert set(moved) == {"overtime", "shared_wins"}
    pairs = zip(moved["overtime"].by_policy, moved["shared_wins"].by_policy, strict=True)
    for overtime, shared in pairs:
        assert (overtime.b, shared.a, shared.b) == (0, 0, overtime.a)


def test_used_cards_matter_only_to_those_who_count_them(effects):
    edge = shifts(effects, "used-cards=face-down")["skill_edge"]
    assert edge.disagree and directions(edge) == [0, -1, 0]
    assert effects["used-cards=face-down"].size.depends_on_players


def test_the_swap_limit_saves_moves_chiefly_among_mild_players(effects):
    first = effects["swap-limit=per-table"].shifts[0]
    mild, _, mean = (1 - each.b / each.a for each in first.by_policy)
    assert (first.measure, first.disagree) == ("moves", True)
    assert mild > 0.3 > 0.1 > mean


def test_among_its_own_kind_a_temperament_wins_a_fair_share(executor):
    matches = hold_tournament(RECOMMENDED, (5,), 1_000, executor, silent).matches
    for match in matches:
        rivals = [each for each in matches if each.among == match.among]
        if match.temperament == match.among:
            assert match.wins.value == pytest.approx(1 / 5, abs=0.04)
        if match.wins.value == max(each.wins.value for each in rivals):
            assert match.is_best
        if any(each.wins.low > match.wins.high for each in rivals):
            assert not match.is_best


def test_longer_games_are_fewer():
    short, long = (
        affordable_games([Profile(target=each)], list(PANEL_POLICIES), [5], 10**7)
        for each in (3, 30)
    )
    assert short > 3 * long
