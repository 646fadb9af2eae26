"""The typed notation, one line at a time: its words, and what each kind of line says."""

import re
from collections.abc import Callable
from typing import Any

from zadan.game.lines import Line, move_line
from zadan.game.move import Move
from zadan.game.titles import HOUSE_WORDS
from zadan.game.words import CARD_WORDS, MOVE_WORDS, MOVES, PHASES, read_card
from zadan.records.source import UNNOTED
from zadan.text.spelling import Unclear, fold, look_up, quote, spelled

HEADER_WORDS = (
    {word: word for word in ("players", "names", "first", "scores", "reading", "profile")}
    | {
        "人数": "players",
        "玩家": "players",
        "玩家人数": "players",
        "先手": "first",
        "分数": "scores",
    }
    | HOUSE_WORDS
)
TYPED_MOVES = (
    MOVE_WORDS
    | {move + ("es" if move.endswith("s") else "s"): move for move in MOVES}
    | {"dealt": "deal", "proposed": "propose", "agreed": "agree", "swapped": "swap"}
    | {"guessed": "guess", "提议砸": "propose", "建议砸": "propose", "换": "swap", "猜": "guess"}
)

# Chinese is written without spaces, so its words are cut out wherever they stand.
_CHINESE_WORDS = [word for word in (*CARD_WORDS, *TYPED_MOVES, *HEADER_WORDS) if not word.isascii()]
_CHINESE_WORD = re.compile("|".join(sorted(_CHINESE_WORDS, key=len, reverse=True)))
_DIGITS = "零一二三四五六七八九十"
_SEAT = re.compile(
    rf"\bseat ?#?(?=\d)|\bplayer ?#?(?=\d+\W*[^\W\d])|座位 ?(?=\d)|玩家 ?(?=\d+号?\W*[^\W\d人])"
    rf"|(?:(?<=\d) ?|([{_DIGITS}两]))(?:号(?:玩家|座位|位)?|[个名位]?(?:人|玩家)(?!数)局?)"
)
_NOTHING = ("none", "null", "-")


def words_of(text: str) -> list[str]:
    """Punctuation between cells counts as space, and `seat 1` and `1号` as 1."""
    text = _SEAT.sub(_seat_number, fold(text)).partition("#")[0].rstrip().rstrip(".")
    return re.findall(r"[^\s,;:=\"'|*]+", _CHINESE_WORD.sub(r" \g<0> ", text))


def _seat_number(match: re.Match[str]) -> str:
    return f" {_DIGITS.index(match[1].replace('两', '二'))} " if match[1] else " "


def is_number(word: str) -> bool:
    return re.fullmatch(r"-?[0-9]{1,18}", word) is not None


def number(word: str) -> int:
    if not is_number(word):
        raise Unclear(
            f"expected a whole number, not {quote(word)}", f"这里要写整数，不能是{quote(word)}"
        )
    return int(word)


def only(words: list[str], what: str) -> str:
    if len(words) != 1:
        raise Unclear(
            f'"{what}" takes one value, not {len(words)}', f"这里只写一个值，不能是{len(words)}个"
        )
    return words[0]


def pairs(words: list[str], example: str) -> list[tuple[str, str]]:
    if not words or len(words) % 2:
        raise Unclear(
            f"expected names with values, such as {example}", f"名称和值要成对，如 {example}"
        )
    return list(zip(words[::2], words[1::2], strict=True))


def card_counts(words: list[str]) -> dict[str, int]:
    counts = {read_card(card): number(count) for card, count in pairs(words, "duck=2")}
    if 2 * len(counts) != len(words):
        raise Unclear(
            "a card is given twice. Keep one count for each", "有一种牌写了两次。只留一个"
        )
    return counts


def typed_move(words: list[str]) -> Line:
    """`deal duck ? quail`, `1 swap quail`, `0 guess duck`, or as columns may have it: `agree 1`"""
    words = [word for word in words if word not in ("-", "->", "→")]
    if len(words) > 1 and words[0] in TYPED_MOVES and is_number(words[1]):
        words = [words[1], words[0], *words[2:]]
    seat = None
    if words and is_number(words[0]):
        seat, words = int(words[0]), words[1:]
    elif len(words) > 1 and words[1] in TYPED_MOVES and words[0] not in TYPED_MOVES:
        raise Unclear(
            f"a seat is a whole number, not {quote(words[0])}."
            ' To use names, start the game with "players Ann, Bo, Cy"',
            f"座位要写整数，不能是{quote(words[0])}。要用名字，开头请写“玩家：小明、小红、小刚”",
        )
    if not words or is_number(words[0]):
        raise Unclear('expected a move, such as "1 agree"', "这里要写一步，如“1号同意”")
    kind = TYPED_MOVES.get(words[0]) or look_up(words[0], MOVE_WORDS, "move")
    if (seat is None) != (kind == "deal"):
        raise _wrong_seat(kind, words[0])
    if kind in ("deal", "swap"):
        return move_line(Move(kind, seat), [card for word in words[1:] for card in _drawn(word)])
    return move_line(Move(kind, seat, _egg(kind, words)))


def _wrong_seat(kind: str, word: str) -> Unclear:
    if kind == "deal":
        return Unclear('"deal" has no seat', "“发牌”不写座位")
    return Unclear(
        f'"{kind}" needs the number of the seat that moves, as in "1 {kind}"',
        f"“{word}”前面要写是谁，如“1号{word}”",
    )


def _drawn(word: str) -> list[str]:
    return [read_card(word)] if word.strip(UNNOTED) else list(word)


def _egg(kind: str, words: list[str]) -> str | None:
    cards = [card for word in words[1:] for card in _drawn(word)]
    if len(cards) > 1:
        raise Unclear(
            f'"{kind}" cannot name {len(cards)} cards. Write one move on a line',
            f"“{words[0]}”后面不能写{len(cards)}张牌。每行只写一步",
        )
    if kind == "agree" and cards:
        raise Unclear('"agree" names no egg', f"“{words[0]}”后面不写蛋")
    if kind != "agree" and cards in ([], [UNNOTED]):
        raise Unclear(
            f'"{kind}" needs an egg: the one that was named',
            f"“{words[0]}”后面要写是哪种蛋",
        )
    return cards[0] if cards else None


def _optional(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda word: None if word in _NOTHING else read(word)


def _choices(words: list[str]) -> list[str]:
    choices: list[str] = []
    for word in words:
        if word in CARD_WORDS and choices and " " not in choices[-1]:
            choices[-1] += f" {read_card(word)}"
        else:
            choices.append(look_up(word, MOVE_WORDS, "move"))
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


def set_once(table: dict[str, Any], key: str, value: Any) -> None:
    if key in table:
        raise Unclear(f"{quote(key)} is given twice. Keep one", f"{quote(key)}写了两次。只留一个")
    table[key] = value
