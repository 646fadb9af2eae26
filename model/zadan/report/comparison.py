"""A comparison in words, from the document that `zadan compare --json` prints.

The terminal and the page of `--html` both say these things: where the rules differ, which of those
differences the witness rests on, and what B does to play.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from zadan.catalog import QUESTIONS, Text
from zadan.claims.registry import CLAIM_PROSE
from zadan.claims.turns import LEGAL_MOVE
from zadan.game.profile import (
    HOUSE_RULES,
    RECOMMENDED,
    HouseRule,
    Profile,
    changed_readings,
    house_of,
    to_rules,
)
from zadan.game.words import CARDS
from zadan.report import prose
from zadan.report.effect_words import Effect, effects_of
from zadan.report.outline import Document, profile_of
from zadan.report.prose import listed, say
from zadan.report.rendering import render
from zadan.report.rule_text import reading_of, worded
from zadan.report.stories import story_of_witness
from zadan.report.summaries import sampling_note
from zadan.rules.finish import target


class Rule(NamedTuple):
    """A question or a house rule on which the two differ."""

    id: str
    title: Text
    sides: list[tuple[Text, Text | None]]  # how each has it: in brief, and for a reading in full


def compare_page(document: Document) -> str:
    profiles, witness = _profiles(document), document["witness"]
    return render(
        "compare.html",
        comparison=document,
        verdict={True: "same", False: "differ", None: "unknown"}[document["same"]],
        reason=reason_for_the_verdict(document),
        names=[_in_words(document[side]["name"]) for side in "ab"],
        differences=differences_of(document),
        shared=list(_shared_changes(*profiles)),
        story=witness and story_of_witness(witness, profiles),
        causes=witness and causes_of(document),
        effects=effects_on_play(document),
        claims=CLAIM_PROSE,
        sampling=sampling_note(document["method"]),
    )


def reason_for_the_verdict(document: Document) -> Text:
    if witness := document["witness"]:
        _, *moves = witness
        return say("compare.differ-why" if len(moves) > 1 else "compare.differ-at-once")
    key = "compare.same-why" if document["same"] else "compare.unknown-why"
    return say(key, players=prose.table_sizes(document["players"]))


def differences_of(document: Document) -> list[Rule]:
    profiles = _profiles(document)
    return [_rule(each, profiles, document["players"]) for each in document["differences"]]


def causes_of(document: Document) -> list[Rule]:
    """The differences that the witness rests on."""
    return [rule for rule in differences_of(document) if rule.id in document["parting"]["because"]]


def effects_on_play(document: Document) -> list[Effect]:
    """That B can get stuck comes first, even if it is too rare to show in the games played."""
    effects = effects_of(document["changes"])
    [claim] = (each for each in document["claims"] if each["id"] == LEGAL_MOVE.id)
    only_b_sticks = claim["b"]["verdict"] == "refuted" != claim["a"]["verdict"]
    if only_b_sticks and all(change["measure"] != "stuck" for change in document["changes"]):
        effects.insert(0, Effect(say("effects.can-get-stuck"), [say("compare.seldom-stuck")]))
    return effects


def _profiles(document: Document) -> list[Profile]:
    return [profile_of(document[side]) for side in "ab"]


def _in_words(name: str) -> Text:
    """A profile's name is that of the nearest named one, and then its changes."""
    nearest, *changes = name.split()
    rules = say(f"promises.{nearest}")
    return say("compare.changed", rules=rules) if changes else rules


def _rule(difference: Document, profiles: Sequence[Profile], players: Sequence[int]) -> Rule:
    name, values = difference["id"], (difference["a"], difference["b"])
    if difference["kind"] == "reading":
        readings = zip((reading_of(name, each) for each in values), profiles, strict=True)
        return Rule(
            name,
            QUESTIONS[name].title,
            [(reading.label, worded(reading.text, profile)) for reading, profile in readings],
        )
    rule = HOUSE_RULES[name]
    words = (_in_the_box(rule, players) if x is None else prose.house_value(x) for x in values)
    return Rule(name, prose.house_rule_name(rule), [(each, None) for each in words])


def _in_the_box(rule: HouseRule, players: Sequence[int]) -> Text:
    """The value that the rules use if the house sets none. The target's goes by the table."""
    tables: dict[Text, list[int]] = {}
    for count in players:
        rules = to_rules(RECOMMENDED, count)
        value: Any = target(rules) if rule.id == "target" else getattr(rules, rule.field)
        value = dict(zip(CARDS, value, strict=True)) if rule.counts_cards else value
        tables.setdefault(prose.house_value(value), []).append(count)
    by_table = [
        say("compare.for-players", value=value, players=prose.table_sizes(counts))
        for value, counts in tables.items()
    ]
    return say("compare.in-the-box", value=listed(by_table if len(tables) > 1 else tables, "and"))


def _shared_changes(a: Profile, b: Profile) -> Iterator[Text]:
    """Where both depart from the recommended rules in the same way."""
    for question, reading in changed_readings(a).items():
        if b.readings[question] == reading:
            label = reading_of(question, reading).label
            yield say("compare.reading", question=QUESTIONS[question].title, reading=label)
    for rule, value in house_of(a).items():
        if house_of(b).get(rule) == value:
            yield prose.house_setting(rule, value)
