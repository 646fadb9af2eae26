"""Checking claims on a real game, step by step, in CPython."""

from collections.abc import Iterable
from copy import copy
from typing import Any, NamedTuple, Self

from zadan.claims.claim import Claim, Condition
from zadan.claims.history import History, Step, begin_history, observe
from zadan.game.opening import Opening
from zadan.game.steps import steps_of
from zadan.game.table import Played
from zadan.layout import blank, clone
from zadan.rules.round import take_step


class Breach(NamedTuple):
    claim: str
    part: str


class Monitor:
    """Follows a game from its opening. A `from_zero` claim is ignored if that has points.

    `breaches` has the first failed part of each claim. `witnessed` has each `sometimes` part that
    has been true, with its claim's id. `state.cited` has the clauses of the last step alone.
    """

    def __init__(self, opening: Opening, claims: Iterable[Claim]) -> None:
        has_points = any(opening.scores or ())
        self.claims = tuple(claim for claim in claims if not (claim.from_zero and has_points))
        self.rules = opening.rules
        self.state = opening.state()
        self.history = blank(History, opening.players)
        begin_history(self.history, self.rules)
        self.notes: dict[str, Any] = {
            claim.id: blank(claim.notes, opening.players) for claim in self.claims if claim.notes
        }
        self.breaches: dict[str, Breach] = {}
        self.witnessed: set[tuple[str, Condition]] = set()
        for claim in self.claims:
            self._check_state(claim)

    def copy(self) -> Self:
        twin = copy(self)
        twin.history = clone(self.history)
        twin.notes = {claim: clone(notes) for claim, notes in self.notes.items()}
        twin.breaches, twin.witnessed = dict(self.breaches), set(self.witnessed)
        return twin

    def follow(self, played: Played) -> None:
        for step in steps_of(played):
            self.take(Step(*step))

    def take(self, step: Step) -> None:
        """One step, which must be legal."""
        before, after, rules = self.state, clone(self.state), self.rules
        after.cited = {}
        take_step(after, rules, step.move, step.seat, step.card)
        observe(before, step, after, rules, self.history)
        self.state = after
        for claim in self.claims:
            if claim.take_notes:
                claim.take_notes(before, step, after, rules, self.notes[claim.id])
            for part in claim.each_step:
                if not part(before, step, after, rules, *self._memory(claim)):
                    self.breaches.setdefault(claim.id, Breach(claim.id, part.__name__))
            self._check_state(claim)

    def _memory(self, claim: Claim) -> tuple[Any, ...]:
        return (self.history, self.notes[claim.id]) if claim.notes else (self.history,)

    def _check_state(self, claim: Claim) -> None:
        arguments = (self.state, self.rules, *self._memory(claim))
        for part in claim.always:
            if not part(*arguments):
                self.breaches.setdefault(claim.id, Breach(claim.id, part.__name__))
        for part in claim.sometimes:
            if part(*arguments):
                self.witnessed.add((claim.id, part))


class Disproof(Monitor):
    """For a search: the goal of breaking a claim, or of making one of its `sometimes` true."""

    def __init__(self, claim: Claim, opening: Opening) -> None:
        super().__init__(opening, [claim])

    @property
    def is_reached(self) -> bool:
        return bool(self.breaches or self.witnessed)
