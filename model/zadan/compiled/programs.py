"""Terms as straight-line programs that compiled code can run.

Numba takes seconds over each new function, and cannot compile all that a claim may say. But the
symbolic executor turns any claim into terms, with no loops, calls or branches left. Those are
assembled in a millisecond into instructions over one array of 64-bit registers, and `run`, which is
compiled once, carries them out. A boolean is 0 or 1.
"""

from collections.abc import Mapping
from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from zadan.compiled.jit import jitable
from zadan.symbolic.terms import Term, Value, subterms

Registers: TypeAlias = NDArray[np.int64]
Code: TypeAlias = NDArray[np.uint32]  # rows of an operation, its target and three operands

_ADD_TIMES, _CHOOSE, _EQUAL, _AT_MOST, _MIN, _MAX, _MOD, _DIV = range(8)
_OPERATIONS = {
    "=": _EQUAL,
    "<=": _AT_MOST,
    "and": _MIN,
    "or": _MAX,
    "min": _MIN,
    "max": _MAX,
    "mod": _MOD,
    "div": _DIV,
}
_LARGEST = 2**62


@jitable
def run(code: Code, registers: Registers) -> None:
    for row in range(len(code)):
        operation = code[row, 0]
        a, b, c = registers[code[row, 2]], registers[code[row, 3]], registers[code[row, 4]]
        if operation == _ADD_TIMES:
            value = a + b * c
        elif operation == _CHOOSE:
            value = b if a else c
        elif operation == _EQUAL:
            value = 1 if a == b else 0
        elif operation == _AT_MOST:
            value = 1 if a <= b else 0
        elif operation == _MIN:
            value = a if a < b else b
        elif operation == _MAX:
            value = b if a < b else a
        elif operation == _MOD:
            value = a % b
        else:
            value = a // b
        registers[code[row, 1]] = value


class Assembler:
    """The first `reserved` registers are the caller's. `addresses` says where each variable is."""

    def __init__(self, addresses: Mapping[Value, int], reserved: int) -> None:
        self._addresses = addresses
        self._initial = [0] * reserved
        self._constants: dict[int, int] = {}
        self._rows: list[tuple[int, ...]] = []

    def assemble(self, *assignments: Mapping[int, Value]) -> Code:
        """Each gives values to some registers, all at once. The next sees what it has stored."""
        self._rows = []
        for assignment in assignments:
            held: dict[Value, int] = {}
            for term in subterms(assignment.values()):
                held[term] = self._work_out(term, held)
            copies = [self._copy(self._register(each, held)) for each in assignment.values()]
            for target, copy in zip(assignment, copies, strict=True):
                self._copy(copy, target)
        return np.array(self._rows, np.uint32).reshape(-1, 5)

    def registers(self) -> Registers:
        """For all that has been assembled, with the constants in place."""
        return np.array(self._initial, np.int64)

    def _work_out(self, term: Term, held: Mapping[Value, int]) -> int:
        if term.op == "var":
            return self._addresses[term]
        if term.op == "+":
            total = self._constant(term.args[0])
            for summand, factor in term.args[1:]:
                total = self._emit(_ADD_TIMES, total, held[summand], self._constant(factor))
            return total
        operands = [self._register(each, held) for each in term.args]
        if term.op == "not":
            return self._emit(_EQUAL, operands[0], self._constant(0))
        if term.op == "ite":
            return self._emit(_CHOOSE, *operands)
        return reduce(lambda a, b: self._emit(_OPERATIONS[term.op], a, b), operands)

    def _register(self, value: Value, held: Mapping[Value, int]) -> int:
        return held[value] if isinstance(value, Term) else self._constant(value)

    def _constant(self, number: int) -> int:
        if number not in self._constants:
            self._constants[number] = self._allocate(min(max(number, -_LARGEST), _LARGEST))
        return self._constants[number]

    def _copy(self, source: int, target: int | None = None) -> int:
        return self._emit(_MAX, source, source, target=target)

    def _emit(self, operation: int, a: int, b: int, c: int = 0, target: int | None = None) -> int:
        target = self._allocate(0) if target is None else target
        self._rows.append((operation, target, a, b, c))
        return target

    def _allocate(self, initial: int) -> int:
        self._initial.append(initial)
        return len(self._initial) - 1
