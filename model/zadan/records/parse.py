"""What a record's line means, whichever way it was written."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from zadan.errors import InputError
from zadan.game.lines import FORMAT_VERSION, Line
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import NO_OVERRIDES, Overrides, from_tables
from zadan.game.words import read_card, read_move_kind
from zadan.records.compare import FIELDS
from zadan.text.spelling import closest, fold, hint, quote
from zadan.text.values import list_of, table_of, whole_number

OUTCOMES = ("refused", "misdeal")  # what a line can claim of its move
_HEADER_KEYS = ("zadan", "players", "first", "readings", "house", "scores", "state")
_MOVE_KEYS = ("move", "seat", "egg", "draws", "state", *OUTCOMES)


def tidy(line: Any) -> Line:
    """The line with its keys, and those of its `state`, in their usual spelling."""
    tidied = table_of(line, "a record's line", _key)
    if tidied.get("state") is not None:
        tidied["state"] = table_of(tidied["state"], "state", _key)
    return tidied


def _key(written: Any) -> str:
    return fold(str(written))


def is_header(line: Line) -> bool:
    if ("zadan" in line) == ("move" in line):
        raise InputError(
            'a line needs either "zadan", as in {"zadan": 1, "players": 3},'
            ' or "move", as in {"move": "agree", "seat": 1}'
        )
    return "zadan" in line


def read_header(line: Line, overrides: Overrides = NO_OVERRIDES) -> Opening:
    version = whole_number(line.get("zadan"), '"zadan", the version of the format,')
    if version != FORMAT_VERSION:
        raise InputError(
            f"this zadan reads format {FORMAT_VERSION}, not {quote(version)}."
            " Correct the header, or upgrade zadan"
        )
    if "players" not in line:
        raise InputError('the header needs "players"')
    profile = from_tables(_given(line, "readings", {}), _given(line, "house", {}))
    scores = line.get("scores")
    return Opening(
        line["players"],
        overrides.over(profile),
        _given(line, "first", 0),
        None if scores is None else tuple(list_of(scores, "scores", lambda score: score)),
    )


def read_move(line: Line) -> tuple[Move, list[str]]:
    """The move and its draws. A `seat` or an `egg` that this kind of move lacks is ignored."""
    kind = read_move_kind(line.get("move"))
    seat = None if kind == "deal" else line.get("seat")
    egg = line.get("egg") if kind in ("propose", "guess") else None
    return Move(kind, seat, egg), list_of(_given(line, "draws", []), "draws", read_card)


def claims(line: Line, outcome: str) -> bool:
    """Whether the line says that its move is `refused`, or a `misdeal`."""
    claimed = _given(line, outcome, False)
    if not isinstance(claimed, bool):
        raise InputError(f'"{outcome}" must be true or false, not {quote(claimed)}')
    return claimed


def doubts(line: Line) -> Iterator[str]:
    """Keys that are ignored, though the writer probably meant them to count."""
    known = _HEADER_KEYS if "zadan" in line else _MOVE_KEYS
    for key in islice(line, 100):  # comparing spellings is slow
        if key not in known and (match := closest(key, known, cutoff=0.75)):
            yield f'the key {quote(key)} is ignored: did you mean "{match}"?'
    for key in line.get("state") or ():
        if key not in FIELDS and key != "views":
            yield f"the state has no field {quote(key)}, so it checks nothing: {hint(key, FIELDS)}"


def _given(line: Line, key: str, default: Any) -> Any:
    value = line.get(key)
    return default if value is None else value
