"""Engines that keep several tables, take openings, or take any seat."""

import planted
import pytest
import servers
from plain import DECK
from servers import server

from zadan import Profile
from zadan.oracle import conform
from zadan.records.replay import judge_record

# The test's engines know no house rule but the target, so the others are fixed.
ONLY_A_TARGET = Profile(deck=dict(DECK), guess_reward=2, guess_penalty=1)


def replays(failure):
    return not any(judged.fault for judged in judge_record(failure.record))


@pytest.mark.parametrize(
    "features",
    [
        ("any-seat",),
        ("own-first", "any-move"),
        ("tables", "openings", "any-seat"),
        ("deals", "openings", "auto-deal", "own-first", "any-move"),
    ],
    ids=str,
)
def test_an_engine_is_sent_only_what_it_lists(features):
    """`Lobby` asserts that."""
    profile = ONLY_A_TARGET if "openings" in features else Profile()
    result = conform(server(servers.Opened, features=features), profile, requests=1_500)
    assert result.failures == ()
    assert (result.features, result.warnings) == (features, ())
    assert (result.fairness is None) == ("deals" not in features)


def test_a_misspelled_feature_gets_a_warning():
    [warning] = conform(server(features=["any_seat"]), requests=10).warnings
    assert 'did you mean "any-seat"' in warning


@pytest.mark.parametrize("field", ["pile", "swapped", "agreer", "overtime"])
def test_state_that_tables_share(field, schemas):
    engine = servers.sharing(field)
    assert conform(server(engine), requests=1_500).ok

    [failure] = conform(server(engine, features=["tables"]), requests=6_000).failures
    assert "another table" in failure.message
    assert len({line["game"] for line in failure.record}) == 2
    assert replays(failure)
    for line in failure.record:
        schemas["record"].validate(line)


def test_names_that_differ_only_in_case():
    engine = server(features=["tables"], lobby=servers.CaseBlindLobby)
    failure = conform(engine, requests=3_000).failures[0]
    assert {line["game"] for line in failure.record} == {"table-1", "Table-1"}


def test_a_fault_at_one_table_needs_no_other():
    engine = server(planted.ScoreBelowZero, features=["tables"])
    [failure] = conform(engine, requests=1_000).failures
    assert [line.get("move") for line in failure.record] == [None, "deal", "propose", "guess"]
    assert not any("game" in line for line in failure.record)


@pytest.mark.parametrize("deals", [(), ("deals",)], ids=str)
def test_opening_scores_show_a_fault_of_overtime_in_ten_lines(deals):
    """A header, and three rounds of three moves: the tie, and two of overtime."""
    kinds = planted.SecondOvertimeRoundEndsTheGame, servers.Opened
    engine = server(*kinds, features=["openings", *deals])
    [failure] = conform(engine, ONLY_A_TARGET, players=[2, 3], requests=3_000).failures
    assert (failure.clause, len(failure.record)) == ("overtime", 10)


def test_a_house_rule_that_is_ignored():
    """`Opened` always takes one point for a wrong guess."""
    engine = server(servers.Opened, features=["openings"])
    profile = Profile(deck=dict(DECK), guess_reward=2)
    [failure] = conform(engine, profile, players=[2, 3], requests=3_000).failures
    assert failure.record[0]["house"].keys() == {"deck", "guess-reward", "guess-penalty"}
    assert len(failure.record) == 4


@pytest.mark.parametrize("kind", [servers.SeatsWrapRound, servers.IndexesBySeat])
def test_a_seat_that_is_not_at_the_table(kind):
    [failure] = conform(server(kind, features=["any-seat"]), requests=600).failures
    header, *_, last = failure.record
    assert last["seat"] in (-1, header["players"])
    assert last["refused"]
    assert replays(failure)


@pytest.mark.parametrize("kind", [servers.AnyWordIsAGuess, servers.JunkCostsTheTurn])
def test_junk_must_be_turned_down_and_change_nothing(kind):
    failure, *_ = conform(server(kind, features=["any-move"]), players=[3], requests=600).failures
    assert any(line.get("refused") for line in failure.record)
    assert len(failure.record) <= 5
    assert replays(failure)


@pytest.mark.parametrize(
    ("kind", "clause"),
    [(planted.RottenEggHatches, "smash-rotten"), (planted.ScoreBelowZero, "score-floor")],
)
def test_a_round_that_ends_wrongly_is_not_blamed_on_the_unasked_deal(kind, clause):
    engine = server(kind, features=["auto-deal", "own-first"])
    [failure] = conform(engine, players=[2], requests=300).failures
    assert failure.clause == clause
    assert [each.number for each in judge_record(failure.record) if each.fault] == [4]


@pytest.mark.parametrize("feature", ["auto-deal", "own-first"])
def test_a_feature_that_is_not_listed_is_suggested(feature):
    class Modest(servers.Lobby):
        def answer(self, request):
            return super().answer(request) | {"features": ["deals"]}

    engine = server(features=["deals", feature], lobby=Modest)
    failure, *_ = conform(engine, requests=100, fail_fast=True).failures
    assert f'list the feature "{feature}"' in failure.message
