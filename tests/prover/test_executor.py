"""The executor's terms, read back through Z3, against CPython running the same function."""

from collections import defaultdict
from functools import cache
from random import Random

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

from zadan.catalog import QUESTIONS
from zadan.claims.history import History, Step, observe
from zadan.claims.invariants import LEMMAS
from zadan.claims.registry import EVERY_CLAIM
from zadan.game.profile import Profile, to_rules
from zadan.layout import blank, clone, fields_of
from zadan.prover.conjuncts import BOUNDS, as_invariants, conjuncts_of
from zadan.prover.scope import Scope
from zadan.prover.system import CASES, TransitionSystem, bears_on
from zadan.rules.legal import refusal
from zadan.rules.pieces import DRAW, KINDS, STANDARD_DECK
from zadan.rules.round import take_step
from zadan.rules.state import Rules, State
from zadan.symbolic.executor import IN_BOUNDS, Executor
from zadan.symbolic.memory import Struct, filled
from zadan.symbolic.smtlib import Writer
from zadan.symbolic.terms import Term, as_function, equal, is_bool, substitute, subterms, variable

PARTS = conjuncts_of((*EVERY_CLAIM, *LEMMAS))


class Evaluator:
    """Terms go through the rewriter, SMT-LIB and Z3's parser, just as obligations do."""

    def __init__(self, terms):
        writer = Writer()
        tests = [equal(variable(f"result.{n}", int), term) for n, term in enumerate(terms)]
        # A long sum is rewritten only inside a test, so each is read as `result = term`.
        names = [writer.name(test) for test in tests]
        self.formula = z3.And(z3.parse_smt2_string(writer.take_text() + _asserted(names)))
        self.results = [z3.Int(f"result.{n}") for n in range(len(terms))]

    def __call__(self, values):
        pairs = [
            (z3.Bool(name), z3.BoolVal(value))
            if isinstance(value, bool)
            else (z3.Int(name), z3.IntVal(value))
            for name, value in values.items()
        ]
        solver = z3.SimpleSolver()
        solver.add(z3.simplify(z3.substitute(self.formula, *pairs)))
        assert solver.check() == z3.sat
        model = solver.model()
        return [model.eval(result).as_long() for result in self.results]


def _asserted(names):
    return "".join(f"(assert {name})" for name in names)


def cells_of(name, record):
    cells = {}
    for field in fields_of(type(record)):
        value = getattr(record, field.name)
        if field.indexed_by is None:
            cells[f"{name}.{field.name}"] = value
        elif field.is_log:
            cells |= {f"{name}.{field.name}.{n}": n in value for n in range(field.length(0))}
        else:
            cells |= {f"{name}.{field.name}.{n}": each for n, each in enumerate(value)}
    return cells


def terms_of(heap, record):
    held = [heap[place.key] for place in record.places()]
    return [cell for each in held for cell in (each if isinstance(each, tuple) else [each])]


@cache
def symbolic_step(players):
    """One run with the move, the state, the readings and the deck all left open."""
    game, history = Struct("game", State), Struct("history", History, writable=True)
    rules, step = Struct("rules", Rules), Struct("step", Step)
    heap = {}
    for record in (game, history, rules, step):
        heap |= filled(record, players, variable)
    executor = Executor(heap | {"rules.players": players})
    move = terms_of(heap, step)
    terms = [executor.run(refusal, game, rules, *move)]
    after = executor.copy(game, "after")
    executor.run(take_step, after, rules, *move)
    executor.run(observe, game, step, after, rules, history)
    for part in PARTS:
        states = (after,) if part.is_invariant else (game, step, after)
        terms.append(executor.run(part.function, *states, rules, history))
    terms += terms_of(executor.heap, after) + terms_of(executor.heap, history)
    return Evaluator([executor.heap[IN_BOUNDS], *terms])


