"""Tables with a row of headings: CSV, TSV, Markdown and spreadsheets.

A table has no grammar of its own. Its headings say how to put each row into the order of a typed
line, and the typed grammar reads that:

    game, round            which game the row belongs to, and a heading
    seat, move, egg        one line, in this order
    a word of the grammar  a line that starts with that word: `scores 1 0 1`, `winner Ann`
    a player               that player's score, or in a deal that player's card
    anything else          the writer's own, and named as skipped. A result in it is still read.
"""

import csv
import datetime
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import cache
from itertools import chain, islice, zip_longest
from typing import Any, BinaryIO

from zadan import catalog, limits
from zadan.errors import InputError
from zadan.game.titles import words_of
from zadan.records.grammar import Names, cut_into_words, read_line
from zadan.records.parse import seat_of
from zadan.records.source import Skip
from zadan.text.decorations import Bare, as_written, bare, fold_in_place
from zadan.text.forms import BREAK, FILLER
from zadan.text.spelling import Unclear, closest, number_in, quote

NumberedLines = Iterator[tuple[int, str]]

_DELIMITERS = "|\t,;，；"
_MOST_LINES_IN_A_ROW = 100  # a quoted cell may have line breaks
_RESULTS = {"SCORES", "RESULT", "WINNER"}
_SETTINGS = {"PLAYERS", "FIRST", "RULES", "HOUSE_RULE", "DECK", "QUESTION"}
_CLAIMS = {"HAMMER", "RIGHT", "REFUSED", "MISDEAL", "EXPECT"}
_FIELDS = ("phase", "proposal", "out", "swapped", "pile", "legal", "seen", "used shown")


@cache
def _roles() -> dict[str, str]:
    columns = catalog.load("notation")["columns"]
    return {word: role for role, entry in columns.items() for word in words_of(entry)}


def _plain(heading: str) -> str:
    return " ".join(re.sub(r"[*_`'\".:#?]|\(s\)", " ", fold_in_place(heading)).split())


def _role(heading: str) -> str | None:
    """`Cards` and `egg 2` are both `egg`."""
    word = _plain(heading)
    if word in _roles():
        return _roles()[word]
    words = [re.sub(r"s? ?\d*$", "", each.strip()) for each in word.split("/")]
    roles = {_roles().get(each) for each in words}
    is_plural = roles == {"egg"} or word in ("moves", "actions", "rounds", "games", "seat/player")
    return roles.pop() if is_plural else None


class Table:
    def __init__(self, place: int, headings: Sequence[str], delimiter: str, skip: Skip) -> None:
        self.place, self.headings, self.delimiter = place, headings, delimiter
        self.roles = [_role(heading) for heading in headings]
        self._skip = skip
        self._skipped: set[int] = set()
        self._settings: dict[int, tuple[Any, str]] = {}  # by column, as the last row had them

    @classmethod
    def headed_by(cls, place: int, text: str, skip: Skip) -> "Table | None":
        """A row of headings has one for the move, and one more that is known."""
        if len(text) > limits.NOTE_LENGTH or not _may_be_headings(fold_in_place(text)):
            return None
        for delimiter in filter(text.__contains__, _DELIMITERS):
            with suppress(csv.Error):
                headings = _split(iter([text]), delimiter)
                roles = set(map(_role, headings)) - {None}
                if "move" in roles and (len(roles) > 1 or len(headings) > 1):
                    return cls(place, headings, delimiter, skip)
        return None

    def cells(self, text: str, lines: NumberedLines) -> list[str]:
        """Those of the row that starts with `text`. A cell may go on in the further `lines`."""
        further = (f"\n{line}" for _, line in islice(lines, _MOST_LINES_IN_A_ROW))
        try:
            cells = _split(chain([text], further), self.delimiter)
        except csv.Error as error:
            raise InputError(f"this row cannot be read: {error}. Check its quotes") from None
        return ["" if re.fullmatch(r"[-–—]|#\s.*", cell) else cell for cell in cells]

    def game_of(self, cells: Sequence[str]) -> int | str | None:
        name = next(iter(self._under("game", cells)), None)
        number = name and (bare(name).game or number_in(fold_in_place(name)))
        return number if number and not (name or "").startswith("0") else name

    def is_a_lone_note(self, cells: Sequence[str]) -> bool:
        """A heading or a result that was typed into the first column, whatever that is for."""
        first, *others = cells
        if any(others) or not first:
            return False
        return self.roles[0] == "game" and not re.fullmatch(r"[\w.-]+", first, re.ASCII)

    def lines(self, cells: Sequence[str], names: Names) -> Iterator[Bare]:
        """The row as typed lines."""
        before, after, by_player = [], [], []
        for column, (heading, cell) in enumerate(zip(self.headings, cells, strict=False)):
            if not cell or self.roles[column]:
                continue
            kind, keyword = _meaning(heading, names)
            if kind == "player":
                by_player.append(f"{keyword}: {cell}")
            elif kind == "claim":
                after.append(cell if _is_a_result(cell, names, keyword) else f"{keyword}: {cell}")
            elif kind == "setting":
                if self._settings.get(column) != (now := (self.game_of(cells), cell)):
                    self._settings[column] = now
                    before.append(f"{keyword}: {cell}")
            elif _is_a_result(cell, names):
                after.append(cell)
            elif column not in self._skipped:
                self._skipped.add(column)
                self._skip(self.place, heading or f"column {column + 1}")

        move = [*self._heading(cells), *self._mover(cells, names), *self._under("move", cells)]
        move += [*self._under("egg", cells), *filter(None, cells[len(self.headings) :])]
        if any(number_in(each.rpartition(" ")[2]) is None for each in by_player):
            move, by_player = move + by_player, []
        for text in filter(None, [*before, " | ".join(move), ", ".join(by_player), *after]):
            yield as_written(text)._replace(has_round=True)

    def _under(self, role: str, cells: Sequence[str]) -> list[str]:
        return [
            cell for each, cell in zip(self.roles, cells, strict=False) if each == role and cell
        ]

    def _heading(self, cells: Sequence[str]) -> list[str]:
        """Whatever else than its number stands under `round`."""
        rests = (bare(cell).written for cell in self._under("round", cells))
        return [rest for rest in rests if rest and number_in(fold_in_place(rest)) is None]

    def _mover(self, cells: Sequence[str], names: Names) -> list[str]:
        given = self._under("seat", cells)
        seats = [None if cell in names else number_in(fold_in_place(cell)) for cell in given]
        if len(given) > 1:
            pairs = zip(given, seats, strict=True)
            if len({seat_of(cell, names) if seat is None else seat for cell, seat in pairs}) > 1:
                raise Unclear(
                    f"{' and '.join(map(quote, given))} are not the same player",
                    f"{'和'.join(map(quote, given))}不是同一位玩家",
                )
        is_a_seat = bool(given) and seats[0] is not None and seats[0] >= 0
        return (
            [f"seat {seats[0]}"] if is_a_seat and not any(map(str.isdecimal, names)) else given[:1]
        )


