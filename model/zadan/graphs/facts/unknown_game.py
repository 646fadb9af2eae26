"""The rules and the claims, run on a state and a step whose values are unknown."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, begin_history, observe
from zadan.errors import InputError
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import AGREE, DEAL, DRAW, GUESS, KINDS, NO_CARD, NOBODY, PROPOSE, SWAP
from zadan.rules.round import take_step
from zadan.rules.setup import set_up
from zadan.rules.state import Rules, State
from zadan.symbolic.executor import IN_BOUNDS, Executor
from zadan.symbolic.memory import Heap, Place, Struct, cells_of, filled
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
    variable,
    variables_in,
)

RULES = Struct("rules", Rules)
GAME = Struct("game", State)
AFTER = Struct("after", State)
HISTORY = Struct("history", History)
STEP = Struct("step", Step)
REFUSAL, LEGAL = "forbidden by", "is legal"  # in the heap after a step


def one_of(name: str, values: Sequence[int]) -> Value:
    """An unknown that is made of booleans."""
    if not values[1:]:
        return values[0]
    choice = variable(f"{name}.bit{(len(values) - 1).bit_length()}", bool)
    return ite(choice, one_of(name, values[::2]), one_of(name, values[1::2]))


SEAT, CARD = variable("step.seat", int), one_of("step.card", range(KINDS))
# Every step that the search tries.
ANY_STEPS = [
    dict(zip((place.key for place in STEP.places()), step, strict=True))
    for step in (
        (DEAL, NOBODY, NO_CARD),
        (PROPOSE, SEAT, CARD),
        (AGREE, SEAT, NO_CARD),
        (SWAP, SEAT, NO_CARD),
        (GUESS, SEAT, CARD),
        (DRAW, NOBODY, CARD),
    )
]


def unknown_state(rules: Rules) -> Heap:
    values = {place.key: getattr(rules, place.field.name) for place in RULES.places()}
    heap = {key: tuple(each) if isinstance(each, list) else each for key, each in values.items()}
    return heap | unknown(GAME, rules.players) | unknown(HISTORY, rules.players)


def with_cards_in_bits(heap: Heap) -> Heap:
    def card(cell: Any) -> Any:
        if isinstance(cell, tuple):
            return tuple(map(card, cell))
        return one_of(cell.args[0], range(NO_CARD, KINDS))

    return heap | {at.key: card(heap[at.key]) for at in GAME.places() if at.field.holds == "card"}


def unknown(struct: Struct, players: int) -> Heap:
    return filled(struct, players, variable)


def opening(heap: Heap, first: Value) -> Heap:
    executor = Executor(heap | filled(GAME, heap["rules.players"], lambda _, kind: kind()))
    executor.run(set_up, replace(GAME, writable=True), RULES, first)
    executor.run(begin_history, replace(HISTORY, writable=True), RULES)
    return executor.heap


def take(heap: Heap) -> Heap:
    """Take the heap's step: this adds `AFTER`, `REFUSAL` and `LEGAL`, and changes the history."""
    executor, step = Executor(heap), cells_of(heap, STEP)
    forbidden_by = executor.run(refusal, GAME, RULES, *step)
    asks_in_bounds = executor.heap[IN_BOUNDS]
    after = executor.copy(GAME, AFTER.name)
    executor.heap = executor.heap | {"after.cited": (False,) * len(heap["game.cited"])}
    executor.run(take_step, after, RULES, *step)
    executor.run(observe, GAME, STEP, AFTER, RULES, replace(HISTORY, writable=True))
    is_legal = equal(forbidden_by, clause.NONE)
    in_bounds = and_(asks_in_bounds, implies(is_legal, executor.heap[IN_BOUNDS]))
    return executor.heap | {REFUSAL: forbidden_by, LEGAL: is_legal, IN_BOUNDS: in_bounds}


def is_true(part: Callable[..., Any], heap: Heap, *arguments: Struct) -> Value:
    """As for the prover, a part is false where it indexes out of bounds."""
    executor = Executor(heap)
    answer = executor.run(part, *arguments)
    if type(answer) not in (Term, bool) or not is_bool(answer):
        code = part.__code__
        message = f"`{code.co_name}` must return True or False"
        raise InputError(message, code.co_filename, code.co_firstlineno)
    return and_(executor.heap[IN_BOUNDS], answer)


def notes_of(claim: Claim) -> list[Struct]:
    """The claim's notes, if it has any."""
    return [Struct("notes", claim.notes)] if claim.notes else []


def with_notes_taken(claim: Claim, heap: Heap) -> Heap:
    if claim.take_notes is None:
        return heap
    executor, notes = Executor(heap), replace(notes_of(claim)[0], writable=True)
    executor.run(claim.take_notes, GAME, STEP, AFTER, RULES, notes)
    return executor.heap


def about_step(claim: Claim, heap: Heap) -> Value:
    arguments = (GAME, STEP, AFTER, RULES, HISTORY, *notes_of(claim))
    parts = (is_true(part, heap, *arguments) for part in claim.each_step)
    return all_of([heap[IN_BOUNDS] if claim.take_notes else True, *parts])


def about_state(claim: Claim, heap: Heap, game: Struct) -> list[Value]:
    """Whether all that is claimed `always` is true, and then each `sometimes` part."""
    arguments = (game, RULES, HISTORY, *notes_of(claim))
    always = all_of(is_true(part, heap, *arguments) for part in claim.always)
    return [always, *(is_true(part, heap, *arguments) for part in claim.sometimes)]


def citations_read(values: Iterable[Value]) -> list[int]:
    """The clauses of which the values ask whether the step before applied them."""
    names = variables_in(*values)
    return sorted(int(x.rpartition(".")[2]) for x in names if x.startswith("game.cited."))


def cells(heap: Heap, places: Iterable[Place]) -> Iterator[Value]:
    for place in places:
        yield from heap[place.key] if place.field.indexed_by else [heap[place.key]]


def same(ours: Iterable[Value], theirs: Iterable[Value]) -> Value:
    return all_of(equal(*pair) for pair in zip(ours, theirs, strict=True) if pair[0] is not pair[1])


def implies(given: Value, goal: Value) -> Value:
    return or_(not_(given), goal)
