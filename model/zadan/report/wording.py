"""Sentences in both languages at once, from `spec/report/`."""

from collections.abc import Iterable, Mapping

from zadan.catalog import Text, load
from zadan.game.house_rules import HouseRule, HouseValue
from zadan.game.profile import Profile, house_of
from zadan.game.words import CARDS, CARDS_ZH


def say(key: str, /, **values: object) -> Text:
    """`say("table.seat", seat=2)` is `seat` of `spec/report/table.toml`, filled in."""
    file, _, name = key.partition(".")
    templates = load(f"report/{file}")[name]

    def filled(language: str) -> str:
        template: str = templates[language]
        return template.format(**{name: _in(language, value) for name, value in values.items()})

    return Text(filled("en"), filled("zh"))


def listed(items: Iterable[object], last: str = "comma", between: str = "comma") -> Text:
    """`a, b, c`; or with `last="and"`, `a, b and c`."""
    parts = list(items)

    def joined(language: str) -> str:
        words = [_in(language, part) for part in parts]
        start = say(f"table.{between}")[language].join(words[:-1])
        return say(f"table.{last}")[language].join(filter(None, [start, *words[-1:]]))

    return Text(joined("en"), joined("zh"))


def card_name(card: str) -> Text:
    return Text(card, CARDS_ZH[CARDS.index(card)])


def cards_in_words(deck: Mapping[str, int]) -> Text:
    kinds = (card for card in deck if deck[card])
    return listed(say("table.card-count", card=card_name(each), count=deck[each]) for each in kinds)


def house_rule_name(rule: HouseRule) -> Text:
    return Text(rule.id.replace("-", " ").capitalize(), rule.setting.zh)


def house_value(value: HouseValue) -> Text:
    return cards_in_words(value) if isinstance(value, Mapping) else Text(str(value), str(value))


def house_in_words(profile: Profile) -> list[Text]:
    return [
        say("table.setting", name=house_rule_name(rule), value=house_value(value))
        for rule, value in house_of(profile).items()
    ]


def points_in_words(count: int) -> Text:
    return say("table.one-point" if count == 1 else "table.some-points", count=count)


def _in(language: str, value: object) -> str:
    return value[language] if isinstance(value, Text) else str(value)
