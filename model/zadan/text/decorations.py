"""What people put round a line without changing what it says: bullets, numbers, times, headings."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from zadan.text.spelling import fold

_DATE = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/]\d\d?[-/]\d{2,4}|\d\d?\.\d\d?\.\d{4}"
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+|,\d{3}(?!\d))?)?(?:\ ?[ap]m\b|\ ?utc\b|z\b|[+-]\d\d:?\d\d)?"
_TIMESTAMP = rf"[\[(]?(?:(?:{_DATE})(?:[t\ ](?:{_TIME}))?|{_TIME})(?!\d)[\])]?"
_COUNT = r"\d+|one|two|three|four|five|six|seven|eight|nine|ten|(?<=\ )(?:i{1,3}|iv|v)"
_ORDINAL = r"\d+(?:st|nd|rd|th)|first|second|third|fourth|fifth|next|last|final|new"
_CHINESE_COUNT = r"第\s*[\d一二两三四五六七八九十百]+\s*"


def _heading(english: str, chinese: str) -> str:
    return rf"""
        [\[(【]?(?:
            {english}[\s",;:]*+(?:\#|no\.)?\s*+(?:{_COUNT})(?:\ of\ \d+)?(?![a-z\d])
            | (?:{_ORDINAL})\ {english}\b
            | {_CHINESE_COUNT}(?:{chinese})
        )[\])】.]?"""


_DECORATION = re.compile(
    rf"""
    ```\w*\s*$ | \s+ | ["'|,;:*+=_~>•·●○◦▪■‣→]+ | -+(?!\d)
    | {_TIMESTAMP}
    | (?P<game>{_heading("game", "局|盘|场")})
    | (?P<round>{_heading("round", "轮|回合")})
    | [\[(]\d+[\])] | \d+\) | \d+\.(?!\d++[\x00-\x7f]|\d+$) | \[[x\ ]\] | [①-⑳]
    """,
    re.VERBOSE,
)
_NOISE = re.compile(
    r"""
    \x1b\[[\d;]{0,20}m  # a terminal's colours
    | (?<=\d)\.0(?=[,;\t]) | (?<=[,;\t]\d)\.0$  # as a spreadsheet's library writes a whole number
    | \#(?=(?:N/A|[A-Z/0]{3,8}[!?])"?[,;\t]+[^,;\s])  # a cell's error hides no row as a comment
    """,
    re.VERBOSE,
)
_TIME_AT_THE_END = re.compile(rf"(?<=[\s,;|\"]){_TIMESTAMP}[\s,;|\"]{{0,20}}$")


class Bare(NamedTuple):
    """What is left of a line. Its two spellings have one length."""

    written: str
    folded: str
    heading: str | None  # "game" or "round", if such a heading stood before it


def fold_in_place(text: str) -> str:
    """As `fold`, but each character keeps its place."""
    if text.isascii():
        return text.lower()
    return "".join(map(_fold_character, text))


@lru_cache(4096)
def _fold_character(char: str) -> str:
    folded = fold(char)
    if char.isspace():
        return " "
    return folded if len(folded) == 1 and not "①" <= char <= "⑳" else char


def bare(text: str, starts_at: Callable[[str, int], object] | None = None) -> Bare:
    """`starts_at` knows a start that only looks like a decoration, such as a player's name."""
    written = unicodedata.normalize("NFC", _NOISE.sub("", text))
    folded, start, heading = fold_in_place(written), 0, None
    while not (starts_at and starts_at(folded, start)):
        match = _DECORATION.match(folded, start)
        if not match:
            break
        start = match.end()
        heading = heading if heading == "game" else match.lastgroup or heading
    return Bare(written[start:], folded[start:], heading)


def without_last_time(text: Bare) -> Bare:
    """Only for a line in which `9:10` cannot be two numbers."""
    time = _TIME_AT_THE_END.search(text.folded, max(0, len(text.folded) - 80))
    end = time.start() if time else None
    return Bare(text.written[:end], text.folded[:end], text.heading)
