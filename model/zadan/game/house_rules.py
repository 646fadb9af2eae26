"""The table in `rules.house`, for the tools: reading a house rule's value, and saying it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints

from zadan.game.words import CARDS, read_card
from zadan.rules.house import HouseRules, Setting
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
