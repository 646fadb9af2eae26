"""The values of terms, worked out by NumPy for many values of their variables at once."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from zadan.graphs.cells import Array
from zadan.symbolic.terms import Term, Value
from zadan.symbolic.traversal import subterms

_OPERATORS: dict[str, Callable[..., Any]] = {
    "not": np.logical_not,
    "and": np.logical_and,
    "or": np.logical_or,
    "ite": np.where,
    "=": np.equal,
    "<=": np.less_equal,
    "mod": np.mod,
    "div": np.floor_divide,
    "min": lambda *rows: reduce(np.minimum, rows),
    "max": lambda *rows: reduce(np.maximum, rows),
}


class Evaluator:
    def __init__(self, results: Sequence[Value]) -> None:
        self._results = results
        self._order = subterms(results)

    def evaluate(self, value_of: Callable[[str], Array], length: int) -> Array:
        """A row of `int64` for each result. `value_of` gives a variable's row, by its name."""
        known: dict[Term, Array] = {}

        def row(value: Value) -> Any:
            return known[value] if isinstance(value, Term) else np.int64(value)

        for term in self._order:
            if term.op == "var":
                values = value_of(term.args[0])
            elif term.op == "+":
                values = sum((known[part] * times for part, times in term.args[1:]), term.args[0])
            else:
                values = _OPERATORS[term.op](*map(row, term.args))
            known[term] = values.astype(np.bool_ if term.is_bool else np.int64, copy=False)
        return np.array([np.broadcast_to(row(each), length) for each in self._results], np.int64)
