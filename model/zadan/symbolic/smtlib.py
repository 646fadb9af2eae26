"""Terms as SMT-LIB text, in the logic QF_LIA.

The `Writer` defines each term once, however many formulas share it. On the way it spares the solver
cases in two ways, neither of which changes an answer: it rewrites a term to an equal one that is
easier, and it gives each formula some facts about its terms that are true whatever the variables
are. tests/prover/test_executor.py checks both against CPython and Z3.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial, reduce
from operator import or_

from zadan.symbolic.terms import (
    Term,
    Value,
    add,
    at_most,
    divided,
    equal,
    ite,
    linear,
    not_,
    sum_of,
)

LOGIC = "QF_LIA"

_DEEPEST_TERM = 1_000_000
_LONG_SUM = 8

_Range = tuple[int, int]


def assertions(formulas: Iterable[str]) -> str:
    return "".join(f"(assert {formula})\n" for formula in formulas)


class Writer:
    """What it returns for a formula makes sense after the text that `take_text` then gives."""

    def __init__(self) -> None:
        self._declarations: list[str] = []
        self._definitions: list[str] = []
        self._names: dict[Term, str] = {}
        self._rewriter = _Rewriter()
        self._ranges: dict[Term, _Range] = {}
        self._facts: list[tuple[Term, str]] = []
        self._inside: dict[Value, int] = {}  # the facts about the parts of each term, as bits

    def take_text(self) -> str:
        """What has been written since the text was last taken."""
        text = "\n".join([*self._declarations, *self._definitions, ""])
        self._declarations, self._definitions = [], []
        return text

    def formula(self, formula: Value) -> str:
        """With its evident facts, ready to be asserted."""
        facts = self.evident_facts(formula)
        return f"(and {self.name(formula)} {facts})"

    def evident_facts(self, formula: Value) -> str:
        # Nested loops with early returns unroll into chains that are thousands of terms deep.
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual, _DEEPEST_TERM))
        try:
            self.name(formula)
        finally:
            sys.setrecursionlimit(usual)
        inside = self._inside.get(formula, 0)
        known = dict(pair for bit, pair in enumerate(self._facts) if inside >> bit & 1)
        facts = [*map(self.name, _one_value_each(known)), *known.values()]
        return f"(and true {' '.join(facts)})" if facts else "true"

    def name(self, value: Value) -> str:
        if not isinstance(value, Term):
            return _constant(value)
        known = self._names.get(value)
        if known is None:
            known = self._names[value] = self._write(value)
        return known

    def _write(self, term: Term) -> str:
        sort = "Bool" if term.is_bool else "Int"
        if term.op == "var":
            self._declarations.append(f"(declare-const {term.args[0]} {sort})")
            return str(term.args[0])
        if (easier := self._rewriter.easier(term)) is not term:
            name = self.name(easier)
            self._note(term, name, [easier])
            return name

        if term.op == "div":
            return self._quotient(term)
        if term.op == "+":
            operands = [each for each, _ in term.args[1:]]
            parts = [self._product(*pair) for pair in term.args[1:]]
            parts += [_constant(term.args[0])] if term.args[0] else []
            body = f"(+ {' '.join(parts)})" if len(parts) > 1 else parts[0]
        else:
            operands = list(term.args)
            body = f"({term.op} {' '.join([self.name(each) for each in operands])})"
        name = body if term.op == "not" else self._define(f"t{len(self._names)}", sort, body)
        self._note(term, name, operands)
        return name

    def _quotient(self, term: Term) -> str:
        """QF_LIA has no `div`. A new constant stands for it, bounded to that one value."""
        dividend, divisor = self.name(term.args[0]), term.args[1]
        name = f"t{len(self._names)}"
        self._declarations.append(f"(declare-fun {name} () Int)")
        self._definitions.append(
            f"(assert (<= 0 (- {dividend} (* {divisor} {name})) {divisor - 1}))"
        )
        self._note(term, name, [term.args[0]])
        return name

    def _note(self, term: Term, name: str, operands: list[Value]) -> None:
        inside = reduce(or_, [self._inside.get(each, 0) for each in operands])
        if fact := self._fact(term, name):
            inside |= 1 << len(self._facts)
            self._facts.append((term, fact))
        self._inside[term] = inside

    def _fact(self, term: Term, name: str) -> str | None:
        if term.op in ("min", "max"):
            test = "<=" if term.op == "min" else ">="
            return f"(and {' '.join(f'({test} {name} {self.name(each)})' for each in term.args)})"
        if not term.is_bool and (bounds := _range_of(term, self._ranges)):
            self._ranges[term] = bounds
            if term.op == "ite":
                return f"(<= {_constant(bounds[0])} {name} {_constant(bounds[1])})"
        return None

    def _define(self, name: str, sort: str, body: str) -> str:
        self._definitions.append(f"(define-fun {name} () {sort} {body})")
        return name

    def _product(self, term: Term, factor: int) -> str:
        return self.name(term) if factor == 1 else f"(* {_constant(factor)} {self.name(term)})"


def _constant(value: int) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if value >= 0 else f"(- {-value})"


# Equal terms that are easier for a solver.


def is_long_sum(term: Value) -> bool:
    """Whether the term, or its last conjunct, fixes the value of a long sum."""
    while isinstance(term, Term) and term.op == "and":
        term = term.args[1]
    if not isinstance(term, Term) or term.op != "=":
        return False
    return bool(term.args[0].op == "+" and len(term.args[0].args) > _LONG_SUM)


class _Rewriter:
    def __init__(self) -> None:
        self._done: set[Value] = set()

    def easier(self, term: Term) -> Value:
        """An equal term, or `term` itself."""
        if term.op in ("min", "max"):
            return reduce(partial(_better, term.op), term.args)  # type: ignore[no-any-return]
        if term.op == "mod":
            return add(term.args[0], divided("div", *term.args), -term.args[1])
        if term.op == "ite" and term.args[1:] in ((1, 0), (0, 1)):
            return _lifted(term)
        if term.op not in ("=", "<=") or term in self._done:
            return term
        value, constant = term.args
        test = equal if term.op == "=" else at_most
        if value.op == "ite":
            # A test of `ite(c, 3, 5)` then needs no arithmetic.
            condition, a, b = value.args
            return ite(condition, test(a, constant), test(b, constant))
        if is_long_sum(term):
            easier = equal(_cancelled(value), constant)
            self._done.add(easier)
            return easier
        return term


def _better(op: str, a: Value, b: Value) -> Value:
    return ite(at_most(a, b) if op == "min" else at_most(b, a), a, b)


def _lifted(count: Term) -> Value:
    """The count of a flag that may have been set or cleared: its count before, and the change.

    A sum of such counts is then the sum before and a few changes, and no flag need be tried.
    """
    flag, a, b = count.args
    if flag.op not in ("and", "or") or not _ends_in_a_variable(flag):
        return count
    test, old = flag.args[0], ite(flag.args[1], a, b)
    is_forced, forced = (test, a) if flag.op == "or" else (not_(test), b)
    return add(old, ite(is_forced, add(forced, old, -1), 0))


def _ends_in_a_variable(flag: Term) -> bool:
    return flag.op == "var" or (flag.op in ("and", "or") and _ends_in_a_variable(flag.args[1]))


def _cancelled(value: Value) -> Value:
    """A sum in which the choices that share a condition are one, so that their terms can cancel.

    A count after a step is then the count before it, plus the little that has moved. Without this
    a solver tries every case to see that two sums agree.
    """
    constant, factors = linear(value)
    total = sum_of(constant, {term: times for term, times in factors.items() if term.op != "ite"})
    branches: dict[Term, list[Value]] = defaultdict(lambda: [0, 0])
    for term, times in factors.items():
        if term.op == "ite":
            condition, *sides = _choice(term)
            pairs = zip(branches[condition], sides, strict=True)
            branches[condition] = [add(so_far, side, times) for so_far, side in pairs]
    for condition, sides in branches.items():
        a, b = map(_cancelled, sides)
        total = add(add(total, b), ite(condition, add(a, b, -1), 0))
    return total


def _choice(term: Term) -> tuple[Term, Value, Value]:
    """A count of `ite(c, x, y) = k` is a choice on `c` between two counts."""
    test, a, b = term.args
    if _counted(term) and test.args[0].op == "ite":
        (condition, x, y), constant = test.args[0].args, test.args[1]
        return condition, ite(equal(x, constant), a, b), ite(equal(y, constant), a, b)
    return test, a, b


def _counted(term: Term) -> Term | None:
    """The `x` of `ite(x = k, 1, 0)`."""
    is_count = term.op == "ite" and term.args[1:] == (1, 0) and term.args[0].op == "="
    return term.args[0].args[0] if is_count else None


# Evident facts.


def _one_value_each(terms: Iterable[Term]) -> Iterator[Value]:
    """The counts of `x = 0`, `x = 1`, ... add up to 1 or less."""
    counts: dict[Term, list[Value]] = defaultdict(list)
    for term in terms:
        if (counted := _counted(term)) and counted.op == "var":
            counts[counted].append(term)
    return (at_most(reduce(add, each), 1) for each in counts.values() if len(each) > 1)


def _range_of(term: Term, known: Mapping[Term, _Range]) -> _Range | None:
    """The least and greatest value of a term that is made of constants, from those of its parts."""
    if term.op == "ite":
        a, b = (known.get(x) if isinstance(x, Term) else (x, x) for x in term.args[1:])
        return (min(a[0], b[0]), max(a[1], b[1])) if a and b else None
    if term.op == "+" and all(each in known for each, _ in term.args[1:]):
        ends = [[times * end for end in known[each]] for each, times in term.args[1:]]
        return term.args[0] + sum(map(min, ends)), term.args[0] + sum(map(max, ends))
    return None
