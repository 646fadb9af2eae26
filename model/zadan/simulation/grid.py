"""The variants of a sweep: what `--vary` says, and every mix of it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from zadan.catalog import QUESTIONS
from zadan.errors import InputError
from zadan.game.profile import HOUSE_RULES, Profile, read_readings, with_house
from zadan.game.words import CARDS, read_card
from zadan.text.spelling import fold, quote, spelled
from zadan.text.values import whole_number

MOST_ROWS = 1_000  # variants, times sizes of table, times policies

Value = int | str

_OTHER_OPTIONS = {
    "players": "--players 5-8",
    "policy": "--policy sensible,counter",
    "spite": "--policy sensible:spite=1.6,sensible:spite=3",
}


class Variant(NamedTuple):
    varied: dict[str, Value]
    profile: Profile


def read_axes(texts: Iterable[str]) -> dict[str, tuple[Value, ...]]:
    """From `target=6-10`, `deck.rainbow=0,5`, `tie=play-on,shared-win`, or `tie=all`."""
    axes: dict[str, tuple[Value, ...]] = {}
    for text in texts:
        written, _, values = (part.strip() for part in fold(text).partition("="))
        name, words = _read_name(written), re.split(r"\s*[,、]\s*", values)
        if not all(words):
            example = f"{name}=all" if name in QUESTIONS else f"{name}=1-3 or {name}=1,3"
            raise InputError(f"{quote(text)} lacks a value. Write it as in --vary {example}")
        if name in axes:
            raise InputError(f"{name} is varied twice. Give all of its values in one list")
        axes[name] = tuple(dict.fromkeys(each for word in words for each in _values(name, word)))
    return axes


def variants_of(
    base: Profile, axes: Mapping[str, Sequence[Value]], rows_each: int
) -> list[Variant]:
    """The last axis changes fastest."""
    count = prod(map(len, axes.values()))
    if count * rows_each > MOST_ROWS:
        raise InputError(
            f"this grid is too large: {count:,} variants make {count * rows_each:,} rows, with one"
            f" for each size of table and policy, and the limit is {MOST_ROWS:,}."
            " Vary fewer values, or name one size of table with --players"
        )
    mixes = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
    return [Variant(mix, _changed(base, mix)) for mix in mixes]


def _read_name(written: str) -> str:
    """A question, a house rule, or one kind of card in a house rule that counts cards."""
    name, dot, card = written.replace("_", "-").partition(".")
    if name in _OTHER_OPTIONS:
        raise InputError(f"{name} is no rule. Vary it as in {_OTHER_OPTIONS[name]}")
    name = spelled(name, (*HOUSE_RULES, *QUESTIONS), "house rule or question")
    counts_cards = name in HOUSE_RULES and HOUSE_RULES[name].counts_cards
    if counts_cards and not dot:
        raise InputError(f"vary one kind of card at a time, as in --vary {name}.rainbow=0-5")
    if dot and not counts_cards:
        raise InputError(f"{name} counts no cards. Write it as in --vary {name}=VALUES")
    return f"{name}.{read_card(card)}" if dot else name


def _values(name: str, word: str) -> Sequence[Value]:
    if name in QUESTIONS:
        return QUESTIONS[name].reading_ids if word == "all" else [read_readings({name: word})[name]]
    match = re.fullmatch(r"([0-9]{1,9})(?:\s*(?:-|~|\.\.)\s*([0-9]{1,9}))?", word)
    if not match or int(match[1]) > int(match[2] or match[1]):
        raise InputError(f"{quote(word)} is no value for {name}. Write a number, or as in 6-10")
    rule = HOUSE_RULES[name.partition(".")[0]]
    bounds = (0 if rule.counts_cards else rule.setting.least, rule.setting.most)
    low, high = (whole_number(int(each or match[1]), name, bounds) for each in match.groups())
    return range(low, high + 1)


def _changed(base: Profile, mix: Mapping[str, Value]) -> Profile:
    house: dict[str, object] = {name: mix[name] for name in mix if name in HOUSE_RULES}
    for rule in HOUSE_RULES.values():
        if counts := {card: mix[key] for card in CARDS if (key := f"{rule.id}.{card}") in mix}:
            usual = rule.for_the_rules(getattr(base, rule.attribute))
            assert isinstance(usual, list)
            house[rule.id] = dict(zip(CARDS, usual, strict=True)) | counts
    readings = {name: str(mix[name]) for name in mix if name in QUESTIONS}
    return with_house(base, house).with_readings(readings)
