"""The reader's own copy of the rulebook, with each question and finding beside its line."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from zadan.catalog import Text
from zadan.report.outline import Document, Finding, Topic, cited_lines
from zadan.report.own_copy import simplified
from zadan.report.wording import say


class MarkedLine(NamedTuple):
    number: int
    cited_as: int | None
    is_unsure: bool
    pieces: list[str]  # the text; every second piece is one that a finding quotes
    topics: list[Topic]
    findings: list[Finding]


def marked_lines(
    copy: Document, topics: Sequence[Topic], findings: Sequence[Finding]
) -> list[MarkedLine]:
    """Blank lines are left out."""
    marked = []
    for number, line in enumerate(copy["lines"], 1):
        text, cited = line["text"].strip(), line["cited_as"]
        asked = [topic for topic in topics if cited in topic.question.lines]
        found = [finding for finding in findings if cited in finding.lines]
        pieces = _split(text, [finding.quote for finding in found if finding.quote])
        if text:
            marked.append(
                MarkedLine(number, cited, cited in copy["by_position"], pieces, asked, found)
            )
    return marked


def cautions(copy: Document) -> Iterator[Text]:
    """Whatever the reader must know before trusting the marks."""
    if any(line["cited_as"] not in (None, n) for n, line in enumerate(copy["lines"], 1)):
        yield say("editorial.shifted")
    if copy["by_position"]:
        yield say("editorial.by-position", lines=cited_lines(copy["by_position"]))
    if copy["not_found"]:
        yield say("editorial.not-found", lines=cited_lines(copy["not_found"]))


def _split(text: str, quotes: list[str]) -> list[str]:
    matches = re.finditer("|".join(map(re.escape, quotes)), simplified(text)) if quotes else ()
    edges = [0, *(edge for match in matches for edge in match.span()), len(text)]
    return [text[start:end] for start, end in pairwise(edges)]
