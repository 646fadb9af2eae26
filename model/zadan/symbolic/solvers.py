"""Z3 and cvc5 behind one small interface. Both read the same SMT-LIB text.

A check gives up after so much work, in the solver's own units, so that it answers the same however
fast the machine is. A solver's library is loaded only when one is opened.
"""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from importlib.util import find_spec
from math import ceil
from typing import Any, Literal, Protocol

from zadan.errors import InputError
from zadan.symbolic.smtlib import LOGIC

Answer = Literal["sat", "unsat", "unknown"]
Values = dict[str, int]

_DISTRIBUTIONS = {"z3": "z3-solver", "cvc5": "cvc5"}
_VARIABLE = re.compile(r"^\(declare-const (\S+) (\w+)\)", re.MULTILINE)


class Backend(Protocol):
    def add(self, text: str) -> None: ...
    def push(self) -> None: ...
    def pop(self) -> None: ...

    def check(self, assumed: Iterable[str] = ()) -> Answer:
        """With these boolean constants taken to be true."""

    def core(self) -> list[str]:
        """After `unsat`: those of the assumed constants that were enough for it."""

    def values(self) -> Values:
        """After `sat`. A variable that is left out may have any value."""

    def work_done(self) -> int:
        """By every check so far, in the units of `SolverChoice.effort`."""


@dataclass(frozen=True)
class SolverChoice:
    """Which solver, and when each check gives up. Only `seconds` brings the clock in."""

    name: str = "z3"
    seconds: float | None = None
    effort: int = 400_000_000  # in Z3's units

    def __post_init__(self) -> None:
        if self.name not in _DISTRIBUTIONS:
            raise InputError(f"there is no solver {self.name}: use z3 or cvc5")
        if self.name == "cvc5" and find_spec("cvc5") is None:
            raise InputError("cvc5 is not installed. Run: pip install cvc5")

    @property
    def version(self) -> str:
        return _version(self.name)

    def open(self) -> Backend:
        milliseconds = ceil(min(self.seconds * 1000, 2**31 - 1)) if self.seconds else None
        return (_Z3 if self.name == "z3" else _Cvc5)(self.effort, milliseconds)


@cache
def _version(name: str) -> str:
    return version(_DISTRIBUTIONS[name])


class _Z3:
    def __init__(self, effort: int, milliseconds: int | None = None) -> None:
        import z3

        # A context of its own makes the answers depend on the text alone. The plain solver with
        # the older simplex is several times quicker on these formulas than the default, and it
        # has no other theory to pass equalities on to.
        self._solver = z3.SimpleSolver(ctx=z3.Context())
        self._solver.set("rlimit", effort, "ctrl_c", False)
        self._solver.set("arith.solver", 2, "arith.propagate_eqs", False)
        if milliseconds:
            self._solver.set("timeout", milliseconds)
        self._variables: list[tuple[str, str]] = []
        self._declarations: dict[str, Any] = {}
        self._literal = cache(partial(z3.Bool, ctx=self._solver.ctx))

    def add(self, text: str) -> None:
        self._solver.from_string(text)
        self._variables += _VARIABLE.findall(text)

    def push(self) -> None:
        self._solver.push()

    def pop(self) -> None:
        self._solver.pop()

    def check(self, assumed: Iterable[str] = ()) -> Answer:
        literals = list(map(self._literal, assumed))
        # Z3 would report Ctrl-C as a time-out. While it works in a thread, Python hears it.
        with ThreadPoolExecutor(1) as thread:
            try:
                answer = str(thread.submit(self._solver.check, *literals).result())
            except KeyboardInterrupt:
                self._solver.ctx.interrupt()
                raise
        return "sat" if answer == "sat" else "unsat" if answer == "unsat" else "unknown"

    def core(self) -> list[str]:
        return [each.decl().name() for each in self._solver.unsat_core()]

    def values(self) -> Values:
        import z3

        # Z3's model lists every definition too, so only the variables are asked for.
        context, model, found = self._solver.ctx, self._solver.model(), {}
        for name, sort in self._variables:
            if name not in self._declarations:
                constant = z3.Int if sort == "Int" else z3.Bool
                self._declarations[name] = constant(name, context).decl()
            ours = context.ref(), model.model, self._declarations[name].ast
            if value := z3.Z3_model_get_const_interp(*ours):
                text = z3.Z3_ast_to_string(context.ref(), value).strip("()").replace(" ", "")
                found[name] = int(text) if sort == "Int" else text == "true"
        return found

    def work_done(self) -> int:
        statistics = self._solver.statistics()
        return int(dict(statistics[n] for n in range(len(statistics))).get("rlimit count", 0))


class _Cvc5:
    _UNIT = 5  # so many of Z3's

    def __init__(self, effort: int, milliseconds: int | None = None) -> None:
        import cvc5

        terms = cvc5.TermManager()
        self._solver = cvc5.Solver(terms)
        self._symbols = cvc5.SymbolManager(terms)
        self._solver.setOption("incremental", "true")
        self._solver.setOption("produce-models", "true")
        self._solver.setOption("simplification", "none")
        self._solver.setOption("rlimit-per", str(effort // self._UNIT))
        self._solver.setOption("tlimit-per", str(milliseconds or 0))
        self._solver.setLogic(LOGIC)
        self._variables: set[str] = set()
        self._assumed: list[str] = []

    def add(self, text: str) -> None:
        import cvc5

        parser = cvc5.InputParser(self._solver, self._symbols)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "obligation")
        while not (command := parser.nextCommand()).isNull():
            if complaint := command.invoke(self._solver, self._symbols):
                raise RuntimeError(f"cvc5: {complaint}")
        self._variables.update(name for name, _ in _VARIABLE.findall(text))

    def push(self) -> None:
        self._solver.push()

    def pop(self) -> None:
        self._solver.pop()

    def check(self, assumed: Iterable[str] = ()) -> Answer:
        self._assumed = list(assumed)
        declared = self._declared() if self._assumed else {}
        answer = self._solver.checkSatAssuming(*(declared[name] for name in self._assumed))
        return "sat" if answer.isSat() else "unsat" if answer.isUnsat() else "unknown"

    def core(self) -> list[str]:
        """All of them: to keep track of a smaller one would slow every check down."""
        return self._assumed

    def values(self) -> Values:
        variables = (pair for pair in self._declared().items() if pair[0] in self._variables)
        return {name: self._solver.getValue(term).toPythonObj() for name, term in variables}

    def work_done(self) -> int:
        used = self._solver.getStatistics()["resource::resourceUnitsUsed"]
        return int(used["value"]) * self._UNIT

    def _declared(self) -> dict[str, Any]:
        return {str(term): term for term in self._symbols.getDeclaredTerms()}
