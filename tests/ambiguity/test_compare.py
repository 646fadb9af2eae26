"""The command, at tables so small that the claims are soon proved."""

import json
from functools import partial

import pytest
from click.testing import CliRunner

from zadan import cache
from zadan.ambiguity import comparison, decisions
from zadan.cli.compare import command
from zadan.game.profile import RECOMMENDED, Profile
from zadan.game.profile_file import load_profile
from zadan.records.replay import replay_record


@pytest.fixture
def run(monkeypatch, tmp_path):
    monkeypatch.setattr(comparison, "_MOVES_IN_ALL", 300_000)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ten.toml").write_text("[house]\ntarget = 10\n")
    (tmp_path / "three.toml").write_text("[house]\nguess-reward = 3\n")

    def run(*arguments, jobs=1):
        arguments = [*arguments, "--players", "2", "--jobs", str(jobs)]
        return CliRunner().invoke(command, arguments, standalone_mode=False, catch_exceptions=False)

    return run


def test_it_gives_a_witness_the_broken_claims_and_the_effects(
    run, check_witness, tmp_path, monkeypatch
):
    done = run("recommended", "as-printed", "--json", "--html", "page.html")
    document = json.loads(done.stdout)
    assert (done.return_value, document["same"], document["proof"]) == (1, False, None)
    check_witness(document["witness"], RECOMMENDED, load_profile("as-printed"))

    claims = {each["id"]: each for each in document["claims"]}
    assert {each["a"]["verdict"] for each in claims.values()} == {"proved"}
    assert claims["tie-continuation"]["b"]["verdict"] == "refuted"
    assert replay_record(claims["legal-move"]["b"]["record"]).table.snapshot()["phase"] == "stuck"

    stuck = [each for each in document["effects"] if each["measure"] == "stuck"]
    assert [(each["players"], each["a"]) for each in stuck] == [(2, 0), (2, 0)]
    assert all(each["interval"][0] > 0 for each in stuck)
    assert document["effect"]["low"] > document["placebo"]["high"]
    assert "as-printed" in (tmp_path / "page.html").read_text(encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(comparison, "prove", None)  # both proofs are kept
        assert run("recommended", "as-printed", "--json").stdout == done.stdout
    monkeypatch.setattr(cache, "key_of", partial(cache.key_of, str(tmp_path)))  # now neither is
    assert run("recommended", "as-printed", "--json", jobs=2).stdout == done.stdout


def test_the_same_game_is_status_0(run):
    done = run("ten.toml", "recommended")
    assert done.return_value == 0
    assert "They are the same game at 2 players" in done.stdout


def test_with_neither_a_game_nor_a_proof_it_is_status_3(run, monkeypatch):
    monkeypatch.setattr(decisions, "_search", lambda *_: None)
    done = run("three.toml", "recommended")
    assert done.return_value == 3
    assert "It is unknown whether they are the same game at 2 players" in done.stdout


def test_the_options_are_common_to_both_sides(run, monkeypatch):
    def stop(pair, *_):
        raise LookupError(pair)

    monkeypatch.setattr(comparison, "compare", stop)
    with pytest.raises(LookupError) as caught:
        run("as-printed", "ten.toml", "--profile", "three.toml", "--reading", "tie=play-on")
    readings = load_profile("as-printed").readings | {"tie": "play-on"}
    sides = Profile(readings, guess_reward=3), Profile(target=10, guess_reward=3)
    assert caught.value.args == (sides,)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["recommended", "missing.toml"], "missing.toml"),
        (["recommended", "mine.toml", "--html", "mine.toml"], "mine.toml"),
        (["recommended", "recommended", "--players", "11"], "no choice of 2 to 10 players"),
        (["recommended"], "Missing argument"),
    ],
)
def test_bad_input_is_refused_before_the_long_work(zadan, tmp_path, arguments, cause):
    (tmp_path / "mine.toml").write_text("[house]\ntarget = 3\n")
    done = zadan("compare", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert (tmp_path / "mine.toml").read_text() == "[house]\ntarget = 3\n"
