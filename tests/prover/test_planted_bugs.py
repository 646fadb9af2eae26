"""Editing the rules' source makes `zadan prove` refute the right claim, and spare the others."""

import json
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

# The file, the text and its replacement; the claim, the most moves to refute it; a claim to spare.
BUGS = {
    "a second swap": (
        ("legal.py", "    return game.swapped[seat]\n", "    return False\n"),
        ("one-swap-per-round", 7, "hammer-ownership"),
    ),
    "a reshuffle loses the unlucky egg": (
        ("pile.py", "game.pile[UNLUCKY] += 1", "pass"),
        ("deck-conservation", 90, "card-to-draw"),
    ),
    "the hammer stays after a right guess": (
        ("smash.py", "game.hammer = guesser", "pass"),
        ("hammer-ownership", 3, "deck-conservation"),
    ),
    "overtime needs a lead of two": (
        ("finish.py", "sole_seat_with(game, rules, top)", "sole_seat_with(game, rules, top - 1)"),
        ("tie-continuation", 6, "one-swap-per-round"),
    ),
}


@pytest.fixture
def edited(tmp_path, zadan):
    """Runs a copy of zadan in which one piece of the rules has been replaced."""

    def edit(file, old, new):
        for folder in ("model", "spec"):
            shutil.copytree(ROOT / folder, tmp_path / folder)
        path = tmp_path / "model/zadan/rules" / file
        source = path.read_text("utf-8")
        assert source.count(old) == 1
        path.write_text(source.replace(old, new), "utf-8")
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "model")}
        return lambda *arguments, **options: zadan(*arguments, env=environment, **options)

    return edit


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_refuted_by_a_short_game(edited, bug):
    change, (claim, most_moves, spared) = BUGS[bug]
    broken_zadan = edited(*change)
    only = ("--only", claim, "--only", spared)
    done = broken_zadan("prove", "--players", 2, "--jobs", 1, "--json", *only)
    claims = {each["id"]: each for each in json.loads(done.stdout)["claims"]}
    assert done.returncode == 1
    assert (claims[claim]["verdict"], claims[spared]["verdict"]) == ("refuted", "proved")
    record = claims[claim]["record"]
    assert len(record) - 1 <= most_moves
    assert broken_zadan("replay", "-", input=json.dumps(record)).returncode == 0


def test_an_index_that_python_would_wrap_stops_every_proof(edited):
    test = "if game.last_agreer == NOBODY:"
    wrapping = "if game.scores[game.last_agreer] < 0 or game.last_agreer == NOBODY:"
    done = edited("smash.py", test, wrapping)("prove", "--players", 2, "--jobs", 1)
    assert done.returncode == 3
    assert "out of bounds at" in done.stdout and "smash.py:" in done.stdout
    assert "  proved" not in done.stdout


def test_a_rule_outside_the_subset_is_refused(edited):
    done = edited("round.py", "if game.scores[seat] > 0:", "if any(game.scores):")("prove")
    assert done.returncode == 2
    assert "round.py:" in done.stderr and "`any`" in done.stderr
