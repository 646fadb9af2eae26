"""Finding invariants that make a conjecture inductive, by Houdini's method.

All the candidates that sample games bear out are assumed. When a step from some state breaks one,
every inductive set of candidates is true of that state and of all that follow from it, so the
candidates are weakened to admit those. If the conjecture outlasts this, it is inductive with them.

Nothing here is trusted: what it finds goes through the induction like any other claim.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice, product
from typing import NamedTuple

from zadan.prover.conjuncts import Conjecture, Conjunct
from zadan.prover.counterexamples import Counterexample
from zadan.prover.induction import Induction, InductionFailure, ProofContext, houdini
from zadan.prover.measures import Measure, Vocabulary
from zadan.prover.obligations import Solver
from zadan.prover.samples import Sampler
from zadan.prover.system import FROM_ZERO, START, STEPS, bears_on
from zadan.prover.templates import Candidate, Templates
from zadan.symbolic.solvers import Answer, Values
from zadan.symbolic.terms import Value, all_of, any_of, not_

_CASES = (START, *STEPS)
_MOST_WEAKENINGS = 200  # for one choice of measures
_EFFORT_A_CHECK, _EFFORT_A_TABLE = 20_000_000, 200_000_000  # in Z3's own units
_SMALL_TABLE, _LARGE_TABLE = 4, 6

Invariants = Mapping[int, tuple[Candidate, ...]]  # by number of players
_Statement = Conjunct | Candidate


class Inferred(NamedTuple):
    """Invariants for every table, or none at all."""

    invariants: Invariants
    failed_at: int | None = None  # the first table for which none were found
    obstacle: InductionFailure | None = None  # a step there that no candidate rules out


def infer(base: Induction, conjecture: Conjecture) -> Inferred:
    tables, invariants, found = sorted(base.context.scope.players), {}, None
    for done, players in enumerate(tables):
        base.context.progress(f"strengthening {conjecture.claim.id}", done, len(tables))
        if found is None and players >= _LARGE_TABLE:
            # What serves there is far cheaper to find, and usually serves larger tables too.
            found = _Inference(base, conjecture, _SMALL_TABLE).invariants(None)
        inference = _Inference(base, conjecture, players)
        found = inference.invariants(found)
        if found is None:
            return Inferred({}, players, inference.obstacle)
        invariants[players] = tuple(found)
    return Inferred(invariants)


def the_inferred_invariants() -> None:
    """What was found to make the claim inductive."""


def as_conjunct(context: ProofContext, conjecture: Conjecture, invariants: Invariants) -> Conjunct:
    """To be proved together with the conjecture."""
    formulas = {}
    for players, candidates in invariants.items():
        terms = Vocabulary(context.system(players), conjecture).terms
        formulas[players] = all_of(each.formula(terms.__getitem__) for each in candidates)
    first = conjecture.parts[0]
    name = f"{first.name}.inferred"
    return Conjunct(first.claim, the_inferred_invariants, name, "always", formulas)


class _CaseSolver:
    """One case, kept open while candidates come and go. It assumes the conjecture and the base."""

    def __init__(
        self,
        base: Induction,
        conjecture: Conjecture,
        players: int,
        terms: Mapping[str, Value],
        name: str,
    ) -> None:
        system, claim = base.context.system(players), conjecture.claim
        self._name, self._system = name, system
        light, self._sums = base.assumptions(players, name, conjecture.parts)
        heap = system.after(name, claim)
        self.solver = Solver(*light, not claim.from_zero or heap[FROM_ZERO], effort=_EFFORT_A_CHECK)
        self.values: Values = {}  # of the last check that failed
        after = cache(lambda name: system.moved(terms[name], claim, heap))
        self._before = cache(lambda candidate: candidate.formula(terms.__getitem__))
        self._after = cache(lambda candidate: candidate.formula(after))

    def assume_sums(self) -> bool:
        """The counts of the cards slow every check down. False if they were assumed already."""
        sums, self._sums = self._sums, []
        self.solver.assume(*sums)
        return bool(sums)

    def check(
        self, goals: Sequence[_Statement], assumed: Sequence[Candidate]
    ) -> tuple[Answer, list[Candidate]]:
        """Whether any of the goals can fail. If not, assumptions that are enough."""
        premises = {self._before(each): each for each in assumed if self._name != START}
        formulas = [
            self._goal(goal) if isinstance(goal, Conjunct) else self._after(goal) for goal in goals
        ]
        kept = [premises[each] for each in formulas if each in premises]
        failures = [not_(each) for each in formulas if each is not True and each not in premises]
        if not failures:
            return "unsat", kept
        answer, self.values, core = self.solver.check(any_of(failures), *premises, model=True)
        return answer, [each for term, each in premises.items() if term in core or each in kept]

    def _goal(self, part: Conjunct) -> Value:
        return not bears_on(self._name, part) or self._system.goal(part, self._name)

    def fewest_more(
        self, goal: _Statement, assumed: list[Candidate], others: list[Candidate]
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


class _Inference:
    """For one table. After a failure, `obstacle` is the last step that was seen to break a part."""

    def __init__(self, base: Induction, conjecture: Conjecture, players: int) -> None:
        self.base, self.conjecture, self.players = base, conjecture, players
        self.vocabulary = vocabulary = Vocabulary(base.context.system(players), conjecture)
        self.terms = vocabulary.terms
        self.sampler = Sampler(base.context.scope, conjecture.claim, vocabulary, self.terms)
        self.obstacle: InductionFailure | None = None
        self._earlier_work = 0
        self._reopen()

    def invariants(self, earlier: Sequence[Candidate] | None) -> list[Candidate] | None:
        """Those of an `earlier` table are tried first, and then their measures."""
        names = {name for each in earlier or () for name in each.names}
        if earlier is not None and names <= self.terms.keys():
            if any(
                self.vocabulary.measures[name].needs_sums
                for name in names & self.vocabulary.measures.keys()
            ):
                self._assume_sums()
            failures = self._failures(_CASES, earlier)
            if all(failure.values is None for failure in failures):
                return list(earlier)
        if self.sampler.has_a_disproof() or not self.sampler.games():
            return None
        familiar = [each for each in self.vocabulary.measures.values() if each.name in names]
        choices = dict.fromkeys(map(tuple, [familiar, *self.vocabulary.choices]))
        for measures in filter(None, choices):
            self._earlier_work = self._work_done()
            if self._earlier_work > _EFFORT_A_TABLE:
                break
            self._reopen()
            if (found := self._inductive(measures)) is not None:
                return self._needed(found)
        return None

    def _reopen(self) -> None:
        """Old candidates would slow the solvers down."""
        self._open = partial(_CaseSolver, self.base, self.conjecture, self.players, self.terms)
        self._solvers: dict[str, _CaseSolver] = {}

    def _solver(self, case: str) -> _CaseSolver:
        if case not in self._solvers:
            self._solvers[case] = self._open(case)
        return self._solvers[case]

    def _assume_sums(self) -> bool:
        """False if they were assumed already."""
        return sum(self._solver(case).assume_sums() for case in STEPS) > 0

    def _work_done(self) -> int:
        return self._earlier_work + sum(each.solver.work for each in self._solvers.values())

    def _inductive(self, measures: Sequence[Measure]) -> list[Candidate] | None:
        templates = Templates(self.vocabulary, list(self.terms), measures, self.sampler.games())
        cases = list(_CASES)
        if any(each.needs_sums for each in measures):
            self._assume_sums()
        inductive: list[list[Candidate]] = []

        def first_failure() -> list[InductionFailure]:
            candidates = templates.candidates()
            failures = list(islice(self._failures(cases, candidates), 1))
            inductive[:] = [] if failures else [candidates]
            return failures

        def weaken(failure: InductionFailure) -> bool:
            """False if they cannot be, which ends the loop."""
            if failure.values is None or self._work_done() > _EFFORT_A_TABLE:
                return False
            cases.sort(key=failure.case.__ne__)
            rows = self.sampler.onward(Counterexample(self.base.context.scope, failure))
            if rows is not None:
                templates.admit(rows)
            elif not self._assume_sums():
                self._note_obstacle(templates.candidates())
                return False
            return True

        deque(islice(houdini(first_failure, weaken), _MOST_WEAKENINGS), maxlen=0)
        return next(iter(inductive), None)

    def _failures(
        self, cases: Sequence[str], candidates: Sequence[Candidate]
    ) -> Iterator[InductionFailure]:
        """The conjecture is hardest, and comes last. If it is too hard, the induction decides."""
        parts = self.conjecture.parts
        groups: list[Sequence[_Statement]] = [candidates, *([part] for part in parts)]
        for goals, case in product(groups, cases):
            solver = self._solver(case)
            answer, _ = solver.check(goals, candidates)
            if answer == "sat" or (answer == "unknown" and goals is candidates):
                part = goals[0] if goals and isinstance(goals[0], Conjunct) else parts[0]
                values = solver.values if answer == "sat" else None
                yield InductionFailure(part, {}, self.players, case, values)

    def _note_obstacle(self, candidates: Sequence[Candidate]) -> None:
        for part, case in product(self.conjecture.parts, _CASES):
            if self._solver(case).check([part], candidates)[0] == "sat":
                values = self._solver(case).values
                self.obstacle = InductionFailure(part, {}, self.players, case, values)
                return

    def _needed(self, inductive: list[Candidate]) -> list[Candidate]:
        """A few of them that are enough. The simplest are the likeliest to serve other tables."""
        needed: list[Candidate] = []
        pending: list[_Statement] = list(self.conjecture.parts)
        for goal in pending:
            for case in STEPS:
                rest = [each for each in inductive if each not in needed]
                more = self._solver(case).fewest_more(goal, needed, rest)
                if more is None:
                    return inductive
                needed += more
                pending += more
        return needed
