"""Python's operators, on terms."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from zadan.symbolic.memory import scalar
from zadan.symbolic.syntax import NotModelled
from zadan.symbolic.terms import (
    Term,
    Value,
    add,
    all_of,
    any_of,
    at_most,
    divided,
    extreme,
    is_bool,
    less,
    not_,
    truth,
)


def _multiply(a: Value, b: Value) -> Value:
    if not isinstance(a, Term):
        return add(0, b, int(a))
    if not isinstance(b, Term):
        return add(0, a, int(b))
    raise NotModelled("a product of two values that both vary")


def _divide(op: str, a: Value, b: Value) -> Value:
    if isinstance(b, Term) or b <= 0:
        raise NotModelled("a division by anything but a fixed number above 0")
    return divided(op, a, int(b))


# Each operator on terms, and on constants where that is quicker.
_BINARY: dict[type, tuple[Callable[[Value, Value], Value], Callable[[int, int], int] | None]] = {
    ast.Add: (add, operator.add),
    ast.Sub: (lambda a, b: add(a, b, -1), operator.sub),
    ast.Mult: (_multiply, operator.mul),
    ast.Mod: (lambda a, b: _divide("mod", a, b), None),
    ast.FloorDiv: (lambda a, b: _divide("div", a, b), None),
    ast.Lt: (less, operator.lt),
    ast.LtE: (at_most, operator.le),
    ast.Gt: (lambda a, b: less(b, a), operator.gt),
    ast.GtE: (lambda a, b: at_most(b, a), operator.ge),
}


def binary(op: ast.operator | ast.cmpop, a: Any, b: Any) -> Value:
    if type(op) not in _BINARY:
        raise NotModelled("this operator")
    on_terms, on_constants = _BINARY[type(op)]
    if on_constants and type(a) is int and type(b) is int:
        return on_constants(a, b)
    return on_terms(scalar(a), scalar(b))


def unary(op: ast.unaryop, a: Any) -> Value:
    if isinstance(op, ast.Not):
        return not_(truth(scalar(a)))
    if isinstance(op, ast.USub):
        return add(0, scalar(a), -1)
    raise NotModelled("this operator")


def min_or_max(function: Any, arguments: list[Any]) -> Value:
    if len(arguments) < 2:
        raise NotModelled(f"`{function.__name__}` of anything but two or more numbers")
    values = [scalar(each) for each in arguments]
    if all(map(is_bool, values)):
        return all_of(values) if function is min else any_of(values)
    return extreme(function.__name__, values)
