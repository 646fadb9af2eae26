"""Comparing a claimed state with the model's, in the phases where each field has a meaning."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from zadan.errors import InputError
from zadan.game.words import CARDS, MOVES, PHASES, read_card, read_move_kind
from zadan.text.spelling import fold, quote, spelled
from zadan.text.values import list_of, table_of, whole_number

_PLAIN_CHOICES = {*MOVES, *(f"{move} {card}" for move in MOVES for card in CARDS)}


class Difference(NamedTuple):
    field: str
    expected: Any  # by the rules
    claimed: Any

    def __str__(self) -> str:
        return f"{self.field} should be {quote(self.expected, 200)}, not {quote(self.claimed, 200)}"


def _seat(value: Any) -> int:
    return whole_number(value, "a seat")


def _or_null(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: None if value is None else read(value)


def _seats(value: Any) -> list[int]:
    return sorted(set(list_of(value, "a set of seats", _seat)))


def _pile(value: Any) -> dict[str, int]:
    table = table_of(value, "a pile", read_card)
    return {card: count for card, each in table.items() if (count := whole_number(each, "a count"))}


def _choice(value: Any) -> str:
    if isinstance(value, str) and value in _PLAIN_CHOICES:
        return value
    words = fold(value).split() if isinstance(value, str) else []
    if not 1 <= len(words) <= 2:
        raise InputError(f'a legal move looks like "swap" or "guess duck", not {quote(value)}')
    return " ".join([read_move_kind(words[0]), *map(read_card, words[1:])])


class _Field(NamedTuple):
    phases: tuple[str, ...]
    read: Callable[[Any], Any]  # to a form in which equal values compare equal


_IN_A_ROUND = ("propose", "respond")
FIELDS = {
    "phase": _Field(PHASES, lambda value: spelled(value, PHASES, "phase")),
    "scores": _Field(
        PHASES, lambda value: list_of(value, "scores", lambda each: whole_number(each, "a score"))
    ),
    "winners": _Field(PHASES, _seats),
    "hammer": _Field(("deal", *_IN_A_ROUND), _or_null(_seat)),
    "turn": _Field(_IN_A_ROUND, _or_null(_seat)),
    "proposal": _Field(("respond",), _or_null(read_card)),
    "eggs": _Field(_IN_A_ROUND, lambda value: list_of(value, "eggs", _or_null(read_card))),
    "out": _Field(_IN_A_ROUND, _seats),
    "swapped": _Field(_IN_A_ROUND, _seats),
    "pile": _Field(_IN_A_ROUND, _pile),
    "unlucky": _Field(_IN_A_ROUND, _or_null(_seat)),
    "legal": _Field(_IN_A_ROUND, lambda value: sorted(set(list_of(value, "legal", _choice)))),
}


def compared_fields(phase: str) -> list[str]:
    return [name for name, field in FIELDS.items() if phase in field.phases]


def differences(claimed: Mapping[str, Any], actual: Mapping[str, Any]) -> list[Difference]:
    """Where `claimed`, whole or partial, is not the model's `actual` state.

    Raises `InputError` for a compared value of the wrong type or spelling.
    """
    found = []
    for name in compared_fields(actual["phase"]):
        if name not in claimed or _same_as_written(claimed[name], actual[name]):
            continue
        read = FIELDS[name].read
        try:
            value = read(claimed[name])
        except InputError as error:
            raise InputError(f'in the state\'s "{name}": {error.message}') from None
        if value != read(actual[name]):
            found.append(Difference(name, actual[name], value))
    return found


def _same_as_written(claimed: Any, actual: Any) -> bool:
    """The usual case, which needs no reading. `repr` tells `true` from 1."""
    return bool(claimed == actual) and repr(claimed) == repr(actual)
