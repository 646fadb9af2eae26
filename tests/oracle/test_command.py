"""`zadan conform`, and the same from pytest."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from zadan import load_profile

ROOT = Path(__file__).parents[2]
QUICK = ("--requests", 600, "--players", "2-3")


def test_a_pass_writes_nothing_and_says_what_was_checked(zadan, program, tmp_path):
    done = zadan("conform", *QUICK, "--", *program("planted"), cwd=tmp_path)
    assert done.returncode == 0
    assert "Could not be checked without views: hidden-egg" in done.stdout
    assert done.stdout.splitlines()[-1].startswith("PASS")
    assert not any(tmp_path.iterdir())


def test_a_failure_is_saved_with_a_command_that_runs_it_again(zadan, program, tmp_path):
    engine = program("planted", "ScoreBelowZero")
    options = [*QUICK, "--json", "--junit", "new/junit.xml", "--out", "my failures"]
    done = zadan("conform", *options, "--", *engine, cwd=tmp_path)
    document = json.loads(done.stdout)
    [failure] = document["failures"]
    assert (done.returncode, document["ok"], document["explained_by"]) == (1, False, None)
    assert {line["players"] for line in failure["record"] if "zadan" in line} == {2}
    assert zadan("replay", failure["file"], cwd=tmp_path).returncode == 0

    _, *again = shlex.split(failure["command"])
    failed = zadan(*again, cwd=tmp_path)
    assert failed.returncode == 1
    assert failure["message"] in failed.stdout
    assert "clause score-floor (游戏进行" in failed.stdout
    assert zadan(*again[:-1], cwd=tmp_path).returncode == 0

    suite = ElementTree.parse(tmp_path / "new/junit.xml").find("testsuite")
    assert [case.get("name") for case in suite.findall("testcase[failure]")] == ["score-floor"]
    assert (suite.get("tests"), suite.get("failures")) == (str(len(suite)), "1")
    times = [float(case.get("time")) for case in suite]
    assert sum(times) == pytest.approx(float(suite.get("time")), abs=0.05)


def test_a_saved_leak_runs_again(zadan, program, tmp_path):
    engine = program("planted", "OwnEggShows", "--full")
    zadan("conform", *QUICK, "--", *engine, cwd=tmp_path)
    record = tmp_path / "zadan-failures/1-hidden-egg.jsonl"
    assert "a view leaks" in zadan("conform", "--record", record, "--", *engine).stdout


def test_a_failure_of_two_tables_runs_again(zadan, program, tmp_path):
    engine = program("servers", "tables", "SharesTheSwaps")
    done = zadan(
        "conform", "--requests", 1_500, "--players", 3, "--json", "--", *engine, cwd=tmp_path
    )
    failure = json.loads(done.stdout)["failures"][0]
    _, *again = shlex.split(failure["command"])
    assert "Do the tables share some state?" in zadan(*again, cwd=tmp_path).stdout
    assert zadan(*again[:-1], cwd=tmp_path).returncode == 0
    alone = zadan(*again[:-2], cwd=tmp_path)
    assert "sent one after another" in alone.stderr


def test_failures_of_an_engine_that_deals_are_judged_by_replay(zadan, program, tmp_path):
    engine = program("servers", "deals", "NeverShuffles", "RainbowGuessPaysThree")
    done = zadan("conform", "--requests", 2_000, "--json", "--", *engine, cwd=tmp_path)
    document = json.loads(done.stdout)
    of_a_rule, of_the_shuffle = document["failures"]
    assert (done.returncode, document["fairness"]["biased"]) == (1, True)

    judged = zadan("replay", "--json", of_a_rule["file"], cwd=tmp_path)
    assert json.loads(judged.stdout)["error"]["clause"] == "guess-right"
    assert zadan("replay", of_the_shuffle["file"], cwd=tmp_path).returncode == 0
    assert zadan("replay", "--fairness", of_the_shuffle["file"], cwd=tmp_path).returncode == 1


def test_lines_of_a_record_that_are_not_sent_get_a_warning(zadan, program, tmp_path):
    (tmp_path / "game.txt").write_text("players 2\ndeal duck\n0 propose duck\n")
    done = zadan("conform", "--record", "game.txt", "--", *program("planted"), cwd=tmp_path)
    assert "game.txt:3: warning: the rest of this game is not sent" in done.stderr


def test_a_users_file_in_the_usual_folder_is_left_alone(zadan, program, tmp_path):
    mine = tmp_path / "zadan-failures/1-score-floor.jsonl"
    mine.parent.mkdir()
    mine.write_text("my notes")
    engine = program("planted", "ScoreBelowZero")
    done = zadan(
        "conform", *QUICK, "--", *engine, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}
    )
    assert (done.returncode, mine.read_text()) == (1, "my notes")


def test_other_readings_come_with_a_profile_to_save(zadan, tmp_path):
    engine = [sys.executable, "-m", "zadan", "serve", "--reading", "payout=smashed"]
    done = zadan("conform", *QUICK, "--", *engine, cwd=tmp_path)
    assert done.returncode == 1
    assert "right if you meant payout=smashed." in done.stdout
    saved = load_profile(tmp_path / "zadan-failures/engine-profile.toml")
    assert saved.readings["payout"] == "smashed"


def test_the_list_of_known_failures(zadan, program, tmp_path):
    def status(text, *faults):
        (tmp_path / "known").write_text(text)
        options = [*QUICK, "--known-failures", "known", "--", *program("planted", *faults)]
        done = zadan("conform", *options, cwd=tmp_path)
        return done.returncode, done.stdout + done.stderr

    assert status("score-floor  # soon\n", "ScoreBelowZero")[0] == 0
    assert status("win\n", "ScoreBelowZero")[0] == 1
    code, said = status("\nscore-flor\n")
    assert code == 2
    assert 'known:2: unknown clause "score-flor"' in said


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["--", "node engine.mjs"], "leave off the quotes"),
        (["--junit", ".", "--", "true"], "the name of a file"),
        (["--out", __file__, "--", "true"], "is a file"),
        (["--record", "missing.jsonl", "--", "true"], "cannot read this file"),
        ([], "after --, or else --url"),
        (["--url", "http://127.0.0.1:1/", "--", "true"], "after --, or else --url"),
        (["--url", "127.0.0.1:8080"], "must start with http://"),
        (["--url", "http://127.0.0.1:port/"], "the URL cannot be read"),
        (["http://127.0.0.1:1/"], "Put --url before it"),
    ],
    ids=["quoted", "junit", "out", "record", "no engine", "two", "scheme", "port", "bare URL"],
)
def test_bad_usage(zadan, tmp_path, words, advice):
    done = zadan("conform", *words, cwd=tmp_path)
    assert done.returncode == 2
    assert advice in done.stderr


def test_pytest_runs_the_same(program):
    engine = shlex.join(program("untidy", "wrong-id"))
    command = [sys.executable, "-m", "pytest", "checks/test_conformance.py", "--engine", engine]
    done = subprocess.run([*command, "-p", "no:cacheprovider"], cwd=ROOT, capture_output=True)
    assert done.returncode == 1
    assert b"repeat its id" in done.stdout
