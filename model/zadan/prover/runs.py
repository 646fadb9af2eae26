"""A game under a claim's eye, in a form that survives having moves cut out of it."""

from collections.abc import Iterable
from copy import copy
from typing import NamedTuple

from zadan.claims.claim import Claim
from zadan.claims.history import Step
from zadan.claims.monitor import Monitor
from zadan.game.opening import Opening
from zadan.game.steps import play_steps
from zadan.game.table import Dealer, Played
from zadan.layout import clone
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import DEAL, DRAW, DRAWING, KINDS, MOST_SEATS, NO_CARD, NOBODY
from zadan.rules.state import State

_MOST_DRAWS = 4 * MOST_SEATS  # in one move. Only broken rules come near it.


class Turn(NamedTuple):
    move: int
    card: int = NO_CARD
    shift: int = 0  # how far to the right of the seat whose turn it is the mover sits
    draws: tuple[int, ...] = ()


class DeadEnd(Exception):
    """Broken rules, or a broken claim, have left the game where no record can follow."""


class Run:
    def __init__(self, opening: Opening, claims: Iterable[Claim] = ()) -> None:
        self.opening = opening
        self.turns: list[Turn] = []
        self.steps: list[tuple[int, int, int]] = []
        try:
            self.monitor = Monitor(opening, claims)
        except IndexError:
            raise DeadEnd from None

    @property
    def state(self) -> State:
        return self.monitor.state

    @property
    def is_broken(self) -> bool:
        return bool(self.monitor.breaches)

    def copy(self) -> "Run":
        twin = copy(self)
        twin.turns, twin.steps, twin.monitor = self.turns[:], self.steps[:], copy(self.monitor)
        twin.monitor.history = clone(self.monitor.history)
        twin.monitor.breaches = dict(self.monitor.breaches)
        return twin

    def step_of(self, turn: Turn) -> tuple[int, int, int]:
        seat = (self.state.turn + turn.shift) % self.opening.players
        return turn.move, NOBODY if turn.move == DEAL else seat, turn.card

    def allows(self, turn: Turn) -> bool:
        return self._is_legal(self.step_of(turn))

    def play(self, turn: Turn, dealer: Dealer) -> None:
        """Play a turn that `allows`. The dealer's pick is a wish: the pile may not have it."""
        self._take(self.step_of(turn))
        draws: list[int] = []
        while self.state.phase == DRAWING:
            wishes = (dealer(self.state), *range(KINDS))
            card = next((each for each in wishes if self._is_legal((DRAW, NOBODY, each))), None)
            if card is None or len(draws) == _MOST_DRAWS:
                raise DeadEnd
            self._take((DRAW, NOBODY, card))
            draws.append(card)
        self.turns.append(turn._replace(draws=tuple(draws)))

    def repeat(self, turn: Turn) -> None:
        """Play a turn of another run, with its draws as far as the pile has them."""
        draws = iter(turn.draws)
        self.play(turn, lambda _: next(draws, NO_CARD))

    def replayed(self) -> tuple[Played, ...]:
        """The moves, played again from the start at a real table."""
        return tuple(play_steps(self.opening, self.steps))

    def _is_legal(self, step: tuple[int, int, int]) -> bool:
        try:
            return refusal(self.state, self.opening.rules, *step) == clause.NONE
        except IndexError:
            raise DeadEnd from None

    def _take(self, step: tuple[int, int, int]) -> None:
        try:
            self.monitor.take(Step(*step))
        except IndexError:
            raise DeadEnd from None
        self.steps.append(step)


def breaking(opening: Opening, claim: Claim, turns: Iterable[Turn]) -> Run | None:
    """Play the turns that are still legal, up to the first that breaks the claim, if one does."""
    try:
        run = Run(opening, [claim])
        for turn in turns:
            if run.is_broken:
                break
            if run.allows(turn):
                run.repeat(turn)
    except DeadEnd:
        return None
    return run if run.is_broken else None
