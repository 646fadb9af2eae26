import pytest

from zadan.ambiguity.impact import measure_impact
from zadan.ambiguity.questions import Change, changes_to
from zadan.game.profile import RECOMMENDED, Profile
from zadan.progress import silent
from zadan.simulation.play import Series, play_batch
from zadan.workers import open_executor

GAMES = 200


def impact_of(profile, games=GAMES):
    with open_executor(jobs=1) as executor:
        return measure_impact(profile, (3, 9), games, executor, silent)


@pytest.fixture(scope="module")
def impact():
    return impact_of(RECOMMENDED)


def test_a_reading_changes_the_winner_only_where_it_comes_up(impact):
    assert list(impact.tables) == changes_to(RECOMMENDED)
    for change, tables in impact.tables.items():
        for table in tables:
            assert max(table.changes_winner.value, table.with_luck.value) <= table.comes_up.value
        shares = [table.changes_winner.value for table in tables]
        assert impact.weight(change).value == pytest.approx(sum(shares) / 2)


@pytest.mark.parametrize("question", ["deal-order", "reshuffle-time", "reshuffle-cards"])
def test_readings_that_only_move_luck_about_weigh_nothing(impact, question):
    changes = [change for change in impact.tables if change.question == question]
    assert max(table.with_luck.value for each in changes for table in impact.tables[each]) > 0.1
    assert max(impact.weight(change).value for change in changes) == 0


def test_a_stuck_game_is_another_outcome(impact):
    table = impact.tables[Change("unopposed", "stuck")][0]
    assert table.stuck.value > 0
    assert table.comes_up == table.changes_winner == table.stuck
    assert table.extra_rounds.high < 0


def test_a_shared_win_changes_just_the_games_that_had_overtime(impact):
    for table in impact.tables[Change("tie", "shared-win")]:
        games = play_batch(Series(RECOMMENDED, ("sensible",) * table.players, 0), range(GAMES))
        assert table.changes_winner.value == pytest.approx(games["overtime"].mean())
        assert table.extra_rounds.high < 0


def test_a_deck_that_runs_dry_at_the_first_deal_is_measured_too():
    impact = impact_of(Profile(deck={"duck": 2}), games=20)
    assert [baseline.stuck.value for baseline in impact.baselines] == [1, 1]
    assert not any(impact.weight(change).value for change in impact.tables)
