"""One line of typed notes: what it states, under whatever was put round it."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from zadan import limits
from zadan.errors import InputError
from zadan.records.grammar import Names, Statement, cut_into_words, name_patterns, read_line
from zadan.text.decorations import Bare, as_written, peeled, split_last_time

_ROW_NUMBER = re.compile(r"\d+(?:[\s\",;:|]+|(?=[^\x00-\x7f]))(?!号)")
# With no word before them, numbers are scores only if they are joined so, or follow a heading.
_SCORES = re.compile(r"\d+(?:\s*[-:比]\s*\d+)+[\s.)|,]*")
_NUMBERS = re.compile(r"\d+(?:[-\s,:/|比]+\d+)+[\s.)|,]*")


class Note(NamedTuple):
    place: int
    layers: list[Bare]  # the whole line, and then with less and less decoration
    text: Bare  # the one of them that was read
    statements: list[Statement]
    error: InputError | None = None  # why it has none
    time: str = ""  # that was taken off its end
    has_row_number: bool = False
    follows_a_blank: bool = False

    def has(self, *roles: str) -> bool:
        return any(each.role in roles for each in self.statements)


def read_note(place: int, written: str, names: Names, in_numbered_rows: bool = False) -> Note:
    """Whoever keeps a statement's content must copy it."""
    if len(written) > limits.NOTE_LENGTH:
        written = " ".join(written.split())
    if len(written) > limits.NOTE_LENGTH:
        return _too_long(place, written)
    return Note(place, *_read_in_layers(written, names, in_numbered_rows)[1:])


@lru_cache(2048)
def _read_in_layers(written: str, names: Names, in_numbered_rows: bool) -> Note:
    """A name may start with what looks like a decoration, so the outer layers are tried too."""
    whole = as_written(re.sub(" {2,}", " ", written))
    *outer, text = layers = list(peeled(whole))
    blank = Note(0, layers, text, [])
    if not text.folded:
        return blank._replace(time=split_last_time(whole)[1])
    try:
        return _read(blank, names, in_numbered_rows)
    except InputError as error:
        failed = blank._replace(error=error.with_traceback(None))
    for text in reversed(outer):
        if any(name.match(text.folded) for name in name_patterns(names)):
            with suppress(InputError):
                return _read(blank._replace(text=text), names, in_numbered_rows)
    return failed


def read_cells(place: int, written: str, names: Names) -> Note:
    """A line that was made of a table's cells. It has no decoration, and belongs to a round."""
    if len(written) > limits.NOTE_LENGTH:
        return _too_long(place, written)
    text = as_written(written)._replace(has_round=True)
    try:
        return Note(place, [text], text, read_line(text, names))
    except InputError as error:
        return Note(place, [text], text, [], error.with_traceback(None))


def _too_long(place: int, written: str) -> Note:
    error = InputError(f"the line is over {limits.NOTE_LENGTH:,} characters long. Split it")
    start = as_written(written[: 2 * limits.NOTE_LENGTH])
    return Note(place, [start], start, [], error)


def _read(note: Note, names: Names, in_numbered_rows: bool) -> Note:
    text = note.text
    if (_NUMBERS if text.has_round or text.game else _SCORES).fullmatch(text.folded):
        return note._replace(statements=read_line(as_written(f"result {text.written}")))
    shorter, time = split_last_time(text)
    if time:
        with suppress(InputError):  # as for `scores 9:10`
            return _with_row_number(note._replace(time=time), shorter, names, in_numbered_rows)
    return _with_row_number(note, text, names, in_numbered_rows)


def _with_row_number(note: Note, text: Bare, names: Names, in_numbered_rows: bool) -> Note:
    """A bare number before a seat's may be a seat too. It is a row's only if the deal had one."""

    def whole() -> Note:
        return note._replace(statements=read_line(text, names))

    def numbered() -> Note:
        *_, rest = peeled(text.after(number.end() if number else 0))
        return note._replace(statements=read_line(rest, names), has_row_number=True)

    if not (number := _ROW_NUMBER.match(text.folded)):
        return whole()
    if in_numbered_rows:
        with suppress(InputError):
            if (header := whole()).has("players"):
                return header
        return numbered()
    try:
        return whole()
    except InputError:
        with suppress(InputError):
            row, word = numbered(), cut_into_words(text.folded[number.end() :], names)[0]
            is_named = not word.meanings.keys().isdisjoint(("NAME", "SEAT", "ALL"))
            if is_named or row.statements[0].content.get("move", "deal") == "deal":
                return row
        raise
