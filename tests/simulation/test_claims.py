"""Claims in simulated games: a user's, which are counted, and the built-in ones."""

import json
import os
import shutil
from pathlib import Path

import pytest

from zadan import Game

ROOT = Path(__file__).parents[2]
CLAIMS = """
from zadan.claims import Claim
from zadan.rules.pieces import *

def rainbow_guessed(game, rules, history):
    return game.scores[1] == 2

def never_stuck(game, rules, history):
    return game.phase != STUCK

def nobody_agrees(before, step, after, rules, history):
    return step.move != AGREE

def overtime(game, rules, history):
    return game.overtime

def no_points(game, rules, history):
    return game.scores[0] == 0

SEEN = Claim("seen", sometimes=(rainbow_guessed, overtime, no_points))
"""
# Both seats wear a rainbow, and the game is seat 1's one response. It has 8, all as likely.
TINY = ("--players", 2, "--house", "deck=rainbow:2", "--house", "target=1")
TINY += ("--reading", "tie=shared-win", "--games", 3_000, "--no-check")


def test_the_shares_of_a_game_small_enough_to_work_out(run, tmp_path):
    file = tmp_path / "claims.py"
    file.write_text(CLAIMS + 'Claim("broken", (never_stuck,), (nobody_agrees,))')
    status, found = run("simulate", *TINY, "--claims", file, "--json")
    parts = {each["part"]: each for each in found["claims"]}
    assert (status, found["ok"]) == (1, False)
    assert [each["id"] for each in found["claims"]] == ["seen"] * 3 + ["broken"] * 2
    for part, last in (
        ("rainbow_guessed", "guess"),
        ("never_stuck", "swap"),
        ("nobody_agrees", "agree"),
    ):
        low, high = parts[part]["interval"]
        assert low < parts[part]["share"] < high < low + 0.03
        assert parts[part]["share"] == pytest.approx(1 / 8, abs=0.02)
        assert Game.from_record(parts[part]["record"]).record()[-1]["move"] == last
    assert parts["never_stuck"]["games"] == found["stuck"]
    assert parts["overtime"]["share"] == 0 < parts["overtime"]["interval"][1]
    assert "record" not in parts["overtime"]
    assert (parts["no_points"]["share"], len(parts["no_points"]["record"])) == (1, 1)


def test_an_event_that_is_only_sought_is_no_fault(run, tmp_path):
    (tmp_path / "claims.py").write_text(CLAIMS)
    status, text = run("simulate", *TINY, "--claims", tmp_path / "claims.py")
    assert status == 0
    assert "1 game in 8" in text and "not seen" in text and "    1 guess rainbow\n" in text


@pytest.mark.parametrize("rules", [("--profile", "as-printed"), ("--house", "deck=duck:4")])
def test_an_ending_that_the_profile_allows_is_measured_and_not_blamed(run, rules):
    status, found = run("simulate", "--players", 3, "--games", 300, *rules, "--json")
    assert status == 0 and found["stuck"] > 0 and found["checked_games"] > 0


FAULTS = {
    3: ("pile", "discard(game, seat, game.revealed[seat])", "game.used[0] = 0"),
    4: ("legal", "if game.phase == RESPONDING:", "return clause.MUST_CHOOSE"),
    5: ("pile", "game.cards_owed -= 1", "game.cards_owed = 9"),
}


@pytest.fixture(scope="module")
def edited(zadan, tmp_path_factory):
    """Runs a verb on rules in which `guess-reward` switches a fault on. They compile once."""
    root = tmp_path_factory.mktemp("edited")
    for folder in ("model", "spec"):
        shutil.copytree(ROOT / folder, root / folder)
    for reward, (file, line, fault) in FAULTS.items():
        path = root / f"model/zadan/rules/{file}.py"
        before, found, after = path.read_text("utf-8").rpartition(line)
        assert found
        path.write_text(
            f"{before}{line}\n        if rules.guess_reward == {reward}: {fault}{after}", "utf-8"
        )
    environment = os.environ | {"PYTHONPATH": str(root / "model")}
    return lambda *words: zadan(*words, "--players", 3, "--jobs", 1, env=environment, cwd=root)


@pytest.mark.parametrize(
    ("reward", "last_moves"),
    [(3, {"agree", "guess"}), (4, {"propose"}), (5, {"deal"})],
    ids=["cards vanish", "no move is legal", "the deal never ends"],
)
def test_broken_rules_give_a_game_and_no_figures(edited, reward, last_moves):
    done = edited("simulate", "--house", f"guess-reward={reward}", "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, set(found)) == (1, {"ok", "breach"})
    assert found["breach"]["record"][-1]["move"] in last_moves
    assert found["breach"]["record"][0]["house"] == {"guess-reward": reward}


def test_a_sweep_checks_the_claims_too(edited):
    done = edited("sweep", "--vary", "guess-reward=2,3")
    assert done.returncode == 1
    assert "deck-conservation" in done.stdout and "\n    deal " in done.stdout


def test_without_the_check_there_are_figures_unless_the_rules_halt(edited):
    done = edited("simulate", "--house", "guess-reward=3", "--no-check", "--games", 10)
    assert done.returncode == 0 and "were not checked" in done.stdout
    done = edited("simulate", "--house", "guess-reward=4", "--no-check", "--games", 10)
    assert (done.returncode, done.stdout) == (2, "") and "no next step" in done.stderr
