"""The game as a transition system: the rules and the claims, run on unknowns.

This is the one encoding of the game for a solver. `prove`, `compare` and the reductions of the
graph search all rest on it, and so it is trusted code, with the executor under it.

A state is a *heap*, which has a term for each cell of the rules, the game, the claims' history and
a claim's notes. `anywhere` has a variable in each. Running `set_up` gives the first state, and
running `refusal` and `take_step` on a heap gives the next, and the condition on which that is
legal.

An induction has one *case* for the start and one for each kind of step. A last one, the request,
is about any three numbers that are offered as a step. It shows that `refusal` keeps in bounds, and
that it allows no move or card that the other cases leave out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product, starmap
from typing import Any

from zadan.catalog import QUESTIONS
from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, begin_history, observe
from zadan.errors import InputError
from zadan.game.profile import Profile, to_rules
from zadan.game.words import MOVES
from zadan.prover.conjuncts import BOUNDS, Conjunct
from zadan.prover.scope import Scope
from zadan.rules import clause
from zadan.rules.finish import target
from zadan.rules.legal import refusal
from zadan.rules.pieces import AGREE, DEAL, DRAW, KINDS, NO_CARD, NOBODY, SWAP
from zadan.rules.round import take_step
from zadan.rules.setup import set_up
from zadan.rules.state import BySeat, Rules, State
from zadan.symbolic.executor import IN_BOUNDS, Executor, Watcher
from zadan.symbolic.memory import Heap, Size, Struct, cells_of, filled
from zadan.symbolic.terms import (
    Term,
    Value,
    all_of,
    and_,
    any_of,
    equal,
    implies,
    is_bool,
    ite,
    not_,
    or_,
    substitute,
    variable,
    within,
)

START, REQUEST = "start", "request"
STEPS = (*MOVES, "draw")  # by number. The request shows that the rules allow no other.
CASES = (START, *STEPS, REQUEST)

# A move that is added to the rules has both a seat and a card, until it is listed here.
WITHOUT_SEAT = (DEAL, DRAW)
WITH_CARD = tuple(move for move in range(len(STEPS)) if move not in (DEAL, AGREE, SWAP))


def bears_on(case: str, part: Conjunct) -> bool:
    """Whether the conjunct has an obligation in this case."""
    return part == BOUNDS or case in STEPS or (case == START and part.is_invariant)


@dataclass
class Dealt:
    """A ghost variable, for inferred invariants: the scores as they stood at the last deal."""

    scores: BySeat[int]


def _note_the_deal(before: State, step: Step, rules: Rules, dealt: Dealt) -> None:
    if step.move == DEAL:
        for seat in range(rules.players):
            dealt.scores[seat] = before.scores[seat]


# The records in a heap. Only one that is after a step has `BEFORE` and `STEP`.
RULES = Struct("rules", Rules)
BEFORE = Struct("before", State)
STEP = Struct("step", Step)
GAME = Struct("game", State)
HISTORY = Struct("history", History)
DEALT = Struct("dealt", Dealt)

# Other keys of a heap.
FROM_ZERO = "from_zero"  # whether the game began with no points
REFUSAL = "forbidden by"  # after a step: the clause, or `clause.NONE` if it was legal
_NOTED_IN_BOUNDS = "noted in bounds"  # whether `take_notes` has kept in bounds

# Makes a value from its name and type: a variable, or that variable's value in a counterexample.
Unknowns = Callable[[str, Any], Value]


def notes_of(claim: Claim) -> list[Struct]:
    return [Struct(f"notes.{claim.id}", claim.notes)] if claim.notes else []


def _changing(claim: Claim) -> list[Struct]:
    """All that a step can change, as far as this claim is concerned."""
    return [GAME, HISTORY, DEALT, *notes_of(claim)]


def reading_of(question: str) -> Value:
    """The number of the reading, in a scope that leaves this question open."""
    return variable(RULES.place(QUESTIONS[question].field).key, int)


def is_legal(heap: Heap) -> Value:
    """Of the step that led to this heap."""
    return equal(heap[REFUSAL], clause.NONE)


def encoded_functions() -> tuple[Callable[..., Any], ...]:
    """Those that a system would run now, for the key of a result that rests on them."""
    return set_up, begin_history, refusal, take_step, observe


def writable(record: Struct) -> Struct:
    return replace(record, writable=True)


class TransitionSystem:
    """For one number of players. Each formula of a case is worked out once.

    With `smaller` tables, it stands for those too: the number of players is then an unknown.
    """

    def __init__(
        self, scope: Scope, players: int, unknown: Unknowns = variable, smaller: Sequence[int] = ()
    ) -> None:
        self.players, self.unknown = players, unknown
        self.strays: list[str] = []  # `file:line` of each constant index that was out of bounds
        self.event = cache(self._event)
        self.premise, self.goal = cache(self._premise), cache(self._goal)

        self._rules, self.is_in_scope = rules_heap(scope, players, unknown, smaller)
        self.seats = self._rules["rules.players"]
        self._size = Size(self.seats, min(smaller), players) if smaller else None
        self.anywhere = self._rules | self.unknowns(GAME, HISTORY, DEALT)
        self.anywhere[FROM_ZERO] = unknown(FROM_ZERO, bool)

    # States and steps.

    def unknowns(self, *records: Struct) -> Heap:
        return self._filled(self.unknown, *records)

    def zeros(self, *records: Struct) -> Heap:
        return self._filled(lambda _, kind: kind(), *records)

    def set_up(self, first: Value) -> Heap:
        """A new game with no points."""
        executor = self.executor(self._rules | self.zeros(GAME, HISTORY, DEALT))
        executor.run(set_up, writable(GAME), RULES, first)
        executor.run(begin_history, writable(HISTORY), RULES)
        return executor.heap | {FROM_ZERO: True}

    def opening(self) -> tuple[Heap, Value]:
        """The first state, and what is given of it: any first seat, any scores below the target."""
        first = self.unknown("opening.first", int)
        heap = self.set_up(first)
        has_scores = self.unknown("opening.has_scores", bool)
        scores = [self.unknown(f"opening.scores.{seat}", int) for seat in range(self.players)]
        pairs = zip(scores, heap["game.scores"], strict=True)
        heap["game.scores"] = tuple(ite(has_scores, *pair) for pair in pairs)
        heap[FROM_ZERO] = or_(not_(has_scores), all_of(equal(score, 0) for score in scores))
        limits = [within(0, score, self.executor(heap).run(target, RULES)) for score in scores]
        return heap, all_of([self.is_in_scope, within(0, first, self.seats), *limits])

    def any_step(self, move: int) -> tuple[Value, Value, Value]:
        """A step of this kind by any seat, with any card."""
        seat = NOBODY if move in WITHOUT_SEAT else self.unknown("step.seat", int)
        return move, seat, self.unknown("step.card", int) if move in WITH_CARD else NO_CARD

    def take(self, heap: Heap, move: Value, seat: Value, card: Value) -> tuple[Heap, Value]:
        """The heap after the step, and whether that was legal."""
        executor = self.executor(heap | {"step.move": move, "step.seat": seat, "step.card": card})
        forbidden_by = executor.run(refusal, GAME, RULES, move, seat, card)
        executor.copy(GAME, BEFORE.name)
        executor.heap = executor.heap | {"game.cited": (False,) * len(heap["game.cited"])}
        executor.run(take_step, writable(GAME), RULES, move, seat, card)
        executor.run(observe, BEFORE, STEP, GAME, RULES, writable(HISTORY))
        executor.run(_note_the_deal, BEFORE, STEP, RULES, writable(DEALT))
        after = executor.heap | {REFUSAL: forbidden_by}
        return after, is_legal(after)

    def executor(self, heap: Heap, watcher: Watcher | None = None) -> Executor:
        executor = Executor(heap, watcher, self._size)
        executor.strays = self.strays
        return executor

    def _filled(self, cell: Unknowns, *records: Struct) -> Heap:
        heaps = (filled(record, self.players, cell) for record in records)
        return {key: held for heap in heaps for key, held in heap.items()}

    # Claims.

    def take_notes(self, heap: Heap, claim: Claim, watcher: Watcher | None = None) -> Heap:
        """`heap` is from `take`, with the claim's notes as they were before the step."""
        if not claim.take_notes:
            return heap
        executor = self.executor(heap, watcher)
        executor.run(claim.take_notes, BEFORE, STEP, GAME, RULES, *map(writable, notes_of(claim)))
        return executor.heap | {_NOTED_IN_BOUNDS: executor.heap[IN_BOUNDS]}

    def holds(self, part: Conjunct, heap: Heap, watcher: Watcher | None = None) -> Value:
        """A conjunct holds only if its own indices are in bounds."""
        if part.formulas is None:
            formula = and_(heap.get(_NOTED_IN_BOUNDS, True), self._run(part, heap, watcher))
        else:
            formula = self.moved(part.formulas[self.players], part.claim, heap)
        return implies(heap[FROM_ZERO], formula) if part.claim.from_zero else formula

    def moved(self, value: Value, claim: Claim, heap: Heap) -> Value:
        """A value that is about `anywhere`, as it is in this heap."""
        new: dict[Value, Value] = {}
        for record in _changing(claim):
            variables = cells_of(self._filled(variable, record), record)
            new |= dict(zip(variables, cells_of(heap, record), strict=True))
        return substitute(value, new)

    def _run(self, part: Conjunct, heap: Heap, watcher: Watcher | None) -> Value:
        executor = self.executor(heap, watcher)
        states = (GAME,) if part.is_invariant else (BEFORE, STEP, GAME)
        answer = executor.run(part.function, *states, RULES, HISTORY, *notes_of(part.claim))
        if type(answer) not in (Term, bool) or not is_bool(answer):
            code = part.function.__code__
            message = f"`{code.co_name}` is part of a claim, so it must return True or False"
            raise InputError(message, code.co_filename, code.co_firstlineno)
        return and_(executor.heap[IN_BOUNDS], not_(answer) if part.kind == "sometimes" else answer)

    # The cases of an induction.

    def before(self, claim: Claim) -> Heap:
        return self.anywhere | self.unknowns(*notes_of(claim))

    def after(self, case: str, claim: Claim, watcher: Watcher | None = None) -> Heap:
        heap, _ = self.event(case)
        if case == START:
            return heap | self.zeros(*notes_of(claim))
        return self.take_notes(heap | self.unknowns(*notes_of(claim)), claim, watcher)

    def _event(self, case: str) -> tuple[Heap, Value]:
        """The heap after the case, and what is given in it."""
        if case == START:
            return self.opening()
        if case == REQUEST:
            return self._request(), self.is_in_scope
        move, seat, card = self.any_step(STEPS.index(case))
        heap, is_allowed = self.take(self.anywhere, move, seat, card)
        is_a_card = move not in WITH_CARD or within(0, card, KINDS)
        return heap, all_of([self.is_in_scope, is_allowed, is_a_card])

    def _premise(self, part: Conjunct) -> Value:
        """That an invariant holds before the step."""
        return self.holds(part, self.before(part.claim))

    def _goal(self, part: Conjunct, case: str) -> Value:
        """That a conjunct holds after the case."""
        if part == BOUNDS:
            return self.event(case)[0][IN_BOUNDS]  # type: ignore[no-any-return]
        return self.holds(part, self.after(case, part.claim))

    def _request(self) -> Heap:
        """A legal move or card that no list has is an index out of bounds too."""
        executor = self.executor(self.anywhere)
        move, seat, card = cells_of(self.unknowns(STEP), STEP)
        is_allowed = equal(executor.run(refusal, GAME, RULES, move, seat, card), clause.NONE)
        has_card = any_of(equal(move, each) for each in WITH_CARD)
        is_listed = and_(within(0, move, len(STEPS)), implies(has_card, within(0, card, KINDS)))
        in_bounds = and_(executor.heap[IN_BOUNDS], implies(is_allowed, is_listed))
        return executor.heap | {IN_BOUNDS: in_bounds}


