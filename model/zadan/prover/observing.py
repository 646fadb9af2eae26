"""Reading the values of terms off a game that is being played."""

from collections.abc import Callable

from zadan.claims.claim import Claim
from zadan.claims.history import Step
from zadan.claims.monitor import Monitor
from zadan.game.opening import Opening
from zadan.prover.transitions import Dealt
from zadan.rules.pieces import DEAL, NO_CARD, NOBODY

Row = tuple[int, ...]


class Disproof(Monitor):
    """The goal of breaking a claim, or of making one of its `sometimes` true."""

    def __init__(self, claim: Claim, opening: Opening) -> None:
        super().__init__(opening, [claim])

    @property
    def is_reached(self) -> bool:
        return bool(self.breaches or self.witnessed)


class Observer(Disproof):
    """`read` is some of a vocabulary's terms, as a function of its `parameters`."""

    def __init__(self, claim: Claim, read: Callable[..., Row], opening: Opening) -> None:
        super().__init__(claim, opening)
        self.dealt = Dealt([0] * opening.players)
        self._read, self._id = read, claim.id
        self._before, self._step = self.state, Step(NOBODY, NOBODY, NO_CARD)

    def take(self, step: Step) -> None:
        self._before, self._step = self.state, step
        if step.move == DEAL:
            self.dealt = Dealt(self.state.scores)
        super().take(step)

    def row(self) -> Row:
        memory = (self.history, self.dealt, self.notes.get(self._id))
        return self._read(self._before, self._step, self.state, self.rules, *memory)


class Recorder(Observer):
    """Keeps a row for the state after each step."""

    def __init__(self, claim: Claim, read: Callable[..., Row], opening: Opening) -> None:
        super().__init__(claim, read, opening)
        self.rows = {self.row()}

    def take(self, step: Step) -> None:
        super().take(step)
        self.rows.add(self.row())
