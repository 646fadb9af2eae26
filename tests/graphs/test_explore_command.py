"""`zadan explore`, as a user runs it."""

import json
import os
import sys

import networkx as nx
import pytest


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
    status, result = explore(*options, players=3)
    assert (status, result["ok"], result["complete"]) == (3, False, False)
    assert f"--{result['stopped_by']}" == options[0]
    assert result["deadlocks"]["verdict"] == "unknown"


def test_a_deadlock_found_before_the_limit_is_still_a_finding(explore):
    status, result = explore("--profile", "as-printed", "--max-states", 5000)
    assert (status, result["complete"]) == (1, False)
    moves = [line["move"] for line in result["deadlocks"]["record"][1:]]
    assert moves == ["deal", "propose", "guess"]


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
        (("--dot", "same", "--graphml", "./same"), "a file of its own"),
        (("--dot", "g.dot", "--deadlocks-only"), "keeps no graph"),
    ],
)
def test_a_file_that_cannot_be_written_fails_before_the_search(zadan, tmp_path, options, message):
    (tmp_path / "file").touch()
    done = zadan("explore", "--players", 10, *options, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_it_checks_the_claims_in_a_file(explore, zadan, tmp_path):
    (tmp_path / "claims.py").write_text(
        "from zadan.claims import Claim\n"
        "def overtime(game, rules, history): return game.overtime\n"
        "def seat_1_never_wins(game, rules, history): return not game.winners[1]\n"
        "TIES = Claim('ties', sometimes=(overtime,))\n"
        "UNFAIR = Claim('unfair', always=(seat_1_never_wins,))\n"
    )
    status, result = explore("--claims", tmp_path / "claims.py")
    ties, unfair = result["claims"][-2:]
    assert (status, ties["verdict"], unfair["verdict"]) == (1, "holds", "refuted")
    for record, field, value in (
        (ties["witnesses"][0]["record"], "phase", "deal"),
        (unfair["record"], "winners", [1]),
    ):
        replayed = zadan("replay", "-", "--json", input="\n".join(map(json.dumps, record)))
        assert json.loads(replayed.stdout)["state"][field] == value


def test_a_warm_run_loads_no_solver(explore, zadan):
    explore()
    done = zadan("explore", "--players", 2, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert " numba\n" in done.stderr and " z3\n" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to `ulimit -v`")
def test_the_default_memory_limit_heeds_a_ulimit(explore):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (650_000 * 1024,) * 2)

    explore("--max-states", 1, players=4)
    status, result = explore(players=4, preexec_fn=limit)
    assert (status, result["stopped_by"]) == (3, "max-memory")


def test_disabling_numba_changes_nothing(explore):
    assert explore(env=os.environ | {"NUMBA_DISABLE_JIT": "1"}) == explore()
