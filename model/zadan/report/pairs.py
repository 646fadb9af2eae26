"""Each pair of a question's readings: a game that tells them apart, or why there is none."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from zadan.catalog import QUESTIONS, Reading, Text
from zadan.game.lines import Record
from zadan.game.profile import Profile
from zadan.report import figures
from zadan.report.rule_text import reading_of
from zadan.report.stories import Story, story_of_witness
from zadan.report.wording import listed, say

Entry = Mapping[str, Any]

_SIDES = ("against", "reading")


class Example(NamedTuple):
    id: str
    title: Text
    sides: tuple[list[Reading], list[Reading]]  # under which the game has each ending
    record: Record
    story: Story


def examples_of(entry: Entry, profile: Profile) -> list[Example]:
    """Two readings that part from the third on one game, and in one way, share an example."""
    alike: dict[str, tuple[Story, list[Entry]]] = {}
    for witness in entry["witnesses"]:
        profiles = [profile.with_readings({entry["id"]: witness[side]}) for side in _SIDES]
        story = story_of_witness(witness["record"], profiles)
        alike.setdefault(repr(story), (story, []))[1].append(witness)
    return [_example(entry, *each) for each in alike.values()]


def unshown_pairs(entry: Entry) -> Iterator[list[Text]]:
    def sentence(key: str, pair: Entry) -> Text:
        one, other = (reading_of(entry["id"], pair[side]).label for side in _SIDES)
        return say(key, one=one, other=other)

    yield from ([sentence("questions.same", each), *why_the_same(each)] for each in entry["same"])
    yield from ([sentence("questions.unknown", each)] for each in entry["unknown"])


def why_the_same(same: Entry) -> list[Text]:
    causes = (
        say("questions.because", question=QUESTIONS[key].title, reading=reading_of(key, each).label)
        for key, each in same["because"].items()
    )
    scope = say("questions.proved-for", players=figures.table_sizes(same["proof"]["players"]))
    return [*causes, Text(**same["why"]), scope]


def _example(entry: Entry, story: Story, witnesses: list[Entry]) -> Example:
    question, first = entry["id"], witnesses[0]
    ones, others = (
        list(dict.fromkeys(reading_of(question, each[side]) for each in witnesses))
        for side in _SIDES
    )
    pair = (first[side] for side in _SIDES if first[side] != entry["reading"])
    title = say("questions.versus", ones=_quoted(ones), others=_quoted(others))
    return Example("--".join([question, *pair]), title, (ones, others), first["record"], story)


def _quoted(readings: list[Reading]) -> Text:
    labels = (say("questions.quoted", words=each.label) for each in readings)
    return listed(labels, "slash", "slash")