def random_record(record_type, players, random):
    """Any state whose indices are in range. Most could never come about in a game."""
    seats, cards = range(players), range(-1, KINDS)
    choices = {
        "phase": range(6),
        "scores": (0, 1, 2, 2, 3, 3, 4),
        "cards_owed": (0, 1, 1, 2),
        "swaps": (0, 0, 1),
        **dict.fromkeys(("pile", "used"), random.choice([(0, 0, 0, 0, 0, 1), (0, 1, 2)])),
        **dict.fromkeys(("hammer", "turn"), seats),
        **dict.fromkeys(("proposal", "eggs", "face_down", "revealed"), cards),
    }
    record = blank(record_type, players)
    for field in fields_of(record_type):
        options = (False, True) if field.type is bool else choices.get(field.name, (-1, *seats))
        if field.indexed_by is None:
            setattr(record, field.name, random.choice(options))
        elif field.indexed_by != "clause":
            setattr(record, field.name, random.choices(options, k=field.length(players)))
    return record


@pytest.mark.parametrize("players", [2, 3])
def test_the_rules_and_claims_run_as_in_cpython(players):
    random, compared, cited = Random(players), 0, set()
    for _ in range(80):
        readings = {key: random.choice(each.reading_ids) for key, each in QUESTIONS.items()}
        rules = to_rules(Profile(readings, target=random.choice((None, 3, 4))), players)
        game, history = (random_record(kind, players, random) for kind in (State, History))
        seat = random.randrange(players)
        card = random.choice((random.randrange(KINDS), max(game.eggs[seat], 0)))
        step = Step(random.choice((*range(DRAW + 1), 2, 4, 4)), seat, card)
        after = clone(game)
        take_step(after, rules, step.move, step.seat, step.card)
        rules.deck = [after.pile[kind] + after.used[kind] + 1 for kind in range(KINDS)]
        values = cells_of("game", game) | cells_of("history", history)
        in_bounds, *actual = symbolic_step(players)(
            values | cells_of("rules", rules) | cells_of("step", step)
        )
        if not in_bounds:
            continue

        expected = [refusal(game, rules, step.move, step.seat, step.card)]
        observe(game, step, after, rules, history)
        for part in PARTS:
            states = (after,) if part.is_invariant else (game, step, after)
            expected.append(part.function(*states, rules, history))
        expected += [*cells_of("", after).values(), *cells_of("", history).values()]
        assert actual == expected, (game, step, rules)
        compared, cited = compared + 1, cited | set(after.cited)
    assert compared > 60 and len(cited) > 22


def arithmetic(a, b):
    total = 3 * a - b * 2 + (a > b) - -a
    total += a % 3 + b // 2
    total *= -2
    return max(total, a, -7) + min(a, b)


def truthiness(a, b):
    if a:
        return (a and b) or 5
    return not b or -1 < b <= 2 != a


def early_returns(a, b):
    found = -1
    for n in range(3, -4, -2):
        if a in (n, n + 1):
            if b > n:
                return found
            found = n
        elif b not in (0, 1):
            pass
        else:
            found += 10
    return found if found > 0 else b


def negated(a, b):
    return (10 - a <= 10 - b) + max(a > 0, b > 0) + ((a, 1) == (b, 1))


def look_up(a, b):
    return STANDARD_DECK[a] if 0 <= a < KINDS else (b, 7)[a % 2]


@pytest.mark.parametrize("function", [arithmetic, truthiness, early_returns, negated, look_up])
def test_each_construct_runs_as_in_cpython(function):
    executor = Executor({})
    unknowns = {variable(name, int): name for name in "ab"}
    result = executor.run(function, *unknowns)
    in_python = as_function([result], "ab", unknowns)
    evaluate = Evaluator([result, executor.heap[IN_BOUNDS]])

    @settings(max_examples=40)
    @given(st.integers(-5, 8), st.integers(-5, 8))
    def agrees(a, b):
        assert evaluate({"a": a, "b": b}) == [function(a, b), True]
        assert Executor({}).run(function, a, b) == function(a, b)
        assert substitute(result, dict(zip(unknowns, (a, b), strict=True))) == function(a, b)
        assert in_python(a, b) == (function(a, b),)

    agrees()


def double(game):
    game.hammer *= 2


def bump_then_double(game):
    game.hammer += 1
    double(game)


