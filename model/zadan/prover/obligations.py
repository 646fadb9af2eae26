"""Every question that zadan puts to a solver, and the cache of its answers.

Callers speak in terms, and never see a solver or its text. There are two ways to ask.

`decide` takes premises and goals, and says of each goal whether it follows. That is a fact about
the formulas alone, so each answer is kept under a digest of the premises, the goal and the solver's
version. After an edit to the rules, only the goals whose formulas changed are solved again.

A `Solver` also gives models and unsat cores. Which one it finds depends on all that it was asked
before, so its answers are kept under a digest of the whole dialogue so far. At the first question
that is new, the earlier ones are put to a real solver again. So a search that is guided by models
takes the same path with a cache as without one.

Building the formulas takes about as long as solving them. So `remembered` keeps a whole result,
under a digest of the code from which its formulas are built. Nothing is kept or looked up under a
time limit, where an answer depends on the clock.
"""

import pickle
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cache as once
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from zadan import cache, symbolic
from zadan.prover.system import encoded_functions
from zadan.symbolic.smtlib import Writer, assertions
from zadan.symbolic.solvers import Answer, Backend, SolverChoice, Values
from zadan.symbolic.terms import Value, not_
from zadan.workers import stream

T = TypeVar("T")

Z3 = SolverChoice()

# Whether goals follow from premises.


class Goal(NamedTuple):
    formula: Value
    claim: str = ""  # under whose id it is counted
    needs_sums: bool = False  # so it is not tried without them first


class Obligations(NamedTuple):
    """Each goal is to follow from the premises and the sums."""

    goals: Sequence[Goal]
    premises: Sequence[Value]
    sums: Sequence[Value] = ()  # premises that slow a solver down, and that few goals need


def decide(
    batches: Iterable[Obligations], solver: SolverChoice = Z3, executor: Executor | None = None
) -> Iterator[list[Answer]]:
    """For each batch, whether each goal can be false: `unsat` if it follows.

    A batch is one worker's task. Later ones are built and written while the workers solve.
    """
    pending: deque[tuple[Obligations, list[str], dict[str, Answer]]] = deque()

    def scripts() -> Iterator[_Script | None]:
        for batch in batches:
            premises = _key(solver, batch.premises, batch.sums)
            keys = [_digest(premises, goal.formula) for goal in batch.goals]
            known = _load(solver, keys)
            pending.append((batch, keys, known))
            yield _script(batch, [known.get(key) for key in keys], solver)

    for solved in stream(executor, _run_script, scripts()):
        batch, keys, known = pending.popleft()
        new = {keys[number]: answer for number, answer in solved.items()}
        _store(solver, new)
        _tally((goal.claim, key in known) for goal, key in zip(batch.goals, keys, strict=True))
        answers = known | new
        yield [answers[key] for key in keys]


def follows(premises: Sequence[Value], goals: Iterable[Value], effort: int) -> list[bool]:
    """For each goal, whether Z3 proves it from the premises."""
    batch = Obligations([Goal(formula) for formula in goals], premises)
    [answers] = decide([batch], replace(Z3, effort=effort))
    return [answer == "unsat" for answer in answers]


class _Script(NamedTuple):
    """The goals of a batch that are not in the cache, as text."""

    solver: SolverChoice
    premises: str  # with every definition
    sums: str
    negated_goals: Mapping[int, str]  # by their place in the batch
    need_sums: frozenset[int]


def _script(
    batch: Obligations, known: Sequence[Answer | None], solver: SolverChoice
) -> _Script | None:
    goals = {number: goal for number, goal in enumerate(batch.goals) if not known[number]}
    if not goals:
        return None
    # A goal about the sums can be a stepping stone for later ones, whichever run proved it.
    pairs = zip(batch.goals, known, strict=True)
    stones = [goal.formula for goal, answer in pairs if goal.needs_sums and answer == "unsat"]
    writer = Writer()
    premises = assertions(map(writer.formula, batch.premises))
    sums = assertions(map(writer.formula, (*batch.sums, *stones)))
    negated = {number: writer.formula(not_(goal.formula)) for number, goal in goals.items()}
    need_sums = frozenset(number for number, goal in goals.items() if goal.needs_sums)
    return _Script(solver, writer.take_text() + premises, sums, negated, need_sums)


def _run_script(script: _Script | None) -> dict[int, Answer]:
    """Each goal is tried without the sums, and again with them if it does not follow."""
    if script is None:
        return {}
    backend, goals = script.solver.open(), script.negated_goals

    def check(number: int) -> Answer:
        backend.push()
        backend.add(assertions([goals[number]]))
        answer = backend.check()
        backend.pop()
        return answer

    backend.add(script.premises)
    answers = {number: check(number) for number in goals if number not in script.need_sums}
    again = [n for n in goals if n not in answers or (script.sums and answers[n] == "sat")]
    if again:
        backend.add(script.sums)
    for number in again:
        answers[number] = check(number)
        if answers[number] == "unsat":  # it follows, so the goals after it may use it
            backend.add(assertions([f"(not {goals[number]})"]))
    return answers


# Models and unsat cores.


class Result(NamedTuple):
    answer: Answer
    values: Values  # after `sat`, if a model was asked for. One that is left out may be anything.
    core: list[Value]  # after `unsat`: those of the formulas that were enough for it


