"""Proving that two profiles are the same game, by running both on one symbolic state.

Both start in one state. From any state that satisfies invariants proved of the first, each shows
every seat the same, allows just the steps that the other does, and a step leads both to one state
again. Only a step that ends the game may leave them apart, and only in fields that no record
compares any more: nothing can follow it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from zadan.claims import invariants
from zadan.claims.cards import cards_at_seat, no_heap_is_overdrawn
from zadan.claims.claim import Claim, Condition
from zadan.claims.history import History, Step, has_ended, is_in_a_round, several_seats
from zadan.claims.registry import EVERY_CLAIM
from zadan.claims.turns import is_between, the_phase_and_turn_are_in_range
from zadan.game.profile import Profile
from zadan.game.words import PHASES
from zadan.prover.conjuncts import parts_of
from zadan.prover.prove import invariants_among
from zadan.prover.scope import Scope
from zadan.prover.system import GAME, RULES, STEPS, WITH_CARD, WITHOUT_SEAT, Transitions, rules_heap
from zadan.records.compare import compared_fields
from zadan.rules import clause
from zadan.rules.finish import is_in_the_running, sole_seat_with, target, top_score
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    DEAL,
    DEALING,
    KINDS,
    NO_CARD,
    NOBODY,
    OVER,
    RESPONDING,
    STUCK,
    UNLUCKY,
)
from zadan.rules.round import take_step
from zadan.rules.seats import any_seat
from zadan.rules.state import Rules, State
from zadan.rules.view import hide_from
from zadan.symbolic.executor import IN_BOUNDS, Executor
from zadan.symbolic.memory import Heap, Struct, filled, instance
from zadan.symbolic.smtlib import Writer
from zadan.symbolic.solvers import Answer, Values, open_steady_solver
from zadan.symbolic.terms import Value, all_of, and_, equal, not_, or_, variable, within

# One symbolic state that stands for every state of every game, and the steps from it.

_EFFORT = 30_000_000  # for each question, in Z3's own units

SEAT, CARD, PHASE = "step.seat", "step.card", GAME.place("phase").key


class SymbolicStep(NamedTuple):
    is_legal: Value
    after: dict[str, Any]  # by field of `State`
    is_in_bounds: Value  # if not, these terms do not stand for what the rules do


class AnyState:
    """At the scope's one table. All that is known of it are the candidates that are proved."""

    def __init__(self, scope: Scope, candidates: Sequence[Claim]) -> None:
        [self.players] = scope.players
        self.scope = scope
        self.invariants = parts_of(invariants_among(scope, candidates))
        transitions = Transitions(scope, self.players)
        self._heap = transitions.anywhere
        self._given = and_(transitions.real_readings, within(0, variable(CARD, int), KINDS))
        self.keeps_invariants = all_of(
            transitions.holds(each, self._heap) for each in self.invariants
        )
        self._writer, self._solver = Writer(), open_steady_solver(_EFFORT)
        self._switches: dict[Value, str] = {}

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return Executor(self._heap).run(function, *arguments)

    def start(self, scope: Scope) -> SymbolicStep:
        """The setting up, with any first seat and any opening scores that the rules allow."""
        heap, is_allowed = Transitions(scope, self.players).opening()
        return SymbolicStep(is_allowed, _fields(heap, GAME), heap[IN_BOUNDS])

    def step(self, move: int, scope: Scope) -> SymbolicStep:
        """A step of this kind by any seat, with any card, under that scope's rules."""
        seat = NOBODY if move in WITHOUT_SEAT else variable(SEAT, int)
        card = variable(CARD, int) if move in WITH_CARD else NO_CARD
        executor = Executor(self._heap | rules_heap(scope, self.players)[0])
        is_legal = equal(executor.run(refusal, GAME, RULES, move, seat, card), clause.NONE)
        is_judged_in_bounds = executor.heap[IN_BOUNDS]
        after = executor.copy(GAME, "after")
        executor.run(take_step, after, RULES, move, seat, card)
        return SymbolicStep(
            is_legal,
            _fields(executor.heap, after),
            and_(is_judged_in_bounds, or_(not_(is_legal), executor.heap[IN_BOUNDS])),
        )

    def views(self, scope: Scope) -> list[dict[str, Any]]:
        """What each seat is shown under that scope's rules."""
        executor, views = Executor(self._heap | rules_heap(scope, self.players)[0]), []
        for seat in range(self.players):
            view = executor.copy(GAME, "view")
            executor.run(hide_from, view, RULES, seat)
            views.append(_fields(executor.heap, view))
        return views

    def example(self, *formulas: Value) -> tuple[Answer, Values]:
        """Whether the formulas can all be true, and if so with which values."""
        if all_of(formulas) is False:
            return "unsat", {}
        switches = [self._switch(formula) for formula in (self._given, *formulas)]
        self._solver.add(self._writer.take_text())
        answer = self._solver.check(switches)
        return answer, self._solver.values() if answer == "sat" else {}

    def state_in(self, values: Values) -> State:
        heap = filled(GAME, self.players, lambda name, kind: kind(values.get(name, 0)))
        state: State = instance(heap, GAME)
        return state

    def _switch(self, formula: Value) -> str:
        if formula not in self._switches:
            self._switches[formula] = f"switch.{len(self._switches)}"
            self._writer.define_switch(self._switches[formula], formula)
        return self._switches[formula]


