"""Comparing a claimed state with the model's. Records and engines' answers both come here.

`FIELDS` gives each field the phases in which it has a meaning, and a reader that brings its value
to a normal form. `differences` lists the fields whose normal forms differ. One slip in an engine
usually spoils several, so `causes_first` orders them, and `clause_behind` picks, from the clauses
that the move applied, the one most likely to have set that field.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from zadan.catalog import CLAUSE_IDS
from zadan.errors import InputError
from zadan.game.move import Move, to_step
from zadan.game.table import Played
from zadan.game.views import eggs_shown_to, snapshot, used_cards_shown
from zadan.game.words import CARD_WORDS, CARDS, MOVES, PHASES, read_card, read_move_kind
from zadan.records.account import SEAT_FIELDS, Teller
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import RAINBOW, ROTTEN, UNLUCKY, is_ordinary
from zadan.rules.state import Rules, State
from zadan.text.spelling import fold, look_up, quote, spelled
from zadan.text.values import list_of, table_of, whole_number

_PLAIN_CHOICES = {*MOVES, *(f"{move} {card}" for move in MOVES for card in CARDS)}
_SHOWN = CARD_WORDS | {"hidden": "hidden"}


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
    """A seat that is there twice stays so, and then matches no state of the model."""
    return sorted(list_of(value, "a set of seats", _seat))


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
        expected["seen"] = [eggs_shown_to(state, rules, seat) for seat in range(rules.players)]
    if "used_shown" in claimed:
        expected["used_shown"] = used_cards_shown(state, rules)
    return expected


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


# Which clause a difference most likely breaks.

_FINISH = ("overtime", "tie", "win", "target")
_ROUND_ENDERS = ("smash", "guess-right", "guess-out")  # the last keeps the round going
_GUESSERS = ["guess-right", "guess-penalty", "score-floor"]
# For each field, the clauses that can set it, the most particular first.
_SETTERS = {
    "phase": ("unopposed", *_FINISH, "swap-hammer", "turn-order", "deal"),
    "winners": _FINISH,
    "hammer": ("unopposed-hammer", "smash-hammer", "guess-hammer", "swap-hammer", "guess-out"),
    "turn": ("swap-hammer", "turn-order", "propose"),
    "proposal": ("propose", "guess-out", "agree"),
    "eggs": ("unlucky-egg", "guess-out", "swap", "deal"),
    "out": ("guess-out", "swap-hammer"),
    "swapped": ("swap-once",),
    "pile": ("reshuffle", "unlucky-egg", "draw"),
    "unlucky": ("reshuffle",),
    "used_shown": ("reshuffle", "guess-out"),
}
# The clause that keeps a field as it is when the move did not set it.
_KEEPERS = {
    "phase": "deal",
    "scores": "seats",
    "winners": "win",
    "hammer": "first-hammer",
    "turn": "propose",
    "proposal": "propose",
    "eggs": "deal",
    "out": "round-end",
    "swapped": "swap-once",
    "pile": "draw",
    "unlucky": "unlucky-egg",
    "seen": "hidden-egg",
    "used_shown": "round-end",
}


def causes_first(found: Sequence[Difference]) -> list[Difference]:
    """A round that ends at the wrong time makes wrong scores, and those make a wrong finish."""

    def rank(each: Difference) -> int:
        if each.field == "phase" and {each.expected, each.claimed} == {"deal", "respond"}:
            return 0
        return 1 if each.field == "scores" else 2

    return sorted(found, key=rank)


def clause_behind(difference: Difference, state: State, rules: Rules, played: Played | None) -> str:
    """`state` is the model's, and `played` the move that led to it: None after a header."""
    if difference.field == "legal":
        return _clause_of_choice(difference, state, rules)
    if played is None or difference.field == "seen":
        return _KEEPERS[difference.field]
    if difference.field == "scores":
        payers = _payers(difference, played)
        # A penalty of nothing is not applied, but it is still the rule that was broken.
        otherwise = "guess-penalty" if payers == _GUESSERS else played.clauses[0]
        return _first_applied(payers, played, otherwise)
    if difference.field == "hammer":
        return _first_applied(_SETTERS["hammer"], played, played.clauses[0])
    if difference.field == "phase" and "stuck" not in difference[1:]:
        ended_or_not = "over" in difference[1:]
        suspects = _FINISH if ended_or_not else (*_ROUND_ENDERS, *_SETTERS["phase"])
        return _first_applied(suspects, played, "win" if ended_or_not else "deal")
    return _first_applied(_SETTERS[difference.field], played, _KEEPERS[difference.field])


def _first_applied(suspects: Sequence[str], played: Played, otherwise: str) -> str:
    return next((suspect for suspect in suspects if suspect in played.clauses), otherwise)


def _payers(difference: Difference, played: Played) -> list[str]:
    """The clauses that could have set the first wrong score."""
    pairs = enumerate(zip(difference.expected, difference.claimed, strict=False))
    seat = next((seat for seat, (right, wrong) in pairs if right != wrong), None)
    if seat is None:
        return []
    if played.move.kind == "guess" and seat == played.move.seat:
        return ["score-floor"] if difference.claimed[seat] < 0 else _GUESSERS
    egg = played.before.eggs[seat]
    by_egg = {RAINBOW: "smash-rainbow", ROTTEN: "smash-rotten", UNLUCKY: "unlucky-egg"}
    at_smash = "smash-ordinary" if is_ordinary(egg) else by_egg.get(egg, "smash")
    if "guess-right" in played.clauses:
        return ["guess-rainbow", "guess-right"]
    return ["unopposed", at_smash, "smash", "guess-penalty", "score-floor"]


def _clause_of_choice(difference: Difference, state: State, rules: Rules) -> str:
    """The clause that forbids an extra choice, or else the one that allows a missing one."""
    for choice in difference.claimed:
        kind, _, egg = choice.partition(" ")
        if kind != "deal" and bool(egg) == (kind in ("propose", "guess")):
            step = to_step(Move(kind, state.turn, egg or None))
            if (forbidden_by := refusal(state, rules, *step)) != clause.NONE:
                return CLAUSE_IDS[forbidden_by]
    missing = [choice for choice in difference.expected if choice not in difference.claimed]
    return str(missing[0].split()[0]) if missing else "must-choose"
