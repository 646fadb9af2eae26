"""Engines that shuffle for themselves."""

from functools import partial
from random import Random

import planted
import pytest
import servers
from servers import server

from zadan.game.profile import Overrides, Profile
from zadan.oracle import conform
from zadan.oracle.server import ReferenceEngine
from zadan.records.replay import judge_record


def dealing(*kinds):
    return server(*kinds, features=["deals"])


def faulty_lines(record):
    return [judged.number for judged in judge_record(record) if judged.fault]


def test_moves_alone_reach_every_clause():
    result = conform(dealing(), requests=6_000)
    assert result.ok
    assert result.not_exercised == ()
    assert not result.fairness.biased
    assert result.fairness.draws > 5_000


@pytest.mark.parametrize(
    ("kind", "lines"),
    [
        (planted.ScoreBelowZero, 4),
        (planted.RainbowGuessPaysThree, 4),
        (planted.SwapFlagNeverCleared, 12),
        (planted.TieEndsTheGame, 45),
        (planted.ReshufflesBeforeAShortDeal, 35),
        (planted.FreshDeck, 50),
    ],
)
def test_replay_finds_the_fault_on_the_last_line_of_a_short_record(kind, lines, monkeypatch):
    monkeypatch.setattr("zadan.oracle.shrink._REQUESTS", 8_000)
    engine = server(type("Dealer", (servers.Dealing, kind), {}), features=["deals"])
    [failure] = conform(engine, requests=4_500).failures
    assert failure.clause in kind.clauses
    assert faulty_lines(failure.record) == [len(failure.record)]
    assert len(failure.record) <= lines


@pytest.mark.parametrize(
    "kind",
    [
        servers.NeverShuffles,
        servers.SameSeed,
        servers.DiscardsUnshuffled,
        servers.UnluckyAtTheBottom,
    ],
)
def test_a_biased_shuffle_is_a_failure(kind):
    result = conform(dealing(kind), players=[10], requests=4_000)
    [failure] = result.failures
    assert result.fairness.biased
    assert result.explained_by is None
    assert failure.message.startswith("The shuffle is biased")
    assert faulty_lines(failure.record) == []


def test_every_card_that_is_drawn_must_be_given():
    [failure] = conform(dealing(servers.HidesTheUnluckyDraw), requests=1_500).failures
    assert failure.clause in ("draw", "reshuffle")


def test_an_answer_with_no_draws():
    class Silent(servers.Dealing):
        def answer(self, request):
            return {key: value for key, value in super().answer(request).items() if key != "draws"}

    [failure] = conform(dealing(Silent), requests=100).failures
    assert failure.clause == "protocol"
    assert 'must give "draws"' in failure.message


@pytest.mark.parametrize("kind", [servers.Dealing, servers.NeverShuffles])
@pytest.mark.parametrize("full", [False, True])
def test_an_engine_that_ignores_draws_is_told_about_the_feature(kind, full):
    [failure] = conform(server(kind, full=full), requests=500).failures
    assert failure.clause == "protocol"
    assert '"features": ["deals"]' in failure.message


def test_other_readings_are_named():
    readings = {"payout": "smashed", "deal-order": "from-seat-0"}
    engine = Overrides(Profile(readings))
    result = conform(lambda: ReferenceEngine(engine, Random(0)), players=[3], requests=1_000)
    assert result.explained_by == readings


@pytest.mark.parametrize(
    "profile",
    [
        Profile(target=1, guess_penalty=0),
        Profile({"unlucky-egg": "no-egg", "unopposed": "stuck"}, guess_reward=5),
        Profile(deck={"duck": 6, "rotten": 2, "unlucky": 1}),
        Profile(deck={"unlucky": 1}),
    ],
    ids=["target 1", "no egg", "runs dry", "one card"],
)
def test_house_rules(profile):
    engine = partial(ReferenceEngine, Overrides(profile), Random(0))
    result = conform(engine, profile, players=[3], requests=500)
    assert result.failures == ()