def _fields(heap: Heap, state: Struct) -> dict[str, Any]:
    """All but the citations, which no rule reads."""
    return {place.field.name: heap[place.key] for place in state.places() if not place.field.is_log}


# Guesses at why a difference between two sets of rules never shows.
#
# None is taken on trust, and several are false of most profiles. The prover keeps those that are
# invariants of the rules at hand, and a proof that two games are the same assumes only those.


def there_is_no_overtime(game: State, rules: Rules, history: History) -> bool:
    """Overtime never begins."""
    return not game.overtime


def several_seats_are_tied(game: State, rules: Rules, history: History) -> bool:
    """In overtime at least two seats are tied."""
    return not game.overtime or several_seats(rules, game.tied)


def several_have_the_target(game: State, rules: Rules, history: History) -> bool:
    """While overtime goes on, at least two seats that can win have the target."""
    contenders = 0
    for seat in range(rules.players):
        if is_in_the_running(game, rules, seat) and game.scores[seat] >= target(rules):
            contenders += 1
    return has_ended(game) or not game.overtime or contenders >= 2


def the_lead_is_shared(game: State, rules: Rules, history: History) -> bool:
    """While overtime goes on, no seat leads alone."""
    if has_ended(game) or not game.overtime:
        return True
    return sole_seat_with(game, rules, top_score(game, rules)) == NOBODY


def the_holder_is_answered(game: State, rules: Rules, history: History) -> bool:
    """The holder is never out, and some other seat answers its proposal."""
    if game.phase == DEALING:
        return not any_seat(rules, game.out)
    if game.phase == RESPONDING:
        return game.turn != game.hammer and not game.out[game.hammer]
    others = False
    for seat in range(rules.players):
        others = others or (seat != game.hammer and not game.out[seat])
    return has_ended(game) or (others and not game.out[game.hammer])


def no_seat_is_passed_over(game: State, rules: Rules, history: History) -> bool:
    """Until a seat agrees to the proposal, every seat that has had its turn is out."""
    if game.phase != RESPONDING or game.last_agreer != NOBODY:
        return True
    for seat in range(rules.players):
        if is_between(game.hammer, seat, game.turn) and not game.out[seat]:
            return False
    return True


def only_a_swap_moves_the_hammer(game: State, rules: Rules, history: History) -> bool:
    """In a round the holder has swapped, or else it opened and its proposal is the only one."""
    if has_ended(game):
        return True
    if any_seat(rules, game.swapped):
        is_opened = 0 <= game.opener < rules.players
        return is_in_a_round(game) and is_opened and game.swapped[game.hammer]
    if game.phase == RESPONDING:
        return game.opener == game.hammer and game.earlier_agreer == game.last_agreer
    return game.opener == NOBODY and game.earlier_agreer == NOBODY and game.last_agreer == NOBODY


def only_the_holder_has_swapped(game: State, rules: Rules, history: History) -> bool:
    """In a round no seat but the holder has swapped."""
    for seat in range(rules.players):
        if is_in_a_round(game) and game.swapped[seat] and seat != game.hammer:
            return False
    return True


def the_opener_only_agrees(game: State, rules: Rules, history: History) -> bool:
    """The seat that opened the round neither swaps nor goes out."""
    for seat in range(rules.players):
        if is_in_a_round(game) and seat == game.opener and (game.out[seat] or game.swapped[seat]):
            return False
    return True


def an_agreement_ends_the_round(game: State, rules: Rules, history: History) -> bool:
    """No round goes on after an agreement."""
    return has_ended(game) or game.earlier_agreer == NOBODY


def no_card_lies_revealed(game: State, rules: Rules, history: History) -> bool:
    """While play goes on, no wrongly guessed card waits to be used."""
    for seat in range(rules.players):
        if not has_ended(game) and game.revealed[seat] != NO_CARD:
            return False
    return True


def missing_kinds_stay_missing(game: State, rules: Rules, history: History) -> bool:
    """A kind of card that the deck lacks is nowhere."""
    for kind in range(KINDS):
        if rules.deck[kind] == 0:
            if game.pile[kind] != 0 or game.used[kind] != 0:
                return False
            for seat in range(rules.players):
                if cards_at_seat(game, seat, kind) > 0:
                    return False
    return rules.deck[UNLUCKY] > 0 or game.unlucky == NOBODY


