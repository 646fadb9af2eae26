"""What kind of line of the typed notation this is, under whatever was put round it."""

import re
from typing import NamedTuple

from zadan.game.titles import QUESTION_WORDS
from zadan.game.words import MOVE_WORDS
from zadan.records.names import TypedNames
from zadan.records.parse import OUTCOMES
from zadan.records.typed_words import HEADER_WORDS, TYPED_MOVES, is_number, words_of
from zadan.text.decorations import Bare, bare, without_last_time
from zadan.text.spelling import language_of

NOTES = ("title", "clauses")
FIRST_WORDS = HEADER_WORDS | MOVE_WORDS | {word: word for word in (*NOTES, "expect", *OUTCOMES)}

_COUNT_FIRST = re.compile(r"\d+[\s\",;|]*players\b|[\d二两三四五六七八九十]+ ?[个名位]?(人|玩家)")
_ROW_NUMBER = re.compile(r"\d+(?:[\s\",;:|]+|(?=[^\x00-\x7f]))(?!号)")
_COLUMNS = re.compile(
    r"(no|n|row|line|step|turn|round|time|timestamp|date|seat|player|name|who|move|action|egg|card"
    r"|draw|drawn|value|note|comment|序号|轮次|时间|座位|玩家|动作|操作|蛋|牌|备注)s?\d?\.?|\d"
)


class TypedLine(NamedTuple):
    place: int
    text: Bare
    words: list[str]
    keyword: str | None  # of FIRST_WORDS, in English; "move" if it has a seat; None for prose
    is_plain: bool  # written with no decoration, and with its keyword first
    has_row_number: bool = False

    @property
    def language(self) -> str:
        """That of its keyword: names, cards and comments may be in the other."""
        if self.keyword == "players":
            return language_of(self.text.folded[:4])
        return language_of(next((word for word in self.words if not is_number(word)), ""))


def typed_line(
    place: int, written: str, names: TypedNames | None = None, in_numbered_rows: bool = False
) -> TypedLine:
    """A number with no mark after it is a row's only if the deal had one: else it may be a seat."""
    line = _read(place, written, names)
    if _COUNT_FIRST.match(line.text.folded):
        return line._replace(is_plain=False)
    if number := _ROW_NUMBER.match(line.text.folded):
        rest = _read(place, line.text.written[number.end() :], names)
        if in_numbered_rows or rest.keyword not in (None, "move"):
            return rest._replace(is_plain=False, has_row_number=True)
    return line


def _read(place: int, written: str, names: TypedNames | None) -> TypedLine:
    text = bare(written, names.mover_at if names else None)
    words, keyword = _words(text, names)
    if keyword in ("move", "deal") and (shorter := without_last_time(text)) != text:
        words, keyword = _words(shorter, names)
    return TypedLine(place, text, words, keyword, text.written.strip() == written.strip())


def _words(text: Bare, names: TypedNames | None) -> tuple[list[str], str | None]:
    words = words_of(text.folded)
    is_sure = bool(words) and words[0] not in FIRST_WORDS
    if names and (named := names.split_off(text.folded, is_sure)):
        seat, rest = named
        return [str(seat), *words_of(rest.lstrip(" _-"))], "move"
    if not words or _is_column_heading(words):
        return [], None
    if _COUNT_FIRST.match(text.folded) and is_number(words[0]):
        return ["players", words[0], *(word for word in words[1:] if word != "players")], "players"
    if words[0] in QUESTION_WORDS:
        return ["reading", *words], "reading"
    kind = TYPED_MOVES.get(words[0])
    has_seat = is_number(words[0]) or (len(words) > 1 and words[1] in TYPED_MOVES)
    if kind:
        return words, "deal" if kind == "deal" else "move"
    return words, FIRST_WORDS.get(words[0], "move" if has_seat else None)


def _is_column_heading(words: list[str]) -> bool:
    is_all_columns = all(map(_COLUMNS.fullmatch, words)) and "players" not in words
    return is_all_columns and len(words) > 1 and not any(map(is_number, words[:2]))


def with_seats(line: TypedLine, keyword: str, names: TypedNames) -> list[str]:
    """The words after the keyword, with a seat for each name."""
    return words_of(names.as_seats(line.text.folded.partition(keyword)[2]))
