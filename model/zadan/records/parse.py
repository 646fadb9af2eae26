"""What a record's line means, whichever way it was written."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from zadan import limits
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
from zadan.game.words import CARD_WORDS, CARDS, MOVE_WORDS, read_card, read_move_kind
from zadan.records.source import UNNOTED
from zadan.text.spelling import Unclear, fold, narrow, quote, spelled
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


def _profile(header: Line) -> Profile:
    readings, house = _given(header, "readings", {}), _given(header, "house", {})
    if header.get("profile") is not None:
        # A record never names a file: it must mean the same wherever it is read.
        named = load_profile(spelled(header["profile"], NAMED, "profile"))
        readings = {**named.readings, **read_readings(readings)}
    return RECOMMENDED if readings == house == {} else from_tables(readings, house)


def read_move(line: Line, *, allow_unnoted: bool = False) -> tuple[Move, list[str]]:
    """The move and its draws. A `seat` or an `egg` that this kind of move lacks is ignored."""
    try:
        move = _remembered_move(line.get("move"), line.get("seat"), line.get("egg"))
    except TypeError:  # a list or a table among them
        move = _move(line.get("move"), line.get("seat"), line.get("egg"))
    draws = read_draws(line.get("draws"))
    if not allow_unnoted and UNNOTED in draws:
        raise InputError('each card is needed here, so none can be "?". `zadan replay` takes it')
    return move, draws


def _move(written: Any, seat: Any, egg: Any) -> Move:
    kind = read_move_kind(written)
    return Move(
        kind, None if kind == "deal" else seat, egg if kind in ("propose", "guess") else None
    )


_remembered_move = lru_cache(1024, typed=True)(_move)


def is_junk(line: Line) -> bool:
    """Whether it is a refused move that the game lacks, or that lacks its seat or its egg."""
    if line.get("refused") is not True:
        return False
    kind = MOVE_WORDS.get(fold(str(line["move"])))
    lacks_egg = kind in ("propose", "guess") and fold(str(line.get("egg"))) not in CARD_WORDS
    return kind is None or lacks_egg or (kind != "deal" and line.get("seat") is None)


def read_draws(written: Any) -> list[str]:
    if written is None:
        return []
    if type(written) is list and all(map(CARDS.__contains__, written)):
        return written.copy()
    return list_of(written, "draws", _drawn_card)


def _drawn_card(written: Any) -> str:
    return UNNOTED if type(written) is str and narrow(written) == UNNOTED else read_card(written)


def claims(line: Line, outcome: str) -> bool:
    """The value of a key that is true or false, such as `refused`."""
    claimed = _given(line, outcome, False)
    if not isinstance(claimed, bool):
        raise InputError(f'"{outcome}" must be true or false, not {quote(claimed)}')
    return claimed


def _given(line: Line, key: str, default: Any) -> Any:
    value = line.get(key)
    return default if value is None else value


# The players' names


def read_names(written: Any, players: Any) -> tuple[str, ...]:
    """Each name is one line of text, whatever space was in it."""
    names = tuple(list_of(written, "names", _name))
    if len(names) != players:
        raise Unclear(
            f"there are {len(names)} names for {quote(players)} players. Give one for each seat",
            f"有{len(names)}个名字，但人数是{quote(players)}。每个座位写一个名字",
        )
    if len(set(names)) < len(names):
        raise same_name(max(names[:100], key=names.count))
    return names


def _name(written: Any) -> str:
    name = _one_line(written) if isinstance(written, str) else ""
    if not 0 < len(name) <= limits.NAME_LENGTH:
        raise Unclear(
            f"a name is text of 1 to {limits.NAME_LENGTH} characters, not {quote(written)}",
            f"名字要有1到{limits.NAME_LENGTH}个字，不能是{quote(written)}",
        )
    return name


def _one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def seat_of(name: str, names: Sequence[str]) -> int:
    """Letter case and width matter only between two names that differ in nothing else."""
    if name in names:
        return names.index(name)
    for spell in (_one_line, lambda text: fold(_one_line(text))):
        seats = [seat for seat, each in enumerate(names) if spell(each) == spell(name)]
        if len(seats) == 1:
            return seats[0]
    raise no_such_player(name, names)


def same_name(name: str) -> Unclear:
    return Unclear(
        f"two players are called {quote(name)}. Give each a name of its own",
        f"有两位玩家都叫{quote(name)}。请用不同的名字",
    )


def no_such_player(name: str, names: Sequence[str]) -> Unclear:
    if not names:
        return Unclear(
            f"a seat is a whole number, not {quote(name)}."
            ' To use names, start the game with "players Ann, Bo, Cy"',
            f"座位要写整数，不能是{quote(name)}。要用名字，开头请写“玩家：小明、小红、小刚”",
        )
    return Unclear(
        f"no player is called {quote(name)}. The players are {', '.join(names)}",
        f"没有叫{quote(name)}的玩家。玩家是：{'、'.join(names)}",
    )
