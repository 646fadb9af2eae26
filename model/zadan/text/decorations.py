"""What people put round a line without changing what it says.

A line may open with bullets, one list number, times and headings, and close with a time and a
comment. Nothing else is taken off it here: all that is left is for a grammar to account for.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from zadan.text.spelling import NUMBER_WORDS, fold, number_in

_DATE = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/]\d\d?[-/]\d{2,4}|\d\d?\.\d\d?\.\d{4}"
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+|,\d{3}(?!\d))?)?(?:\ ?[ap]m\b|\ ?utc\b|z\b|[+-]\d\d:?\d\d)?"
TIMESTAMP = rf"(?:(?:{_DATE})(?:[t\ ](?:{_TIME}))?|{_TIME})(?!\d|[-:/]\d)"

_COUNT = (
    rf"\d{{1,9}}|{'|'.join(word for word in NUMBER_WORDS if word.isascii())}|(?<=\ )[ivx]{{1,4}}"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")


def _heading(english: str, chinese: str) -> str:
    return rf"""
        (?:(?:end\ of|start\ of|after|before)\ (?:the\ )?)?
        (?: {english}[\s",;:]*+(?:\#|no\.)?\s*+(?:{_COUNT})(?:\ of\ (?:{_COUNT}))?(?![a-z\d])
          | (?:\d{{1,9}}(?:st|nd|rd|th)|{"|".join(_ORDINALS)}|next|last|final|new)\ {english}\b
          | (?:第\s*(?:\d{{1,9}}|[一二两三四五六七八九十百]+)\s*|下一|最后一|新的?一)
            (?:{chinese})(?:开始|结束后|后)?
        )"""


ROUND = _heading("round", "(?:轮|回合)(?:结束(?!后))?") + r"| r\d{1,3}(?![a-z\d])"
_GAME = _heading("game", "局|盘|场")

_OPENER = re.compile(
    rf"""
    ```\w*\s*$ | sep=.?$ | \s+ | ["'|,;:*+=_>•·●○◦▪■‣→]+ | ~++(?![^~]+~) | -+(?!\d) | \[[x\ ]\]
    | [\[(]?{TIMESTAMP}[\])]?
    | [\[(【]?(?: (?P<game>{_GAME}) | (?P<round>{ROUND}) )[\])】.]?
    | (?P<item> [\[(]\d+[\])] | \d+\) | \d+\.(?!\d++[\x00-\x7f]|\d+$) | \#\d+[.)]? | [①-⑳] )
    """,
    re.VERBOSE,
)
_TIME_AT_THE_END = re.compile(
    rf"(?:^|[\s,;|\"]|(?=[\[(]))[\[(]?(?P<time>{TIMESTAMP})[\])]?[\s,;|\"*]{{0,20}}$", re.VERBOSE
)
# A `#` before a number or a cell's border opens no comment: that would hide a move.
_COMMENT = re.compile(r"""^[\s"]*[#＃](?!\d|\s*[|,;]|\t)|\s[#＃](?=$|\s(?!\s*\|))""")
# Nor does the `#` of a spreadsheet's error, such as `#N/A`.
_CELL_ERROR = re.compile(r'#(?=(?:N/A|[A-Z/0]{3,8}[!?])"?\s*[,;|\t]+\s*[^,;|\s])')


class Bare(NamedTuple):
    """What is left of a line, and the headings that stood before it."""

    written: str
    folded: str  # of the same length
    game: int | None = None  # its number, or 0 for "Next game"
    has_round: bool = False

    def after(self, start: int) -> "Bare":
        return self._replace(written=self.written[start:], folded=self.folded[start:])

    def before(self, end: int) -> "Bare":
        return self._replace(written=self.written[:end], folded=self.folded[:end])


def fold_in_place(text: str) -> str:
    """As `fold`, but each character keeps its place."""
    if text.isascii():
        return text.lower()
    return "".join(map(_fold_character, text))


@lru_cache(4096)
def _fold_character(char: str) -> str:
    folded = fold(char)
    if char.isspace() or not folded:
        return " "
    return folded if len(folded) == 1 and not "①" <= char <= "⑳" else char


def as_written(text: str) -> Bare:
    written = unicodedata.normalize("NFC", text).strip()
    return Bare(written, fold_in_place(written))


def without_colours(text: str) -> str:
    """Those of a terminal, from which a log was copied."""
    return re.sub(r"\x1b\[[\d;]{0,20}m", "", text) if "\x1b" in text else text


def without_comment(text: str) -> str:
    text = _CELL_ERROR.sub("", without_colours(text))
    comment = _COMMENT.search(text)
    return text[: comment.start()] if comment else text


def peeled(text: Bare) -> Iterator[Bare]:
    """The line, and then what is left as each thing that opens it comes off."""
    has_item = False
    yield text
    while (opener := _OPENER.match(text.folded)) and not (has_item and opener["item"]):
        has_item |= bool(opener["item"])
        game = _number_of(opener["game"]) if opener["game"] else text.game
        has_round = text.has_round or bool(opener["round"])
        yield (text := text.after(opener.end())._replace(game=game, has_round=has_round))


def bare(text: str) -> Bare:
    *_, last = peeled(as_written(without_comment(text)))
    return last


def _number_of(heading: str) -> int:
    if heading.startswith(("下", "最", "新")):
        return 0
    for word in re.findall(r"\d+|[a-z]+|[一二两三四五六七八九十]+", heading.replace("game", " ")):
        for series in (_ORDINALS, _ROMAN):
            if word in series:
                return series.index(word) + 1
        if number := number_in(word):
            return number
    return 0


def split_last_time(text: Bare) -> tuple[Bare, str]:
    """The line without a time that closes it, and that time, or else an empty text."""
    found = _TIME_AT_THE_END.search(text.folded, max(0, len(text.folded) - 80))
    return (text.before(found.start()), found["time"]) if found else (text, "")