_RANGES = (
    the_phase_and_turn_are_in_range,
    invariants.noted_seats_are_in_range,
    invariants.cards_are_in_range,
)
_GUESSES = (
    *_RANGES,
    invariants.the_mover_is_in,
    invariants.only_overtime_passes_the_target,
    there_is_no_overtime,
    several_seats_are_tied,
    several_have_the_target,
    the_lead_is_shared,
    the_holder_is_answered,
    no_seat_is_passed_over,
    only_a_swap_moves_the_hammer,
    only_the_holder_has_swapped,
    the_opener_only_agrees,
    an_agreement_ends_the_round,
    no_card_lies_revealed,
    missing_kinds_stay_missing,
    no_heap_is_overdrawn,
)
_BUILT_IN = [
    part
    for claim in (*invariants.LEMMAS, *EVERY_CLAIM)
    for part in claim.always
    if not claim.notes and not claim.from_zero and part not in _GUESSES
]


def _as_claims(*parts: Condition) -> tuple[Claim, ...]:
    """One claim each, so that a false one takes no other with it."""
    return tuple(Claim(part.__name__, always=(part,)) for part in parts)


RANGES = _as_claims(*_RANGES)
FEW = _as_claims(*_GUESSES)
# These count the cards too, which a house deck may call for. They take far longer to prove.
MANY = _as_claims(*_GUESSES, *_BUILT_IN)


# Proving that two profiles are the same game, by running both on one symbolic state.


class Lead(NamedTuple):
    """A state, which no game need reach, and a step from it that the profiles treat differently."""

    state: State
    step: Step


@dataclass(frozen=True)
class Sameness:
    """At one table."""

    players: int
    is_proved: bool
    invariants: tuple[str, ...] = ()  # the statements that the proof assumed, each proved too
    leads: tuple[Lead, ...] = ()


def prove_same(scope: Scope, others: Iterable[Profile], thorough: bool = False) -> list[Sameness]:
    """For the scope's one table. Its open questions are read alike on both sides, in every way."""
    game = AnyState(scope, MANY if thorough else FEW)
    return [_attempt(game, other) for other in others]


def _attempt(game: AnyState, other: Profile) -> Sameness:
    answers = [(move, *game.example(*fault)) for move, fault in _faults(game, other)]
    if all(answer == "unsat" for _, answer, _ in answers):
        statements = tuple(part.statement for part in game.invariants)
        return Sameness(game.players, is_proved=True, invariants=statements)
    leads = [
        Lead(game.state_in(values), Step(move, values.get(SEAT, NOBODY), values.get(CARD, NO_CARD)))
        for move, answer, values in answers
        if answer == "sat"
    ]
    return Sameness(game.players, is_proved=False, leads=tuple(leads))


def _faults(game: AnyState, other: Profile) -> Iterator[tuple[int, tuple[Value, ...]]]:
    """Each way in which the proof could fail, with the kind of step that it is about."""
    scopes = game.scope, replace(game.scope, profile=other)
    ours, theirs = map(game.start, scopes)
    is_alike = all_of([ours.is_in_bounds, theirs.is_in_bounds, _alike(ours.after, theirs.after)])
    yield DEAL, (ours.is_legal, theirs.is_legal, not_(is_alike))
    is_at_an_end = game.run(has_ended, GAME)
    views = zip(*map(game.views, scopes), strict=True)
    look_alike = all_of(_equal_cells(a[name], b[name]) for a, b in views for name in a)
    yield DEAL, (game.keeps_invariants, not_(is_at_an_end), not_(look_alike))
    for move in range(len(STEPS)):
        ours, theirs = (game.step(move, scope) for scope in scopes)
        yield move, (game.keeps_invariants, not_(and_(ours.is_in_bounds, theirs.is_in_bounds)))
        yield move, (game.keeps_invariants, not_(equal(ours.is_legal, theirs.is_legal)))
        yield move, (game.keeps_invariants, ours.is_legal, not_(_alike(ours.after, theirs.after)))
        # With no invariant: at its end, a game may be in a state that the other never reaches.
        yield move, (is_at_an_end, or_(ours.is_legal, theirs.is_legal))


def _alike(ours: dict[str, Any], theirs: dict[str, Any]) -> Value:
    def agree_on(fields: Iterable[str]) -> Value:
        return all_of(_equal_cells(ours[name], theirs[name]) for name in fields)

    alike = agree_on(ours)
    for end in (OVER, STUCK):
        alike = or_(alike, and_(equal(ours["phase"], end), agree_on(compared_fields(PHASES[end]))))
    return alike


def _equal_cells(one: Any, other: Any) -> Value:
    return all_of(map(equal, one, other)) if isinstance(one, tuple) else equal(one, other)
