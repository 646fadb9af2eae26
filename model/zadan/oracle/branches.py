"""Which way each condition in `rules/` goes when a step is played.

The rules are compiled once more from their own text, with a note taken at every comparison and at
every other operand of an `if`, `and`, `or` or `not`. That copy only traces: answers always come
from the rules themselves. Nothing here knows what the rules say, so an edited rule brings its own
branches with it.
"""

import ast
import inspect
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from functools import cache
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from zadan.cache import modules_of
from zadan.catalog import CLAUSE_IDS, QUESTIONS
from zadan.game.words import CARDS
from zadan.layout import clone
from zadan.oracle.script import Exchange, as_numbers, is_in_a_round
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import DRAW, DRAWING, KINDS, NOBODY
from zadan.rules.round import take_step
from zadan.rules.state import Rules
from zadan.rules.view import hide_from, used_shown

_QUESTION_OF_FIELD = {question.field: question.id for question in QUESTIONS.values()}


class Branch(NamedTuple):
    """One outcome of one condition."""

    name: str  # finish.judge_finish: `top < target(rules)` is false
    clauses: tuple[str, ...]  # those that its statement names; or else its function, or the callers
    questions: frozenset[str]  # those whose reading the condition looks at


def branches() -> list[Branch]:
    """All of them, reachable or not. A trace gives places in this list."""
    return _traced_rules().branches


def trace(step: Exchange, rules: Rules) -> set[int]:
    """The branches that the rules take to refuse the step, or to play it as far as they can."""
    traced = _traced_rules()
    traced.taken.clear()
    if step.move is not None:
        forbids, play = traced.copies[refusal], traced.copies[take_step]
        state, numbers = step.before, as_numbers(step.move)
        if forbids(state, rules, *numbers) == clause.NONE:
            play(state := clone(state), rules, *numbers)
            for card in map(CARDS.index, step.draws):
                if (
                    state.phase != DRAWING
                    or forbids(state, rules, DRAW, NOBODY, card) != clause.NONE
                ):
                    break
                play(state, rules, DRAW, NOBODY, card)
    return set(traced.taken)


def trace_field(field: str, step: Exchange, rules: Rules) -> set[int]:
    """The branches that make one of the `VIEW_FIELDS` after the step."""
    traced, state = _traced_rules(), step.after
    traced.taken.clear()
    if is_in_a_round(state) and field == "seen":
        for seat in range(rules.players):
            traced.copies[hide_from](clone(state), rules, seat)
        traced.taken.difference_update(traced.inside[used_shown])
    elif is_in_a_round(state):
        for kind in range(KINDS):
            traced.copies[used_shown](state, rules, kind)
    return set(traced.taken)


VIEW_FIELDS = ("seen", "used_shown")  # only these show what `rules/view.py` does


def questions_asked(taken: Collection[Hashable]) -> set[str]:
    traced = _traced_rules()
    return {
        each for at in traced.asking.intersection(taken) for each in traced.branches[at].questions
    }


class _TracedRules(ast.NodeTransformer):
    def __init__(self) -> None:
        self.branches: list[Branch] = []
        self.taken: set[int] = set()
        self.copies: dict[Any, FunctionType] = {}  # by the function of the rules
        self.inside: dict[Any, range] = {}  # the same, for its branches
        self._where = ""
        self._clauses: list[tuple[str, ...]] = []

        trees = {each: ast.parse(inspect.getsource(each)) for each in modules_of("zadan.rules")}
        self._clauses_of = _clauses_by_function(trees.values())
        namespaces = [self._compile(module, tree) for module, tree in trees.items()]
        for namespace in namespaces:
            for name, value in namespace.items():  # so that the copies call each other
                if isinstance(value, FunctionType):
                    namespace[name] = self.copies.get(value, value)
        self.asking = {at for at, branch in enumerate(self.branches) if branch.questions}

    def _compile(self, module: ModuleType, source: ast.Module) -> dict[str, Any]:
        namespace: dict[str, Any] = {**vars(module), "_note": self.taken.add}
        for node in source.body:
            if isinstance(node, ast.FunctionDef):
                self._where = f"{module.__name__.rpartition('.')[2]}.{node.name}"
                self._clauses, start = [self._clauses_of[node.name]], len(self.branches)
                tree = ast.fix_missing_locations(ast.Module([self.visit(node)], []))
                exec(compile(tree, f"<traced {self._where}>", "exec"), namespace)
                original = getattr(module, node.name)
                self.copies[original] = namespace[node.name]
                self.inside[original] = range(start, len(self.branches))
        return namespace

    def visit_If(self, node: ast.If) -> ast.AST:
        self._clauses.append(_clauses_named(node) or self._clauses[-1])
        node.test = self._condition(node.test)
        node.body, node.orelse = [*map(self.visit, node.body)], [*map(self.visit, node.orelse)]
        self._clauses.pop()
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return ast.IfExp(self._condition(node.test), self.visit(node.body), self.visit(node.orelse))

    def _condition(self, node: ast.expr) -> ast.expr:
        """`a and b` has two conditions, and each gets a note of its own."""
        if isinstance(node, ast.BoolOp):
            return ast.BoolOp(node.op, [*map(self._condition, node.values)])
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return ast.UnaryOp(node.op, self._condition(node.operand))
        fields = (each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute))
        questions = frozenset(filter(None, map(_QUESTION_OF_FIELD.get, fields)))
        outcomes = []
        for outcome in (True, False):
            outcomes.append(
                ast.parse(f"_note({len(self.branches)}) or {outcome}", mode="eval").body
            )
            name = f"{self._where}: `{ast.unparse(node)}` is {str(outcome).lower()}"
            earlier = sum(each.name.startswith(name) for each in self.branches)
            place = f" (place {earlier + 1})" if earlier else ""
            self.branches.append(Branch(name + place, self._clauses[-1], questions))
        return ast.IfExp(node, *outcomes)

    visit_BoolOp = visit_Compare = _condition


@cache
def _traced_rules() -> _TracedRules:
    return _TracedRules()


def _clauses_by_function(trees: Iterable[ast.Module]) -> dict[str, tuple[str, ...]]:
    """One that names no clause serves those of its callers."""
    functions = [each for tree in trees for each in tree.body if isinstance(each, ast.FunctionDef)]
    callers = defaultdict(list)
    for function in functions:
        for call in (each for each in ast.walk(function) if isinstance(each, ast.Call)):
            callers[ast.unparse(call.func)].append(function)

    def served(function: ast.FunctionDef) -> tuple[str, ...]:
        of_callers = (clause for caller in callers[function.name] for clause in served(caller))
        return _clauses_named(function) or tuple(dict.fromkeys(of_callers))

    return {function.name: served(function) for function in functions}


def _clauses_named(node: ast.AST) -> tuple[str, ...]:
    numbers = {
        getattr(clause, each.attr)
        for each in ast.walk(node)
        if isinstance(each, ast.Attribute) and ast.unparse(each.value) == "clause"
    }
    return tuple(CLAUSE_IDS[number] for number in sorted(numbers - {clause.NONE}))
