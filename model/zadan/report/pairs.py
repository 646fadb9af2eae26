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


class Example(NamedTuple):
    id: str
    title: Text
    sides: tuple[list[Reading], list[Reading]]  # under which the game has each ending
    record: Record
    story: Story


def examples_of(entry: Entry, profile: Profile) -> list[Example]:
    """Readings that part from a third on the same game, and in the same way, share an example."""
    alike: dict[str, list[Entry]] = {}
    for witness in entry["witnesses"]:
        header, *moves = witness["record"]
        game = witness["against"], header | {"readings": None}, moves
        alike.setdefault(repr(game), []).append(witness)
    return [_example(entry, profile, witnesses) for witnesses in alike.values()]


def unshown_pairs(entry: Entry) -> Iterator[list[Text]]:
    def sentence(key: str, pair: Entry) -> Text:
        one, other = (reading_of(entry["id"], pair[side]).label for side in ("against", "reading"))
        return say(key, one=one, other=other)

    yield from ([sentence("questions.same", each), *why_the_same(each)] for each in entry["same"])
    yield from ([sentence("questions.unknown", each)] for each in entry["unknown"])


def why_the_same(same: Entry) -> list[Text]:
    causes = (
        say("questions.because", question=QUESTIONS[key].title, reading=reading_of(key, each).label)
        for key, each in same["because"].items()
    )
    scope = say("questions.proved-for", players=figures.span(same["proof"]["players"]))
    return [*causes, Text(**same["why"]), scope]


def _example(entry: Entry, profile: Profile, witnesses: list[Entry]) -> Example:
    question, first = entry["id"], witnesses[0]
    pair = [first["against"], first["reading"]]
    against = reading_of(question, first["against"])
    others = [reading_of(question, each["reading"]) for each in witnesses]
    labels = (say("questions.quoted", words=each.label) for each in others)
    return Example(
        id="--".join([question, *(each for each in pair if each != entry["reading"])]),
        title=say("questions.versus", one=against.label, others=listed(labels, "slash", "slash")),
        sides=([against], others),
        record=first["record"],
        story=story_of_witness(
            first["record"], [profile.with_readings({question: each}) for each in pair]
        ),
    )
