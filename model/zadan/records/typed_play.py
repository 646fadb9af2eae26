"""The lines of the typed notation that come after a header: moves, and claims about them."""

from zadan.errors import InputError
from zadan.game.lines import Line
from zadan.records.account import SEAT_FIELDS
from zadan.records.compare import FIELDS
from zadan.records.names import TypedNames, no_such_player
from zadan.records.parse import OUTCOMES
from zadan.records.source import SourceLine
from zadan.records.typed_lines import TypedLine, typed_line, with_seats
from zadan.records.typed_words import TYPED_MOVES, expected_value, is_number, set_once, typed_move


def move_in(line: TypedLine, names: TypedNames | None) -> Line:
    if line.keyword in OUTCOMES:
        rest = typed_line(line.place, line.text.written[len(line.keyword) :], names)
        return _move(rest, names) | {line.keyword: True}
    return _move(line, names)


def _move(line: TypedLine, names: TypedNames | None) -> Line:
    if names and line.keyword == "move" and not names.split_off(line.text.folded, is_sure=True):
        first = line.words[0]
        # Beside names such as "1", a seat's number could be read in two ways.
        is_seat = is_number(first) and not any(map(is_number, names.names))
        if not is_seat and first not in TYPED_MOVES:
            raise no_such_player(first, names.names)
    return typed_move(line.words)


def add_expectation(source: SourceLine, line: TypedLine, names: TypedNames | None) -> None:
    if len(line.words) == 1:
        raise InputError('"expect" needs a field and its value, as in "expect scores 2 0 0"')
    _, field, *words = line.words
    if names and field in SEAT_FIELDS:
        words = with_seats(line, field, names)
    state = source.line.setdefault("state", {})
    if len(state) > 2 * len(FIELDS):
        raise InputError('too many "expect" lines for one move')
    set_once(state, field, expected_value(field, words))
    source.state_places = {**(source.state_places or {}), field: line.place}
