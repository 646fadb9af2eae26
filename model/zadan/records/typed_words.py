"""The typed notation, one line at a time: its words, and what each kind of line says."""

import re
from collections.abc import Callable
from typing import Any

from zadan.errors import InputError
from zadan.game.house_rules import HOUSE_RULES
from zadan.game.lines import Line, move_line
from zadan.game.move import Move
from zadan.game.words import CARD_WORDS, MOVE_WORDS, PHASES, read_card, read_move_kind
from zadan.text.spelling import fold, quote, spelled

HEADER_WORDS = (
    {word: word for word in ("players", "first", "scores", "reading")}
    | {"人数": "players", "先手": "first", "分数": "scores"}
    | {
        word: id
        for id, rule in HOUSE_RULES.items()
        for word in (id, rule.attribute, rule.setting.zh)
    }
)

# Chinese is written without spaces, so its words are cut out wherever they stand.
_CHINESE_WORD = re.compile(
    "|".join(word for word in (*CARD_WORDS, *MOVE_WORDS, *HEADER_WORDS) if not word.isascii())
)
_NOTHING = ("none", "null", "-")


def words_of(text: str) -> list[str]:
    """Commas, colons and semicolons count as spaces, and a full stop at the end as nothing."""
    text = _CHINESE_WORD.sub(r" \g<0> ", fold(text).partition("#")[0].rstrip().rstrip("."))
    return re.findall(r"[^\s,;:=]+", text)


def is_number(word: str) -> bool:
    return re.fullmatch(r"-?[0-9]{1,18}", word) is not None


def number(word: str) -> int:
    if not is_number(word):
        raise InputError(f"expected a whole number, not {quote(word)}")
    return int(word)


def only(words: list[str], what: str) -> str:
    if len(words) != 1:
        raise InputError(f'"{what}" takes one value, not {len(words)}')
    return words[0]


def pairs(words: list[str], example: str) -> list[tuple[str, str]]:
    if not words or len(words) % 2:
        raise InputError(f"expected names with values, such as {example}")
    return list(zip(words[::2], words[1::2], strict=True))


def card_counts(words: list[str]) -> dict[str, int]:
    counts = {read_card(card): number(count) for card, count in pairs(words, "duck=2")}
    if 2 * len(counts) != len(words):
        raise InputError("a card is given twice. Keep one count for each")
    return counts


def move_of(words: list[str]) -> Line:
    """`deal duck quail`, `1 swap quail`, `0 guess duck`"""
    seat = None
    if words and is_number(words[0]):
        seat, words = int(words[0]), words[1:]
    elif len(words) > 1 and words[1] in MOVE_WORDS:
        raise InputError(f"a seat is a whole number, not {quote(words[0])}")
    if not words or is_number(words[0]):
        raise InputError('expected a move, such as "1 agree"')
    kind, cards = read_move_kind(words[0]), [read_card(word) for word in words[1:]]
    if kind in ("deal", "swap"):
        return move_line(Move(kind, seat), cards)
    if len(cards) > 1:
        raise InputError(f'"{kind}" cannot name {len(cards)} cards. Write one move on a line')
    return move_line(Move(kind, seat, *cards))


def _optional(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda word: None if word in _NOTHING else read(word)


def _choices(words: list[str]) -> list[str]:
    choices: list[str] = []
    for word in words:
        if word in CARD_WORDS and choices and " " not in choices[-1]:
            choices[-1] += f" {read_card(word)}"
        else:
            choices.append(read_move_kind(word))
    return choices


def expected_value(field: str, words: list[str]) -> Any:
    """The value in `expect FIELD …`, as JSON would give it."""
    nothing = len(words) == 1 and words[0] in _NOTHING
    match field:
        case "phase":
            return spelled(only(words, field), PHASES, "phase")
        case "hammer" | "turn" | "unlucky":
            return _optional(number)(only(words, field))
        case "proposal":
            return _optional(read_card)(only(words, field))
        case "eggs":
            return [_optional(read_card)(word) for word in words]
        case "seen":
            rows = " ".join(words).split("/")
            return [[_optional(str)(word) for word in row.split()] for row in rows]
        case "scores" | "winners" | "out" | "swapped":
            return [] if nothing else [number(word) for word in words]
        case "pile":
            return {} if nothing else card_counts(words)
        case "legal":
            return [] if nothing else _choices(words)
    return words  # not a field: the judge warns of it
