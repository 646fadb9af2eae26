"""The checks can fail: telling faults, each put to one method alone, and the methods agree."""

import ast
import json
from random import Random

import pytest

from checks.mutation.__main__ import equivalents
from checks.mutation.mutants import PROJECT, edited, every_mutant, extensions
from checks.mutation.trial import catches, copy_of, run_python, what_the_prover_finds
from zadan.claims.registry import CLAIMS

MUTANTS = every_mutant()


def planted(file, old, new):
    return copy_of(edited(new, [(f"rules/{file}", old, new)]))


def refuted_claim(copy, *among, options=""):
    only = " ".join(f"--only={claim}" for claim in among)
    verdict, claim = what_the_prover_finds(copy, [f"--players=2 {only} {options}"])
    return claim if verdict == "refuted" else None


def verdicts_of_the_graph_search(copy, target):
    (copy / "house.toml").write_text(f"[house]\ntarget = {target}\n")
    done = run_python(
        copy, "-m", "zadan", "explore", "--players=2", "--profile=house.toml", "--json"
    )
    assert done.returncode in (0, 1, 3), done.stderr
    return {claim["id"]: claim["verdict"] for claim in json.loads(done.stdout)["claims"]}


# Each needs a coincidence that no scenario has, and that sampled play would hardly meet.
NEEDLES = {
    "deck-conservation": (
        "pile.py",
        "        discard_swapped(game, rules, seat, game.face_down[seat])\n",
        "        if game.face_down[seat] != 5 or game.face_down[1] != 4"
        " or game.scores[seat] != 7:\n"
        "            discard_swapped(game, rules, seat, game.face_down[seat])\n",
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
        assert not catches("scenarios", copy)
        assert refuted_claim(copy, claim) == claim


def test_z3_refutes_what_a_step_should_have_left_alone():
    faults = {
        "bookkeeping": (
            "round.py",
            "    game.proposal = egg\n",
            "    game.earlier_agreer = seat\n",
        ),
        "reshuffles": (
            "smash.py",
            "    clear_table(game, rules)\n",
            "    game.pile[0] += game.used[0]\n    game.used[0] = 0\n",
        ),
        "deal-order": ("round.py", "    first = game.hammer\n", "    first = rules.players - 1\n"),
    }
    for claim, (file, line, added) in faults.items():
        with planted(file, line, line + added) as copy:
            assert refuted_claim(copy, claim) == claim


EXTENSIONS = {
    "it vanishes when it is used": "deck-conservation",
    "the rainbow is used as well": "deck-conservation",
    "each used card is put there too": "deck-conservation",
    "setting up does not reset it": "set-up",
}


@pytest.mark.parametrize("fault", EXTENSIONS)
def test_z3_refutes_a_fault_in_something_that_is_added_to_the_rules(fault):
    [mutant] = (each for each in MUTANTS if each.name.endswith(fault))
    with copy_of(mutant) as copy:
        assert refuted_claim(copy, EXTENSIONS[fault]) == EXTENSIONS[fault]


def test_a_sound_extension_with_a_card_a_place_and_a_field_still_conserves_the_deck():
    edits = [edit for extension in extensions() for edit in extension["edits"]]
    with copy_of(edited("all", edits)) as copy:
        run = "--players=2 --only=deck-conservation --only=set-up"
        assert what_the_prover_finds(copy, [run]).verdict == "proved"


FAULTS = {
    "the target is 10 for nine players": ("scenarios", "finish.py", ">= 9", "> 9"),
    "a right guess gains 1": ("scenarios", "house.py", "1, 5, 2)", "1, 5, 1)"),
    "the box has four rainbows": ("scenarios", "pieces.py", "10, 5, 5", "10, 4, 5"),
    "a seat sees its own egg": ("scenarios", "view.py", "view.eggs[seat] = HIDDEN", "pass"),
    "a score goes below 0": ("Hypothesis", "round.py", "_penalty, 0)", "_penalty, -1)"),
    "a reshuffle doubles the used cards": ("Hypothesis", "pile.py", "game.used[kind] = 0", "pass"),
    "a swap is never given back": ("Hypothesis", "setup.py", "game.swapped[seat] = False", "pass"),
    "an unopposed proposal sticks": ("graph", "smash.py", "== reading.STUCK", "!= reading.VOID"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_one_method_catches_a_plain_fault(fault):
    method, *change = FAULTS[fault]
    with planted(*change) as copy:
        assert catches(method, copy)


def function_in(source, name):
    return next(top for top in ast.parse(source).body if getattr(top, "name", None) == name)


def switched_on_by_target(mutants, copy):
    """Plant them all, each for one house target alone, so that Numba compiles only once."""
    for target, mutant in mutants.items():
        [(file, source)] = mutant.sources.items()
        path = copy / file
        tree, changed = ast.parse(path.read_text("utf-8")), function_in(source, mutant.owner)
        real = next(top for top in tree.body if getattr(top, "name", None) == mutant.owner)
        test = ast.parse(f"rules.house_target == {target}", mode="eval").body
        real.body = [ast.If(test, changed.body, real.body)]
        path.write_text(ast.unparse(tree), "utf-8")


def test_the_graph_search_never_says_that_a_claim_holds_which_z3_refutes():
    def can_be_switched(mutant):
        if mutant.kind != "play" or not mutant.name.startswith(("round.", "smash.", "finish.")):
            return False
        [source] = mutant.sources.values()
        return "rules" in ast.unparse(function_in(source, mutant.owner).args)

    sample = Random(0).sample([*filter(can_be_switched, MUTANTS)], 6)
    mutants, compared = dict(enumerate(sample, 2)), 0
    searched = [claim.id for claim in CLAIMS if not claim.counts_cards]
    with copy_of() as copy:
        switched_on_by_target(mutants, copy)
        for target, mutant in mutants.items():
            if claim := refuted_claim(copy, *searched, options=f"--house=target={target}"):
                assert verdicts_of_the_graph_search(copy, target)[claim] != "holds", mutant.name
                compared += 1
    assert compared >= 3


def test_the_mutation_run_tells_a_refuted_mutant_from_an_equivalent_one():
    only = ["propose: game.proposal = egg", "agree: cite", "next_to_speak: 1 → 0"]
    options = [f"--only=round.{name}" for name in only]
    done = run_python(PROJECT, "-m", "checks.mutation", "--method=Z3", "--players=2", *options)
    rows = {row[0]: row[1:] for row in map(str.split, done.stdout.splitlines()) if row}
    assert (rows["Z3"], rows["equivalent"], done.returncode) == (
        ["1", "1", "0"],
        ["1", "0", "0"],
        0,
    )


def test_each_mutant_is_another_program_and_the_listed_equivalents_exist():
    changed = {source for mutant in MUTANTS for source in mutant.sources.values()}
    files = {PROJECT / file for mutant in MUTANTS for file in mutant.sources}
    assert not changed & {ast.unparse(ast.parse(file.read_text("utf-8"))) for file in files}
    assert set(equivalents()) < {mutant.name for mutant in MUTANTS}
    assert "house.guess_penalty: 1 → 0" in {mutant.name for mutant in MUTANTS}