def rules_heap(
    scope: Scope, players: int, unknown: Unknowns = variable, smaller: Sequence[int] = ()
) -> tuple[Heap, Value]:
    """The rules' part of a heap, and that they are those of some profile in the scope."""

    def cells(profile: Profile, count: int) -> dict[str, int]:
        rules = to_rules(profile, count)
        named: dict[str, int] = {}
        for place in RULES.places():
            value = getattr(rules, place.field.name)
            if place.field.indexed_by:
                named |= {f"{place.key}.{index}": each for index, each in enumerate(value)}
            else:
                named[place.key] = value
        return named

    questions = [QUESTIONS[each] for each in scope.open_questions]
    counts = {RULES.place(each.field).key: len(each.readings) for each in questions}
    profiles = list(starmap(cells, product((scope.profile, *scope.variants), (players, *smaller))))
    usual = profiles[0]
    varied = [x for x in usual if x not in counts and any(p.get(x) != usual[x] for p in profiles)]

    def value(name: str, kind: type) -> Value:
        return unknown(name, kind) if name in counts or name in varied else usual[name]

    is_a_variant = any_of(
        all_of(equal(value(x, int), p[x]) for x in varied if x in p) for p in profiles
    )
    have_readings = (within(0, value(name, int), count) for name, count in counts.items())
    has_seats = within(min([players, *smaller]), value("rules.players", int), players + 1)
    return filled(RULES, players, value), all_of([is_a_variant, has_seats, *have_readings])
