"""What a record's line means, whichever way it was written."""

from functools import lru_cache
from typing import Any

from zadan.errors import InputError
from zadan.game.lines import FORMAT_VERSION, Line
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import (
    NO_OVERRIDES,
    RECOMMENDED,
    Overrides,
    Profile,
    from_tables,
    read_readings,
)
from zadan.game.profile_file import NAMED, load_profile
from zadan.game.words import CARDS, read_card, read_move_kind
from zadan.records.source import UNNOTED
from zadan.text.spelling import fold, narrow, quote
from zadan.text.values import list_of, table_of, whole_number

OUTCOMES = ("refused", "misdeal")  # what a line can claim of its move
NO_GAME = 'there is no game here. A game starts with "players 3" or {"zadan": 1, "players": 3}'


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
    scores = line.get("scores")
    return Opening(
        line["players"],
        overrides.over(_profile(line)),
        _given(line, "first", 0),
        None if scores is None else tuple(list_of(scores, "scores", lambda score: score)),
    )


def is_profile_name(value: Any) -> bool:
    """A record never names a file: it must mean the same wherever it is read."""
    return isinstance(value, str) and fold(value) in NAMED


def _profile(header: Line) -> Profile:
    readings, house = _given(header, "readings", {}), _given(header, "house", {})
    if is_profile_name(header.get("profile")):
        readings = {**load_profile(header["profile"]).readings, **read_readings(readings)}
    return RECOMMENDED if readings == house == {} else from_tables(readings, house)


def read_move(line: Line, *, allow_unnoted: bool = False) -> tuple[Move, list[str]]:
    """The move and its draws. A `seat` or an `egg` that this kind of move lacks is ignored."""
    try:
        move = _remembered_move(line.get("move"), line.get("seat"), line.get("egg"))
    except TypeError:  # a list or a table among them
        move = _move(line.get("move"), line.get("seat"), line.get("egg"))
    draws = read_draws(line)
    if not allow_unnoted and UNNOTED in draws:
        raise InputError('each card is needed here, so none can be "?". `zadan replay` takes it')
    return move, draws


def _move(written: Any, seat: Any, egg: Any) -> Move:
    kind = read_move_kind(written)
    return Move(
        kind, None if kind == "deal" else seat, egg if kind in ("propose", "guess") else None
    )


_remembered_move = lru_cache(1024, typed=True)(_move)


def read_draws(line: Line) -> list[str]:
    written = line.get("draws")
    if written is None:
        return []
    if type(written) is list and all(map(CARDS.__contains__, written)):
        return written.copy()
    return list_of(written, "draws", _drawn_card)


def _drawn_card(written: Any) -> str:
    return UNNOTED if type(written) is str and narrow(written) == UNNOTED else read_card(written)


def claims(line: Line, outcome: str) -> bool:
    """Whether the line says that its move is `refused`, or a `misdeal`."""
    claimed = _given(line, outcome, False)
    if not isinstance(claimed, bool):
        raise InputError(f'"{outcome}" must be true or false, not {quote(claimed)}')
    return claimed


def _given(line: Line, key: str, default: Any) -> Any:
    value = line.get(key)
    return default if value is None else value
