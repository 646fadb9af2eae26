"""What must hold for the claims to be true of every game: a base case, and one case a step."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from zadan.catalog import QUESTIONS
from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, begin_history, observe
from zadan.errors import InputError
from zadan.game.profile import to_rules
from zadan.game.words import MOVES
from zadan.prover.scope import Scope
from zadan.rules import clause
from zadan.rules.finish import target
from zadan.rules.legal import refusal
from zadan.rules.pieces import DEAL, DRAW, GUESS, KINDS, NO_CARD, NOBODY, PROPOSE
from zadan.rules.round import take_step
from zadan.rules.setup import set_up
from zadan.rules.state import Rules, State
from zadan.symbolic.executor import IN_BOUNDS, Executor
from zadan.symbolic.memory import Heap, Struct, filled
from zadan.symbolic.terms import (
    Term,
    Value,
    all_of,
    and_,
    equal,
    is_bool,
    ite,
    variable,
    within,
)

START = "start"
STEPS = (*MOVES, "draw")
REQUEST = "request"  # a step is asked for, legal or not
CASES = (START, *STEPS, REQUEST)
WITHOUT_SEAT = (DEAL, DRAW)
WITH_CARD = (PROPOSE, GUESS, DRAW)

RULES = Struct("rules", Rules)
GAME = Struct("game", State)
AFTER = Struct("after", State)
HISTORY = Struct("history", History)
STEP = Struct("step", Step)

# Makes a value from its name and type: a variable, or that variable's value in a counterexample.
Unknowns = Callable[[str, Any], Value]


@dataclass(frozen=True)
class Part:
    claim: str
    function: Callable[..., Any]
    name: str  # in SMT-LIB
    is_invariant: bool  # about states, and not about steps

    @property
    def statement(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]


def _the_rules_index_in_bounds() -> None:
    """The rules never index an array out of bounds, where Python would wrap round or fail."""


BOUNDS = Part("indices-in-bounds", _the_rules_index_in_bounds, "indices-in-bounds.1", False)


def parts_of(claims: Iterable[Claim]) -> list[Part]:
    parts = []
    for claim in claims:
        functions: list[Callable[..., bool]] = [*claim.always, *claim.each_step]
        for number, function in enumerate(functions, 1):
            is_invariant = number <= len(claim.always)
            parts.append(Part(claim.id, function, f"{claim.id}.{number}", is_invariant))
    return parts


@dataclass(frozen=True)
class Case:
    """Each goal must follow from `given` and the premises."""

    players: int
    name: str
    given: Value
    premises: Mapping[Part, Value]
    goals: Mapping[Part, Value]


class Cases:
    """Builds the cases for one number of players, by running the rules and claims on unknowns."""

    def __init__(
        self, scope: Scope, players: int, parts: Sequence[Part], unknown: Unknowns = variable
    ) -> None:
        self.players = players
        self.parts = parts
        self.strays: list[str] = []
        self._unknown = unknown
        self._rules, self._real_readings = _rules(scope, players, unknown)
        self._heap = self._rules | filled(GAME, players, unknown)
        self._heap |= filled(HISTORY, players, unknown)
        self._premises = {
            part: self._holds(part, self._heap, GAME, RULES, HISTORY)
            for part in parts
            if part.is_invariant
        }

    def case(self, name: str) -> Case:
        if name == START:
            return self._start()
        return self._request() if name == REQUEST else self._step(name)

    def opening(self) -> tuple[Heap, Value]:
        """The first state, and what is given of it: any first seat, any scores below the target."""
        blank: Heap = {}
        for record in (GAME, HISTORY):
            blank |= filled(record, self.players, lambda _, kind: kind())
        executor = self._executor(self._rules | blank)
        first = self._unknown("opening.first", int)
        executor.run(set_up, replace(GAME, writable=True), RULES, first)
        executor.run(begin_history, replace(HISTORY, writable=True), RULES)

        has_scores = self._unknown("opening.has_scores", bool)
        scores = [self._unknown(f"opening.scores.{seat}", int) for seat in range(self.players)]
        pairs = zip(scores, executor.heap["game.scores"], strict=True)
        heap = dict(executor.heap)
        heap["game.scores"] = tuple(ite(has_scores, *pair) for pair in pairs)
        limits = [within(0, score, executor.run(target, RULES)) for score in scores]
        return heap, all_of([self._real_readings, within(0, first, self.players), *limits])

    def take(self, heap: Heap, move: Value, seat: Value, card: Value) -> tuple[Heap, Value]:
        """The heap with `AFTER` and the new history in it, and whether the step was legal."""
        executor = self._executor(heap | {"step.move": move, "step.seat": seat, "step.card": card})
        is_legal = equal(executor.run(refusal, GAME, RULES, move, seat, card), clause.NONE)
        executor.run(take_step, executor.copy(GAME, AFTER.name), RULES, move, seat, card)
        executor.run(observe, GAME, STEP, AFTER, RULES, replace(HISTORY, writable=True))
        return executor.heap, is_legal

    def goals_after(self, heap: Heap) -> dict[Part, Value]:
        goals = {BOUNDS: heap[IN_BOUNDS]}
        for part in self.parts:
            states = (AFTER,) if part.is_invariant else (GAME, STEP, AFTER)
            goals[part] = self._holds(part, heap, *states, RULES, HISTORY)
        return goals

    def _start(self) -> Case:
        heap, given = self.opening()
        goals = {part: self._holds(part, heap, GAME, RULES, HISTORY) for part in self._premises}
        return Case(self.players, START, given, {}, {BOUNDS: heap[IN_BOUNDS], **goals})

    def _step(self, name: str) -> Case:
        move = STEPS.index(name)
        seat = NOBODY if move in WITHOUT_SEAT else self._unknown("step.seat", int)
        card = self._unknown("step.card", int) if move in WITH_CARD else NO_CARD
        heap, is_legal = self.take(self._heap, move, seat, card)
        is_a_card = move not in WITH_CARD or within(0, card, KINDS)
        given = all_of([self._real_readings, is_legal, is_a_card])
        return Case(self.players, name, given, self._premises, self.goals_after(heap))

    def _request(self) -> Case:
        """Even to refuse a step, the rules must stay in bounds."""
        executor = self._executor(self._heap)
        step = [self._unknown(place.key, int) for place in STEP.places()]
        executor.run(refusal, GAME, RULES, *step)
        goals = {BOUNDS: executor.heap[IN_BOUNDS]}
        return Case(self.players, REQUEST, self._real_readings, self._premises, goals)

    def _holds(self, part: Part, heap: Heap, *arguments: Struct) -> Value:
        """A part holds only if its own indices are in bounds."""
        executor = self._executor(heap)
        answer = executor.run(part.function, *arguments)
        if type(answer) not in (Term, bool) or not is_bool(answer):
            code = part.function.__code__
            message = f"`{code.co_name}` is part of a claim, so it must return True or False"
            raise InputError(message, code.co_filename, code.co_firstlineno)
        return and_(executor.heap[IN_BOUNDS], answer)

    def _executor(self, heap: Heap) -> Executor:
        executor = Executor(heap)
        executor.strays = self.strays
        return executor


def _rules(scope: Scope, players: int, unknown: Unknowns) -> tuple[Heap, Value]:
    """The rules' part of the heap, and that each open question has one of its readings."""
    fixed = to_rules(scope.profile, players)
    heap = {place.key: getattr(fixed, place.field.name) for place in RULES.places()}
    heap["rules.deck"] = tuple(fixed.deck)
    limits = []
    for question in map(QUESTIONS.__getitem__, scope.open_questions):
        key = RULES.place(question.field).key
        heap[key] = unknown(key, int)
        limits.append(within(0, heap[key], len(question.readings)))
    return heap, all_of(limits)
