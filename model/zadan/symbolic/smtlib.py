"""Terms as SMT-LIB text."""

import sys
from functools import reduce
from operator import or_

from zadan.symbolic.rewriting import Range, Rewriter, one_value_each, range_of
from zadan.symbolic.terms import Term, Value

_DEEPEST_TERM = 1_000_000


class Writer:
    """Writes each term once, as a definition, however many formulas share it.

    A formula comes with the evident facts about its terms. They are true whatever the variables
    are, so they change no answer, and they spare a solver many cases.
    """

    def __init__(self) -> None:
        self._declarations: list[str] = []
        self._definitions: list[str] = []
        self._names: dict[Term, str] = {}
        self._rewriter = Rewriter()
        self._ranges: dict[Term, Range] = {}
        self._facts: list[tuple[Term, str]] = []
        self._inside: dict[Value, int] = {}  # the facts about the parts of each term, as bits

    def take_text(self) -> str:
        """What has been written since the text was last taken."""
        text = "\n".join([*self._declarations, *self._definitions, ""])
        self._declarations, self._definitions = [], []
        return text

    def define_premise(self, name: str, formula: Value) -> None:
        facts = self.evident_facts(formula)
        self._define(name, "Bool", f"(and {self.name(formula)} {facts})")

    def define_goal(self, name: str, formula: Value) -> None:
        facts = self.evident_facts(formula)
        self._define(name, "Bool", f"(or {self.name(formula)} (not {facts}))")

    def define_switch(self, name: str, formula: Value) -> None:
        """A variable that implies the formula, so that one check can assume it and the next not."""
        facts = self.evident_facts(formula)
        self._declarations.append(f"(declare-fun {name} () Bool)")
        self._definitions.append(f"(assert (=> {name} (and {self.name(formula)} {facts})))")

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
        facts = [*map(self.name, one_value_each(known)), *known.values()]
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
        if not term.is_bool and (bounds := range_of(term, self._ranges)):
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
