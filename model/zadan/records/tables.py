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
from functools import cache, lru_cache, partial
from itertools import chain, islice
from typing import Any, BinaryIO

from zadan import catalog, limits
from zadan.errors import InputError
from zadan.game.titles import words_of
from zadan.records.compare import FIELDS
from zadan.records.grammar import Names, Word, cut_into_words, states_a_result
from zadan.records.parse import seat_of
from zadan.records.source import Skip
from zadan.records.typed_line import read_note
from zadan.text.decorations import bare, fold_in_place, without_colours, without_comment
from zadan.text.forms import BREAK, FILLER
from zadan.text.spelling import Unclear, closest, number_in, quote

NumberedLines = Iterator[tuple[int, str]]

_DELIMITERS = "|\t,;，；"
_MOST_LINES_IN_A_ROW = 100  # a quoted cell may have line breaks

# The kinds of word that give a column a meaning.
_PLAYERS = {"NAME", "SEAT", "NUMBER"}
_RESULTS = {"SCORES", "RESULT", "WINNER"}
_SETTINGS = {"PLAYERS", "FIRST", "RULES", "HOUSE_RULE", "DECK", "QUESTION"}
_CLAIMS = {"HAMMER", "RIGHT", "EXPECT"}
_MARKS = {"REFUSED", "MISDEAL"}
_OPENERS = {*_SETTINGS, *_RESULTS, "EXPECT"}  # of a typed line that ignores the columns


