from dataclasses import replace

import pytest

from zadan.catalog import QUESTIONS
from zadan.game.profile import RECOMMENDED, Profile, to_rules
from zadan.game.profile_file import load_profile
from zadan.game.snapshot import snapshot
from zadan.records.compare import compared_fields
from zadan.simulation import impact as impact_module
from zadan.simulation.batch import Series, blank_scripts, play_batch
from zadan.simulation.impact import measure_impact
from zadan.simulation.pairs import changes_to
from zadan.workers import open_executor

ONLY_LUCK = ("deal-order", "reshuffle-time", "reshuffle-cards")


@pytest.fixture(scope="module")
def impact():
    return measure_impact(RECOMMENDED, games=400)


def tables_of(impact, question, reading=None):
    [found] = (each for each in impact.questions if each.question == question)
    readings = [each for each in found.readings if reading in (None, each.reading)]
    return [table for each in readings for table in each.tables]


def test_every_other_reading_is_measured_at_every_table_and_ranked(impact):
    assert sorted(each.question for each in impact.questions) == sorted(QUESTIONS)
    for each in impact.questions:
        assert [one.reading for one in each.readings] == QUESTIONS[each.question].reading_ids[1:]
        assert each.weight.value == max(one.weight.value for one in each.readings)
        assert all([table.players for table in one.tables] == [3, 5, 9] for one in each.readings)
    weights = [each.weight.value for each in impact.questions]
    assert weights == sorted(weights, reverse=True)
    assert impact.questions[0].question == "payout"


def test_a_question_changes_the_winner_only_where_it_comes_up(impact):
    for question in QUESTIONS:
        for table in tables_of(impact, question):
            assert max(table.changes_winner.value, table.with_luck.value) <= table.comes_up.value


def test_readings_that_only_move_luck_about_weigh_nothing(impact):
    for question in ONLY_LUCK:
        tables = tables_of(impact, question)
        assert max(table.with_luck.value for table in tables) > 0.1
        assert max(table.changes_winner.value for table in tables) == 0


def test_a_stuck_game_is_another_outcome(impact):
    table = tables_of(impact, "unopposed", "stuck")[0]
    assert table.stuck.value > 0
    assert table.comes_up == table.changes_winner == table.stuck
    assert table.extra_rounds.high < 0


def test_a_shared_win_changes_just_the_games_that_had_overtime(impact):
    for table in tables_of(impact, "tie"):
        games = play_batch(Series(RECOMMENDED, ("sensible",) * table.players, 0), range(400))
        assert table.changes_winner.value == pytest.approx(games["overtime"].mean())
        assert table.extra_rounds.high < 0


def test_a_moot_question_never_comes_up():
    profile = load_profile("as-printed").with_readings({"guess-finish": "guesser-first"})
    impact = measure_impact(profile, games=100)
    moot = [
        question.id
        for question in QUESTIONS.values()
        if any(profile.readings[each.question] == each.reading for each in question.moot)
    ]
    assert len(moot) == 5
    assert not any(table.comes_up.value for each in moot for table in tables_of(impact, each))
    assert impact.baselines[0].stuck.low > 0
    # Under another profile too, the order of the deal is only luck.
    assert not any(table.changes_winner.value for table in tables_of(impact, "deal-order"))


def test_a_question_comes_up_just_when_the_two_games_records_differ(interpret):
    def record(series, number):
        _, moves = interpret(series, number)
        rules = to_rules(series.profile, series.players)
        states = [snapshot(played.after, rules) for played in moves]
        # A move that is merely allowed, and that nobody makes, has not come up.
        return [
            (played.move, [state[key] for key in compared_fields(state["phase"]) if key != "legal"])
            for played, state in zip(moves, states, strict=True)
        ]

    series = Series(Profile(target=3), ("sensible",) * 3, 0)
    verdicts = []
    for number in range(5):
        original = record(series, number)
        [mark] = play_batch(series, [number], fingerprints=True)["fingerprint"]
        for change in changes_to(series.profile):
            twin = replace(series, profile=series.profile.with_readings(dict([change])))
            [twins_mark] = play_batch(twin, [number], fingerprints=True)["fingerprint"]
            verdicts.append(record(twin, number) != original)
            assert (twins_mark != mark) == verdicts[-1], change
    assert set(verdicts) == {True, False}


def test_a_scripted_twin_deals_each_seat_the_same_eggs():
    series = Series(RECOMMENDED, ("sensible",) * 9, 0)
    originals = play_batch(series, range(50))
    scripts = blank_scripts(50, originals["rounds"].max(), 9)
    play_batch(series, range(50), scripts)
    followed = scripts.copy()
    twin = replace(series, profile=Profile({"deal-order": "from-seat-0"}))
    assert (play_batch(twin, range(50), followed) == originals).all()
    assert (followed == scripts).all()


def test_the_figures_do_not_depend_on_the_executor():
    with open_executor(jobs=2) as executor:
        assert measure_impact(RECOMMENDED, executor, games=30) == measure_impact(
            RECOMMENDED, games=30
        )


def test_longer_games_are_fewer(monkeypatch):
    monkeypatch.setattr(impact_module, "_MOVES_IN_ALL", 1_000_000)
    short, long = (measure_impact(Profile(target=target)).games for target in (3, 30))
    assert short > 3 * long


def test_a_deck_that_runs_dry_at_the_first_deal_is_measured_too():
    impact = measure_impact(Profile(deck={"duck": 2}), games=20)
    assert [baseline.stuck.value for baseline in impact.baselines] == [1, 1, 1]
    assert impact.questions[0].weight.value == 0
