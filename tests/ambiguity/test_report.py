"""One whole report, at small tables, under house rules and readings that make questions moot."""

import json
from itertools import combinations

import jsonschema
import pytest

from zadan.ambiguity import evidence, witnesses
from zadan.catalog import SPEC
from zadan.game.profile import Profile
from zadan.progress import silent
from zadan.report.document import document_of
from zadan.report.files import report_files

PROFILE = Profile({"tie": "shared-win"}, target=3, guess_reward=1)
HOUSE = {"target": 3, "guess-reward": 1}


@pytest.fixture(scope="module")
def document(executor):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evidence, "EVERY_TABLE", (3,))
        patch.setattr(evidence, "REAL_TABLES", (5,))
        patch.setattr(evidence, "_MOVES_IN_ALL", 2_000_000)
        patch.setattr(witnesses, "MOVES_TO_SHRINK", 0)
        return document_of(evidence.gather(PROFILE, executor, silent), None)


def test_it_fits_the_schema_and_renders(document):
    jsonschema.validate(document, json.loads((SPEC / "schemas/report.schema.json").read_bytes()))
    assert all(report_files(document).values())


def test_each_pair_has_a_witness_or_a_proof(document, check_witness):
    for question in document["questions"]:
        decided = [*question["witnesses"], *question["same"]]
        pairs = sorted(sorted((each["reading"], each["against"])) for each in decided)
        assert pairs == sorted(map(sorted, combinations(question["readings"], 2)))
        assert all(each["proof"]["players"] == [3] for each in question["same"])
        for each in question["witnesses"]:
            a, b = (
                PROFILE.with_readings({question["id"]: each[s]}) for s in ("reading", "against")
            )
            check_witness(each["record"], a, b)


def test_moot_questions_say_why_and_rank_last(document):
    moot = {
        each["id"]: each["same"][0]["because"] for each in document["questions"] if each["moot"]
    }
    on_overtime = ("overtime-winner", "overtime-target", "lead-check")
    # With a reward of one point, no score passes the target.
    assert moot == {"uneven-finish": {}} | {each: {"tie": "shared-win"} for each in on_overtime}
    assert {each["id"] for each in document["questions"][-4:]} == set(moot)


def test_the_rank_goes_by_the_effect(document):
    questions = document["questions"]
    assert [each["rank"] for each in questions] == list(range(1, 16))
    effects = [each["effect"]["value"] for each in questions]
    assert effects == sorted(effects, reverse=True)
    assert effects[0] > document["placebo"]["high"]


def test_the_house_rules_hold_everywhere(document):
    assert document["answer"]["record"][0]["house"] == HOUSE
    rounds = [each["value"] for each in document["baseline"] if each["measure"] == "rounds"]
    assert 3 <= min(rounds) <= max(rounds) < 10, "a point a round at most, to 3 and not to 10"
    refutations = [each for claim in document["proofs"]["claims"] for each in claim["refutations"]]
    assert {json.dumps(each["record"][0]["house"]) for each in refutations} == {json.dumps(HOUSE)}
