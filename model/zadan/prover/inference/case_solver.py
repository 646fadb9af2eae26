"""One case of the induction, kept open while candidate invariants come and go."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count

from zadan.prover.case_text import CaseText
from zadan.prover.induction import Induction
from zadan.prover.inference.templates import Candidate
from zadan.prover.obligations import START
from zadan.prover.parts import Conjecture, Part
from zadan.prover.transitions import FROM_ZERO
from zadan.symbolic.solvers import Z3, Answer, assertions
from zadan.symbolic.terms import Value, not_

_EFFORT = 20_000_000  # for one check, in Z3's own units

Statement = Part | Candidate


class CaseSolver:
    """The conjecture, and what the base has proved, are assumed before the step."""

    def __init__(
        self,
        base: Induction,
        conjecture: Conjecture,
        players: int,
        terms: Mapping[str, Value],
        name: str,
    ) -> None:
        cases, claim = base.context.cases(players), conjecture.claim
        assumed = [part for part in base.proved(players) if part not in conjecture.parts]
        self._case = cases.case(name, conjecture.parts, assumed)
        self._text, self.z3 = CaseText(self._case, ()), Z3(_EFFORT)
        exceptions = base.exceptions(players)
        exceptions = {part: exceptions[part] for part in assumed}
        self._sums = self._text.premises(exceptions, sums=True)
        self.z3.add(
            self._text.definitions + assertions(self._text.premises(exceptions, sums=False))
        )

        self._switches: dict[Value, str] = {}
        self._checks = count()
        heap = cases.after(name, claim)
        if claim.from_zero:
            switch = self._switch(heap[FROM_ZERO])
            self.z3.add(self._text.writer.take_text() + assertions([switch]))
        after = cache(lambda name: cases.moved(terms[name], claim, heap))
        self._before = cache(lambda candidate: candidate.formula(terms.__getitem__))
        self._after = cache(lambda candidate: candidate.formula(after))

    def assume_sums(self) -> bool:
        """The counts of the cards slow every check down. False if they were assumed already."""
        sums, self._sums = self._sums, ()
        self.z3.add(assertions(sums))
        return bool(sums)

    def check(
        self, goals: Sequence[Statement], assumed: Sequence[Candidate]
    ) -> tuple[Answer, list[Candidate]]:
        """Whether any of the goals can fail. If not, assumptions that are enough."""
        premises = {self._before(each): each for each in assumed if self._case.name != START}
        formulas = [
            self._case.goals.get(goal, True) if isinstance(goal, Part) else self._after(goal)
            for goal in goals
        ]
        kept = [premises[each] for each in formulas if each in premises]
        failures = [not_(each) for each in formulas if each is not True and each not in premises]
        if not failures:
            return "unsat", kept
        switches = {self._switch(formula): each for formula, each in premises.items()}
        # Each failure has a switch of its own, so that what Z3 has learnt of it still applies.
        fails, options = f"fails.{next(self._checks)}", " ".join(map(self._switch, failures))
        either = f"(declare-fun {fails} () Bool)(assert (=> {fails} (or {options})))"
        self.z3.add(self._text.writer.take_text() + either)
        answer = self.z3.check([fails, *switches])
        core = set(self.z3.core()) if answer == "unsat" else ()
        return answer, [each for name, each in switches.items() if name in core or each in kept]

    def fewest_more(
        self, goal: Statement, assumed: list[Candidate], others: list[Candidate]
    ) -> list[Candidate] | None:
        """Which of the others the goal needs as well, the earliest for choice. None if in doubt."""
        for size in dict.fromkeys((0, len(others) // 4, len(others) // 2, len(others))):
            answer, core = self.check([goal], assumed + others[:size])
            if answer != "sat":
                break
        if answer != "unsat":
            return None
        more = [each for each in core if each not in assumed]
        for spare in more[::-1]:
            if spare in more:
                answer, core = self.check([goal], assumed + [x for x in more if x != spare])
                more = [x for x in core if x not in assumed] if answer == "unsat" else more
        return more

    def _switch(self, formula: Value) -> str:
        if formula not in self._switches:
            self._switches[formula] = f"switch.{len(self._switches)}"
            self._text.writer.define_switch(self._switches[formula], formula)
        return self._switches[formula]
