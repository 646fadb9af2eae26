"""Games with all the model's work done beforehand, so that a right answer costs little to judge.

Only a plainly right answer is passed here. Any other goes to `judge`, which has the last word.
"""

import marshal
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, NamedTuple

from zadan.errors import InputError
from zadan.game.lines import Line
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.oracle.judge import REQUIRED_FIELDS, Fault, outcome_of
from zadan.oracle.protocol import Features
from zadan.oracle.script import Exchange, Script, script_of
from zadan.oracle.sitting import Sitting, members_of, on_the_wire
from zadan.records.compare import FIELDS, expected_state
from zadan.rules.state import Rules

_STEPS_REMEMBERED = 50_000


class PreparedStep(NamedTuple):
    number: int  # games with one start have the same steps
    move: Move | None
    draws: tuple[str, ...]
    request: str
    outcome: str
    clauses: tuple[str, ...]
    state: tuple[tuple[str, bytes], ...]  # each compared field, packed


@dataclass
class PreparedGame:
    opening: Opening
    steps: Sequence[PreparedStep]

    @cached_property
    def script(self) -> Script:
        return script_of(
            self.opening, [(each.move, each.draws) for each in self.steps if each.move]
        )

    def __getstate__(self) -> dict[str, Any]:
        return {"opening": self.opening, "steps": self.steps}


def packed(value: Any) -> bytes:
    """The same only for the very same JSON: it tells `true` from 1, and keeps the order of keys."""
    return marshal.dumps(value, 2)


class Preparer:
    """What several games have in common is made once, and so is stored once."""

    def __init__(self, features: Features) -> None:
        self._features = features
        self._numbers = count()
        self._steps: dict[int, tuple[Exchange, PreparedStep]] = {}
        self._shared: dict[Any, Any] = {}
        self._seen: dict[tuple[int, ...], Any] = {}

    def prepare(self, script: Script) -> PreparedGame:
        if len(self._steps) > _STEPS_REMEMBERED:
            self._steps, self._shared, self._seen = {}, {}, {}
        for step in script.steps:
            if id(step) not in self._steps:
                self._steps[id(step)] = step, self._step(script, step)
        return PreparedGame(script.opening, [self._steps[id(step)][1] for step in script.steps])

    def _step(self, script: Script, step: Exchange) -> PreparedStep:
        request = members_of(on_the_wire(script.request(step), self._features))
        state = self._fields(step, script.opening.rules) if step.outcome != "misdeal" else ()
        parts = step.move, step.draws, request, step.outcome, step.clauses, state
        return PreparedStep(next(self._numbers), *map(self._share, parts))

    def _fields(self, step: Exchange, rules: Rules) -> tuple[tuple[str, bytes], ...]:
        eggs = tuple(step.after.eggs)
        state = expected_state(step.after, rules, ("used_shown",) if eggs in self._seen else FIELDS)
        state["seen"] = self._seen.setdefault(eggs, state.get("seen"))
        compared = (name for name, field in FIELDS.items() if state["phase"] in field.phases)
        return tuple(self._share((name, packed(state[name]))) for name in compared)

    def _share(self, value: Any) -> Any:
        return self._shared.setdefault(value, value)


class PreparedSitting(Sitting):
    """`passed` has the steps that the engine has got right before. It will call none a misdeal."""

    def __init__(self, game: PreparedGame, passed: set[int]) -> None:
        self._game, self._passed = game, passed
        self._begin(None)

    @property
    def script(self) -> Script:
        return self._game.script._replace(table=self.table)

    def next_requests(self, most: int) -> list[str]:
        requests = []
        for step in self._game.steps[self.heard : self.heard + most]:
            requests.append(step.request)
            if step.draws and step.number not in self._passed:
                break
        return requests

    def planned_step(self) -> int | None:
        return None if self.fault else self._game.steps[self.heard].number

    def _judge(self, answer: Line) -> Fault | None:
        is_right = _is_plainly_right(self._game.steps[self.heard], answer)
        return None if is_right else super()._judge(answer)

    def _has_ended(self) -> bool:
        if self.heard < len(self._game.steps):
            return False
        self._passed.update(step.number for step in self._game.steps if step.draws)
        return True

    def _clauses(self, steps: int) -> Iterable[tuple[str, ...]]:
        return (step.clauses for step in self._game.steps[:steps])


def _is_plainly_right(step: PreparedStep, answer: Line) -> bool:
    if outcome_of(answer) != step.outcome:
        return False
    state = answer.get("state")
    if not isinstance(state, dict):
        return step.outcome == "misdeal"
    for name, right in step.state:
        if name in state:
            given = marshal.dumps(state[name], 2)  # `packed`, spelled out: this loop is the hottest
            if given != right and not _mean_the_same(name, given, right):
                return False
        elif name in REQUIRED_FIELDS:
            return False
    return True


@lru_cache(maxsize=4_096)
def _mean_the_same(name: str, given: bytes, right: bytes) -> bool:
    """As a set in another order does."""
    read = FIELDS[name].read
    try:
        return bool(read(marshal.loads(given)) == read(marshal.loads(right)))
    except InputError:
        return False
