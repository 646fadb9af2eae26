"""Finding invariants that make a conjecture inductive, by Houdini's method.

All the candidates that sample games bear out are assumed. When a step from some state breaks one,
every inductive set of candidates is true of that state and of all that follow from it, so the
candidates are weakened to admit those. If the conjecture outlasts this, it is inductive with them.

Nothing here is trusted: what it finds goes through the induction like any other claim.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import islice, product
from random import Random

from zadan.claims.claim import Claim
from zadan.claims.history import Step
from zadan.game.opening import Opening
from zadan.prover.conjuncts import Conjecture, Conjunct
from zadan.prover.counterexamples import Counterexample
from zadan.prover.induction import Induction, InductionFailure, houdini
from zadan.prover.measures import Measure, Vocabulary, choices_of_measures
from zadan.prover.obligations import Solver
from zadan.prover.observing import Recorder, Row
from zadan.prover.scope import Scope
from zadan.prover.system import DEALT, FROM_ZERO, HISTORY, START, STEPS, bears_on, notes_of
from zadan.prover.templates import Candidate, Templates
from zadan.rules.pieces import DRAW, DRAWING, KINDS, NOBODY
from zadan.search.finder import play_on, random_opening
from zadan.search.players import Wanderer
from zadan.search.traces import DeadEnd, Draft, Playthrough
from zadan.symbolic.solvers import Answer, Values
from zadan.symbolic.terms import Value, all_of, any_of, not_

# One case of the induction, kept open while candidate invariants come and go.

_EFFORT_A_CHECK = 20_000_000  # for one check, in Z3's own units

Statement = Conjunct | Candidate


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
        cases, claim = base.context.system(players), conjecture.claim
        self._name, self._cases = name, cases
        light, self._sums = base.assumptions(players, name, conjecture.parts)
        heap = cases.after(name, claim)
        self.z3 = Solver(*light, not claim.from_zero or heap[FROM_ZERO], effort=_EFFORT_A_CHECK)
        self.values: Values = {}  # of the last check that failed
        after = cache(lambda name: cases.moved(terms[name], claim, heap))
        self._before = cache(lambda candidate: candidate.formula(terms.__getitem__))
        self._after = cache(lambda candidate: candidate.formula(after))

    def assume_sums(self) -> bool:
        """The counts of the cards slow every check down. False if they were assumed already."""
        sums, self._sums = self._sums, []
        self.z3.assume(*sums)
        return bool(sums)

    def check(
        self, goals: Sequence[Statement], assumed: Sequence[Candidate]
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
        answer, self.values, core = self.z3.check(any_of(failures), *premises, model=True)
        return answer, [each for term, each in premises.items() if term in core or each in kept]

    def _goal(self, part: Conjunct) -> Value:
        return not bears_on(self._name, part) or self._cases.goal(part, self._name)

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


# States for candidate invariants to fit: of real games, and of games from a solver's state.

_GAME_LENGTHS = (8,) * 20 + (25,) * 12 + (80,) * 8 + (250,) * 4
_MOVES_ONWARD = 25
_WAYS_ONWARD = 3


class Sampler:
    def __init__(
        self, scope: Scope, claim: Claim, vocabulary: Vocabulary, terms: Mapping[str, Value]
    ) -> None:
        self._scope, self._claim, self._players = scope, claim, vocabulary.players
        self._random = Random(0)
        read = vocabulary.variables.reader(list(terms.values()))
        self._recorder = partial(Recorder, claim, read)

    def games(self) -> list[set[Row]]:
        return [game.goal.rows for game in self._played]

    def disproof(self) -> Draft | None:
        """A sample game that happens to break the claim."""
        return next((game.draft() for game in self._played if game.goal.is_reached), None)

    def onward(self, found: Counterexample) -> set[Row] | None:
        """One state from the solver gives many. None if the claim fails in one of them."""
        opening = Opening(self._players, found.profile)
        start = self._recorder(self._played[0].opening)
        start.rules, start.breaches, start.witnessed = opening.rules, {}, set()
        start.state, start.history, start.dealt = (
            found.state(),
            *map(found.record, (HISTORY, DEALT)),
        )
        start.notes = dict.fromkeys(start.notes, *map(found.record, notes_of(self._claim)))
        start.rows = {start.row()}
        if found.failure.case != START:
            with suppress(IndexError):
                start.take(found.step())
        for _ in range(_WAYS_ONWARD):
            recorder = start.copy()  # it shares the rows
            with suppress(DeadEnd, IndexError):
                self._play_on(recorder, opening)
            if recorder.is_reached:
                return None
        return start.rows

    def _play_on(self, recorder: Recorder, opening: Opening) -> None:
        for _ in range(_MOVES_ONWARD):
            cards = [card for card in range(KINDS) if recorder.state.pile[card] > 0]
            if recorder.state.phase == DRAWING and cards:
                recorder.take(Step(DRAW, NOBODY, self._random.choice(cards)))
        game = Playthrough(opening, lambda _: recorder)
        game.table = game.table.at(recorder.state)
        play_on(game, Wanderer(self._random), _MOVES_ONWARD)

    @cached_property
    def _played(self) -> list[Playthrough[Recorder]]:
        games, random, scores = [], self._random, not self._claim.from_zero
        for length in _GAME_LENGTHS:
            profile = self._scope.any_profile(random)
            opening = random_opening(self._players, profile, random, scores=scores)
            with suppress(DeadEnd):
                games.append(Playthrough(opening, self._recorder))
                play_on(games[-1], Wanderer(random), length)
        return games


# Finding invariants that make a conjecture inductive, by Houdini's method.

_CASES = (START, *STEPS)
_MOST_WEAKENINGS = 200  # for one choice of measures
_EFFORT = 200_000_000  # for one table, in Z3's own units


class Houdini:
    """For one table. After a failure, `obstacle` is the last step that was seen to break a part."""

    def __init__(self, base: Induction, conjecture: Conjecture, players: int) -> None:
        self.base, self.conjecture, self.players = base, conjecture, players
        self.vocabulary = vocabulary = Vocabulary(base.context.system(players), conjecture)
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
        return self._earlier_work + sum(each.z3.work for each in self._solvers.values())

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
            if failure.values is None or self._work_done() > _EFFORT:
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
        groups: list[Sequence[Statement]] = [candidates, *([part] for part in parts)]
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


# Strengthening a conjecture at every table, with invariants that Houdini finds.

_SMALL_TABLE = 4


def the_inferred_invariants() -> None:
    """What was found to make the claim inductive."""


@dataclass
class Strengthening:
    """It has a `part` to prove with the conjecture, unless it failed at some table."""

    part: Conjunct | None = None
    invariants: dict[int, tuple[str, ...]] = field(default_factory=dict)  # by table, in words
    obstacle: InductionFailure | None = None
    disproof: Draft | None = None  # if a sample game happened on one


def strengthen(base: Induction, conjecture: Conjecture) -> Strengthening:
    result, found, counts = Strengthening(), None, sorted(base.context.scope.players)
    formulas: dict[int, Value] = {}
    first_large = next((players for players in counts if players >= _SMALL_TABLE), None)
    for done, players in enumerate(counts):
        base.context.progress(f"strengthening {conjecture.claim.id}", done, len(counts))
        if players == first_large != _SMALL_TABLE:
            # What serves there is far cheaper to find, and usually serves larger tables too.
            found = Houdini(base, conjecture, _SMALL_TABLE).invariants(found)
        houdini = Houdini(base, conjecture, players)
        found = houdini.invariants(found)
        if found is None:
            return Strengthening(obstacle=houdini.obstacle, disproof=houdini.sampler.disproof())
        term = houdini.terms.__getitem__
        formulas[players] = all_of(each.formula(term) for each in found)
        result.invariants[players] = tuple(map(str, found))
    first = conjecture.parts[0]
    name = f"{first.name}.inferred"
    result.part = Conjunct(first.claim, the_inferred_invariants, name, "always", formulas)
    return result
