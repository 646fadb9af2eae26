"""Terms as SMT-LIB text, in the form that solvers find easiest."""

from zadan.prover.rewriting import Rewriter, one_value_each, ranges
from zadan.prover.terms import Term, Value


class Writer:
    """Writes each term once, as a definition, however many formulas share it."""

    def __init__(self) -> None:
        self.declarations: list[str] = []
        self.definitions: list[str] = []
        self._names: dict[Term, str] = {}
        self._rewriter = Rewriter()

    def text(self) -> str:
        facts = [f"(assert {fact})" for fact in self.evident_facts()]
        return "\n".join([*self.declarations, *self.definitions, *facts, ""])

    def evident_facts(self) -> list[str]:
        """Formulas that are true whatever the variables are, and that spare a solver cases."""
        terms = list(self._names)
        bounds = [
            f"(<= {_constant(low)} {self._names[term]} {_constant(high)})"
            for term, (low, high) in ranges(terms).items()
            if term.op == "ite"
        ]
        return bounds + [self.name(fact) for fact in one_value_each(terms)]

    def define(self, name: str, formula: Value) -> None:
        self.definitions.append(f"(define-fun {name} () Bool {self.name(formula)})")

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
            self.declarations.append(f"(declare-const {term.args[0]} {sort})")
            return str(term.args[0])
        if (easier := self._rewriter.easier(term)) is not term:
            return self.name(easier)
        if term.op == "+":
            parts = [self._product(*pair) for pair in term.args[1:]]
            parts += [_constant(term.args[0])] if term.args[0] else []
            body = f"(+ {' '.join(parts)})" if len(parts) > 1 else parts[0]
        else:
            body = f"({term.op} {' '.join([self.name(each) for each in term.args])})"
        if term.op == "not":
            return body
        name = f"t{len(self.definitions)}"
        self.definitions.append(f"(define-fun {name} () {sort} {body})")
        return name

    def _product(self, term: Term, factor: int) -> str:
        return self.name(term) if factor == 1 else f"(* {_constant(factor)} {self.name(term)})"


def _constant(value: int) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if value >= 0 else f"(- {-value})"
