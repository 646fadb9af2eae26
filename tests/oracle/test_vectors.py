import json
import os
import subprocess
from pathlib import Path

import planted
import pytest

from zadan.catalog import CLAUSE_IDS, QUESTIONS
from zadan.game.profile import RECOMMENDED
from zadan.oracle.coverage import Coverage
from zadan.oracle.generate import survey
from zadan.oracle.protocol import NO_FEATURES
from zadan.records.compare import FIELDS, differences
from zadan.records.replay import judge_record

EXAMPLE = Path(__file__).parents[2] / "examples" / "javascript"
# A record has no impossible draws, and no views.
BEYOND_VECTORS = {"AnyCardCanBeDrawn"}


@pytest.fixture(scope="module")
def folder(zadan, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")
    assert zadan("vectors", "--out", folder).returncode == 0
    return folder


@pytest.fixture(scope="module")
def files(folder):
    return {
        path.name: [json.loads(text) for text in path.read_text().splitlines()]
        for path in sorted(folder.glob("*.jsonl"))
    }


def passes(engine, files):
    for line in (line for lines in files.values() for line in lines):
        answer = engine.answer({"id": 0, **line})
        if "misdeal" in answer or ("refused" in answer) != ("refused" in line):
            return False
        if differences(answer["state"], line["state"]):
            return False
    return True


def test_they_are_compact_full_and_valid(folder, files, schemas):
    assert sum(path.stat().st_size for path in folder.iterdir()) < 1.5 * 2**20
    assert len(files) == 9
    for line in (line for lines in files.values() for line in lines):
        assert line["state"].keys() == FIELDS.keys() - {"seen"}
        assert "misdeal" not in line
        schemas["record"].validate(line)


def test_they_replay_and_the_index_points_at_each_clause(folder, files):
    index = json.loads((folder / "index.json").read_text())["clauses"]
    assert index.keys() == set(CLAUSE_IDS) - {"hidden-egg"}
    judged = {name: list(judge_record(lines)) for name, lines in files.items()}
    assert not any(each.fault for lines in judged.values() for each in lines)
    for clause, places in index.items():
        for place in places:
            line = judged[place["file"]][place["line"] - 1]
            if line.move:
                assert clause in (line.played.clauses if line.played else [line.refusal.clause])


def test_they_meet_the_obligations_of_conform(folder, files):
    situations = json.loads((folder / "index.json").read_text())["situations"]
    obligations = Coverage(
        survey(RECOMMENDED, range(2, 11)), RECOMMENDED, NO_FEATURES, ["used_shown"]
    )
    of_misdeals = {
        "legal.refusal: `game.pile[card] > 0` is false",
        "legal.refusal: `in_pile` is false",
    }
    assert obligations.obligations.keys() - situations.keys() == of_misdeals
    place = situations["uneven-finish=is-a-tie"]
    scores = files[place["file"]][place["line"] - 1]["state"]["scores"]
    assert sorted(scores)[-1] > sorted(scores)[-2] >= (8 if len(scores) >= 9 else 10)
    assert not passes(planted.UnevenFinishIsATie(), files)


def test_they_catch_the_planted_faults(files):
    assert passes(planted.Plain(full=True), files)
    missed = {name for name, engine in planted.FAULTS.items() if passes(engine(full=True), files)}
    assert missed == BEYOND_VECTORS


@pytest.mark.needs("node")
def test_the_example_checks_them_with_no_python(folder, tmp_path):
    def check(*paths):
        command = ["node", EXAMPLE / "check-vectors.mjs", *paths]
        return subprocess.run(command, capture_output=True, text=True)

    assert check(*folder.glob("*.jsonl")).returncode == 0
    wrong = tmp_path / "wrong.jsonl"
    wrong.write_text((folder / "players-02.jsonl").read_text().replace('"duck":10', '"duck":9'))
    assert ": pile should be" in check(wrong).stderr


def test_the_same_options_give_the_same_bytes(zadan, tmp_path, schemas):
    for name in ("1", "2"):
        options = ["--out", tmp_path / name, "--players", 3, "--profile", "as-printed", "--json"]
        done = zadan("vectors", *options, env=os.environ | {"PYTHONHASHSEED": name})
        assert json.loads(done.stdout)["files"] == ["players-03.jsonl"]
    one, other = ((tmp_path / name / "players-03.jsonl").read_text() for name in ("1", "2"))
    assert one == other
    header = json.loads(one.splitlines()[0])
    assert header["readings"]["tie"] == "shared-win"
    schemas["record"].validate(header)


def test_the_schemas_are_sound_and_up_to_date(schemas):
    record, answer = (schemas[name].schema["$defs"] for name in ("record", "answer"))
    assert answer.items() <= record.items()
    assert record["state"]["properties"].keys() == {*FIELDS, "views"}
    assert record["readings"]["properties"] == {
        question.id: {"enum": question.reading_ids} for question in QUESTIONS.values()
    }
    for validator in schemas.values():
        validator.check_schema(validator.schema)
    for line in ({}, {"zadan": 1}, {"move": "guess", "seat": 1}, {"move": "deal", "draws": ["x"]}):
        assert not schemas["record"].is_valid(line)
    for line in ({"id": 1}, {"id": 1, "refused": "no"}, {"id": 1, "state": {"phase": "deal"}}):
        assert not schemas["answer"].is_valid(line)