class _Question(NamedTuple):
    premises: tuple[Value, ...]  # that were assumed since the last one
    formulas: tuple[Value, ...]
    wants_model: bool


class _Reply(NamedTuple):
    answer: Answer
    values: Values
    core: list[int]  # by their place in the question
    work: int


class Solver:
    """An incremental solver. `effort` is for each check, and `work` is what all have taken."""

    def __init__(self, *premises: Value, effort: int | None = None, choice: SolverChoice = Z3):
        self.work = 0
        self._choice = replace(choice, effort=effort or choice.effort)
        self._key = _key(self._choice)
        self._premises = premises
        self._unasked: list[_Question] = []  # those that only the cache has heard
        self._backend: Backend | None = None
        self._writer = Writer()
        self._switches: dict[Value, str] = {}

    def assume(self, *premises: Value) -> None:
        """For every later check."""
        self._premises += premises

    def check(self, *formulas: Value, model: bool = False) -> Result:
        """Whether the formulas can all be true, with the premises."""
        if any(formula is False for formula in formulas):
            return Result("unsat", {}, [False])
        question, self._premises = _Question(self._premises, formulas, model), ()
        self._key = _digest(self._key, question)
        self._unasked.append(question)
        reply: _Reply | None = _load(self._choice, [self._key]).get(self._key)
        _tally([("", reply is not None)])
        if reply is None:
            *_, reply = map(self._ask, self._unasked)
            self._unasked.clear()
            _store(self._choice, {self._key: reply})
        self.work = reply.work
        return Result(reply.answer, reply.values, [formulas[number] for number in reply.core])

    def _ask(self, question: _Question) -> _Reply:
        """Each formula has a switch that implies it, so that what is learnt serves later checks."""
        backend = self._backend = self._backend or self._choice.open()
        text = assertions(map(self._writer.formula, question.premises))
        for formula in question.formulas:
            if formula not in self._switches:
                name = self._switches[formula] = f"switch.{len(self._switches)}"
                text += f"(declare-fun {name} () Bool)"
                text += assertions([f"(=> {name} {self._writer.formula(formula)})"])
        backend.add(self._writer.take_text() + text)

        switches = [self._switches[formula] for formula in question.formulas]
        answer = backend.check(switches)
        values = backend.values() if answer == "sat" and question.wants_model else {}
        needed = set(backend.core()) if answer == "unsat" else ()
        core = [number for number, name in enumerate(switches) if name in needed]
        return _Reply(answer, values, core, backend.work_done())


# Whole results.


def remembered(inputs: object, compute: Callable[[], T], solver: SolverChoice = Z3) -> T:
    """What `compute` returns. That must pickle, and depend only on the inputs and zadan's code.

    Functions count as they are loaded, and so do the rules: a mutant is not taken for the original.
    """
    key = _key(solver, cache.key_of(encoded_functions(), inputs))
    result: T
    if kept := _load(solver, [key]).get(key):
        result, claims = kept
        _tally((claim, True) for claim in claims.elements())
        return result
    with counting() as count:
        result = compute()
    if cache.is_source_as_loaded():
        _store(solver, {key: (result, count.by_claim())})
    return result


# How much came from the cache.


class Count:
    """Of obligations. One that was answered by a remembered result counts as cached."""

    def __init__(self) -> None:
        self.seen: Counter[tuple[str, bool]] = Counter()  # by claim, and whether it was cached

    @property
    def solved(self) -> int:
        return self.seen.total() - self.cached

    @property
    def cached(self) -> int:
        return sum(number for (_, is_cached), number in self.seen.items() if is_cached)

    def of(self, claim: str) -> tuple[int, int]:
        """How many of its own obligations were solved, and how many were cached."""
        return self.seen[claim, False], self.seen[claim, True]

    def by_claim(self) -> Counter[str]:
        return Counter(claim for claim, _ in self.seen.elements())


_counts: ContextVar[tuple[Count, ...]] = ContextVar("counts", default=())


@contextmanager
def counting() -> Iterator[Count]:
    """Of all that this thread asks meanwhile, whichever worker solves it."""
    token = _counts.set((*_counts.get(), count := Count()))
    try:
        yield count
    finally:
        _counts.reset(token)


def _tally(obligations: Iterable[tuple[str, bool]]) -> None:
    seen = Counter(obligations)
    for count in _counts.get():
        count.seen += seen


# Keys and entries.


def _digest(*values: object) -> str:
    """A term's `repr` stands for the whole term."""
    return sha256(repr(values).encode()).hexdigest()


def _key(solver: SolverChoice, *values: object) -> str:
    return _digest(_translation_digest(), solver, solver.version, *values)


@once
def _translation_digest() -> str:
    """Of the code between a term and an answer, so that a fix to it makes every answer stale."""
    files = [Path(__file__), *sorted(Path(symbolic.__file__).parent.glob("[a-z]*.py"))]
    return _digest([file.read_bytes() for file in files])


def _load(solver: SolverChoice, keys: Sequence[str]) -> dict[str, Any]:
    rows = {} if solver.seconds else cache.load_rows(keys)
    return {key: pickle.loads(content) for key, content in rows.items()}


def _store(solver: SolverChoice, entries: Mapping[str, object]) -> None:
    if entries and not solver.seconds:
        cache.store_rows({key: pickle.dumps(value) for key, value in entries.items()})
