"""The solver's answers are the same with the cache as without, and only what changed is solved."""

import pickle
from dataclasses import replace
from functools import partial

import pytest

from zadan.cache import value_digest
from zadan.claims import invariants
from zadan.claims.scoring import SCORING
from zadan.game.profile import Profile
from zadan.prover import system
from zadan.prover.conjuncts import BOUNDS, as_invariants, conjuncts_of
from zadan.prover.induction import Induction, ProofContext, houdini
from zadan.prover.obligations import Solver, counting, follows, remembered
from zadan.prover.scope import Scope
from zadan.rules import clause, legal, smash
from zadan.rules.pieces import DRAWING, KINDS
from zadan.symbolic.smtlib import Writer
from zadan.symbolic.solvers import SolverChoice
from zadan.symbolic.terms import add, at_most, divided, equal, not_, variable, within

X, Y = variable("x", int), variable("y", int)
EFFORT = 1_000_000
RANGES = [BOUNDS, *as_invariants(*invariants.RANGES)]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ZADAN_CACHE_DIR", str(tmp_path))


def counted(work):
    with counting() as count:
        result = work()
    return result, count.solved, count.cached


def failures(parts, scope=None):
    induction = Induction(ProofContext(scope or Scope((2,))), parts).run()
    return [(each.part.claim.id, each.case, each.values) for each in induction.failures]


def test_a_goal_is_solved_once_for_its_premises():
    def ask(most, *bounds):
        return counted(lambda: follows([at_most(X, most)], [at_most(X, x) for x in bounds], EFFORT))

    assert ask(3, 2, 3) == ([False, True], 2, 0)
    assert ask(3, 2, 3, 4) == ([False, True, True], 1, 2)
    assert ask(4, 3, 4) == ([False, True], 2, 0)


def test_another_version_of_the_solver_is_asked_again(monkeypatch):
    follows([], [at_most(X, 1)], EFFORT)
    monkeypatch.setattr(SolverChoice, "version", "0.0")
    assert counted(lambda: follows([], [at_most(X, 1)], EFFORT)) == ([False], 1, 0)


def test_a_dialogue_goes_on_from_the_cache_as_it_would_have_without(tmp_path):
    def models(count):
        solver, found = Solver(within(0, X, 9), within(0, Y, 9), equal(add(X, Y), 8)), []
        for _ in range(count):
            found.append(solver.check(model=True).values["x"])
            solver.assume(not_(equal(X, found[-1])))
        return found

    fresh = models(6)
    (tmp_path / "obligations.sqlite").unlink()
    models(3)
    assert counted(lambda: models(6)) == (fresh, 3, 3)
    assert len(set(fresh)) == 6


def test_a_core_has_the_formulas_that_clash():
    for _ in ("solved", "cached"):
        clash = [at_most(X, 1), at_most(2, X)]
        assert Solver().check(at_most(Y, 5), *clash).core == clash


def test_a_result_is_remembered_whatever_terms_have_been_made_since():
    assert remembered("key", lambda: "first") == "first"
    made = variable("a new one", int)
    assert remembered("key", lambda: made) == "first"
    assert remembered("another key", lambda: "second") == "second"


def test_no_result_is_kept_once_a_rule_has_been_saved_during_the_run(monkeypatch):
    monkeypatch.setattr("zadan.cache._AT_THE_START", [0])
    assert [remembered("key", partial(str, number)) for number in (1, 2)] == ["1", "2"]


def test_nothing_is_kept_under_a_time_limit(tmp_path):
    timed = SolverChoice(seconds=60)
    assert remembered("key", lambda: Solver(choice=timed).check(equal(X, 1)).answer, timed) == "sat"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "damage", [lambda _: b"junk" * 999, lambda x: x.replace(b"unsat", b"sat  ")]
)
def test_a_damaged_cache_only_costs_time(tmp_path, damage):
    def ask():
        return counted(lambda: follows([at_most(X, 1)], [at_most(X, 2)], EFFORT))

    ask()
    file = tmp_path / "obligations.sqlite"
    file.write_bytes(damage(file.read_bytes()))
    assert [ask(), ask()] == [([True], 1, 0), ([True], 0, 1)]


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ZADAN_CACHE_DIR", str(tmp_path / "file"))
    assert follows([at_most(X, 1)], [at_most(X, 2)], EFFORT) == [True]


