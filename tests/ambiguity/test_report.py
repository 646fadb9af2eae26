"""One whole report, at small tables, under house rules and readings that make questions moot."""

import json
from itertools import combinations

import jsonschema
import pytest
from click.testing import CliRunner

from zadan.ambiguity import evidence, witnesses
from zadan.catalog import QUESTIONS, SPEC
from zadan.cli.simulate import command as simulate
from zadan.game.profile import Profile
from zadan.progress import silent
from zadan.report.document import report_document
from zadan.report.files import report_files

PROFILE = Profile({"tie": "shared-win"}, target=3, guess_reward=1)
HOUSE = {"target": 3, "guess-reward": 1}
EXTENT = evidence.Extent(proved=(3,), played=(5,), moves=2_000_000)


@pytest.fixture(scope="module")
def document(executor):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(witnesses, "MOVES_TO_SHRINK", 0)
        return report_document(evidence.gather(PROFILE, EXTENT, executor, silent), None)


def test_a_second_report_is_the_same_and_runs_no_tool(document, executor, monkeypatch):
    def run_the_tools(*_):
        raise LookupError

    monkeypatch.setattr(evidence, "_gather", run_the_tools)
    assert report_document(evidence.gather(PROFILE, EXTENT, executor, silent), None) == document
    for other in ((Profile(), EXTENT), (PROFILE, EXTENT._replace(proved=(4,)))):
        with pytest.raises(LookupError):
            evidence.gather(*other, executor, silent)


def test_its_figures_are_those_of_simulate(document):
    policy, games = "counter:spite=3", document["method"]["games"]
    options = ["--reading=tie=shared-win", "--house=target=3", "--house=guess-reward=1"]
    options += ["--players=5", f"--games={games}", "--seed=0", f"--policy={policy}", "--jobs=1"]
    simulated = json.loads(CliRunner().invoke(simulate, [*options, "--json"]).stdout)
    ours = {
        each["measure"]: each["value"] for each in document["baseline"] if each["policy"] == policy
    }
    assert ours["rounds"] == pytest.approx(simulated["mean_rounds"], abs=1e-6)
    assert ours["moves"] == pytest.approx(simulated["moves"] / games, abs=1e-6)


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
    assert [each["rank"] for each in questions] == list(range(1, len(QUESTIONS) + 1))
    effects = [each["effect"]["value"] for each in questions]
    assert effects == sorted(effects, reverse=True)
    assert effects[0] > document["placebo"]["high"]


def test_the_house_rules_hold_everywhere(document):
    assert document["answer"]["record"][0]["house"] == HOUSE
    rounds = [each["value"] for each in document["baseline"] if each["measure"] == "rounds"]
    assert 3 <= min(rounds) <= max(rounds) < 10, "a point a round at most, to 3 and not to 10"
    refutations = [each for claim in document["proofs"]["claims"] for each in claim["refutations"]]
    assert {json.dumps(each["record"][0]["house"]) for each in refutations} == {json.dumps(HOUSE)}
