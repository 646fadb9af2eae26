"""The game as a transition system: the rules and the claims, run on unknowns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from zadan.catalog import QUESTIONS
from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, begin_history, observe
from zadan.errors import InputError
from zadan.game.profile import to_rules
from zadan.game.words import MOVES
from zadan.prover.conjuncts import BOUNDS, Part
from zadan.prover.scope import Scope
from zadan.rules import clause
from zadan.rules.finish import target
from zadan.rules.legal import refusal
from zadan.rules.pieces import DEAL, DRAW, GUESS, KINDS, NO_CARD, NOBODY, PROPOSE
from zadan.rules.round import take_step
from zadan.rules.setup import set_up
from zadan.rules.state import BySeat, Rules, State
from zadan.symbolic.executor import IN_BOUNDS, Executor, Watcher
from zadan.symbolic.memory import Heap, Struct, cells_of, filled
from zadan.symbolic.terms import (
    Term,
    Value,
    all_of,
    and_,
    equal,
    is_bool,
    ite,
    not_,
    or_,
    substitute,
    variable,
    within,
)

# The game as a transition system: the rules and the claims, run on unknowns.


@dataclass
class Dealt:
    """A ghost variable, for inferred invariants: the scores as they stood at the last deal."""

    scores: BySeat[int]


def note_the_deal(before: State, step: Step, rules: Rules, dealt: Dealt) -> None:
    if step.move == DEAL:
        for seat in range(rules.players):
            dealt.scores[seat] = before.scores[seat]


RULES = Struct("rules", Rules)
BEFORE = Struct("before", State)
STEP = Struct("step", Step)
GAME = Struct("game", State)
HISTORY = Struct("history", History)
DEALT = Struct("dealt", Dealt)

# In a heap: whether the game began with no points, and whether `take_notes` has kept in bounds.
FROM_ZERO = "from_zero"
_NOTED_IN_BOUNDS = "noted in bounds"

# Makes a value from its name and type: a variable, or that variable's value in a counterexample.
Unknowns = Callable[[str, Any], Value]


def notes_of(claim: Claim) -> list[Struct]:
    return [Struct(f"notes.{claim.id}", claim.notes)] if claim.notes else []


def changing(claim: Claim) -> list[Struct]:
    """All that a step can change, as far as this claim is concerned."""
    return [GAME, HISTORY, DEALT, *notes_of(claim)]


def rules_heap(scope: Scope, players: int, unknown: Unknowns = variable) -> tuple[Heap, Value]:
    """The rules' part of the heap, and that each open question has one of its readings."""
    fixed = to_rules(scope.profile, players)
    values = {place.key: getattr(fixed, place.field.name) for place in RULES.places()}
    heap: Heap = {key: tuple(each) if type(each) is list else each for key, each in values.items()}
    limits = []
    for question in map(QUESTIONS.__getitem__, scope.open_questions):
        key = RULES.place(question.field).key
        heap[key] = unknown(key, int)
        limits.append(within(0, heap[key], len(question.readings)))
    return heap, all_of(limits)


class Transitions:
    """For one number of players. `anywhere` is a heap that stands for any state at all."""

    def __init__(self, scope: Scope, players: int, unknown: Unknowns = variable) -> None:
        self.players, self.unknown = players, unknown
        self.strays: list[str] = []
        self._rules, self.real_readings = rules_heap(scope, players, unknown)
        self.anywhere = self._rules | self.unknowns(GAME, HISTORY, DEALT)
        self.anywhere[FROM_ZERO] = unknown(FROM_ZERO, bool)

    def unknowns(self, *records: Struct) -> Heap:
        return self._filled(self.unknown, *records)

    def zeros(self, *records: Struct) -> Heap:
        return self._filled(lambda _, kind: kind(), *records)

    def opening(self) -> tuple[Heap, Value]:
        """The first state, and what is given of it: any first seat, any scores below the target."""
        executor = self.executor(self._rules | self.zeros(GAME, HISTORY, DEALT))
        first = self.unknown("opening.first", int)
        executor.run(set_up, _writable(GAME), RULES, first)
        executor.run(begin_history, _writable(HISTORY), RULES)

        has_scores = self.unknown("opening.has_scores", bool)
        scores = [self.unknown(f"opening.scores.{seat}", int) for seat in range(self.players)]
        pairs = zip(scores, executor.heap["game.scores"], strict=True)
        heap = executor.heap | {"game.scores": tuple(ite(has_scores, *pair) for pair in pairs)}
        heap[FROM_ZERO] = or_(not_(has_scores), all_of(equal(score, 0) for score in scores))
        limits = [within(0, score, executor.run(target, RULES)) for score in scores]
        return heap, all_of([self.real_readings, within(0, first, self.players), *limits])

    def take(self, heap: Heap, move: Value, seat: Value, card: Value) -> tuple[Heap, Value]:
        """The heap after the step, with `BEFORE` and `STEP` in it, and whether that was legal."""
        executor = self.executor(heap | {"step.move": move, "step.seat": seat, "step.card": card})
        is_legal = equal(executor.run(refusal, GAME, RULES, move, seat, card), clause.NONE)
        executor.copy(GAME, BEFORE.name)
        executor.heap = executor.heap | {"game.cited": (False,) * len(heap["game.cited"])}
        executor.run(take_step, _writable(GAME), RULES, move, seat, card)
        executor.run(observe, BEFORE, STEP, GAME, RULES, _writable(HISTORY))
        executor.run(note_the_deal, BEFORE, STEP, RULES, _writable(DEALT))
        return executor.heap, is_legal

    def take_notes(self, heap: Heap, claim: Claim, watcher: Watcher | None = None) -> Heap:
        """`heap` is from `take`, with the claim's notes as they were before the step."""
        if not claim.take_notes:
            return heap
        executor = self.executor(heap, watcher)
        executor.run(claim.take_notes, BEFORE, STEP, GAME, RULES, *map(_writable, notes_of(claim)))
        return executor.heap | {_NOTED_IN_BOUNDS: executor.heap[IN_BOUNDS]}

    def holds(self, part: Part, heap: Heap, watcher: Watcher | None = None) -> Value:
        """A part holds only if its own indices are in bounds."""
        if part.formulas is None:
            formula = and_(heap.get(_NOTED_IN_BOUNDS, True), self._run(part, heap, watcher))
        else:
            formula = self.moved(part.formulas[self.players], part.claim, heap)
        return or_(not_(heap[FROM_ZERO]), formula) if part.claim.from_zero else formula

    def moved(self, value: Value, claim: Claim, heap: Heap) -> Value:
        """A value that is about `anywhere`, as it is in this heap."""
        anywhere = self.anywhere | self.unknowns(*notes_of(claim))
        new: dict[Value, Value] = {}
        for record in changing(claim):
            new |= dict(zip(cells_of(anywhere, record), cells_of(heap, record), strict=True))
        return substitute(value, new)

    def executor(self, heap: Heap, watcher: Watcher | None = None) -> Executor:
        executor = Executor(heap, watcher)
        executor.strays = self.strays
        return executor

    def _run(self, part: Part, heap: Heap, watcher: Watcher | None) -> Value:
        executor = self.executor(heap, watcher)
        states = (GAME,) if part.is_invariant else (BEFORE, STEP, GAME)
        answer = executor.run(part.function, *states, RULES, HISTORY, *notes_of(part.claim))
        if type(answer) not in (Term, bool) or not is_bool(answer):
            code = part.function.__code__
            message = f"`{code.co_name}` is part of a claim, so it must return True or False"
            raise InputError(message, code.co_filename, code.co_firstlineno)
        return and_(executor.heap[IN_BOUNDS], not_(answer) if part.kind == "sometimes" else answer)

    def _filled(self, cell: Unknowns, *records: Struct) -> Heap:
        heaps = (filled(record, self.players, cell) for record in records)
        return {key: held for heap in heaps for key, held in heap.items()}


