"""Reading the values of terms off a game that is being played."""

from collections.abc import Callable, Sequence

from zadan.claims.claim import Claim
from zadan.claims.history import Step
from zadan.claims.monitor import Monitor
from zadan.game.opening import Opening
from zadan.prover.system import BEFORE, DEALT, GAME, HISTORY, RULES, STEP, Dealt, notes_of
from zadan.rules.pieces import DEAL, NO_CARD, NOBODY
from zadan.symbolic.memory import Heap, Place
from zadan.symbolic.terms import Term, Value, as_function, as_text

Row = tuple[int, ...]

_PARAMETERS = ("before", "step", "game", "rules", "history", "dealt", "notes")


class Variables:
    """What the variables of a heap stand for in a game."""

    def __init__(self, heap: Heap, claim: Claim) -> None:
        self._sources: dict[Value, str] = {}
        self.labels: set[Value] = set()  # those that name something, and count nothing
        records = (BEFORE, STEP, GAME, RULES, HISTORY, DEALT, *notes_of(claim))
        for parameter, record in zip(_PARAMETERS, records, strict=False):
            for place in record.places():
                self._learn(parameter, place, heap)

    def text(self, value: Value) -> str:
        return as_text(value, self._sources)

    def reader(self, values: Sequence[Value]) -> Callable[..., Row]:
        return as_function(values, _PARAMETERS, self._sources)

    def _learn(self, parameter: str, place: Place, heap: Heap) -> None:
        field, held = place.field, heap[place.key]
        name = f"{parameter}.{field.name}"
        for index, cell in enumerate(held) if field.indexed_by else [(None, held)]:
            if isinstance(cell, Term):
                source = name if index is None else f"{name}[{index}]"
                self._sources[cell] = f"({index} in {name})" if field.is_log else source
                self.labels |= {cell} if field.holds or parameter == "rules" else set()


class Disproof(Monitor):
    """The goal of breaking a claim, or of making one of its `sometimes` true."""

    def __init__(self, claim: Claim, opening: Opening) -> None:
        super().__init__(opening, [claim])

    @property
    def is_reached(self) -> bool:
        return bool(self.breaches or self.witnessed)


class Observer(Disproof):
    """`read` is from `Variables.reader`."""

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
