"""Keys that count for nothing, though they look as if they say something about the game."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

from zadan.errors import InputError
from zadan.game.lines import Line
from zadan.game.profile_file import NAMED
from zadan.game.titles import HOUSE_WORDS, QUESTION_WORDS, is_value, mentions_a_rule
from zadan.game.words import CARD_WORDS, MOVE_WORDS
from zadan.records.compare import FIELDS
from zadan.records.parse import OUTCOMES, is_profile_name
from zadan.text.spelling import closest, fold, hint, quote

_SETTINGS = ("players", "names", "first", "readings", "house", "profile")
_HEADER_KEYS = frozenset(
    ["zadan", "game", "state", "scores", "title", "clauses", "generator", *_SETTINGS]
)
_MOVE_KEYS = frozenset(["move", "game", "state", "seat", "egg", "draws", *OUTCOMES])
_STATE_KEYS = frozenset([*FIELDS, "views"])
_GAME_KEYS = {*_HEADER_KEYS, *_MOVE_KEYS, *FIELDS, *QUESTION_WORDS, *HOUSE_WORDS}
_GAME_KEYS -= {"game", "title", "out"}
# What writers are likely to call things, and the key that zadan would read.
_OTHER_NAMES = (
    dict.fromkeys(("card", "cards", "drawn", "draw", "dealt", "hand", "hands"), "draws")
    | dict.fromkeys(("illegal", "rejected", "invalid", "error"), "refused")
    | dict.fromkeys(("expect", "expected", "after", "result", "winner", "score", "points"), "state")
    | dict.fromkeys(("rules", "variant"), "readings")
    | dict.fromkeys(("first_player", "firstplayer", "first-player", "starter"), "first")
)
_LETTERS = re.compile(r"[^\W\d]{3}")  # which a timestamp lacks
_MOST_COMPARED = 100  # keys of a line: comparing spellings is slow


def is_plain_move(line: Any) -> bool:
    """A quick test for the usual line: a move that is tidy already, and raises no doubt."""
    try:
        others = _other_keys(line["move"], *line)
    except (KeyError, TypeError):
        return False
    if others is None:
        return False
    for key in others:
        value = line[key]
        if key == "state":
            if type(value) is not dict or not _STATE_KEYS.issuperset(value):
                return False
        elif type(value) is not int and _is_about_play(value):
            return False
    return True


@lru_cache(64)
def _other_keys(kind: Any, *keys: Any) -> list[str] | None:
    """The keys whose values decide it, or None if such a line is never plain."""
    line: Line = dict.fromkeys(keys, 1) | {"move": kind, "state": {}}
    if "zadan" in line or any(key != fold(str(key)) for key in keys) or any(doubts(line)):
        return None
    return [key for key in keys if key == "state" or key not in _MOVE_KEYS]


def doubts(line: Line) -> Iterator[str]:
    """Raises `InputError` for a header that holds its game's moves."""
    is_header = "zadan" in line
    for key, doubt in _unknown_keys(tuple(line), is_header):
        value = line[key]
        if is_header and _has_moves(value, key == "moves"):
            raise InputError(
                f"the moves in {quote(key)} would not be judged. Write each as an object of its"
                " own, after the header"
            )
        if doubt and value is not None:
            yield doubt
        elif type(value) is not int and _is_about_play(value):
            yield f"the key {quote(key)} is ignored, though it seems to be about the game"
    yield from _of_header(line) if is_header else _of_move(line)
    if (state := line.get("state")) and not _STATE_KEYS.issuperset(state):
        yield from (_unknown_field(key) for key in state if key not in _STATE_KEYS)


@lru_cache(64)
def _unknown_keys(keys: tuple[str, ...], is_header: bool) -> list[tuple[str, str | None]]:
    known = _HEADER_KEYS if is_header else _MOVE_KEYS
    unknown: list[tuple[str, str | None]] = []
    for key in keys:
        if key not in known:
            advice = _advice(key, known, compare=len(unknown) < _MOST_COMPARED)
            unknown.append((key, advice and f"the key {quote(key)} is ignored: {advice}"))
    return unknown


def _advice(key: str, known: frozenset[str], compare: bool) -> str | None:
    if key in QUESTION_WORDS or key in HOUSE_WORDS:
        return f'it belongs in the header\'s "{"house" if key in HOUSE_WORDS else "readings"}"'
    if key in _STATE_KEYS:
        return 'it belongs in "state"'
    if key in _SETTINGS or key in _MOVE_KEYS:
        return f"it belongs to {'the header' if key in _SETTINGS else 'a move'}"
    match = _OTHER_NAMES.get(key) or (compare and closest(key, known - {"game", "title"}, 0.75))
    return f'did you mean "{match}"?' if match and key != "name" else None


def _has_moves(value: Any, is_called_so: bool, levels: int = 3) -> bool:
    if isinstance(value, Mapping) and "move" in value:
        return True
    if not levels or not isinstance(value, list | Mapping):
        return False
    inner = value.values() if isinstance(value, Mapping) else value
    return bool(is_called_so and inner) or any(_has_moves(v, False, levels - 1) for v in inner)


def _is_about_play(value: Any, levels: int = 3) -> bool:
    if isinstance(value, str):
        return value in CARD_WORDS or (_LETTERS.search(value) is not None and _speaks(value[:60]))
    if isinstance(value, Mapping):
        if any(fold(str(key)) in _GAME_KEYS for key in value):
            return True
        value = list(value.values())
    if not levels or not isinstance(value, list):
        return False
    return any(_is_about_play(each, levels - 1) for each in islice(value, _MOST_COMPARED))


@lru_cache(256)
def _speaks(text: str) -> bool:
    """Of a rule, or of a move with its seat or its cards."""
    words = text.lower().replace("=", " ").split()
    return mentions_a_rule(words) or (any(map(MOVE_WORDS.get, words)) and any(map(is_value, words)))


def _of_header(line: Line) -> Iterator[str]:
    if line.get("profile") is not None and not is_profile_name(line["profile"]):
        yield (
            f'the key "profile" is ignored: it can name only {" or ".join(NAMED)}.'
            ' Use "readings" and "house", or --profile'
        )


def _of_move(line: Line) -> Iterator[str]:
    kind = line["move"]
    if kind == "deal" and line.get("seat") is not None:
        yield 'the key "seat" is ignored in a deal, which has no seat'
    if kind in ("deal", "agree", "swap") and line.get("egg"):
        yield f'the key "egg" is ignored in "{kind}", which names no egg'
    if line.get("refused") and line.get("misdeal"):
        yield 'the key "misdeal" is ignored beside "refused": a refused move draws no cards'


@lru_cache(64)
def _unknown_field(key: str) -> str:
    return f"the state has no field {quote(key)}, so it checks nothing: {hint(key, FIELDS)}"
