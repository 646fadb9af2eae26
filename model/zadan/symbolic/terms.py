"""Terms over integers and booleans. A constant is a plain `int` or `bool`.

The constructors fold constants and share equal terms, so `is` compares them, and most of what a
step leaves alone never reaches a solver. As in Python, a boolean counts as 0 or 1 where a number
is needed, and a number is true unless it is 0.
"""

from collections.abc import Iterable
from functools import reduce
from typing import Any, TypeAlias
from weakref import WeakValueDictionary


class Term:
    """`op` and its `args` are one of these:

    var (name), not (a), and (a, b), or (a, b), ite (condition, a, b), = and <= (term, constant),
    mod and div (term, constant), + (constant, (term, factor), ...), min and max (a, b, ...).
    """

    __slots__ = ("__weakref__", "args", "is_bool", "op")

    def __init__(self, op: str, is_bool: bool, args: tuple[Any, ...]) -> None:
        self.op = op
        self.is_bool = is_bool
        self.args = args


Value: TypeAlias = Term | int
Factors: TypeAlias = dict[Term, int]

_shared: WeakValueDictionary[tuple[str, bool, tuple[Any, ...]], Term] = WeakValueDictionary()


def _term(op: str, is_bool: bool, *args: Any) -> Term:
    key = (op, is_bool, args)
    term = _shared.get(key)
    if term is None:
        term = _shared[key] = Term(op, is_bool, args)
    return term


def variable(name: str, kind: type[int] | type[bool]) -> Term:
    return _term("var", kind is bool, name)


def is_bool(value: Value) -> bool:
    return value.is_bool if isinstance(value, Term) else isinstance(value, bool)


def truth(value: Value) -> Value:
    return value if is_bool(value) else not_(equal(value, 0))


def number(value: Value) -> Value:
    return ite(value, 1, 0) if is_bool(value) else value


def not_(a: Value) -> Value:
    if not isinstance(a, Term):
        return not a
    return a.args[0] if a.op == "not" else _term("not", True, a)


def and_(a: Value, b: Value) -> Value:
    if a is False or b is False:
        return False
    return b if a is True or a is b else a if b is True else _term("and", True, a, b)


def or_(a: Value, b: Value) -> Value:
    if a is True or b is True:
        return True
    return b if a is False or a is b else a if b is False else _term("or", True, a, b)


def all_of(values: Iterable[Value]) -> Value:
    return reduce(and_, [True, *values])


def any_of(values: Iterable[Value]) -> Value:
    return reduce(or_, [False, *values])


def ite(condition: Value, a: Value, b: Value) -> Value:
    """`a if condition else b`"""
    if a is b or not isinstance(condition, Term):
        return a if condition else b
    if condition.op == "not":
        return ite(condition.args[0], b, a)
    if is_bool(a) and is_bool(b):
        return _boolean_ite(condition, a, b)
    a, b = number(a), number(b)
    if a == b or _covers(condition, a, b):
        return b

    # `if c: x += 1` becomes `x + ite(c, 1, 0)`, which keeps a count linear.
    (start_a, in_a), (start_b, in_b) = linear(a), linear(b)
    common = {term: factor for term, factor in in_b.items() if in_a.get(term) == factor}
    if not common:
        return _term("ite", False, condition, a, b)
    rest_a = sum_of(start_a - start_b, {t: f for t, f in in_a.items() if t not in common})
    rest_b = sum_of(0, {t: f for t, f in in_b.items() if t not in common})
    return add(sum_of(start_b, common), ite(condition, rest_a, rest_b))


def _boolean_ite(condition: Term, a: Value, b: Value) -> Value:
    if not isinstance(a, Term):
        return or_(condition, b) if a else and_(not_(condition), b)
    if not isinstance(b, Term):
        return or_(not_(condition), a) if b else and_(condition, a)
    return _term("ite", True, condition, a, b)


def _covers(condition: Term, a: Value, b: Value) -> bool:
    """Whether `b` is `a` anyway when the condition holds: `ite(x = 1, a, ite(x = 2, _, a))`."""
    if condition.op != "=" or not isinstance(b, Term) or b.op != "ite":
        return False
    inner, _, otherwise = b.args
    is_other_case = inner.op == "=" and inner.args[0] is condition.args[0]
    return bool(is_other_case and inner is not condition and otherwise == a)


def linear(value: Value) -> tuple[int, Factors]:
    """The value as a constant plus multiples of terms."""
    if not isinstance(value, Term):
        return int(value), {}
    if value.is_bool:
        return linear(number(value))
    return (value.args[0], dict(value.args[1:])) if value.op == "+" else (0, {value: 1})


def sum_of(constant: int, factors: Factors) -> Value:
    if not factors:
        return constant
    if constant == 0 and list(factors.values()) == [1]:
        return next(iter(factors))
    return _term("+", False, constant, *factors.items())


def _combined(a: Value, b: Value, times: int) -> tuple[int, Factors]:
    (start_a, factors), (start_b, in_b) = linear(a), linear(b)
    for term, factor in in_b.items():
        factors[term] = factors.get(term, 0) + times * factor
        if factors[term] == 0:
            del factors[term]
    return start_a + times * start_b, factors


def add(a: Value, b: Value, times: int = 1) -> Value:
    """`a + times * b`"""
    return sum_of(*_combined(a, b, times))


def divided(op: str, a: Value, divisor: int) -> Value:
    """`mod` or `div`. For a divisor above 0, SMT-LIB rounds as Python does."""
    if isinstance(a, Term):
        return _term(op, False, number(a), divisor)
    return a % divisor if op == "mod" else a // divisor


def total(values: Iterable[Value]) -> Value:
    return reduce(add, [0, *values])


def extreme(op: str, values: Iterable[Value]) -> Value:
    """`min` or `max` of some numbers."""
    flat: list[Value] = []
    for value in map(number, values):
        flat += value.args if isinstance(value, Term) and value.op == op else [value]
    args: list[Value] = [each for each in dict.fromkeys(flat) if isinstance(each, Term)]
    if constants := [each for each in flat if not isinstance(each, Term)]:
        args.insert(0, min(constants) if op == "min" else max(constants))
    return _term(op, False, *args) if args[1:] else args[0]


def _is_plain_test(a: Value, b: Value) -> bool:
    """Most tests are of one term against a number, and need no rearranging."""
    return type(b) is int and isinstance(a, Term) and not a.is_bool and a.op != "+"


def equal(a: Value, b: Value) -> Value:
    if _is_plain_test(a, b):
        return _term("=", True, a, b)
    if is_bool(a) and is_bool(b):
        return a is b or ite(a, b, not_(b))
    constant, factors = _combined(a, b, -1)
    if not factors:
        return constant == 0
    if next(iter(factors.values())) < 0:
        constant, factors = _combined(b, a, -1)
    return _term("=", True, sum_of(0, factors), -constant)


def at_most(a: Value, b: Value) -> Value:
    if _is_plain_test(a, b):
        return _term("<=", True, a, b)
    if isinstance(a, int) and _is_plain_test(b, a):
        return not_(_term("<=", True, b, a - 1))
    constant, factors = _combined(a, b, -1)
    if not factors:
        return constant <= 0
    if next(iter(factors.values())) < 0:
        negated = {term: -factor for term, factor in factors.items()}
        return not_(_term("<=", True, sum_of(0, negated), constant - 1))
    return _term("<=", True, sum_of(0, factors), -constant)


def less(a: Value, b: Value) -> Value:
    return not_(at_most(b, a))


def within(low: int, value: Value, end: Value) -> Value:
    """`low <= value < end`"""
    return and_(at_most(low, value), less(value, end))