class Table:
    def __init__(self, place: int, headings: Sequence[str], delimiter: str, skip: Skip) -> None:
        self._headings, self._delimiter = headings, delimiter
        self._roles = [_role(heading) for heading in headings]
        self._skip = partial(skip, place)
        self._unused = {column for column, role in enumerate(self._roles) if not role}
        self._settings: dict[int, tuple[Any, str]] = {}  # by column, as the last row had them

    @classmethod
    def headed_by(cls, place: int, text: str, skip: Skip) -> "Table | None":
        """A row of headings has one for the move, or one for the seat and another that is known."""
        if len(text) > limits.NOTE_LENGTH or not _main_headings().search(fold_in_place(text)):
            return None
        for delimiter in filter(text.__contains__, _DELIMITERS):
            with suppress(csv.Error):
                headings = _split(iter([text]), delimiter)
                roles = set(map(_role, headings)) - {None}
                is_enough = len(roles) > 1 or (headings[1:] and without_comment(text))
                if is_enough and ("move" in roles or ("seat" in roles and len(roles) > 1)):
                    return cls(place, headings, delimiter, skip)
        # With only spaces between them, the columns must be those of a typed line.
        is_as_typed = list(map(_role, text.split())) in (["seat", "move"], ["seat", "move", "egg"])
        return cls(place, text.split(), "\t", skip) if is_as_typed else None

    def has_row(self, text: str) -> bool:
        """Unlike a comment, or the rule under a Markdown table's headings."""
        return self._delimiter in text and bool(re.search(r"[^\W_]|\?", without_comment(text)))

    def cells(self, text: str, lines: NumberedLines) -> list[str]:
        """Those of the row that starts with `text`. A cell may go on in the further `lines`."""
        further = (f"\n{line}" for _, line in islice(lines, _MOST_LINES_IN_A_ROW))
        try:
            cells = _split(chain([text], further), self._delimiter)
        except csv.Error as error:
            raise InputError(f"this row cannot be read: {error}. Check its quotes") from None
        return ["" if re.fullmatch(r"[-–—]|#\s.*", cell) else cell for cell in cells]

    def as_typed_line(self, cells: Sequence[str], text: str, names: Names) -> str | None:
        """What only looks like a row: a heading in the first cell, or a result with commas."""
        first, role = cells[0], self._roles[0]
        is_a_label = role in ("game", "round") and re.fullmatch(r"[\w.-]*", first, re.ASCII)
        if role and not (any(cells[1:]) or is_a_label):
            return first
        starts_a_line = role not in ("seat", "move") and _kinds_of(first) & _OPENERS
        if not starts_a_line and (len(cells) == len(self._headings) or is_a_label):
            return None
        note = read_note(0, without_comment(text), names)
        return text if note.statements and not (note.has("move") or note.has_row_number) else None

    def game_of(self, cells: Sequence[str]) -> int | str | None:
        """`2`, `Game 2` and `第二局` are one game."""
        for name in self._under("game", cells):
            if re.fullmatch(r"#?n/a|#[a-z/0]+[!?]|nan", name, re.IGNORECASE):
                raise InputError(f"{quote(name)} is a spreadsheet's error, and names no game")
            heading = bare(name)
            number = number_in(fold_in_place(name)) or (not heading.folded and heading.game)
            return number if number and not name.startswith("0") else name
        return None

    def lines(self, cells: Sequence[str], names: Names) -> list[str]:
        """The row as typed lines."""
        settings, marks, by_player = [], [], []
        claims = [cell for cell in self._under("game", cells) if _is_a_result(cell, names)]
        for column, (heading, cell) in enumerate(zip(self._headings, cells, strict=False)):
            if not cell or self._roles[column]:
                continue
            kind, keyword = _meaning(heading, names)
            if _kinds_of(cell) & _MARKS or (kind == "mark" and "YES" in _kinds_of(cell)):
                marks.append(keyword if kind == "mark" else cell)
            elif kind == "player":
                by_player.append(f"{keyword}: {cell}")
            elif kind == "setting":
                if self._settings.get(column) != (now := (self.game_of(cells), cell)):
                    self._settings[column] = now
                    settings.append(f"{keyword}: {cell}")
            elif keyword != "winner" and _is_a_result(cell, names):
                claims.append(cell)
            elif kind == "own":
                self._name_as_skipped(column)
            elif not (kind == "mark" and "NO" in _kinds_of(cell)):
                claims.append(f"{keyword}: {cell}")

        move = [*marks, *self._besides_the_round(cells), *self._mover(cells, names)]
        move += [*self._under("move", cells), *self._under("egg", cells)]
        move += filter(None, cells[len(self._headings) :])
        if any(number_in(each.rpartition(" ")[2]) is None for each in by_player):
            move, by_player = move + by_player, []  # they are cards
        return list(filter(None, [*settings, " | ".join(move), ", ".join(by_player), *claims]))

    def finish(self, names: Names) -> None:
        """A column of the writer's own is named even if it is empty: its heading was not read."""
        for column in sorted(self._unused):
            with suppress(InputError):
                if self._headings[column] and _meaning(self._headings[column], names)[0] == "own":
                    self._name_as_skipped(column)

    def _name_as_skipped(self, column: int) -> None:
        if column in self._unused:
            self._unused.remove(column)
            self._skip(self._headings[column] or f"column {column + 1}")

    def _under(self, role: str, cells: Sequence[str]) -> list[str]:
        columns = zip(self._roles, cells, strict=False)
        return [cell for each, cell in columns if each == role and cell]

    def _besides_the_round(self, cells: Sequence[str]) -> list[str]:
        rests = (bare(cell).written for cell in self._under("round", cells))
        return [rest for rest in rests if rest and number_in(fold_in_place(rest)) is None]

    def _mover(self, cells: Sequence[str], names: Names) -> list[str]:
        """A table may have a column of seats and one of names."""
        given = self._under("seat", cells)
        seats = [None if cell in names else number_in(fold_in_place(cell)) for cell in given]
        if len(given) > 1:
            pairs = zip(given, seats, strict=True)
            if len({seat_of(cell, names) if seat is None else seat for cell, seat in pairs}) > 1:
                raise Unclear(
                    f"{' and '.join(map(quote, given))} are not the same player",
                    f"{'和'.join(map(quote, given))}不是同一位玩家",
                )
        if not given or seats[0] is None or seats[0] < 0 or any(map(str.isdecimal, names)):
            return given[:1]
        return [f"seat {seats[0]}"]