def _may_be_headings(folded: str) -> bool:
    return any(word in folded for word in _move_headings())


@cache
def _move_headings() -> list[str]:
    return [word for word, role in _roles().items() if role == "move"]


def _split(lines: Iterator[str], delimiter: str) -> list[str]:
    if delimiter == "|":
        row = next(lines).strip().removeprefix("|").removesuffix("|")
        cells = [cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)]
    else:
        cells = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    return [" ".join(cell.split()) for cell in cells]


def _meaning(heading: str, names: Names) -> tuple[str, str]:
    """Of a column with no role: its kind, and the word that makes a line of one of its cells."""
    words = cut_into_words(fold_in_place(heading), names)
    words = [word for word in words if word.meanings.keys().isdisjoint((BREAK, FILLER))]
    kinds = {kind for word in words for kind in word.meanings}
    players = [
        word for word in words if not word.meanings.keys().isdisjoint(("NAME", "SEAT", "NUMBER"))
    ]
    if len(players) == 1 and all(word.meanings for word in words):
        meanings = players[0].meanings
        is_a_number = "NAME" not in meanings and "SEAT" not in meanings
        return "player", f"seat {meanings['NUMBER']}" if is_a_number else players[0].text
    for word in words:
        if not _RESULTS.isdisjoint(word.meanings):
            return "claim", "winner" if "WINNER" in kinds else word.text
    if len(words) == 1 and not (_SETTINGS | _CLAIMS).isdisjoint(kinds):
        return "claim" if _SETTINGS.isdisjoint(kinds) else "setting", words[0].text
    if _plain(heading) in _FIELDS:
        return "claim", f"expect {_plain(heading)}"
    if match := closest(_plain(heading), ["scores", "winner", "result"], cutoff=0.8):
        raise InputError(f'the column {quote(heading)} would not be read: did you mean "{match}"?')
    return "own", ""


def _is_a_result(cell: str, names: Names, under: str = "") -> bool:
    """Whether the cell, as it stands, is a claim or a rule."""
    if len(cell) > limits.NOTE_LENGTH or under == "winner":
        return False
    try:
        statements = read_line(as_written(cell), names)
    except InputError:
        return False
    return all(
        each.role not in ("move", "players") and "first" not in each.content for each in statements
    )


# Spreadsheets


def sheets(stream: BinaryIO) -> Iterator[tuple[str, NumberedLines]]:
    """Each sheet of an `.xlsx` file that has anything in it: its name, and its rows as TSV."""
    import openpyxl

    try:
        if sum(each.file_size for each in zipfile.ZipFile(stream).infolist()) > limits.WORKBOOK:
            raise InputError(f"unpacked, it is over {limits.WORKBOOK:,} bytes. Save it as CSV")
        with (
            closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as values,
            closing(openpyxl.load_workbook(stream, read_only=True)) as formulas,
        ):
            for pair in zip(values.worksheets, formulas.worksheets, strict=True):
                rows = _rows(*pair)
                if first := next((row for row in rows if row[1].strip()), None):
                    yield pair[0].title if values.worksheets[1:] else "", chain([first], rows)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no type of its own for a damaged file
        raise _not_a_workbook(error) from None


def _rows(values: Any, formulas: Any) -> NumberedLines:
    """A formula that was never worked out has no value. It must not pass as an empty cell."""
    try:
        values.reset_dimensions()
        formulas.reset_dimensions()
        rows = zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True)
        for number, (cells, written) in enumerate(rows, 1):
            texts = [_shown(cell) or str(text or "") for cell, text in zip_longest(cells, written)]
            yield number, "\t".join(map(_quoted, texts)) + "\t"
    except Exception as error:
        raise _not_a_workbook(error) from None


def _shown(cell: Any) -> str:
    """A spreadsheet takes the scores `9:10` and `1:0:1` for times, and `1-0-1` for a date."""
    value = cell.value
    if isinstance(value, datetime.timedelta):
        value = (datetime.datetime.min + abs(value)).time()
    if isinstance(value, datetime.time):
        return value.strftime("%H:%M:%S" if "s" in cell.number_format else "%H:%M")
    return "" if value is None else " ".join(str(value).split())


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def _not_a_workbook(error: Exception) -> InputError:
    return InputError(f"this is no .xlsx file that can be read ({error}). Save it again, or as CSV")
