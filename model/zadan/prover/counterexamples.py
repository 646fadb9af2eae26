"""Reading a solver's counterexample to induction.

The `TransitionSystem` is built again with the solver's values in place of its variables. Every term
then folds to a constant, which gives the state and the step, and shows any index out of bounds.
"""

from collections.abc import Sequence
from typing import Any

from zadan.claims.history import Step
from zadan.game.profile import Profile
from zadan.game.words import CARDS, PHASES
from zadan.layout import Field, fields_of
from zadan.prover.induction import InductionFailure, readings_in
from zadan.prover.scope import Scope
from zadan.prover.system import (
    GAME,
    HISTORY,
    REQUEST,
    START,
    STEP,
    STEPS,
    TransitionSystem,
    notes_of,
)
from zadan.rules.pieces import AGREE, NO_CARD
from zadan.rules.state import State
from zadan.symbolic.memory import Struct, instance


class Counterexample:
    """A state, which no game need reach, and a step from it that breaks a part."""

    def __init__(self, scope: Scope, failure: InductionFailure) -> None:
        self.scope, self.failure, self.values = scope, failure, failure.values or {}
        self.readings = readings_in(self.values, scope.open_questions)
        self._system = TransitionSystem(scope, failure.players, self._value)
        claim, is_start = failure.part.claim, failure.case == START
        self._heap = self._system.after(START, claim) if is_start else self._system.before(claim)

    @property
    def profile(self) -> Profile:
        return self.scope.profile.with_readings(self.readings)

    def record(self, struct: Struct) -> Any:
        return instance(self._heap, struct)

    def state(self) -> State:
        return self.record(GAME)  # type: ignore[no-any-return]

    def step(self) -> Step:
        move = STEPS.index(self.failure.case) if self.failure.case in STEPS else AGREE
        return Step(*self._system.any_step(move))  # type: ignore[arg-type]

    def stray_index(self) -> str | None:
        """`file:line` of an index that is out of bounds here, found by running on these values."""
        if self.failure.part.formulas is None:
            self._system.goal(self.failure.part, self.failure.case)
        return next(iter(self._system.strays), None)

    def shown(self) -> dict[str, Any]:
        """As JSON values, with names for cards and phases."""
        if self.failure.case == START:
            state = self.state()
            return {"first": state.hammer, "scores": state.scores, "readings": self.changes()}
        step = {
            place.field.name: _shown(place.field, self.values[place.key])
            for place in STEP.places()
            if place.key in self.values
        }
        if self.failure.case != REQUEST:
            step = {"move": self.failure.case} | step
        memory = (HISTORY, *notes_of(self.failure.part.claim))
        kept = dict(zip(("history", "notes"), map(self._fields, memory), strict=False))
        return self._fields(GAME) | kept | {"readings": self.changes(), "step": step}

    def changes(self) -> dict[str, str]:
        """The readings that are not those of the scope's profile."""
        usual = self.scope.profile.readings
        return {key: value for key, value in self.readings.items() if value != usual[key]}

    def _value(self, name: str, kind: type[int]) -> int:
        return kind(self.values.get(name, 0))

    def _fields(self, struct: Struct) -> dict[str, Any]:
        record, fields = self.record(struct), fields_of(struct.type)
        return {f.name: _shown(f, getattr(record, f.name)) for f in fields if not f.is_log}


def _shown(field: Field, value: Any) -> Any:
    if field.indexed_by == "kind":
        return dict(zip(CARDS, value, strict=True))
    if isinstance(value, list):
        return [_shown(field, each) for each in value]
    if field.holds == "card":
        return None if value == NO_CARD else _named(value, CARDS)
    names = {"phase": (*PHASES, "draw"), "move": STEPS}.get(field.holds or "")
    return _named(value, names) if names else value


def _named(number: int, names: Sequence[str]) -> str:
    return names[number] if 0 <= number < len(names) else str(number)
