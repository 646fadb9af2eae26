"""Telling a title from a line that sets something, above a record or a profile."""

from collections.abc import Sequence

from zadan.catalog import QUESTIONS, SPEC
from zadan.game.profile import HOUSE_RULES
from zadan.game.words import CARD_WORDS

NAMED_PROFILES = {path.stem: path for path in sorted((SPEC / "profiles").glob("*.toml"))}
HOUSE_WORDS = {
    word: id for id, rule in HOUSE_RULES.items() for word in (id, rule.attribute, rule.setting.zh)
}
QUESTION_WORDS = {word: id for id, each in QUESTIONS.items() for word in (id, each.field)}

_READINGS = {reading for question in QUESTIONS.values() for reading in question.reading_ids}
# With a hyphen, these are no words of ordinary prose.
_TERMS = {term for term in (*QUESTIONS, *_READINGS, *HOUSE_RULES, *NAMED_PROFILES) if "-" in term}


def is_value(word: str) -> bool:
    """Whether a setting could have it. A year is not one."""
    is_small_number = word.isdecimal() and len(word) < 4
    return is_small_number or word in CARD_WORDS or word.replace("_", "-") in _READINGS


def mentions_a_rule(words: Sequence[str]) -> bool:
    """Whether these folded words name a reading, a profile, or a house rule with a value."""
    has_key = any(word in HOUSE_WORDS or word in QUESTION_WORDS for word in words)
    has_term = any(word.replace("_", "-") in _TERMS for word in words)
    return has_term or (has_key and any(map(is_value, words)))
