"""What may pass as a title, above a record or a profile.

A title is the one place for free text, so it must be unable to say anything about a game. To state
a score, a winner or a rule takes a number, a player or a word of the game. A title therefore has
none of those, but for the ways in which a time, a place or a host is named.
"""

import re
from collections.abc import Sequence
from functools import cache

from zadan import catalog
from zadan.catalog import QUESTIONS, SPEC
from zadan.game.profile import HOUSE_RULES
from zadan.game.words import CARD_WORDS, MOVE_WORDS
from zadan.text.decorations import TIMESTAMP, fold_in_place
from zadan.text.spelling import NUMBER_WORDS, fold, number_in

NAMED_PROFILES = {path.stem: path for path in sorted((SPEC / "profiles").glob("*.toml"))}

_READINGS = {reading for question in QUESTIONS.values() for reading in question.reading_ids}
# With a hyphen, these are no words of ordinary prose.
RULE_TERMS = {
    term for term in (*QUESTIONS, *_READINGS, *HOUSE_RULES, *NAMED_PROFILES) if "-" in term
}

_WORD_START, WORD_END = "(?<![a-zà-ɏ])", "(?![a-zà-ɏ])"  # Chinese has no spaces, so not `\b`
_PLAYER = "\0"  # stands for a name
_PLAYERS = re.compile(r"(\d+|[a-z]+|\w) ?(?:players|people|人)")
_HOSTS = re.compile(
    rf"""\b(?:with|at|chez|host(?:ed\ by)?|(?:notes|noted|kept|recorded|typed|written)\ by)[\s:]*
         {_PLAYER}(?:(?:[\s,&]|and)+{_PLAYER})*
       | {_PLAYER}(?:\s*vs?\.?\s*{_PLAYER})+
       | {_PLAYER}'s\ (?:place|house|home|flat|kitchen|club|table|birthday|party|notes|log)
       | {_PLAYER}(?:的?家|的?生日|记录) | 记录人?[\s:]*{_PLAYER}""",
    re.VERBOSE,
)


def words_of(entry: str) -> list[str]:
    """The words in an entry of `spec/notation.toml`."""
    return [word.strip() for word in entry.split(",") if word.strip()]


def any_of(words: Sequence[str]) -> str:
    """A pattern for the longest of these words. A space in one may be a hyphen too."""
    longest_first = sorted(words, key=len, reverse=True)
    return "|".join(
        re.sub(r"(?<=\w)(\\[- ]|_)(?=\w)", "[-_ ]+", re.escape(word))
        + WORD_END * word[-1].isascii() * word[-1].isalpha()
        for word in longest_first
    )


def what_counts_in(text: str, names: Sequence[str] = (), players: int = 0) -> str | None:
    """The first thing in it that could state a score, a winner or a rule. None for a title."""
    scores, harmless, of_the_game, card = _patterns()
    text = fold(text)
    named = None
    for name in sorted(names, key=len, reverse=True):
        whole = rf"{_WORD_START}{re.escape(fold_in_place(name))}{WORD_END}"
        if not name.isdecimal() and re.search(whole, text):
            text, named = re.sub(whole, _PLAYER, text), name
    if found := scores.search(text):
        return found[0]
    for found in _PLAYERS.finditer(text):
        if players and number_in(found[1]) not in (None, players):
            return found[0]
    text = harmless.sub(" ", _HOSTS.sub(" ", text))
    if found := of_the_game.search(text):
        return found[0]
    if _PLAYER in text:
        return named
    cards = card.findall(text)
    return str(cards[1]) if cards[1:] else None


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    lists = {key: words_of(entry) for key, entry in catalog.load("notation")["titles"].items()}
    english = any_of([word for word in NUMBER_WORDS if word.isascii()])
    chinese = "[" + "".join(word for word in NUMBER_WORDS if len(word) == 1) + "]+"
    number = rf"(?:\d+|{english}|{chinese})"
    harmless = rf"""
        {TIMESTAMP} | \d{{4,}} | \d+(?:st|nd|rd|th|\ ?[ap]m)\b | \#\d+ | \bv\d[\d.]*
        | \b(?:{any_of(lists["before-a-number"])})[\s.:\#]*{number}(?:\ of\ \d+|\.\d+)?(?![-:/\d])
        | (?<![-:/\d]){number}\s*(?:{any_of(lists["after-a-number"])})
        | {any_of(lists["harmless"])}"""
    words = [*lists["of-the-game"], *MOVE_WORDS, *QUESTIONS, *RULE_TERMS]
    words += [word for rule in HOUSE_RULES.values() for word in (rule.id, rule.setting.zh)]
    of_the_game = rf"""
        (?<![a-z\d])\d+ | {_WORD_START}(?:{any_of(words)}|{english}) | \w\s*[=>]\s*\S | [{{}}]
        | {chinese}[分比] | [到比]{chinese} | 第{chinese}名?$"""
    # After such a word, what looks like a time or a date is a score.
    scores = rf"(?:{any_of(lists['scores'])})\D*\d\d?(?:[-:/]\d\d?)+(?![-:/\d])"
    card = rf"{_WORD_START}(?:{any_of(list(CARD_WORDS))})"
    return tuple(re.compile(each, re.VERBOSE) for each in (scores, harmless, of_the_game, card))
