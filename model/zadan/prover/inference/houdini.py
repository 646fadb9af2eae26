"""Finding invariants that make a conjecture inductive, by Houdini's method.

All the candidates that sample games bear out are assumed. When a step from some state breaks one,
every inductive set of candidates is true of that state and of all that follow from it, so the
candidates are weakened to admit those. If the conjecture outlasts this, it is inductive with them.

Nothing here is trusted: what it finds goes through the induction like any other claim.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from zadan.prover.counterexamples import Counterexample
from zadan.prover.induction import Induction, InductionFailure
from zadan.prover.inference.case_solver import CaseSolver, Statement
from zadan.prover.inference.measure_sets import choices_of_measures
from zadan.prover.inference.sample_states import Sampler
from zadan.prover.inference.templates import Candidate, Templates
from zadan.prover.obligations import START, STEPS
from zadan.prover.parts import Conjecture, Part
from zadan.prover.state_measures import Measure
from zadan.prover.vocabulary import Vocabulary

_CASES = (START, *STEPS)
_MOST_WEAKENINGS = 200  # for one choice of measures
_EFFORT = 200_000_000  # for one table, in Z3's own units


class Houdini:
    """For one table. After a failure, `obstacle` is the last step that was seen to break a part."""

    def __init__(self, base: Induction, conjecture: Conjecture, players: int) -> None:
        self.base, self.conjecture, self.players = base, conjecture, players
        self.vocabulary = vocabulary = Vocabulary(base.context.cases(players), conjecture)
        self._choices = choices_of_measures(vocabulary)
        self._measures = {each.name: each for choice in self._choices for each in choice}
        self.terms = vocabulary.conditions | {name: x.term for name, x in self._measures.items()}
        self.sampler = Sampler(base.context.scope, conjecture.claim, vocabulary, self.terms)
        self.obstacle: InductionFailure | None = None
        self._earlier_work = 0
        self._reopen()

    def invariants(self, earlier: Sequence[Candidate] | None) -> list[Candidate] | None:
        """Those of an `earlier` table are tried first, and then their measures."""
        names = {name for each in earlier or () for name in each.names}
        if earlier is not None and names <= self.terms.keys():
            if any(self._measures[name].needs_sums for name in names & self._measures.keys()):
                self._assume_sums()
            failures = self._failures(_CASES, earlier)
            if all(failure.values is None for failure in failures):
                return list(earlier)
        if self.sampler.disproof() or not self.sampler.games():
            return None
        familiar = [each for each in self._measures.values() if each.name in names]
        choices = dict.fromkeys(map(tuple, [familiar, *self._choices]))
        for measures in filter(None, choices):
            self._earlier_work = self._work_done()
            if self._earlier_work > _EFFORT:
                break
            self._reopen()
            if (found := self._inductive(measures)) is not None:
                return self._needed(found)
        return None

    def _reopen(self) -> None:
        """Old candidates would slow the solvers down."""
        self._open = partial(CaseSolver, self.base, self.conjecture, self.players, self.terms)
        self._solvers: dict[str, CaseSolver] = {}

    def _solver(self, case: str) -> CaseSolver:
        if case not in self._solvers:
            self._solvers[case] = self._open(case)
        return self._solvers[case]

    def _assume_sums(self) -> bool:
        """False if they were assumed already."""
        return sum(self._solver(case).assume_sums() for case in STEPS) > 0

    def _work_done(self) -> int:
        return self._earlier_work + sum(each.z3.work_done() for each in self._solvers.values())

    def _inductive(self, measures: Sequence[Measure]) -> list[Candidate] | None:
        templates = Templates(self.vocabulary, list(self.terms), measures, self.sampler.games())
        cases = list(_CASES)
        if any(each.needs_sums for each in measures):
            self._assume_sums()
        for _ in range(_MOST_WEAKENINGS):
            candidates = templates.candidates()
            failure = next(self._failures(cases, candidates), None)
            if failure is None:
                return candidates
            if failure.values is None or self._work_done() > _EFFORT:
                return None
            rows = self.sampler.onward(Counterexample(self.base.context.scope, failure))
            if rows is not None:
                templates.admit(rows)
            elif not self._assume_sums():
                self._note_obstacle(candidates)
                return None
            cases.sort(key=failure.case.__ne__)
        return None

    def _failures(
        self, cases: Sequence[str], candidates: Sequence[Candidate]
    ) -> Iterator[InductionFailure]:
        """The conjecture is hardest, and comes last. If it is too hard, the induction decides."""
        parts = self.conjecture.parts
        groups: list[Sequence[Statement]] = [candidates, *([part] for part in parts)]
        for goals, case in product(groups, cases):
            solver = self._solver(case)
            answer, _ = solver.check(goals, candidates)
            if answer == "sat" or (answer == "unknown" and goals is candidates):
                part = goals[0] if goals and isinstance(goals[0], Part) else parts[0]
                values = solver.z3.values() if answer == "sat" else None
                yield InductionFailure(part, {}, self.players, case, values)

    def _note_obstacle(self, candidates: Sequence[Candidate]) -> None:
        for part, case in product(self.conjecture.parts, _CASES):
            if self._solver(case).check([part], candidates)[0] == "sat":
                values = self._solver(case).z3.values()
                self.obstacle = InductionFailure(part, {}, self.players, case, values)
                return

    def _needed(self, inductive: list[Candidate]) -> list[Candidate]:
        """A few of them that are enough. The simplest are the likeliest to serve other tables."""
        needed: list[Candidate] = []
        pending: list[Statement] = list(self.conjecture.parts)
        for goal in pending:
            for case in STEPS:
                rest = [each for each in inductive if each not in needed]
                more = self._solver(case).fewest_more(goal, needed, rest)
                if more is None:
                    return inductive
                needed += more
                pending += more
        return needed