def _split(lines: Iterator[str], delimiter: str) -> list[str]:
    lines = map(without_colours, lines)
    if delimiter == "|":
        row = next(lines).strip().removeprefix("|").removesuffix("|")
        cells = [cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)]
    else:
        cells = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    return [" ".join(cell.split()) for cell in cells]


# Headings


@cache
def _roles() -> dict[str, str]:
    columns = catalog.load("notation")["columns"]
    return {word: role for role, entry in columns.items() for word in words_of(entry)}


@cache
def _main_headings() -> re.Pattern[str]:
    return re.compile("|".join(w for w, role in _roles().items() if role in ("move", "seat")))


def _plain(heading: str) -> str:
    return " ".join(re.sub(r"[*_`'\".:#?]|\(s\)", " ", fold_in_place(heading)).split())


def _role(heading: str) -> str | None:
    """`Cards`, `egg 2` and `Egg / card` are all `egg`. But `players` is their number."""
    words = [
        re.sub(r"(?<!player)s$|(?<=egg|ard) ?\d+$", "", w.strip())
        for w in _plain(heading).split("/")
    ]
    roles = set(map(_roles().get, words))
    return roles.pop() if len(roles) == 1 else None


@lru_cache(256)
def _meaning(heading: str, names: Names) -> tuple[str, str]:
    """Of a column with no role: its kind, and the word that makes a line of one of its cells."""
    words = cut_into_words(fold_in_place(heading), names)
    words = [word for word in words if word.meanings.keys().isdisjoint((BREAK, FILLER))]
    players = [word for word in words if _PLAYERS & word.meanings.keys()]
    results = [word for word in words if _RESULTS & word.meanings.keys()]
    if len(players) == 1 and len(words) == len(players + results):
        is_a_number = players[0].meanings.keys() == {"NUMBER"}
        return "player", "seat " * is_a_number + players[0].text
    if results:
        is_winner = any("WINNER" in word.meanings for word in results)
        return "claim", "winner" if is_winner else results[0].text
    for kind, kinds in (("setting", _SETTINGS), ("claim", _CLAIMS), ("mark", _MARKS)):
        if len(words) == 1 and kinds & words[0].meanings.keys():
            return kind, words[0].text
    if (
        field := _plain(heading).replace(" ", "_")
    ) in FIELDS and field != "turn":  # it counts moves
        return "claim", f"expect {field}"
    if match := closest(_plain(heading), ["scores", "winner", "result"], cutoff=0.8):
        raise InputError(f'the column {quote(heading)} would not be read: did you mean "{match}"?')
    return "own", ""


def _kinds_of(cell: str) -> set[str]:
    """Those of a cell that is one word."""
    word, *others = cut_into_words(fold_in_place(cell[:30])) or [Word("", {})]
    return set() if others else set(word.meanings)


def _is_a_result(cell: str, names: Names) -> bool:
    """Whether the cell, as it stands, is a claim or a rule."""
    return len(cell) <= limits.NOTE_LENGTH and states_a_result(fold_in_place(cell), names)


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
    try:
        values.reset_dimensions()
        formulas.reset_dimensions()
        rows = zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True)
        for number, (cells, written) in enumerate(rows, 1):
            texts = [_shown(cell, formula) for cell, formula in zip(cells, written, strict=True)]
            yield number, "\t".join(map(_quoted, texts)) + "\t"
    except Exception as error:
        raise _not_a_workbook(error) from None


def _shown(cell: Any, formula: Any) -> str:
    """A spreadsheet takes the scores `9:10` and `1:0:1` for times, and `1-0-1` for a date."""
    value = cell.value
    if value is None and cell.data_type == "n":
        value = formula  # that was never worked out. It must not pass as an empty cell.
    if isinstance(value, datetime.timedelta):
        value = (datetime.datetime.min + abs(value)).time()
    if isinstance(value, datetime.time):
        return value.strftime("%H:%M:%S" if "s" in cell.number_format else "%H:%M")
    return "" if value is None else " ".join(str(value).split())


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def _not_a_workbook(error: Exception) -> InputError:
    return InputError(f"this is no .xlsx file that can be read ({error}). Save it again, or as CSV")
