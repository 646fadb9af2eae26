"""A case as SMT-LIB, once it is known under which readings each part is in doubt."""

from collections.abc import Iterable, Mapping, Sequence

from zadan.claims.counting import CARD_COUNTS
from zadan.prover.obligations import Case
from zadan.prover.parts import Part
from zadan.prover.queries import agreeing
from zadan.prover.scope import Readings
from zadan.symbolic.rewriting import is_long_sum
from zadan.symbolic.smtlib import Writer
from zadan.symbolic.solvers import LOGIC, assertions

# The readings under which a part is neither assumed nor to be shown.
Exceptions = Mapping[Part, Sequence[Readings]]


def is_given_up(part: Part, exceptions: Exceptions) -> bool:
    return not all(exceptions.get(part, ()))


def open_goals(case: Case) -> list[Part]:
    """Without those that are plainly true, or are premises."""
    goals = case.goals.items()
    return [
        part for part, goal in goals if goal is not True and goal is not case.premises.get(part)
    ]


class CaseText:
    """The definitions of a case, for these of its goals."""

    def __init__(self, case: Case, goals: Sequence[Part]) -> None:
        self.players, self.name = case.players, case.name
        self._premises, self._goals = list(case.premises), goals
        self._sums = {
            part
            for part in (*case.premises, *goals)
            if part.claim == CARD_COUNTS or is_long_sum(case.premises.get(part, True))
        }
        self.counting_goals = frozenset(part.name for part in goals if part in self._sums)
        self.writer = Writer()
        self.writer.define_premise("given", case.given)
        for part, formula in case.premises.items():
            self.writer.define_premise(f"before.{part.name}", formula)
        for part in goals:
            self.writer.define_goal(f"goal.{part.name}", case.goals[part])
        self.definitions = self.writer.take_text() + assertions(["given"])

    def premises(self, exceptions: Exceptions, sums: bool) -> tuple[str, ...]:
        parts = [part for part in self._premises if (part in self._sums) == sums]
        return tuple(_formulas("before", parts, exceptions).values())

    def goals(self, exceptions: Exceptions) -> dict[str, str]:
        return _formulas("goal", self._goals, exceptions)


def _formulas(prefix: str, parts: Iterable[Part], exceptions: Exceptions) -> dict[str, str]:
    formulas = {}
    for part in parts:
        excepted, formula = exceptions.get(part, ()), f"{prefix}.{part.name}"
        if all(excepted):
            options = " ".join(map(agreeing, excepted))
            formulas[part.name] = f"(or {options} {formula})" if excepted else formula
    return formulas


def standalone(case: Case, claim: str, exceptions: Exceptions) -> str:
    """One claim's obligation as a whole file, which is `unsat` if it holds.

    A part that was given up under every reading is put back here, so that its failure can be seen.
    """
    parts = [part for part in case.goals if part.claim.id == claim]
    given_up = [part for part in parts if is_given_up(part, exceptions)]
    exceptions = {part: sets for part, sets in exceptions.items() if part not in given_up}
    text = CaseText(case, parts)
    premises = text.premises(exceptions, False) + text.premises(exceptions, True)
    goals = " ".join(text.goals(exceptions).values())
    legend = "".join(
        f"; {part.name}: {'never ' * (part.kind == 'sometimes')}{part.function.__name__!a}\n"
        for part in parts
    )
    return (
        f"; {claim}, {case.players} players, case {case.name}. unsat means that it holds.\n{legend}"
        f"(set-logic {LOGIC})\n(set-info :status {'unknown' if given_up else 'unsat'})\n"
        f"{text.definitions}{assertions([*premises, f'(not (and true {goals}))'])}(check-sat)\n"
    )
