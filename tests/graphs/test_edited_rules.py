"""No false green: mistakes in the rules that a reduction, if it were trusted, would hide.

One copy of the package has them all, so that it is compiled once. Each is switched on by a target.
"""

import json
import os
import shutil
from pathlib import Path

import pytest

import zadan as package
from zadan.catalog import SPEC

STICK = "game.phase = 4; game.turn = -1; return"
# By name: the file, a line of it, and what goes before that line, with {on} as the switch.
EDITS = {
    "seat 0 stays out": (
        "setup.py",
        "        game.out[seat] = False\n",
        "        if not ({on} and seat == 0):\n    ",
    ),
    "an ostrich never hatches": (
        "smash.py",
        "    if rules.payout == reading.SMASHED:\n",
        "    if {on} and ordinary_egg == 3: return False\n",
    ),
    "a score has no floor": (
        "round.py",
        "    cite(game, clause.GUESS_OUT)\n",
        "    if {on} and game.scores[seat] == 0: game.scores[seat] = -1\n",
    ),
    "used cards never return": (
        "pile.py",
        "    cite(game, clause.RESHUFFLE)\n",
        "    if {on}: return\n",
    ),
    "a long overtime sticks": (
        "finish.py",
        "    cite(game, clause.OVERTIME)\n",
        f"    if {{on}} and game.scores[0] + game.scores[1] > 90: {STICK}\n",
    ),
    "one wrong guess sticks": (
        "round.py",
        "    if egg == game.eggs[seat]:\n",
        f"    if {{on}} and egg == 5 and game.eggs[seat] != 5: {STICK}\n",
    ),
    "the holder may agree": (
        "legal.py",
        "    if seat != game.turn:\n",
        "    if {on} and move == AGREE and seat == game.hammer: return clause.NONE\n",
    ),
    "seat 1 sticks as the first holder": (
        "setup.py",
        "    game.hammer = first\n",
        "    if {on} and first: game.hammer = 1; await_deal(game, rules); game.phase = 4; return\n",
    ),
    "nobody's score is read": (
        "smash.py",
        "    cite(game, clause.GUESS_RIGHT)\n",
        "    if {on} and game.scores[game.last_agreer] == 9: return\n",
    ),
    "a game opens in debt": (
        "setup.py",
        "    game.overtime = False\n",
        "    if {on}: game.scores[0] = game.scores[1] = -1\n",
    ),
    "a late pile pays nothing": (
        "smash.py",
        "    cite(game, clause.SMASH)\n",
        "    if {on} and game.used[4] == 5: return\n",
    ),
}
TARGETS = {name: target for target, name in enumerate(EDITS, 2)}


@pytest.fixture(scope="module")
def explore(zadan, tmp_path_factory):
    folder = tmp_path_factory.mktemp("edited")
    copy = Path(shutil.copytree(Path(package.__file__).parent, folder / "zadan"))
    shutil.copytree(SPEC, copy / "_spec", dirs_exist_ok=True)
    for name, (file, line, edit) in EDITS.items():
        text = (copy / "rules" / file).read_text(encoding="utf-8")
        assert text.count(line) == 1, f"the rules have changed where {name}"
        edit = edit.format(on=f"rules.house_target == {TARGETS[name]}")
        (copy / "rules" / file).write_text(text.replace(line, edit + line), encoding="utf-8")

    def run(name, *options):
        (folder / "house.toml").write_text(f"[house]\ntarget = {TARGETS[name]}\n")
        arguments = ("explore", "--players", 2, "--profile", "house.toml", "--json", *options)
        done = zadan(*arguments, cwd=folder, env=os.environ | {"ZADAN_CACHE_DIR": str(folder)})
        return done.returncode, json.loads(done.stdout)

    return run


def verdicts(result):
    return {claim["id"]: claim["verdict"] for claim in result["claims"]}


@pytest.mark.parametrize(
    ("edit", "without", "claim"),
    [
        ("seat 0 stays out", ["seats"], "out-seats"),
        ("an ostrich never hatches", ["eggs"], "scoring"),
        ("the holder may agree", [], "turn-order"),
    ],
)
def test_the_search_does_without_a_symmetry_and_finds_the_fault(explore, edit, without, claim):
    status, result = explore(edit)
    assert (status, result["search"]["without"], verdicts(result)[claim]) == (1, without, "refuted")


@pytest.mark.parametrize(
    ("edit", "without", "moves"),
    [("one wrong guess sticks", "guesses", 3), ("seat 1 sticks as the first holder", "seats", 0)],
)
def test_a_search_for_deadlocks_alone_does_so_too(explore, edit, without, moves):
    status, result = explore(edit, "--deadlocks-only")
    assert (status, result["search"]["without"]) == (1, [without])
    assert len(result["deadlocks"]["record"]) == 1 + moves


@pytest.mark.parametrize(
    ("edit", "unproved"),
    [
        ("used cards never return", "pile"),
        ("a late pile pays nothing", "pile"),
        ("a long overtime sticks", "scores"),
        ("nobody's score is read", "indices"),
    ],
)
def test_a_graph_that_rests_on_an_unproved_fact_rules_nothing_out(explore, edit, unproved):
    status, result = explore(edit)
    assert (status, result["complete"], result["search"]["unproved"]) == (3, False, [unproved])
    assert {result["deadlocks"]["verdict"], *verdicts(result).values()} == {"unknown"}
    assert "not proved" in result["search"]["meaning"]


@pytest.mark.parametrize("edit", ["a score has no floor", "a game opens in debt"])
def test_a_value_that_no_key_can_hold_leaves_the_search_incomplete(explore, edit):
    status, result = explore(edit, "--deadlocks-only")
    assert (status, result["stopped_by"]) == (3, "out-of-bounds")
    assert result["search"]["out_of_bounds"] == ["scores"]


def test_the_step_out_of_bounds_is_still_judged(explore):
    status, result = explore("a score has no floor")
    (scoring,) = [claim for claim in result["claims"] if claim["id"] == "scoring"]
    assert (status, scoring["verdict"]) == (1, "refuted")
    assert [line["move"] for line in scoring["record"][1:]] == ["deal", "propose", "guess"]
