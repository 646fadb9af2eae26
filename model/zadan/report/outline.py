"""report.json with the prose of `spec/` put in: what the HTML and the Markdown both lay out."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from zadan.catalog import CLAUSES, QUESTIONS, Question, Reading, Text
from zadan.claims.prose import CLAIM_PROSE
from zadan.game.lines import Record
from zadan.game.profile import Profile, from_tables
from zadan.game.profile_file import load_profile
from zadan.report.rule_text import reading_of, worded
from zadan.report.stories import Story, story_of_witness
from zadan.report.wording import listed, say

Document = dict[str, Any]


class Choice(NamedTuple):
    reading: Reading
    text: Text
    is_printed: bool  # the as-printed profile's, where that is not the recommended one
    breaks: list[Text]  # the titles of claims


class Contrast(NamedTuple):
    """Another reading, set against the profile's own."""

    reading: Reading
    record: Record | None
    story: Story | None
    excuse: list[Text]  # why there is no game, unless the whole question is moot
    tables: list[Document]  # the impact, by table size


class Topic(NamedTuple):
    rank: int
    weight: Document  # how often it changes the winner
    question: Question
    section: str
    own: Reading
    choices: list[Choice]
    moot: list[Text]  # why the whole question is moot, if it is
    contrasts: list[Contrast]
    weightiest: Contrast


class Finding(NamedTuple):
    id: str
    kind: str
    lines: list[int]
    quote: str | None
    title: Text
    text: Text
    fix: Text


def topics_of(document: Document) -> list[Topic]:
    profile = from_tables(document["profile"]["readings"], document["profile"]["house"])
    return [_topic(each, profile, document["proofs"]["claims"]) for each in document["questions"]]


def findings_of(document: Document) -> list[Finding]:
    return [
        Finding(
            *(entry[key] for key in ("id", "kind", "lines", "quote")),
            *(Text(**entry[key]) for key in ("title", "text", "fix")),
        )
        for entry in document["findings"]
    ]


def cited_lines(lines: Sequence[int]) -> Text:
    return say("questions.line" if len(lines) == 1 else "questions.lines", lines=listed(lines))


def _topic(entry: Document, profile: Profile, claims: list[Document]) -> Topic:
    question = QUESTIONS[entry["id"]]
    own = reading_of(question.id, entry["reading"])
    contrasts = [_contrast(entry, own, each) for each in question.readings if each != own]
    weights = {each["reading"]: each["weight"]["value"] for each in entry["impact"]["readings"]}
    return Topic(
        rank=entry["rank"],
        weight=entry["impact"]["weight"],
        question=question,
        section=CLAUSES[question.clause].section,
        own=own,
        choices=list(_choices(question, profile, claims)),
        moot=_reasons(entry["same"][0]) if entry["moot"] else [],
        contrasts=contrasts,
        weightiest=max(contrasts, key=lambda each: weights[each.reading.id]),
    )


def _choices(question: Question, profile: Profile, claims: list[Document]) -> Iterator[Choice]:
    printed = load_profile("as-printed").readings[question.id]
    for reading in question.readings:
        breaks = [
            CLAIM_PROSE[claim["id"]].title
            for claim in claims
            if any(each["readings"].get(question.id) == reading.id for each in claim["refutations"])
        ]
        text = worded(reading.text, profile.with_readings({question.id: reading.id}))
        yield Choice(reading, text, reading.id == printed != question.recommended, breaks)


def _contrast(entry: Document, own: Reading, other: Reading) -> Contrast:
    def among(entries: list[Document]) -> Document:
        return next((each for each in entries if each["reading"] == other.id), {})

    tables = among(entry["impact"]["readings"])["tables"]
    if witness := among(entry["witnesses"]):
        story = story_of_witness(witness["record"], entry["id"], own.id)
        return Contrast(other, witness["record"], story, [], tables)
    labels = {"own": own.label, "other": other.label}
    if same := among(entry["same"]):
        return Contrast(other, None, None, [say("questions.same", **labels), *_reasons(same)], [])
    return Contrast(other, None, None, [say("questions.not-found", **labels)], tables)


def _reasons(same: Document) -> list[Text]:
    causes = (
        say(
            "questions.because", question=QUESTIONS[key].title, reading=reading_of(key, value).label
        )
        for key, value in same["because"].items()
    )
    return [*causes, Text(**same["why"])]
