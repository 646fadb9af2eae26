"""Whether a seat's view gives away a card that the seat has not been shown."""

import json
from collections.abc import Sequence
from typing import Any

from zadan.game.lines import Line
from zadan.oracle.judge import Fault, name_of
from zadan.oracle.plan.twins import Secret
from zadan.oracle.script import Script
from zadan.text.spelling import quote

CLAUSE = "hidden-egg"


def view_in(answer: Line, seat: int) -> Any:
    """`views` is by seat: an array, or an object with the seats as its keys. None if absent."""
    state = answer.get("state")
    views = state.get("views") if isinstance(state, dict) else None
    if isinstance(views, list):
        return views[seat] if seat < len(views) else None
    return views.get(str(seat)) if isinstance(views, dict) else None


def find_leak(
    secret: Secret, twin: Script, answers: Sequence[Line], twin_answers: Sequence[Line]
) -> tuple[int, Fault] | None:
    """The first step at which the two games look different to the seat."""
    for index in secret.steps:
        views = view_in(answers[index], secret.seat), view_in(twin_answers[index], secret.seat)
        if _text(views[0]) == _text(views[1]):
            continue
        path, one, other = _first_difference(f"views[{secret.seat}]", *views)
        message = (
            f"a view leaks: these two games differ only in a card that seat {secret.seat} has not"
            f" been shown ({' or '.join(secret.cards)}), but after {name_of(twin.steps[index])},"
            f" {path} is {quote(one, 100)} in the first and {quote(other, 100)} in the second"
        )
        return index, Fault(CLAUSE, message, frozenset({"views"}), views[0], views[1])
    return None


def _text(view: Any) -> str:
    return json.dumps(view, sort_keys=True)


def _first_difference(path: str, one: Any, other: Any) -> tuple[str, Any, Any]:
    parts, other_parts = _parts(one), _parts(other)
    if parts.keys() == other_parts.keys():
        for key, part in parts.items():
            if _text(part) != _text(other_parts[key]):
                return _first_difference(f"{path}[{quote(key)}]", part, other_parts[key])
    return path, one, other


def _parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, list):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else {}
