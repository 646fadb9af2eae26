"""Z3 and cvc5 behind one small interface. Both read the same SMT-LIB text."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from math import ceil
from typing import Literal, Protocol

from zadan.errors import InputError

LOGIC = "QF_LIA"

Answer = Literal["sat", "unsat", "unknown"]
Values = dict[str, int]


class Solver(Protocol):
    def add(self, text: str) -> None: ...
    def push(self) -> None: ...
    def pop(self) -> None: ...
    def check(self) -> Answer: ...

    def values(self) -> Values:
        """After `sat`. A variable that is left out may have any value."""


class _Z3:
    def __init__(self, amount: int, limit: str = "timeout") -> None:
        import z3

        # A context of its own makes the answers depend on the text alone. The plain solver with
        # the older simplex is several times quicker on these formulas than the default.
        self._solver = z3.SimpleSolver(ctx=z3.Context())
        self._solver.set(limit, amount, "arith.solver", 2, "ctrl_c", False)

    def add(self, text: str) -> None:
        self._solver.from_string(text)

    def push(self) -> None:
        self._solver.push()

    def pop(self) -> None:
        self._solver.pop()

    def check(self) -> Answer:
        # Z3 would report Ctrl-C as a time-out. While it works in a thread, Python hears it.
        with ThreadPoolExecutor(1) as thread:
            try:
                answer = str(thread.submit(self._solver.check).result())
            except KeyboardInterrupt:
                self._solver.ctx.interrupt()
                raise
        return "sat" if answer == "sat" else "unsat" if answer == "unsat" else "unknown"

    def values(self) -> Values:
        import z3

        model = self._solver.model()
        known = {each.name(): model[each] for each in model.decls()}
        return {
            name: value.as_long() if z3.is_int_value(value) else z3.is_true(value)
            for name, value in known.items()
        }


class _Cvc5:
    def __init__(self, milliseconds: int) -> None:
        import cvc5

        terms = cvc5.TermManager()
        self._solver = cvc5.Solver(terms)
        self._symbols = cvc5.SymbolManager(terms)
        self._solver.setOption("incremental", "true")
        self._solver.setOption("produce-models", "true")
        self._solver.setOption("simplification", "none")
        self._solver.setOption("tlimit-per", str(milliseconds))
        self._solver.setLogic(LOGIC)

    def add(self, text: str) -> None:
        import cvc5

        parser = cvc5.InputParser(self._solver, self._symbols)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "obligation")
        while not (command := parser.nextCommand()).isNull():
            if complaint := command.invoke(self._solver, self._symbols):
                raise RuntimeError(f"cvc5: {complaint}")

    def push(self) -> None:
        self._solver.push()

    def pop(self) -> None:
        self._solver.pop()

    def check(self) -> Answer:
        answer = self._solver.checkSat()
        return "sat" if answer.isSat() else "unsat" if answer.isUnsat() else "unknown"

    def values(self) -> Values:
        declared = self._symbols.getDeclaredTerms()
        return {str(each): self._solver.getValue(each).toPythonObj() for each in declared}


SOLVERS: dict[str, Callable[[int], Solver]] = {"z3": _Z3, "cvc5": _Cvc5}


def require_solver(name: str) -> None:
    if name not in SOLVERS:
        raise InputError(f"there is no solver {name}: use {' or '.join(SOLVERS)}")
    if find_spec(name) is None:
        raise InputError(
            f'{name} is not installed. In a clone of zadan, run: pip install ".[cvc5]"'
        )


def open_steady_solver(effort: int) -> Solver:
    """Each check gives up after so much work, so it does the same however fast the machine is."""
    return _Z3(effort, "rlimit")


def open_solver(name: str, seconds: float) -> Solver:
    """Each check gives up after so many seconds."""
    return SOLVERS[name](ceil(min(seconds * 1000, 2**31 - 1)))
