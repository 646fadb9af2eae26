"""Finding the lines that we cite in a reader's own copy of the rulebook.

The rulebook is not ours to ship, so its lines are known only by the sketches of
`spec/report/sketches.toml`. Each line of the copy is sketched in the same way and matched with
those. Of all the matches, the likest that keep the lines in order are kept, and reworded lines
between them are placed by position. The report then marks each question and finding by its line.
"""

import re
import string
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any, NamedTuple

from zadan.catalog import QUESTIONS, Text, load
from zadan.errors import InputError
from zadan.report.outline import Document, Finding, Topic, cited_lines
from zadan.report.prose import say
from zadan.text.decoding import read_small_file

_ALIKE = 0.8
_MOST_CANDIDATES = 20
_LETTERS = string.ascii_lowercase


class _Match(NamedTuple):
    cited: int  # the line's number in the published text
    found: int  # and in the copy
    likeness: float = 0


def read_own_copy(path: str) -> dict[str, Any]:
    """The `rulebook` of report.json."""
    lines = [line.rstrip() for line in read_small_file(path)]
    if not any(lines):
        raise InputError("this file is empty. Give your copy of the rulebook, as plain text", path)
    recognised = _best_chain(_candidates(lines))
    guessed = [each for each in _by_position(recognised, len(lines)) if lines[each.found - 1]]
    cited_as = {each.found: each.cited for each in (*recognised, *guessed)}
    wanted = _marked_lines()
    return {
        "lines": [{"text": text, "cited_as": cited_as.get(n)} for n, text in enumerate(lines, 1)],
        "by_position": sorted(wanted.intersection(each.cited for each in guessed)),
        "not_found": sorted(wanted.difference(cited_as.values())),
    }


def sketch(line: str) -> str:
    """One of 26 letters for each character: enough to know a line again, but not to read it."""
    characters = simplified(unicodedata.normalize("NFKC", line))
    return "".join(
        _LETTERS[zlib.crc32(each.encode()) % 26] for each in characters if each.isalnum()
    )


def simplified(text: str) -> str:
    """Character for character, so that a place in the result is the same place in `text`."""
    forms = load("report/sketches")["forms"]
    return text.translate(str.maketrans(forms["traditional"], forms["simplified"]))


def _marked_lines() -> set[int]:
    lines = {line for question in QUESTIONS.values() for line in question.lines}
    return lines.union(*(finding["lines"] for finding in load("findings")["finding"]))


def _candidates(lines: Sequence[str]) -> Iterator[_Match]:
    """In the order of the published lines."""
    sketches = [(number, sketch(line)) for number, line in enumerate(lines, 1) if line]
    for cited, known in load("report/sketches")["lines"].items():
        matcher = SequenceMatcher(b=known, autojunk=False)
        matches = []
        for number, each in sketches:
            matcher.set_seq1(each)
            bounds = (matcher.real_quick_ratio, matcher.quick_ratio, matcher.ratio)
            if all(bound() >= _ALIKE for bound in bounds):
                matches.append(_Match(int(cited), number, matcher.ratio()))
        yield from sorted(matches, key=lambda match: -match.likeness)[:_MOST_CANDIDATES]


def _best_chain(candidates: Iterator[_Match]) -> list[_Match]:
    """The likest matches that keep the lines in order: several lines are almost the same."""
    chains: list[tuple[float, list[_Match]]] = [(0, [_Match(0, 0)])]
    for match in candidates:
        earlier = (
            (total, chain)
            for total, chain in chains
            if chain[-1].cited < match.cited and chain[-1].found < match.found
        )
        total, chain = max(earlier, key=lambda each: each[0])
        chains.append((total + match.likeness, [*chain, match]))
    return max(chains, key=lambda each: each[0])[1][1:]


def _by_position(recognised: list[_Match], length: int) -> Iterator[_Match]:
    """Reworded lines, where a gap between recognised ones is as long as in the published text."""
    end = _Match(load("clauses")["rulebook"]["line_count"] + 1, length + 1)
    for above, below in pairwise([_Match(0, 0), *recognised, end]):
        if below.cited - above.cited == below.found - above.found:
            for step in range(1, below.cited - above.cited):
                yield _Match(above.cited + step, above.found + step)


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
