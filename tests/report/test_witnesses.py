"""Witnesses are judged here by `replay`, which shares no code with their search."""

from random import Random

import pytest

from zadan.ambiguity import witness_search
from zadan.ambiguity.witnesses import find_witness, mootness
from zadan.catalog import QUESTIONS, load
from zadan.game.profile import RECOMMENDED, Overrides, Profile
from zadan.game.profile_file import load_profile
from zadan.records.replay import replay_record


def assert_is_a_witness(question, reading, against, record):
    assert record[0]["readings"][question] == reading != against
    assert "house" not in record[0]
    assert len(record) <= 25

    # Under `against`, even the full state of every earlier line must hold.
    for length in range(1, len(record)):
        start = [*record[: length - 1], dict(record[length - 1])]
        start[-1]["state"] = replay_record(start).table.snapshot()
        assert not replay_record(start, Overrides(readings={question: against})).fault
    assert not replay_record(record).fault
    assert replay_record(record, Overrides(readings={question: against})).fault_line == len(record)


def changes(profile):
    return [
        (question.id, reading)
        for question in QUESTIONS.values()
        for reading in question.reading_ids
        if reading != profile.readings[question.id]
    ]


def test_the_committed_report_has_a_witness_for_every_other_reading(document):
    found = {
        (question["id"], witness["reading"]): witness
        for question in document["questions"]
        for witness in question["witnesses"]
    }
    assert set(found) == set(changes(RECOMMENDED))
    for (question, _), witness in found.items():
        assert_is_a_witness(question, **witness)


@pytest.mark.parametrize("seed", range(2))
def test_any_profile_has_a_witness_for_all_that_is_not_moot(seed, monkeypatch):
    monkeypatch.setattr(witness_search, "MOVES_TO_SHRINK", 0)
    random = Random(seed)
    profile = Profile({each.id: random.choice(each.reading_ids) for each in QUESTIONS.values()})
    for question, reading in changes(profile):
        if not mootness(profile, question, reading):
            witness = find_witness(profile, question, reading)
            assert_is_a_witness(question, *witness)
            opening = replay_record(witness.record).opening
            assert opening.profile == profile.with_readings({question: reading})


@pytest.mark.parametrize(
    ("question", "reading", "readings"),
    [
        # The last deal must leave exactly one card, or none.
        ("reshuffle-cards", "earlier-rounds", {"reshuffle-time": "when-empty"}),
        ("reshuffle-cards", "face-down-too", {"swap-limit": "per-table", "unlucky-egg": "worn"}),
        # Both leaders must guess wrongly without leaving the proposal unopposed.
        ("overtime-target", "needs-target", {"unopposed": "stuck"}),
    ],
)
def test_the_search_reaches_the_hardest_corners(question, reading, readings, monkeypatch):
    monkeypatch.setattr(witness_search, "MOVES_TO_SHRINK", 0)
    assert_is_a_witness(question, *find_witness(Profile(readings), question, reading))


def test_a_witness_is_as_short_as_the_rules_allow_and_shows_in_the_scores():
    witness = find_witness(RECOMMENDED, "payout", "smashed")
    assert [line["move"] for line in witness.record[1:]] == ["deal", "propose", "agree", "agree"]
    other = replay_record(witness.record, Overrides(readings={"payout": "survivors"}))
    assert other.table.snapshot()["scores"] != witness.record[-1]["state"]["scores"]


def test_the_search_is_repeatable_and_leaves_house_rules_out():
    house = Profile(target=2, deck={"duck": 3})
    assert find_witness(house, "tie", "shared-win") == find_witness(
        RECOMMENDED, "tie", "shared-win"
    )


def test_as_printed_makes_four_questions_moot():
    profile = load_profile("as-printed")
    moot = {change[0] for change in changes(profile) if mootness(profile, *change)}
    assert moot == {"unopposed-hammer", "overtime-winner", "overtime-target", "lead-check"}


def claims_of_sameness():
    for question in QUESTIONS.values():
        for moot in question.moot:
            for reading in question.reading_ids[1:]:
                yield question.id, question.recommended, reading, {moot.question: moot.reading}
    for each in load("coincidences")["coincidence"]:
        yield each["question"], *each["readings"], each["because"]


@pytest.mark.parametrize(("question", "one", "other", "because"), list(claims_of_sameness()))
def test_no_game_parts_readings_that_are_said_to_be_the_same(
    question, one, other, because, monkeypatch
):
    monkeypatch.setattr(witness_search, "MOVES_TO_FIND", 800)
    profile = Profile({question: one} | because)
    assert mootness(profile, question, other).because == because
    assert find_witness(profile, question, other) is None