def _writable(record: Struct) -> Struct:
    return replace(record, writable=True)


# What must hold for the claims to be true of every game: a base case, and one case a step.

START = "start"
STEPS = (*MOVES, "draw")
REQUEST = "request"  # a step is asked for, legal or not
CASES = (START, *STEPS, REQUEST)
WITHOUT_SEAT = (DEAL, DRAW)
WITH_CARD = (PROPOSE, GUESS, DRAW)


@dataclass(frozen=True)
class Case:
    """Each goal must follow from `given` and the premises."""

    players: int
    name: str
    given: Value
    premises: Mapping[Part, Value]
    goals: Mapping[Part, Value]


class Cases(Transitions):
    """The cases for one number of players. Each formula is worked out once."""

    def __init__(self, scope: Scope, players: int, unknown: Unknowns = variable) -> None:
        super().__init__(scope, players, unknown)
        self.premise, self.goal = cache(self._premise), cache(self._goal)
        self.event = cache(self._event)

    def case(self, name: str, parts: Sequence[Part], assumed: Sequence[Part] = ()) -> Case:
        """The `assumed` parts are proved elsewhere. One about steps is assumed of this step."""
        premises = {}
        if name != START:
            premises = {
                part: self.premise(part) for part in (*assumed, *parts) if part.is_invariant
            }
        if name in STEPS:
            premises |= {part: self.goal(part, name) for part in assumed if not part.is_invariant}
        goals = {part: self.goal(part, name) for part in parts if bears_on(name, part)}
        return Case(self.players, name, self.event(name)[1], premises, goals)

    def before(self, claim: Claim) -> Heap:
        return self.anywhere | self.unknowns(*notes_of(claim))

    def after(self, name: str, claim: Claim, watcher: Watcher | None = None) -> Heap:
        heap, _ = self.event(name)
        if name == START:
            return heap | self.zeros(*notes_of(claim))
        return self.take_notes(heap | self.unknowns(*notes_of(claim)), claim, watcher)

    def _premise(self, part: Part) -> Value:
        return self.holds(part, self.before(part.claim))

    def _goal(self, part: Part, name: str) -> Value:
        if part == BOUNDS:
            return self.event(name)[0][IN_BOUNDS]  # type: ignore[no-any-return]
        return self.holds(part, self.after(name, part.claim))

    def _event(self, name: str) -> tuple[Heap, Value]:
        """The heap after it, and what is given of it."""
        if name == START:
            return self.opening()
        if name == REQUEST:  # even to refuse a step, the rules must stay in bounds
            executor = self.executor(self.anywhere)
            executor.run(refusal, GAME, RULES, *cells_of(self.unknowns(STEP), STEP))
            return executor.heap, self.real_readings
        move = STEPS.index(name)
        seat = NOBODY if move in WITHOUT_SEAT else self.unknown("step.seat", int)
        card = self.unknown("step.card", int) if move in WITH_CARD else NO_CARD
        heap, is_legal = self.take(self.anywhere, move, seat, card)
        is_a_card = move not in WITH_CARD or within(0, card, KINDS)
        return heap, all_of([self.real_readings, is_legal, is_a_card])


def bears_on(case: str, part: Part) -> bool:
    return part == BOUNDS or case in STEPS or (case == START and part.is_invariant)
