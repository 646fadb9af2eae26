"""`zadan explore`, as a user runs it."""

import json
import os
import shutil
from pathlib import Path

import networkx as nx
import pytest

import zadan as package
from zadan.catalog import SPEC


@pytest.fixture(scope="module")
def explore(zadan):
    def run(*arguments, players=2, **options):
        done = zadan("explore", "--players", players, "--json", *arguments, **options)
        return done.returncode, json.loads(done.stdout)

    return run


def test_recommended_holds(explore):
    status, result = explore()
    assert (status, result["ok"], result["complete"]) == (0, True, True)
    assert result["deadlocks"] == {"verdict": "none", "count": 0, "record": None}
    assert result["transitions"] > result["states"] > 0
    assert result["unreachable"]["phases"] == ["stuck"]
    assert result["search"]["pile"] == "forgotten"
    assert {claim["verdict"] for claim in result["claims"]} == {"holds"}


def test_the_printed_deadlock_replays(zadan):
    done = zadan("explore", "--players", 2, "--profile", "as-printed")
    assert done.returncode == 1 and "pile is forgotten" in done.stdout
    game = done.stdout.split("ends in a deadlock")[1].split(":\n")[1].split("\n\n")[0]
    replayed = json.loads(zadan("replay", "-", "--json", input=game).stdout)
    assert replayed["ok"] and replayed["state"]["phase"] == "stuck"


@pytest.mark.parametrize(
    "options",
    [("--max-states", 1000), ("--max-memory", 1), ("--max-memory", 1, "--deadlocks-only")],
)
def test_a_limit_gives_no_verdict(explore, options):
    status, result = explore(*options, players=6)
    assert (status, result["ok"], result["complete"]) == (3, False, False)
    assert f"--{result['stopped_by']}" == options[0]
    assert result["deadlocks"]["verdict"] == "not shown"


def test_a_deadlock_found_before_the_limit_is_still_a_finding(explore):
    status, result = explore("--profile", "as-printed", "--max-states", 50_000, players=4)
    assert (status, result["complete"]) == (1, False)
    moves = [line["move"] for line in result["deadlocks"]["record"][1:]]
    assert moves == ["deal", "propose", "guess", "guess", "guess"]


def test_it_writes_the_files(explore, tmp_path):
    (tmp_path / "house.toml").write_text("[house]\ntarget = 1\ndeck = { duck = 4 }\n")
    files = ["--graphml", "new/g.graphml", "--dot", "g.dot", "--diagram", "g.svg", "--lang", "zh"]
    status, result = explore("--profile", "house.toml", *files, cwd=tmp_path)
    assert (status, result["search"]["pile"], result["skipped"]["claims"]) == (0, "exact", [])
    graph = nx.read_graphml(tmp_path / "new/g.graphml")
    assert (len(graph), graph.size()) == (result["states"], result["transitions"])
    assert (tmp_path / "g.dot").read_text().count(" -> ") == result["transitions"]
    assert "换蛋" in (tmp_path / "g.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--dot", "file/g.dot"), "cannot write here"),
        (("--dot", "same", "--graphml", "./same"), "a file of their own"),
        (("--dot", "g.dot", "--deadlocks-only"), "keeps no graph"),
    ],
)
def test_a_file_that_cannot_be_written_fails_before_the_search(zadan, tmp_path, options, message):
    (tmp_path / "file").touch()
    done = zadan("explore", "--players", 10, *options, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_an_edit_to_the_rules_is_searched_and_caught(explore, tmp_path):
    """Without the floor, a score leaves the range that a state can store."""
    copy = Path(shutil.copytree(Path(package.__file__).parent, tmp_path / "zadan"))
    shutil.copytree(SPEC, copy / "_spec", dirs_exist_ok=True)
    rule = copy / "rules" / "round.py"
    text = rule.read_text(encoding="utf-8")
    assert "game.scores[seat] > 0:" in text
    rule.write_text(text.replace("game.scores[seat] > 0:", "game.scores[seat] >= 0:"), "utf-8")

    status, result = explore(cwd=tmp_path, env=os.environ | {"ZADAN_CACHE_DIR": str(tmp_path)})
    assert (status, result["stopped_by"]) == (1, "out-of-bounds")
    (scoring,) = [claim for claim in result["claims"] if claim["id"] == "scoring"]
    assert scoring["verdict"] == "refuted"
    assert [line["move"] for line in scoring["record"][1:]] == ["deal", "propose", "guess"]