def last_calls(game, a):
    if a > 2:
        double(game)
        return
    if a > 0:
        bump_then_double(game)
    game.hammer += 100
    if a == 1:
        double(game)
    elif a == 0:
        bump_then_double(game)


@pytest.mark.parametrize("a", range(-1, 4))
def test_calls_that_end_several_paths_happen_once_on_each(a):
    record, game = Struct("game", State, writable=True), blank(State, 2)
    executor = Executor(filled(record, 2, variable))
    executor.run(last_calls, record, variable("a", int))
    game.hammer = 5
    last_calls(game, a)
    assert Evaluator([executor.heap["game.hammer"]])({"a": a, "game.hammer": 5}) == [game.hammer]


@pytest.mark.parametrize(("index", "is_inside"), [(-1, False), (0, True), (1, True), (2, False)])
def test_an_index_that_python_would_wrap_is_out_of_bounds(index, is_inside):
    def read(game, seat):
        return game.scores[seat]

    record = Struct("game", State)
    executor = Executor(filled(record, 2, variable))
    executor.run(read, record, variable("seat", int))
    assert Evaluator([executor.heap[IN_BOUNDS]])({"seat": index}) == [is_inside]


def test_deeply_nested_loops_can_be_written():
    def no_pair(a, b):
        for x in range(40):
            for y in range(40):
                if a == x and b == y:
                    return False
        return True

    writer = Writer()
    goal = writer.formula(Executor({}).run(no_pair, variable("a", int), variable("b", int)))
    solver = z3.SimpleSolver()
    solver.from_string(writer.take_text() + f"(assert {goal})(assert (<= 0 a b 39))")
    assert solver.check() == z3.unsat


def test_the_evident_facts_are_true_whatever_the_variables_are():
    cases = TransitionSystem(Scope((2,), open_questions=tuple(QUESTIONS)), 2)
    writer, facts = Writer(), set()
    for name in CASES:
        goals = (cases.goal(part, name) for part in PARTS if bears_on(name, part))
        formulas = [each for each in goals if isinstance(each, Term)]
        assert all(map(is_bool, formulas))
        facts |= {writer.evident_facts(formula) for formula in formulas}
    solver = z3.SimpleSolver()
    solver.from_string(writer.take_text())
    assert len(facts) > 10
    for fact in sorted(facts):
        solver.push()
        solver.from_string(f"(assert (not {fact}))")
        assert solver.check() == z3.unsat
        solver.pop()


def ties_match(game, rules, history):
    return game.tied == history.tied or 3 in game.scores


def the_third_seat_is_out(game, rules, history):
    last = -1
    for seat in range(-1, rules.players - 1):
        last = seat
    return game.out[2] or game.swapped[last + 1]


def test_a_system_for_several_tables_says_at_each_what_that_table_s_own_does():
    """Whatever the cells of the seats that are not there may hold."""
    scope, random = Scope((2, 3, 4)), Random(0)
    parts = [BOUNDS, *PARTS, *as_invariants(ties_match, the_third_seat_is_out)]

    def evaluator(system, case):
        goals = [system.goal(part, case) for part in parts if bears_on(case, part)]
        terms = [system.event(case)[1], *goals]
        names = {x: f"values[{x.args[0]!r}]" for x in subterms(terms) if x.op == "var"}
        return as_function(terms, ["values"], names)

    general = TransitionSystem(scope, 4, smaller=(2, 3))
    systems, compared = {count: TransitionSystem(scope, count) for count in (2, 3)}, 0
    for case in CASES:
        at_any = evaluator(general, case)
        for players, system in systems.items():
            at_this = evaluator(system, case)
            for _ in range(40):
                values = defaultdict(lambda: random.randrange(3), {"rules.players": players})
                for count in (4, players):
                    values |= cells_of("game", random_record(State, count, random))
                    values |= cells_of("history", random_record(History, count, random))
                values |= {f"opening.scores.{seat}": 0 for seat in range(players, 4)}
                ours, theirs = (list(map(bool, each(values))) for each in (at_this, at_any))
                assert ours[1] == theirs[1]  # whether the rules kept in bounds
                if ours[1]:
                    assert ours == theirs, (case, values)
                    compared += 1
    assert compared > 400