def test_a_user_s_file_with_the_name_of_a_library_counts_in_a_key(tmp_path):
    def digest(limit):
        names = {"__name__": "numbers", "__file__": str(tmp_path / "numbers.py")}
        exec(f"def most(): return {limit}", names)
        return value_digest(names["most"])

    assert digest(3) == digest(3) != digest(4)


def test_a_term_from_another_process_is_the_same_term():
    term = at_most(add(X, Y, 2), 3)
    assert pickle.loads(pickle.dumps(term)) is term


def pays_every_egg(game, rules, ordinary_egg):
    return True


def test_an_edit_to_a_rule_is_noticed_and_only_its_obligations_are_solved(tmp_path, monkeypatch):
    parts = [*RANGES, *conjuncts_of([SCORING])]
    before, solved, _ = counted(lambda: failures(parts))
    assert counted(lambda: failures(parts))[:2] == (before, 0)

    monkeypatch.setattr(smash, "is_paid", pays_every_egg)
    after, solved_again, cached = counted(lambda: failures(parts))
    assert after != before and ("scoring", "agree") in [each[:2] for each in after]
    assert 0 < solved_again < solved and cached
    (tmp_path / "obligations.sqlite").unlink()
    assert failures(parts) == after


def allows_a_new_move(game, rules, move, seat, card):
    return clause.NONE if move == 99 else legal.refusal(game, rules, move, seat, card)


def allows_a_new_card(game, rules, move, seat, card):
    if game.phase == DRAWING and card == KINDS:
        return clause.NONE
    return legal.refusal(game, rules, move, seat, card)


@pytest.mark.parametrize("refusal", [allows_a_new_move, allows_a_new_card])
def test_a_step_that_no_case_covers_is_not_passed_over(refusal, monkeypatch):
    assert not failures(RANGES)
    monkeypatch.setattr(system, "refusal", refusal)
    assert ("indices-in-bounds", "request") in [each[:2] for each in failures(RANGES)]


def never_six(game, rules, history):
    return rules.players != 6


def is_not_linear(game, rules, history):
    return game.hammer % rules.players == game.hammer


@pytest.mark.parametrize(("condition", "tables"), [(never_six, {6}), (is_not_linear, set())])
def test_what_one_proof_for_the_large_tables_leaves_open_is_put_to_each(condition, tables):
    context = ProofContext(Scope(tuple(range(2, 8))))
    induction = Induction(context, [*RANGES, *as_invariants(condition)]).run()
    assert {each.players for each in induction.failures} == tables
    assert len(induction.premises) == 6 * len(system.CASES)


def a_guess_pays_at_most_two(game, rules, history):
    return rules.guess_reward <= 2


def test_an_induction_covers_each_variant_and_no_other():
    parts = as_invariants(a_guess_pays_at_most_two)
    scope = Scope((2,), variants=(Profile(guess_reward=1, deck={"duck": 9}),))
    assert not failures(parts, scope)
    assert failures(parts, replace(scope, variants=(*scope.variants, Profile(guess_reward=3))))


def test_houdini_goes_round_until_no_assumption_falls():
    """Each candidate holds only while the one after it is assumed, but the last holds alone."""
    kept, needs = {"a", "b", "c", "d"}, {"a": "b", "b": "c", "c": "nothing", "d": "d"}

    def drop(candidate):
        kept.remove(candidate)
        return True

    dropped = houdini(lambda: [each for each in sorted(kept) if needs[each] not in kept], drop)
    assert (list(dropped), kept) == (["c", "b", "a"], {"d"})


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_division_is_written_in_linear_arithmetic_and_rounds_as_python_does(solver):
    pytest.importorskip(solver)
    formulas = equal(divided("div", X, 3), -3), equal(divided("mod", X, 3), 2)
    writer = Writer()
    text = "".join([*map(writer.formula, formulas), writer.take_text()])
    assert "div" not in text and "mod" not in text
    assert divmod(
        Solver(choice=SolverChoice(solver)).check(*formulas, model=True).values["x"], 3
    ) == (-3, 2)
