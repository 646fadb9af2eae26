"""Reading a solver's counterexample to induction."""

from collections.abc import Sequence
from typing import Any

from zadan.claims.history import History, Step
from zadan.game.profile import Profile
from zadan.game.words import CARDS, PHASES
from zadan.layout import fields_of
from zadan.prover.induction import Failure
from zadan.prover.obligations import BOUNDS, REQUEST, START, STEPS, Cases
from zadan.prover.queries import readings_in
from zadan.prover.scope import Scope
from zadan.rules.pieces import AGREE, KINDS, NO_CARD
from zadan.rules.state import State
from zadan.symbolic.solvers import Values

_CARD_FIELDS = [each.name for each in (*fields_of(State), *fields_of(Step)) if each.holds == "card"]


class Counterexample:
    """A state, which no game need reach, and a step from it that breaks a part."""

    def __init__(self, scope: Scope, failure: Failure, values: Values) -> None:
        self.scope, self.failure, self.values = scope, failure, values
        self.readings = readings_in(values, scope.open_questions)

    @property
    def profile(self) -> Profile:
        return self.scope.profile.with_readings(self.readings)

    def state(self) -> State:
        fields = self._fields("game", State)
        if self.failure.case == START:
            scores = [self._value(f"opening.scores.{s}", int) for s in range(self.failure.players)]
            fields |= {"hammer": self._value("opening.first", int), "scores": scores}
        return State(**fields, cited={})

    def step(self) -> tuple[int, int]:
        """The move, and its card."""
        move = STEPS.index(self.failure.case) if self.failure.case in STEPS else AGREE
        return move, self._value("step.card", int) % KINDS

    def stray_index(self) -> str | None:
        """`file:line` of an index that is out of bounds here, found by running on these values."""
        part = self.failure.part
        cases = Cases(
            self.scope, self.failure.players, [] if part == BOUNDS else [part], self._value
        )
        cases.strays.clear()
        cases.case(self.failure.case)
        return next(iter(cases.strays), None)

    def shown(self) -> dict[str, Any]:
        """As JSON values, with names for cards and phases."""
        if self.failure.case == START:
            state = self.state()
            return {"first": state.hammer, "scores": state.scores, "readings": self.changes()}
        step = {"move": self.failure.case}
        if self.failure.case == REQUEST:
            step = {"move": _named(self._value("step.move", int), STEPS)}
        for field in ("seat", "card"):
            if f"step.{field}" in self.values:
                step[field] = _shown(field, self.values[f"step.{field}"])
        game = {name: _shown(name, value) for name, value in self._fields("game", State).items()}
        history = self._fields("history", History)
        return {**game, "history": history, "readings": self.changes(), "step": step}

    def changes(self) -> dict[str, str]:
        """The readings that are not those of the scope's profile."""
        usual = self.scope.profile.readings
        return {key: value for key, value in self.readings.items() if value != usual[key]}

    def _value(self, name: str, kind: type[int]) -> int:
        return kind(self.values.get(name, 0))

    def _fields(self, name: str, record_type: type) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for field in fields_of(record_type):
            key, indices = f"{name}.{field.name}", range(field.length(self.failure.players))
            if field.indexed_by is None:
                fields[field.name] = self._value(key, field.type)
            elif not field.is_log:
                fields[field.name] = [self._value(f"{key}.{each}", field.type) for each in indices]
        return fields


def _shown(field: str, value: Any) -> Any:
    if field in ("pile", "used"):
        return dict(zip(CARDS, value, strict=True))
    if isinstance(value, list):
        return [_shown(field, each) for each in value]
    if field in _CARD_FIELDS:
        return None if value == NO_CARD else _named(value, CARDS)
    return _named(value, (*PHASES, "draw")) if field == "phase" else value


def _named(number: int, names: Sequence[str]) -> str:
    return names[number] if 0 <= number < len(names) else str(number)
