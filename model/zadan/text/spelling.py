"""One spelling for each word, and help with the words that match none."""

import difflib
import json
import re
import unicodedata
import warnings
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from zadan.errors import InputError

T = TypeVar("T")

_PUNCTUATION = str.maketrans(
    "“”„‘’、。‐‑‒–—−", '"""\'\',.------', "\u200b\u200c\u200d\u2060\ufeff\u00ad"
)
_TRADITIONAL = str.maketrans(
    "雞鷄鴨鵪鶉鴕鳥壞黴楣發議換數號輪盤場個兩標組對獎勵錯罰贏獲勝終結給為爲們員體錘鎚輸軍動規則總積"
    "開後現當沒絕戲遊確敗餘贊並與裡裏無誰許雙賽屆負領過這順時",
    "鸡鸡鸭鹌鹑鸵鸟坏霉霉发议换数号轮盘场个两标组对奖励错罚赢获胜终结给为为们员体锤锤输军动规则总积"
    "开后现当没绝戏游确败余赞并与里里无谁许双赛届负领过这顺时",
)
_CHINESE = re.compile("[\u4e00-\u9fff]")

_ENGLISH_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_UNITS = ["", *"一二三四五六七八九"]
NUMBER_WORDS = (
    {word: number for number, word in enumerate(_ENGLISH_NUMBERS.split())}
    | {word: number for number, word in enumerate(_UNITS) if word}
    | {
        f"{tens}十{unit}": 10 * t + u
        for t, tens in ((1, ""), (2, "二"))
        for u, unit in enumerate(_UNITS)
    }
    | {"nil": 0, "零": 0, "两": 2}
)


class InputWarning(UserWarning):
    """An input was taken, but not quite as it was given."""


def warn_caller(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


class Unclear(InputError):
    """An error that can be put in the language of the line that caused it."""

    def __init__(self, en: str, zh: str = "", language: str = "en") -> None:
        self.texts = {"en": en, "zh": zh}
        super().__init__(self.texts[language])

    def in_language(self, language: str) -> str:
        return self.texts[language]


def language_of(text: str) -> str:
    return "zh" if _CHINESE.search(text) else "en"


def narrow(text: str) -> str:
    """Full-width and typographic forms as their ASCII twins."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)


def fold(text: str) -> str:
    """The spelling under which a word is looked up: narrow, lower case and simplified."""
    return narrow(text).translate(_TRADITIONAL).lower().strip()


def number_in(word: str) -> int | None:
    """The whole number that a folded word spells, in digits, English or Chinese."""
    if digits := re.fullmatch(r"(-?[0-9]{1,18})(\.0)?", word):  # spreadsheets write 2.0
        return int(digits[1])
    return NUMBER_WORDS.get(word)


def quote(value: Any, longest: int = 60) -> str:
    """A user's value, short enough for a message."""
    text = json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return text if len(text) <= longest else text[: longest - 3] + "..."


def closest(word: str, known: Collection[str], cutoff: float = 0.5) -> str | None:
    matches = difflib.get_close_matches(fold(word[:60]), known, 1, cutoff)
    return matches[0] if matches else None


def hint(word: str, known: Collection[str], language: str = "en") -> str:
    """Where the known words come in both languages, those of `language` are listed."""
    folded = {fold(name): name for name in known}
    if match := closest(word, folded):
        return (
            f"是不是“{folded[match]}”？" if language == "zh" else f'did you mean "{folded[match]}"?'
        )
    names = [name for name in known if language_of(name) == language] or known
    return f"请用：{'、'.join(names)}。" if language == "zh" else f"use one of: {', '.join(names)}"


def look_up(word: Any, known: Mapping[str, T], what: str) -> T:
    """The meaning of a word that a user wrote; `what` names its kind in the error."""
    if isinstance(word, str):
        spelling = word if word in known else fold(word)
        if spelling in known:
            return known[spelling]
    raise Unclear(
        f"unknown {what} {quote(word)}: {hint(str(word), known)}",
        f"不认识{quote(word)}：{hint(str(word), known, 'zh')}",
        language_of(str(word)),
    )


def spelled(word: Any, known: Collection[str], what: str) -> str:
    """The right spelling of a word that a user wrote."""
    return look_up(word, {name: name for name in known}, what)


def printable(text: str) -> str:
    """Text that cannot steer a terminal or break XML: control characters become escapes."""
    if text.replace("\n", " ").isprintable():
        return text
    return "".join(
        char.encode("unicode_escape").decode()
        if char not in "\n\t" and unicodedata.category(char) in {"Cc", "Cf", "Cs", "Cn", "Zl", "Zp"}
        else char
        for char in text
    )
