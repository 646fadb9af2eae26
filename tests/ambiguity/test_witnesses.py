import json
from collections import Counter
from itertools import combinations
from pathlib import Path
from random import Random

import pytest

from zadan.ambiguity import decisions
from zadan.ambiguity.questions import Change, changes_to
from zadan.ambiguity.witnesses import WitnessSearch
from zadan.catalog import QUESTIONS
from zadan.game.profile import RECOMMENDED, Profile

REAL_TABLES = (5, 6, 7, 8)


def test_the_committed_report_tells_each_pair_of_readings_apart(check_witness):
    document = json.loads((Path(__file__).parents[2] / "reports/report.json").read_bytes())
    for question in document["questions"]:
        pairs = [{each["reading"], each["against"]} for each in question["witnesses"]]
        assert pairs == list(map(set, combinations(question["readings"], 2)))
        for each in question["witnesses"]:
            a, b = (Profile({question["id"]: each[side]}) for side in ("reading", "against"))
            check_witness(each["record"], a, b)
            assert each["record"][0]["readings"][question["id"]] == each["reading"]
            assert len(each["record"]) <= 20


@pytest.mark.usefixtures("no_shrinking")
def test_any_change_to_any_profile_is_decided(decided, check_witness):
    random = Random(0)
    profile = Profile({each.id: random.choice(each.reading_ids) for each in QUESTIONS.values()})
    for change in changes_to(profile):
        if not QUESTIONS[change.question].is_moot_under(profile.readings):
            decision = decided(change.to(profile), profile, (4,))
            assert decision.same is not None, change
            if not decision.same:
                check_witness(decision.witness.record, *decision.pair)


@pytest.mark.usefixtures("no_shrinking")
@pytest.mark.parametrize(
    ("change", "profile"),
    [
        # The last deal must leave exactly one card, or none.
        (("reshuffle-cards", "earlier-rounds"), Profile({"reshuffle-time": "when-empty"})),
        (("reshuffle-cards", "face-down-too"), Profile({"swap-limit": "per-table"})),
        # The pile lasts for many rounds, in which nobody may win.
        (("reshuffle-cards", "earlier-rounds"), Profile(deck={"duck": 200, "quail": 200})),
        (("reshuffle-time", "when-empty"), Profile({"tie": "shared-win"}, target=2)),
        # Both leaders must guess wrongly without leaving the proposal unopposed.
        (("overtime-target", "needs-target"), Profile({"unopposed": "stuck"})),
        (("tie", "shared-win"), Profile(target=1000)),
    ],
)
def test_the_search_reaches_the_hardest_corners(decided, check_witness, change, profile):
    decision = decided(Change(*change).to(profile), profile, REAL_TABLES)
    check_witness(decision.witness.record, *decision.pair)
    assert decision.witness.record[0]["players"] in REAL_TABLES


@pytest.mark.usefixtures("no_shrinking")
@pytest.mark.parametrize(
    "house",
    [
        {"target": 11},
        {"target": 999},
        {"guess_reward": 3},
        {"guess_penalty": 0},
        {"deck": {"duck": 4}},
    ],
)
def test_house_rules_have_witnesses_either_way_round(decided, check_witness, house):
    for a, b in ((RECOMMENDED, Profile(**house)), (Profile(**house), RECOMMENDED)):
        check_witness(decided(a, b, REAL_TABLES).witness.record, a, b)


def test_a_witness_is_as_short_as_the_rules_allow_and_shows_in_the_scores(decided):
    witness = decided(Profile({"payout": "smashed"}), RECOMMENDED, (3, 4)).witness
    assert [line["move"] for line in witness.record[1:]] == ["deal", "propose", "agree", "agree"]
    assert [each.field for each in witness.fields] == ["scores"]
    assert witness == decided(Profile({"payout": "smashed"}), RECOMMENDED, (3, 4)).witness


@pytest.mark.usefixtures("no_shrinking")
@pytest.mark.parametrize(
    "other",
    [Profile({"unopposed": "void"}), Profile({"tie": "shared-win"}), Profile(guess_penalty=2)],
)
def test_what_random_play_misses_is_found_from_the_failed_proof(
    decided, check_witness, monkeypatch, other
):
    monkeypatch.setattr(WitnessSearch, "at_random", lambda *_: None)
    check_witness(decided(other, RECOMMENDED, (5,)).witness.record, other, RECOMMENDED)


@pytest.mark.usefixtures("no_shrinking")
@pytest.mark.parametrize("readings", list(combinations(QUESTIONS["used-cards"].reading_ids, 2)))
def test_rules_that_only_show_other_cards_are_another_game(decided, check_witness, readings):
    a, b = (Profile({"used-cards": each}) for each in readings)
    witness = decided(a, b, (5,)).witness
    check_witness(witness.record, a, b)
    [(field, more, fewer)] = witness.fields  # each reading shows less than the one before it
    assert (field, witness.record[-1]["state"]["used_shown"]) == ("used_shown", more)
    assert Counter(fewer) < Counter(more)


@pytest.mark.parametrize(
    ("other", "because"),
    [
        # The shortest game that shows any of these is a deal, a proposal and a right guess.
        (Profile({"tie": "shared-win"}, target=20, guess_reward=3), ("guess-reward",)),
        (Profile({"used-cards": "face-down"}, deck={"duck": 60}), ("deck",)),
    ],
)
def test_a_witness_names_just_the_rules_that_it_rests_on(decided, other, because):
    assert decided(RECOMMENDED, other, (3,)).witness.because == because


def test_with_no_game_and_no_proof_it_is_unknown(decided, monkeypatch):
    monkeypatch.setattr(decisions, "_search", lambda *_: None)
    decision = decided(Profile({"payout": "smashed"}), RECOMMENDED, (2,))
    assert (decision.same, decision.proved) == (None, [])
