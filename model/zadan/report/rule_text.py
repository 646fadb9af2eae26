"""The rules in words, for one profile. `spec/rulebook.toml` lists the names that texts use."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from jinja2 import Environment, StrictUndefined, Template

from zadan.catalog import QUESTIONS, Question, Reading, Text, load
from zadan.game.opening import Opening
from zadan.game.profile import HOUSE_RULES, Profile, house_of
from zadan.game.table import Table, cited_clauses, stacked_dealer
from zadan.game.words import CARDS
from zadan.report.prose import cards_in_words, points_in_words
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS, STUCK
from zadan.rules.smash import smash_unopposed
from zadan.rules.state import State


def worded(text: Text, profile: Profile) -> Text:
    """A clause's or a reading's text, as it stands under this profile."""
    return Text(*(_template(text[each], each).render(_facts(profile)) for each in ("en", "zh")))


def holds(condition: str | None, profile: Profile) -> bool:
    source = f"{{% if {condition or True} %}}yes{{% endif %}}"
    return bool(_template(source, "en").render(_facts(profile)))


def comes_up(question: Question, profile: Profile) -> bool:
    when = load("rulebook")["when"]
    conditions = when["clause"].get(question.clause), when["question"].get(question.id)
    is_moot = question.is_moot_under(profile.readings)
    return not is_moot and all(holds(each, profile) for each in conditions)


def clause_applies(clause: str, profile: Profile) -> bool:
    """A clause whose questions are all moot is about something that never happens."""
    asked = [comes_up(each, profile) for each in QUESTIONS.values() if each.clause == clause]
    return any(asked) if asked else holds(load("rulebook")["when"]["clause"].get(clause), profile)


def deck_of(profile: Profile) -> dict[str, int]:
    return dict(_facts(profile)["deck"])


def reading_of(question: str, reading: str) -> Reading:
    return next(each for each in QUESTIONS[question].readings if each.id == reading)


@cache
def _template(source: str, language: str) -> Template:
    environment = Environment(undefined=StrictUndefined)
    environment.filters["points"] = lambda count: points_in_words(count)[language]
    environment.filters["cards"] = lambda deck: cards_in_words(deck)[language]
    return environment.from_string(source)


@lru_cache(maxsize=256)
def _facts(profile: Profile) -> dict[str, Any]:
    opening = Opening(FEWEST_SEATS, profile)
    facts: dict[str, Any] = {QUESTIONS[key].field: each for key, each in profile.readings.items()}
    facts["house"] = {rule.attribute: rule in house_of(profile) for rule in HOUSE_RULES.values()}
    for rule in HOUSE_RULES.values():
        value = getattr(opening.rules, rule.field)
        facts[rule.attribute] = dict(zip(CARDS, value, strict=True)) if rule.counts_cards else value

    unopposed = opening.state()
    smash_unopposed(unopposed, opening.rules)
    sizes = range(MOST_SEATS, FEWEST_SEATS - 1, -1)
    rounds = ((players, list(_everyone_swapping(profile, players))) for players in sizes)
    most_players, swapping = next((each for each in rounds if each[1][-1].phase != STUCK), (0, []))
    return facts | {
        "comes_up": lambda question: comes_up(QUESTIONS[question], profile),
        "sticks_unopposed": unopposed.phase == STUCK,
        "can_run_dry": most_players < MOST_SEATS,
        "most_players": most_players,
        "pile_can_stay_empty": most_players < MOST_SEATS or not all(any(s.pile) for s in swapping),
    }


def _everyone_swapping(profile: Profile, players: int) -> Iterator[State]:
    """The round that takes the most cards: whoever may swap does."""
    table = Table(Opening(players, profile))
    while (moves := table.legal_moves()) and "round-end" not in cited_clauses(table.state):
        move = next((each for each in moves if each.kind == "swap"), moves[0])
        yield table.play(move, stacked_dealer(())).after
