"""A profile: one reading of each open question, and the house rules.

The questions come from `spec/questions.toml` and the house rules from the table in `rules.house`,
so nothing here names one. A `Profile` checks its values when it is made, and `to_rules` turns it
into the numbers that the rules read.
"""

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, get_args, get_type_hints

from zadan.catalog import QUESTIONS, reading_number
from zadan.errors import InputError
from zadan.game.words import CARDS, read_card
from zadan.rules.house import HouseRules, Setting
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS
from zadan.rules.state import Rules
from zadan.text.spelling import fold, spelled
from zadan.text.values import table_of, whole_number

HouseValue = int | Mapping[str, int]


@dataclass(frozen=True)
class HouseRule:
    attribute: str  # of `Profile`
    setting: Setting

    @property
    def id(self) -> str:
        """As files spell it."""
        return self.attribute.replace("_", "-")

    @property
    def field(self) -> str:
        """The field of `Rules` that holds its value."""
        return self.setting.field or self.attribute

    @property
    def counts_cards(self) -> bool:
        """Whether its value is a count for each kind of card, and not one number."""
        return isinstance(self.setting.unset, tuple)

    def read(self, written: Any) -> HouseValue:
        least, most = self.setting.least, self.setting.most
        if not self.counts_cards:
            return whole_number(written, self.id, (least, most))
        table = table_of(written, self.id, read_card)
        counts = {
            card: whole_number(
                table.get(card, 0),
                f"the number of {card} cards",
                (0, 1 if card == "unlucky" else most),
            )
            for card in CARDS
        }
        whole_number(sum(counts.values()), f"the number of cards in the {self.id}", (least, most))
        return {card: count for card, count in counts.items() if count}

    def for_the_rules(self, value: HouseValue | None) -> int | list[int]:
        if isinstance(value, Mapping):
            return [value.get(card, 0) for card in CARDS]
        given = self.setting.unset if value is None else value
        return list(given) if isinstance(given, tuple) else given

    def describe(self, value: HouseValue) -> str:
        if isinstance(value, Mapping):
            return f"a house {self.id} of {sum(value.values())} cards"
        return f"{self.id} {value}"


_HINTS = get_type_hints(HouseRules, include_extras=True)
HOUSE_RULES = {
    rule.id: rule for rule in (HouseRule(name, get_args(hint)[1]) for name, hint in _HINTS.items())
}


@dataclass(frozen=True)
class _Readings:
    readings: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Profile(HouseRules, _Readings):
    """Whatever is left out is as recommended. Once made, `readings` has every question."""

    def __post_init__(self) -> None:
        recommended = {question.id: question.recommended for question in QUESTIONS.values()}
        object.__setattr__(self, "readings", recommended | read_readings(self.readings))
        for rule, value in house_of(self).items():
            object.__setattr__(self, rule.attribute, rule.read(value))

    def __hash__(self) -> int:
        return hash((*self.readings.values(), *map(repr, house_of(self).values())))

    def with_readings(self, readings: Mapping[str, str]) -> "Profile":
        return replace(self, readings={**self.readings, **read_readings(readings)})


@dataclass(frozen=True)
class Overrides:
    """`--profile`, `--reading` and `--house`, which take precedence over a record's header."""

    profile: Profile | None = None
    readings: Mapping[str, str] = field(default_factory=dict)
    house: Mapping[str, HouseValue] = field(default_factory=dict)

    def over(self, base: Profile) -> Profile:
        """A profile replaces all the readings, but only the house rules that it sets."""
        if given := self.profile:
            house: dict[str, Any] = {
                rule.attribute: value for rule, value in house_of(given).items()
            }
            base = replace(base, readings=given.readings, **house)
        if self.house:
            base = with_house(base, self.house)
        return base.with_readings(self.readings) if self.readings else base


def read_readings(readings: Any) -> dict[str, str]:
    table = table_of(readings, "readings", lambda key: spelled(_dashed(key), QUESTIONS, "question"))
    return {
        question: spelled(_dashed(value), QUESTIONS[question].reading_ids, f"{question} reading")
        for question, value in table.items()
    }


def _dashed(word: Any) -> Any:
    return fold(word).replace("_", "-") if isinstance(word, str) else word


def house_of(profile: Profile) -> dict[HouseRule, HouseValue]:
    """The house rules that the profile sets."""
    values = {rule: getattr(profile, rule.attribute) for rule in HOUSE_RULES.values()}
    return {rule: value for rule, value in values.items() if value is not None}


def describe_house(profile: Profile) -> list[str]:
    return [rule.describe(value) for rule, value in house_of(profile).items()]


def from_tables(readings: Any, house: Any) -> Profile:
    """The profile that a file's or a header's `readings` and `house` describe."""
    return with_house(Profile(readings), house)


def with_house(profile: Profile, house: Any) -> Profile:
    """The profile with these house rules, which are named as in a file."""
    table = table_of(house, "house", lambda key: spelled(_dashed(key), HOUSE_RULES, "house rule"))
    return replace(profile, **{HOUSE_RULES[key].attribute: value for key, value in table.items()})


def changed_readings(profile: Profile) -> dict[str, str]:
    """The readings that are not the recommended ones."""
    return {
        question: reading
        for question, reading in profile.readings.items()
        if reading != QUESTIONS[question].recommended
    }


def to_tables(profile: Profile) -> dict[str, dict[str, Any]]:
    """`readings` and `house` for a file or a header, without what is as recommended."""
    tables: dict[str, dict[str, Any]] = {
        "readings": changed_readings(profile),
        "house": {rule.id: copy(value) for rule, value in house_of(profile).items()},
    }
    return {name: table for name, table in tables.items() if table}


def to_rules(profile: Profile, players: int) -> Rules:
    values: dict[str, Any] = {
        QUESTIONS[question].field: reading_number(question, reading)
        for question, reading in profile.readings.items()
    }
    for rule in HOUSE_RULES.values():
        values[rule.field] = rule.for_the_rules(getattr(profile, rule.attribute))
    return Rules(players=whole_number(players, "players", (FEWEST_SEATS, MOST_SEATS)), **values)


def parse_reading(text: str) -> dict[str, str]:
    """`tie=shared-win`, as typed after `--reading`."""
    question, equals, reading = fold(text).partition("=")
    if not equals:
        raise InputError("write a reading as QUESTION=READING, such as tie=shared-win")
    return read_readings({question: reading})


def parse_house(text: str) -> dict[str, HouseValue]:
    """`target=7` or `deck=duck:4,rainbow:2`, as typed after `--house`."""
    name, equals, written = (part.strip() for part in fold(text).partition("="))
    if not equals:
        raise InputError("write a house rule as NAME=VALUE, such as target=7")
    rule = HOUSE_RULES[spelled(_dashed(name), HOUSE_RULES, "house rule")]
    if not rule.counts_cards:
        return {rule.id: rule.read(_number(written))}
    pairs = [re.split(r"\s*[:=]\s*", each.strip()) for each in written.strip("{}").split(",")]
    if any(len(pair) != 2 for pair in pairs) or len(dict(pairs)) < len(pairs):
        raise InputError(f"give each kind of card once, as in {rule.id}=duck:4,rainbow:2")
    return {rule.id: rule.read({card: _number(count) for card, count in pairs})}


def _number(text: str) -> int | str:
    return int(text) if re.fullmatch("-?[0-9]{1,9}", text) else text


RECOMMENDED = Profile()
NO_OVERRIDES = Overrides()
