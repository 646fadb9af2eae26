"""Checking claims on a real game, step by step, in CPython."""

from collections.abc import Iterable
from typing import NamedTuple

from zadan.claims.claim import Claim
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
    """Follows a game from its opening. `breaches` has the first failed part of each claim."""

    def __init__(self, opening: Opening, claims: Iterable[Claim]) -> None:
        self.claims = tuple(claims)
        self.rules = opening.rules
        self.state = opening.state()
        self.history = blank(History, opening.players)
        begin_history(self.history, self.rules)
        self.breaches: dict[str, Breach] = {}
        self._check_state()

    def follow(self, played: Played) -> None:
        for step in steps_of(played):
            self.take(Step(*step))

    def take(self, step: Step) -> None:
        """One step, which must be legal."""
        before, after = self.state, clone(self.state)
        take_step(after, self.rules, step.move, step.seat, step.card)
        observe(before, step, after, self.rules, self.history)
        self.state = after
        for claim in self.claims:
            for part in claim.each_step:
                if not part(before, step, after, self.rules, self.history):
                    self.breaches.setdefault(claim.id, Breach(claim.id, part.__name__))
        self._check_state()

    def _check_state(self) -> None:
        for claim in self.claims:
            for part in claim.always:
                if not part(self.state, self.rules, self.history):
                    self.breaches.setdefault(claim.id, Breach(claim.id, part.__name__))
