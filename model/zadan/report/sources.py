"""What others have published about the game, from `spec/sources.toml`."""

from typing import NamedTuple

from zadan.catalog import Reading, Text, load
from zadan.report.rule_text import reading_of


class Publication(NamedTuple):
    url: str
    name: Text
    about: Text


class Citation(NamedTuple):
    source: Publication
    text: Text
    supports: Reading | None  # None beside a finding


SOURCES = {
    entry["id"]: Publication(entry["url"], Text(**entry["name"]), Text(**entry["about"]))
    for entry in load("sources")["source"]
}


def citations_on(subject: str) -> list[Citation]:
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
