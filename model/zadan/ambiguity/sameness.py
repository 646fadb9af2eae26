"""Proving that two profiles are the same game, by running both on one symbolic state.

Both start in one state. From any state that satisfies invariants proved of the first, each allows
just the steps that the other does, and a step leads both to one state again. Only a step that ends
the game may leave them apart, and only in fields that no record compares any more: nothing can
follow it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from zadan.ambiguity.any_state import CARD, SEAT, AnyState
from zadan.ambiguity.candidates import FEW, MANY
from zadan.claims.history import Step, has_ended
from zadan.game.profile import Profile
from zadan.game.words import PHASES
from zadan.prover.obligations import STEPS
from zadan.prover.scope import Scope
from zadan.prover.transitions import GAME
from zadan.records.compare import compared_fields
from zadan.rules.pieces import DEAL, NO_CARD, NOBODY, OVER, STUCK
from zadan.rules.state import State
from zadan.symbolic.terms import Value, all_of, and_, equal, not_, or_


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
