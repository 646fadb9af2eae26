"""The command, at tables so small that the claims are soon proved."""

import json
import re

import pytest
from click.testing import CliRunner

from zadan.ambiguity import comparison, decisions
from zadan.cli.compare import command
from zadan.game.profile import RECOMMENDED, Profile
from zadan.game.profile_file import load_profile
from zadan.records.replay import replay_record
from zadan.simulation.policies import PANEL_POLICIES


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


def test_it_gives_a_witness_the_broken_claims_and_the_effects(run, check_witness, tmp_path):
    done = run("recommended", "as-printed", "--json", "--html", "page.html")
    document = json.loads(done.stdout)
    assert (done.return_value, document["same"], document["proof"]) == (1, False, None)
    check_witness(document["witness"], RECOMMENDED, load_profile("as-printed"))

    claims = {each["id"]: each for each in document["claims"]}
    assert {each["a"]["verdict"] for each in claims.values()} == {"proved"}
    assert claims["tie-continuation"]["b"]["verdict"] == "refuted"
    assert replay_record(claims["legal-move"]["b"]["record"]).table.snapshot()["phase"] == "stuck"

    stuck = [each for each in document["effects"] if each["measure"] == "stuck"]
    assert [(each["players"], each["a"]) for each in stuck] == [(2, 0)] * len(PANEL_POLICIES)
    assert all(each["interval"][0] > 0 for each in stuck)
    assert document["effect"]["low"] > document["placebo"]["high"]
    assert "Every reading as printed" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert run("recommended", "as-printed", "--json", jobs=2).stdout == done.stdout


def test_the_terminal_says_why_they_part_and_leads_with_what_a_table_would_notice(run):
    said = run("recommended", "as-printed", "--house", "guess-penalty=1").stdout
    assert "They part at the very first deal." in said
    assert re.findall("They part because of (.*):", said) == ["unlucky-egg"]
    assert re.findall(r"^- (.*)", said, re.MULTILINE)[0] == "Games can get stuck"


def test_a_house_rule_is_set_against_its_value_in_the_box(run):
    said = run("recommended", "three.toml", "--policy", "sensible").stdout
    assert re.search("guess-reward +2, as in the box +3", said)
    assert "because of guess-reward:\n  A: 2, as in the box\n  B: 3\n" in said


AGREEABLE = """
class Policy:
    def __init__(self, seat, random):
        self.random = random

    def choose(self, view):
        return "agree" if "agree" in view["legal"] else self.random.choice(view["legal"])
"""


def test_a_temperament_and_a_user_s_policy_play(run, tmp_path):
    (tmp_path / "mine.py").write_text(AGREEABLE)
    policies = ["--policy", "sensible:spite=10", "--policy", "mine.py", "--games", "40"]
    done = run("recommended", "three.toml", *policies, "--json", "--html", "page.html")
    document = json.loads(done.stdout)
    assert document["method"]["policies"] == ["sensible:spite=10", "mine.py"]
    figures = {(each["policy"], each["measure"]): each for each in document["effects"]}
    # Players who never guess cannot tell what a right guess pays. Their round is 3 moves.
    rounds, moves = figures["mine.py", "rounds"], figures["mine.py", "moves"]
    assert rounds["a"] == rounds["b"] == pytest.approx(moves["a"] / 3)
    assert figures["sensible:spite=10", "rounds"]["interval"][1] < 0
    assert "mine.py" in (tmp_path / "page.html").read_text(encoding="utf-8")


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
        (["recommended", "as-printed", "--policy", "missing.py"], "missing.py"),
        (["recommended"], "Missing argument"),
    ],
)
def test_bad_input_is_refused_before_the_long_work(zadan, tmp_path, arguments, cause):
    (tmp_path / "mine.toml").write_text("[house]\ntarget = 3\n")
    done = zadan("compare", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert (tmp_path / "mine.toml").read_text() == "[house]\ntarget = 3\n"
