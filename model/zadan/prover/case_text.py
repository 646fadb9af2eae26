"""A case as SMT-LIB, once it is known under which readings each part is in doubt."""

from collections.abc import Iterable, Mapping, Sequence

from zadan.claims.counting import CARD_COUNTS
from zadan.prover.obligations import Case, Part
from zadan.prover.queries import agreeing, assertions
from zadan.prover.scope import Readings
from zadan.symbolic.rewriting import is_long_sum
from zadan.symbolic.smtlib import Writer
from zadan.symbolic.solvers import LOGIC

# The readings under which a part is neither assumed nor to be shown.
Exceptions = Mapping[Part, Sequence[Readings]]


class CaseText:
    """The definitions of a case. A goal that is plainly true, or is a premise, is left out."""

    def __init__(self, case: Case, goals: Iterable[Part] | None = None) -> None:
        self.players, self.name = case.players, case.name
        self._premises = {part: is_long_sum(formula) for part, formula in case.premises.items()}
        self._goals = list(goals or ()) or [
            part
            for part, formula in case.goals.items()
            if formula is not True and formula is not case.premises.get(part)
        ]
        self.counting_goals = frozenset(
            part.name
            for part in self._goals
            if part.claim == CARD_COUNTS.id or is_long_sum(case.premises.get(part, True))
        )
        writer = Writer()
        writer.define_premise("given", case.given)
        for part, formula in case.premises.items():
            writer.define_premise(f"before.{part.name}", formula)
        for part in self._goals:
            writer.define_goal(f"goal.{part.name}", case.goals[part])
        self.definitions = writer.take_text() + assertions(["given"])

    def premises(self, exceptions: Exceptions, sums: bool) -> tuple[str, ...]:
        parts = [part for part, is_one in self._premises.items() if is_one == sums]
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


def standalone(case: Case, claim: str, exceptions: Exceptions) -> str | None:
    """One claim's obligation as a whole file, which is `unsat` if it holds. None if it has none.

    A part that was given up under every reading is put back here, so that its failure can be seen.
    """
    parts = [part for part in case.goals if part.claim == claim]
    if not parts:
        return None
    given_up = [part for part in parts if not all(exceptions.get(part, ()))]
    exceptions = {part: sets for part, sets in exceptions.items() if part not in given_up}
    script = CaseText(case, parts)
    premises = script.premises(exceptions, False) + script.premises(exceptions, True)
    goals = " ".join(script.goals(exceptions).values())
    legend = "".join(f"; {part.name}: {part.function.__name__!a}\n" for part in parts)
    return (
        f"; {claim}, {case.players} players, case {case.name}. unsat means that it holds.\n{legend}"
        f"(set-logic {LOGIC})\n(set-info :status {'unknown' if given_up else 'unsat'})\n"
        f"{script.definitions}{assertions([*premises, f'(not (and true {goals}))'])}(check-sat)\n"
    )
