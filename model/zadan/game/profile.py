"""A profile: one reading of each open question, and the house rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from zadan import limits
from zadan.catalog import QUESTIONS, reading_number
from zadan.errors import InputError
from zadan.game.words import CARDS, read_card
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS, STANDARD_DECK
from zadan.rules.state import Rules
from zadan.text.spelling import fold, spelled
from zadan.text.values import table_of, whole_number


@dataclass(frozen=True)
class Profile:
    """Whatever is left out is as recommended. Once made, `readings` has every question."""

    readings: Mapping[str, str] = field(default_factory=dict)
    target: int | None = None
    deck: Mapping[str, int] | None = None

    def __post_init__(self) -> None:
        recommended = {question.id: question.recommended for question in QUESTIONS.values()}
        object.__setattr__(self, "readings", recommended | read_readings(self.readings))
        if self.target is not None:
            target = whole_number(self.target, "target", (1, limits.TARGET))
            object.__setattr__(self, "target", target)
        if self.deck is not None:
            object.__setattr__(self, "deck", _read_deck(self.deck))

    def __hash__(self) -> int:
        return hash((*self.readings.values(), self.target, *(self.deck or {}).items()))

    def with_readings(self, readings: Mapping[str, str]) -> "Profile":
        return replace(self, readings={**self.readings, **read_readings(readings)})


@dataclass(frozen=True)
class Overrides:
    """`--profile` and `--reading`, which take precedence over a record's header."""

    profile: Profile | None = None
    readings: Mapping[str, str] = field(default_factory=dict)

    def over(self, base: Profile) -> Profile:
        """A profile replaces all the readings, but only the house rules that it sets."""
        if given := self.profile:
            base = Profile(given.readings, given.target or base.target, given.deck or base.deck)
        return base.with_readings(self.readings) if self.readings else base


def read_readings(readings: Any) -> dict[str, str]:
    table = table_of(readings, "readings", lambda key: spelled(_dashed(key), QUESTIONS, "question"))
    return {
        question: spelled(_dashed(value), QUESTIONS[question].reading_ids, f"{question} reading")
        for question, value in table.items()
    }


def _dashed(word: Any) -> Any:
    return fold(word).replace("_", "-") if isinstance(word, str) else word


def _read_deck(written: Any) -> dict[str, int]:
    table = table_of(written, "deck", read_card)
    deck = {
        card: whole_number(
            table.get(card, 0),
            f"the number of {card} cards",
            (0, 1 if card == "unlucky" else limits.DECK_SIZE),
        )
        for card in CARDS
    }
    whole_number(sum(deck.values()), "the number of cards in the deck", (1, limits.DECK_SIZE))
    return {card: count for card, count in deck.items() if count}


def from_tables(readings: Any, house: Any) -> Profile:
    """The profile that a file's or a header's `readings` and `house` describe."""
    rules = table_of(house, "house", lambda key: spelled(key, ("target", "deck"), "house rule"))
    return Profile(readings, **rules)


def changed_readings(profile: Profile) -> dict[str, str]:
    """The readings that are not the recommended ones."""
    return {
        question: reading
        for question, reading in profile.readings.items()
        if reading != QUESTIONS[question].recommended
    }


def to_tables(profile: Profile) -> dict[str, dict[str, Any]]:
    """`readings` and `house` for a file or a header, without what is as recommended."""
    house = {"target": profile.target, "deck": profile.deck and dict(profile.deck)}
    tables: dict[str, dict[str, Any]] = {
        "readings": changed_readings(profile),
        "house": {key: value for key, value in house.items() if value},
    }
    return {name: table for name, table in tables.items() if table}


def to_rules(profile: Profile, players: int) -> Rules:
    deck = profile.deck
    return Rules(
        players=whole_number(players, "players", (FEWEST_SEATS, MOST_SEATS)),
        house_target=profile.target or 0,
        deck=[deck.get(card, 0) for card in CARDS] if deck else list(STANDARD_DECK),
        **{
            QUESTIONS[question].field: reading_number(question, reading)
            for question, reading in profile.readings.items()
        },
    )


def parse_reading(text: str) -> dict[str, str]:
    """`tie=shared-win`, as typed after `--reading`."""
    question, equals, reading = fold(text).partition("=")
    if not equals:
        raise InputError("write a reading as QUESTION=READING, such as tie=shared-win")
    return read_readings({question: reading})


RECOMMENDED = Profile()
NO_OVERRIDES = Overrides()
