"""The questions and findings of report.json, with the prose of `spec/` put in.

A `Topic` is all that the report says of one question: its readings, what others have published,
a game for each pair of readings, and what each does to play. The HTML and the Markdown both lay out
these, and add no logic of their own.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from zadan.catalog import CLAUSES, QUESTIONS, Question, Reading, Text, load
from zadan.claims.registry import CLAIM_PROSE
from zadan.game.lines import Record
from zadan.game.profile import Profile, from_tables
from zadan.game.profile_file import load_profile
from zadan.report import prose
from zadan.report.effect_words import Effect, effects_of
from zadan.report.prose import listed, say
from zadan.report.rule_text import reading_of, worded
from zadan.report.stories import Story, story_of_witness

Document = dict[str, Any]
Entry = Mapping[str, Any]  # a part of one

_SIDES = ("against", "reading")


class Publication(NamedTuple):
    url: str
    name: Text
    about: Text


class Citation(NamedTuple):
    source: Publication
    text: Text
    supports: Reading | None  # None beside a finding


class Example(NamedTuple):
    id: str
    title: Text
    sides: tuple[list[Reading], list[Reading]]  # under which the game has each ending
    record: Record
    story: Story


class Option(NamedTuple):
    reading: Reading
    text: Text
    is_printed: bool  # the as-printed profile's, where that is not the recommended one
    breaks: list[Text]  # the titles of claims


class Alternative(NamedTuple):
    """What another reading does to play, against the profile's own."""

    reading: Reading
    data: Document  # one of a question's `contrasts`
    effects: list[Effect]
    is_same: bool  # proved so

    @property
    def is_within_placebo(self) -> bool:
        """It is another game, but nothing that was measured shows it."""
        return not (self.data["beyond_placebo"] or self.effects or self.is_same)


class Topic(NamedTuple):
    rank: int
    other_ranks: Text | None  # if the rank depends on who is playing
    question: Question
    section: str
    own: Reading
    options: list[Option]
    citations: list[Citation]
    moot: list[Text]  # why the whole question is moot, if it is
    alternatives: list[Alternative]  # the weightiest first
    examples: list[Example]
    unshown: list[list[Text]]  # for each pair of readings that has no game, why not


class Finding(NamedTuple):
    id: str
    kind: str
    lines: list[int]
    quote: str | None
    title: Text
    text: Text
    fix: Text
    citations: list[Citation]


SOURCES = {
    entry["id"]: Publication(entry["url"], Text(**entry["name"]), Text(**entry["about"]))
    for entry in load("sources")["source"]
}


def profile_of(entry: Document) -> Profile:
    return from_tables(entry["readings"], entry["house"])


def topics_of(document: Document) -> list[Topic]:
    profile = profile_of(document["profile"])
    return [_topic(each, profile, document["proofs"]["claims"]) for each in document["questions"]]


def findings_of(document: Document) -> list[Finding]:
    return [
        Finding(
            entry["id"],
            entry["kind"],
            entry["lines"],
            entry["quote"],
            Text(**entry["title"]),
            Text(**entry["text"]),
            Text(**entry["fix"]),
            _citations_on(entry["id"]),
        )
        for entry in document["findings"]
    ]


def alternatives_of(entry: Document) -> list[Alternative]:
    """For one of the `questions`."""
    same = {each["reading"] for each in entry["same"] if each["against"] == entry["reading"]}
    return [
        Alternative(
            reading_of(entry["id"], each["reading"]),
            each,
            effects_of(each["changes"]),
            each["reading"] in same,
        )
        for each in sorted(
            entry["contrasts"], key=lambda each: (each["reading"] in same, -each["effect"]["value"])
        )
    ]


def stopping_readings(document: Document) -> Iterator[tuple[Reading, list[Document]]]:
    """Each reading that stops the printed game and is not the profile's, with its `effects`."""
    printed = load_profile("as-printed").readings
    for entry in document["questions"]:
        for each in entry["contrasts"] if entry["id"] in document["answer"]["stuck_by"] else ():
            if each["reading"] == printed[entry["id"]]:
                yield reading_of(entry["id"], each["reading"]), each["effects"]


def cited_lines(lines: Sequence[int]) -> Text:
    return say("questions.line" if len(lines) == 1 else "questions.lines", lines=listed(lines))


def _topic(entry: Document, profile: Profile, claims: list[Document]) -> Topic:
    question = QUESTIONS[entry["id"]]
    ranks = say("ranking.rank-depends", ranks=prose.span(entry["rank_by_policy"].values()))
    alternatives = alternatives_of(entry)
    rank_depends = entry["rank_depends_on_players"] and not alternatives[0].is_within_placebo
    return Topic(
        rank=entry["rank"],
        other_ranks=ranks if rank_depends else None,
        question=question,
        section=CLAUSES[question.clause].section,
        own=reading_of(question.id, entry["reading"]),
        options=list(_options(question, profile, claims)),
        citations=_citations_on(question.id),
        moot=_why_the_same(entry["same"][0]) if entry["moot"] else [],
        alternatives=alternatives,
        examples=_examples_of(entry, profile),
        unshown=[] if entry["moot"] else list(_unshown_pairs(entry)),
    )


def _options(question: Question, profile: Profile, claims: list[Document]) -> Iterator[Option]:
    printed = load_profile("as-printed").readings[question.id]
    for reading in question.readings:
        breaks = [
            CLAIM_PROSE[claim["id"]].title
            for claim in claims
            if any(each["readings"].get(question.id) == reading.id for each in claim["refutations"])
        ]
        text = worded(reading.text, profile.with_readings({question.id: reading.id}))
        yield Option(reading, text, reading.id == printed != question.recommended, breaks)


def _citations_on(subject: str) -> list[Citation]:
    """For the id of a question or of a finding."""
    return [
        Citation(
            SOURCES[entry["source"]],
            Text(**entry["text"]),
            reading_of(subject, entry["reading"]) if "reading" in entry else None,
        )
        for entry in load("sources")["evidence"]
        if subject in (entry.get("question"), *entry.get("findings", ()))
    ]


def _examples_of(entry: Entry, profile: Profile) -> list[Example]:
    """Two readings that part from the third on one game, and in one way, share an example."""
    alike: dict[str, tuple[Story, list[Entry]]] = {}
    for witness in entry["witnesses"]:
        profiles = [profile.with_readings({entry["id"]: witness[side]}) for side in _SIDES]
        story = story_of_witness(witness["record"], profiles)
        alike.setdefault(repr(story), (story, []))[1].append(witness)
    return [_example(entry, *each) for each in alike.values()]


def _unshown_pairs(entry: Entry) -> Iterator[list[Text]]:
    def sentence(key: str, pair: Entry) -> Text:
        one, other = (reading_of(entry["id"], pair[side]).label for side in _SIDES)
        return say(key, one=one, other=other)

    yield from ([sentence("questions.same", each), *_why_the_same(each)] for each in entry["same"])
    yield from ([sentence("questions.unknown", each)] for each in entry["unknown"])


def _why_the_same(same: Entry) -> list[Text]:
    causes = (
        say("questions.because", question=QUESTIONS[key].title, reading=reading_of(key, each).label)
        for key, each in same["because"].items()
    )
    scope = say("questions.proved-for", players=prose.table_sizes(same["proof"]["players"]))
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
