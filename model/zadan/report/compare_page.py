"""The page of `zadan compare --html`, from the document that `--json` prints."""

from collections.abc import Iterator

from zadan.catalog import QUESTIONS, Text
from zadan.claims.registry import CLAIM_PROSE
from zadan.game.profile import HOUSE_RULES, HouseRule
from zadan.report.effect_words import effects_of
from zadan.report.outline import Document, profile_of
from zadan.report.prose import house_rule_name, house_value, say
from zadan.report.rendering import render
from zadan.report.rule_text import reading_of
from zadan.report.stories import story_of_witness
from zadan.report.summaries import sampling_note


def compare_page(document: Document) -> str:
    profiles = [profile_of(document[side]) for side in "ab"]
    return render(
        "compare.html",
        comparison=document,
        verdict={True: "same", False: "differ", None: "unknown"}[document["same"]],
        differences=list(_differences(document)),
        story=document["witness"] and story_of_witness(document["witness"], profiles),
        effects=effects_of(document["changes"]),
        claims=CLAIM_PROSE,
        sampling=sampling_note(document["method"]),
    )


def _differences(document: Document) -> Iterator[list[Text]]:
    """What the two differ on, and how each has it."""
    for each in document["differences"]:
        key, values = each["id"], (each["a"], each["b"])
        if each["kind"] == "reading":
            yield [QUESTIONS[key].title, *(reading_of(key, value).label for value in values)]
        else:
            rule = HOUSE_RULES[key]
            words = (_in_the_box(rule) if value is None else house_value(value) for value in values)
            yield [house_rule_name(rule), *words]


def _in_the_box(rule: HouseRule) -> Text:
    """With its value, where that is one that a house could set too."""
    unset = rule.setting.unset
    if isinstance(unset, int) and unset >= rule.setting.least:
        return say("compare.value-in-the-box", value=unset)
    return say("compare.as-in-the-box")
