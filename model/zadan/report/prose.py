"""Words and figures in both languages at once.

`say` fills in a sentence of `spec/report/`, and gives a `Text` with its English and its Chinese.
Measured figures are shown with no more digits than they deserve.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import ceil, floor

from zadan.catalog import Text, load
from zadan.game.profile import HouseRule, HouseValue, Profile, house_of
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


def house_setting(rule: HouseRule, value: HouseValue) -> Text:
    return say("table.setting", name=house_rule_name(rule), value=house_value(value))


def house_in_words(profile: Profile) -> list[Text]:
    return [house_setting(rule, value) for rule, value in house_of(profile).items()]


def points_in_words(count: int) -> Text:
    return say("table.one-point" if count == 1 else "table.some-points", count=count)


def _in(language: str, value: object) -> str:
    return value[language] if isinstance(value, Text) else str(value)


def percent(share: float) -> str:
    """Rounding never makes "sometimes" look like "never", or "nearly always" like "always"."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.995 <= share < 1:
        return f"{min(share, 0.999):.1%}"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def mean(number: float) -> str:
    return f"{number:.1f}" if number < 99.95 else f"{number:,.0f}"


def grouped(count: int) -> str:
    return f"{count:,}"


def told_apart(a: float, b: float, *, are_shares: bool) -> tuple[str, str]:
    """With more digits if they would look the same."""
    shown = percent if are_shares else mean
    pairs = [(shown(a), shown(b))]
    for digits in (1, 2, 3):
        form = f".{digits}{'%' if are_shares else 'f'}"
        pairs.append((format(a, form), format(b, form)))
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def span(numbers: Iterable[float], shown: Callable[[float], str] = str) -> Text:
    """`2.4 to 2.6`, but never `99% to 99%`."""
    ordered = sorted(numbers)
    low, high = shown(ordered[0]), shown(ordered[-1])
    return Text(low, low) if low == high else say("ranking.range", low=low, high=high)


def table_sizes(players: Sequence[int]) -> Text:
    """`5 to 8`, but `2, 5 and 8` if there are gaps: a scope must not claim those."""
    has_gaps = len(players) <= max(players) - min(players)
    return listed(players, "and") if has_gaps else span(players)


def signed_range(low: float, high: float) -> Text:
    digits = 1 if high - low >= 0.2 else 2
    return span(_outwards(low, high, digits), lambda end: _signed(end, digits))


def effect_size(estimate: Mapping[str, float]) -> str:
    return f"{max(estimate['value'], 0):.2f}"


def effect_with_interval(estimate: Mapping[str, float]) -> Text:
    """The size, and its interval unless that is a single point."""
    low, high = _outwards(max(estimate["low"], 0), max(estimate["high"], 0), 2)
    value, ends = effect_size(estimate), span((low, high), "{:.2f}".format)
    return Text(value, value) if low == high else say("ranking.within", value=value, range=ends)


def _signed(number: float, digits: int) -> str:
    return f"{number:+.{digits}f}".replace("-", "−") if number else "0"


def _outwards(low: float, high: float, digits: int) -> tuple[float, float]:
    scale = 10**digits
    return floor(round(low * scale, 6)) / scale, ceil(round(high * scale, 6)) / scale
