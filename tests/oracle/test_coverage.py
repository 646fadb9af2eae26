"""A pass is earned: the situations come from the rules, and a run must meet them."""

import json
from random import Random
from xml.etree import ElementTree

import planted
import pytest
from plain import Plain
from servers import server

from zadan import Profile, load_profile
from zadan.game.move import move_of
from zadan.game.opening import Opening
from zadan.game.profile import RECOMMENDED
from zadan.game.table import Table
from zadan.oracle import conform, run
from zadan.oracle.branches import branches, trace
from zadan.oracle.coverage import CHOSEN_CARDS, rivals_of, sightings
from zadan.oracle.generate import survey
from zadan.oracle.script import script_of, take
from zadan.search.finder import random_opening
from zadan.search.players import Wanderer

EVERY_SIZE = range(2, 11)
UNEVEN = "uneven-finish=is-a-tie"


@pytest.fixture
def short_default(monkeypatch):
    """So that nearly all of a run is steering to what is missing."""
    monkeypatch.setattr(run, "USUAL_REQUESTS", 500)
    monkeypatch.setattr(run, "USUAL_REQUESTS_UNDER_DEALS", 500)
    monkeypatch.setattr(run, "CAP", 200)
    monkeypatch.setattr(run, "SEVERAL", 1)


def two_seats(scores, *eggs):
    """Seat 0 proposes quail, and seat 1 agrees."""
    moves = [
        (move_of("deal"), eggs),
        (move_of("propose", 0, "quail"), ()),
        (move_of("agree", 1), ()),
    ]
    return script_of(Opening(2, scores=scores), moves)


def test_a_trace_has_the_branches_that_the_step_takes():
    game = two_seats((0, 0), "rainbow", "duck")
    taken = {branches()[at].name for at in trace(game.steps[-1], game.opening.rules)}
    assert "smash.hatch_eggs: `egg == RAINBOW` is true" in taken
    assert "smash.hatch_eggs: `egg == ROTTEN` is false" in taken
    assert "smash.hatch_eggs: `egg == ROTTEN` is true" not in taken
    assert "finish.judge_finish: `top < target(rules)` is true" in taken


@pytest.mark.parametrize(
    ("scores", "told_apart"), [((9, 9), {"tie=shared-win"}), ((9, 8), set()), ((0, 0), set())]
)
def test_a_reading_is_told_apart_only_by_a_game_that_it_would_end_otherwise(scores, told_apart):
    readings = ["tie=shared-win", UNEVEN]
    found = sightings(two_seats(scores, "duck", "duck"), RECOMMENDED, readings, ())
    assert {each.situation for each in found} & {*readings} == told_apart


@pytest.mark.parametrize("name", ["recommended", "as-printed"])
def test_other_play_takes_no_branch_that_the_survey_lacks(name):
    profile, random, taken = load_profile(name), Random(0), set()
    for _ in range(150):
        table = Table(random_opening(random.choice(EVERY_SIZE), profile, random, scores=True))
        player = Wanderer(random, wildness=0.2)
        for _ in range(40):
            for move in player.choices(table):
                taken |= trace(step := take(table, move, player.deal), table.rules)
                if step.outcome == "accepted":
                    break
    assert len(taken) > 120
    assert {branches()[at].name for at in taken} <= survey(profile, EVERY_SIZE).keys()


def test_five_fields_tell_every_reading_apart_but_what_the_seats_see():
    found = survey(RECOMMENDED, EVERY_SIZE)
    hidden = {each for each in rivals_of(RECOMMENDED) if frozenset() not in found[each]}
    assert hidden == {"used-cards=swapped-unseen", "used-cards=face-down"}
    assert all(frozenset({"used_shown"}) in found[each] for each in hidden)


def test_what_takes_a_stacked_deck_is_not_asked_of_an_engine_that_deals():
    needs = survey(RECOMMENDED, EVERY_SIZE)["legal.refusal: `game.pile[card] > 0` is false"]
    assert all(CHOSEN_CARDS in each for each in needs)


def test_a_witness_asks_nothing_of_an_engine_but_what_it_says():
    plain = (
        each[frozenset()]
        for each in survey(RECOMMENDED, EVERY_SIZE).values()
        if frozenset() in each
    )
    for witness in plain:
        engine = server()()  # which asserts that it is sent no more than it lists
        for line in witness.game.script().record():
            assert "misdeal" not in engine.answer({"id": 0, **line})


def test_a_moot_reading_is_no_rival():
    assert "lead-check=after-penalty" in rivals_of(RECOMMENDED)
    assert "lead-check=after-penalty" not in rivals_of(Profile({"tie": "shared-win"}))


@pytest.mark.usefixtures("short_default")
@pytest.mark.parametrize("features", [(), ("auto-deal", "own-first", "tables")], ids=str)
def test_a_run_goes_on_until_it_has_met_every_situation(features):
    result = conform(server(features=features))
    assert (result.ok, result.not_reached, result.not_exercised) == (True, (), ())
    assert result.players_played == tuple(EVERY_SIZE)
    assert {"hidden-egg", "used-cards=face-down"} < {*result.unchecked}
    assert UNEVEN not in result.unchecked


@pytest.mark.usefixtures("short_default")
def test_eleven_against_ten_is_found_by_moves_alone(monkeypatch):
    monkeypatch.setattr("zadan.oracle.shrink._REQUESTS", 0)
    engine = server(planted.UnevenFinishIsATie, features=["deals"])
    [failure] = conform(engine, fail_fast=True).failures
    assert failure.clause == "win"


def test_a_run_that_reaches_its_cap_has_no_verdict(monkeypatch):
    monkeypatch.setattr(run, "USUAL_REQUESTS", 30)
    result = conform(Plain)
    assert (result.ok, result.failures, result.explained_by) == (False, (), None)
    assert UNEVEN in result.not_reached
    assert result.requests <= 4 * 30 + 1


def test_a_short_run_says_what_it_left_out(zadan, program, tmp_path):
    def short_run(requests):
        options = ["--requests", requests, "--json", "--junit", "junit.xml"]
        done = zadan("conform", *options, "--", *program("planted"), cwd=tmp_path)
        return done.returncode, json.loads(done.stdout)

    status, document = short_run(5)
    assert (status, document["ok"], document["players_played"]) == (3, False, [2])
    assert "recommended, 2 players," in document["scope"]

    status, document = short_run(200)
    assert (status, document["requests"]) == (0, 201)
    assert UNEVEN in document["not_reached"]
    skipped = ElementTree.parse(tmp_path / "junit.xml").findall(".//testcase[skipped]")
    assert {"win", "tie", "overtime"} < {case.get("name") for case in skipped}


def test_every_size_of_table_is_played_early():
    [failure] = conform(planted.EightSeatsAtMost, requests=600).failures
    assert (failure.clause, failure.record[0]["players"]) == ("protocol", 9)
