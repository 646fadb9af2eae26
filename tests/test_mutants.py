"""The checks can fail: a dozen telling faults, each put to one method alone."""

import ast

import pytest

from checks.mutation.__main__ import equivalents
from checks.mutation.mutants import Mutant, mutants_of
from checks.mutation.trial import METHODS, PROJECT, RULES, copy_of, refutations


def planted(file, old, new):
    source = (PROJECT / RULES / file).read_text(encoding="utf-8")
    assert source.count(old) == 1, f"{file} has changed: plant this fault anew"
    return copy_of(PROJECT, Mutant(new, file, source.replace(old, new)))


# Each needs a coincidence that no scenario has, and that sampled play would hardly meet.
NEEDLES = {
    "deck-conservation": (
        "pile.py",
        "        discard(game, seat, game.face_down[seat])\n",
        "        if game.face_down[seat] != 5 or game.face_down[1] != 4"
        " or game.scores[seat] != 7:\n"
        "            discard(game, seat, game.face_down[seat])\n",
    ),
    "one-swap-per-round": (
        "legal.py",
        "    return game.swapped[seat]\n",
        "    return game.swapped[seat] and (game.scores[seat] != 6 or game.eggs[seat] != 5)\n",
    ),
    "hammer-ownership": (
        "smash.py",
        "    game.hammer = game.last_agreer\n",
        "    if game.scores[game.hammer] != 7 or game.eggs[game.last_agreer] != 5:\n"
        "        game.hammer = game.last_agreer\n",
    ),
    "tie-continuation": (
        "finish.py",
        "    if leader != NOBODY:\n",
        "    if top == 14 and leader == NOBODY:\n"
        "        leader = game.hammer\n"
        "    if leader != NOBODY:\n",
    ),
}


@pytest.mark.parametrize("claim", NEEDLES)
def test_z3_alone_refutes_the_claim_that_a_rare_fault_breaks(claim):
    with planted(*NEEDLES[claim]) as copy:
        assert METHODS["scenarios"](copy=copy) == 0
        assert (claim, {}) in refutations("--players", "2", copy=copy)


FAULTS = {
    "the target is 10 for nine players": ("scenarios", "finish.py", ">= 9", "> 9"),
    "a right guess gains 1": ("scenarios", "smash.py", "+= 2", "+= 1"),
    "the box has four rainbows": ("scenarios", "pieces.py", "10, 5, 5", "10, 4, 5"),
    "a seat sees its own egg": ("scenarios", "view.py", "view.eggs[seat] = HIDDEN", "pass"),
    "a score goes below 0": ("Hypothesis", "round.py", "[seat] > 0", "[seat] >= 0"),
    "a reshuffle doubles the used cards": ("Hypothesis", "pile.py", "game.used[kind] = 0", "pass"),
    "a swap is never given back": ("Hypothesis", "setup.py", "game.swapped[seat] = False", "pass"),
    "an unopposed proposal sticks": ("graph", "smash.py", "== reading.STUCK", "!= reading.VOID"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_one_method_catches_a_plain_fault(fault):
    method, *change = FAULTS[fault]
    with planted(*change) as copy:
        assert METHODS[method](copy=copy) == pytest.ExitCode.TESTS_FAILED


def test_each_mutant_is_another_program_and_the_listed_equivalents_exist():
    mutants = list(mutants_of(PROJECT / RULES))
    originals = {
        ast.unparse(ast.parse(path.read_text(encoding="utf-8")))
        for path in (PROJECT / RULES).glob("*.py")
    }
    assert not originals & {mutant.source for mutant in mutants}
    assert set(equivalents()) < {mutant.name for mutant in mutants}
