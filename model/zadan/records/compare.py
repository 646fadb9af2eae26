"""Comparing a claimed state with the model's, in the phases where each field has a meaning."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from zadan.errors import InputError
from zadan.game.views import snapshot, used_cards_shown
from zadan.game.words import CARD_WORDS, CARDS, MOVES, PHASES, read_card, read_move_kind
from zadan.layout import clone
from zadan.records.account import SEAT_FIELDS, Teller
from zadan.rules.pieces import HIDDEN, NO_CARD
from zadan.rules.state import Rules, State
from zadan.rules.view import hide_from
from zadan.text.spelling import fold, look_up, quote, spelled
from zadan.text.values import list_of, table_of, whole_number

_PLAIN_CHOICES = {*MOVES, *(f"{move} {card}" for move in MOVES for card in CARDS)}
_SHOWN = CARD_WORDS | {"hidden": "hidden"}
_CARD_NAMES = {HIDDEN: "hidden", NO_CARD: None, **dict(enumerate(CARDS))}


class Difference(NamedTuple):
    field: str
    expected: Any  # by the rules
    claimed: Any

    def __str__(self) -> str:
        return Teller().difference(*self)

    def is_about(self, seat: int) -> bool:
        if self.field in ("scores", "eggs", "seen"):
            return bool(self.expected[seat : seat + 1] != self.claimed[seat : seat + 1])
        if self.field not in SEAT_FIELDS:
            return False
        right, wrong = (each if isinstance(each, list) else [each] for each in self[1:])
        return (seat in right) != (seat in wrong)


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


def _eggs_shown(value: Any) -> list[str | None]:
    return list_of(value, "what a seat sees", _or_null(lambda egg: look_up(egg, _SHOWN, "card")))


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
    "seen": _Field(_IN_A_ROUND, lambda value: list_of(value, "seen", _eggs_shown)),
    "used_shown": _Field(_IN_A_ROUND, _pile),
}
_FIELDS_IN = {
    phase: [name for name, field in FIELDS.items() if phase in field.phases] for phase in PHASES
}


def compared_fields(phase: str) -> list[str]:
    """Those of a snapshot's fields that have a meaning in this phase."""
    return [name for name in _FIELDS_IN[phase] if name not in ("seen", "used_shown")]


def expected_state(state: State, rules: Rules, claimed: Collection[str]) -> dict[str, Any]:
    """The snapshot, with `seen` and `used_shown` if they are among the claimed fields."""
    expected: dict[str, Any] = snapshot(state, rules)  # type: ignore[assignment]
    if "seen" in claimed:
        expected["seen"] = [_eggs_shown_to(state, rules, seat) for seat in range(rules.players)]
    if "used_shown" in claimed:
        expected["used_shown"] = used_cards_shown(state, rules)
    return expected


def _eggs_shown_to(state: State, rules: Rules, seat: int) -> list[str | None]:
    hide_from(view := clone(state), rules, seat)
    return [_CARD_NAMES[card] for card in view.eggs]


def differences(claimed: Mapping[str, Any], actual: Mapping[str, Any]) -> list[Difference]:
    """Where `claimed`, whole or partial, is not the model's `actual` state.

    Raises `InputError` for a compared value of the wrong type or spelling.
    """
    found = []
    for name in _FIELDS_IN[actual["phase"]]:
        if name in claimed and not _same_as_written(claimed[name], actual[name]):
            value = read_field(name, claimed[name])
            if value != FIELDS[name].read(actual[name]):
                found.append(Difference(name, actual[name], value))
    return found


def read_field(name: str, written: Any) -> Any:
    try:
        return FIELDS[name].read(written)
    except InputError as error:
        raise InputError(f'in the state\'s "{name}": {error.message}') from None


def _same_as_written(claimed: Any, actual: Any) -> bool:
    """The usual case, which needs no reading. To Python, `true` equals 1."""
    kind = type(claimed)
    if claimed != actual or kind is bool:
        return False
    values = claimed if kind is list else kind is dict and claimed.values()
    return not values or bool not in map(type, values)
