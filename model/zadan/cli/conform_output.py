"""The result of `zadan conform`: as text, as JSON and as JUnit XML."""

import json
import shlex
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from zadan.catalog import CLAUSES
from zadan.cli.console import counted
from zadan.game.lines import Record
from zadan.game.profile import Profile
from zadan.game.profile_file import describe
from zadan.oracle.results import Conformance, Failure
from zadan.records.notation import to_notation
from zadan.records.parse import read_header
from zadan.report.rule_text import worded
from zadan.text.spelling import printable

_MOST_LINES_SHOWN = 40
_NO_RULE = "this breaks the engine protocol, and no rule of the game"
_FIXED = "it is listed as a known failure, but no longer fails. Take it off the list"


class Saved(NamedTuple):
    records: Sequence[Path]  # one for each failure
    profile: Path | None
    engine_words: str  # how a command that runs a record again ends

    def rerun(self, path: Path) -> str:
        return f"zadan conform --record {shlex.quote(str(path))} {self.engine_words}"


def failure_text(failure: Failure) -> str:
    message, *details = failure.message.split("\n")
    clause = CLAUSES.get(failure.clause)
    profile = read_header(failure.record[0]).profile
    rule = f"clause {clause.citation}: {worded(clause.text, profile).en}" if clause else _NO_RULE
    lines = [*details, *_wrapped(rule), "game:", *(f"  {line}" for line in _game(failure.record))]
    return "\n  ".join([message, *lines])


def _game(record: Record) -> list[str]:
    requests = ({key: line[key] for key in line if key != "state"} for line in record)
    lines = to_notation(requests).splitlines()
    hidden = len(lines) - _MOST_LINES_SHOWN
    return lines if hidden <= 1 else [lines[0], f"({hidden} more lines)", *lines[hidden + 1 :]]


def _saved_failures(result: Conformance, saved: Saved) -> Iterator[tuple[Failure, str]]:
    for failure, path in zip(result.failures, saved.records, strict=True):
        yield failure, f"{path}: {failure_text(failure)}\n  run it again: {saved.rerun(path)}"


def as_text(
    result: Conformance, saved: Saved, scope: str, profile: Profile, is_full_run: bool
) -> str:
    parts = [text for _, text in _saved_failures(result, saved)]
    parts += [f"known failure, {each.clause}: {each.message}" for each in result.known_failures]
    parts += [f"{clause}: {_FIXED}" for clause in result.no_longer_failing]
    if result.explained_by:
        parts.append("\n".join(_explanation(result.explained_by, saved, profile)))
    verdict = "PASS" if result.ok else "FAIL"
    found = [counted(len(result.failures), "failure")] if result.failures else []
    found += [counted(len(result.known_failures), "known failure")] if result.known_failures else []
    done = f"{counted(result.requests, 'request')} in {counted(result.games, 'game')}"
    summary = [*_coverage(result)] if is_full_run and result.exercised else []
    summary.append(f"{verdict}: {', '.join([*found, done])} ({scope})")
    return "\n\n".join([*parts, "\n".join(summary)])


def readings_text(changes: dict[str, str]) -> str:
    return ", ".join(f"{question}={reading}" for question, reading in changes.items())


def _explanation(changes: dict[str, str], saved: Saved, profile: Profile) -> Iterator[str]:
    yield f"Your engine is right if you meant {readings_text(changes)}."
    yield f"It passed the same test under {describe(profile.with_readings(changes))}."
    if saved.profile:
        yield f"To test against that, add: --profile {shlex.quote(str(saved.profile))}"


def _coverage(result: Conformance) -> Iterator[str]:
    alike = (f"{key}={each}" for key, others in result.indistinguishable.items() for each in others)
    lists: dict[str, Iterable[str]] = {
        f"Clauses exercised ({len(result.exercised)} of {len(CLAUSES)})": result.exercised,
        "Not exercised": result.not_exercised,
        "Could not be checked without views": result.unchecked,
        "Fields not reported": result.unreported_fields,
        "The engine's answers cannot tell its readings from": alike,
    }
    for title, names in lists.items():
        if listed := ", ".join(names):
            yield from _wrapped(f"{title}: {listed}")
    if result.cut_short:
        yield "Time ran short, so the run was cut. --requests sets a length that is always reached."


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 96, subsequent_indent="  ", break_on_hyphens=False)


def as_document(result: Conformance, saved: Saved, scope: str) -> dict[str, Any]:
    document = {"ok": result.ok, "scope": scope, **vars(result)}
    document["failures"] = [
        {**vars(failure), "file": str(path), "command": saved.rerun(path)}
        for failure, path in zip(result.failures, saved.records, strict=True)
    ]
    document["known_failures"] = [vars(failure) for failure in result.known_failures]
    document["profile_file"] = saved.profile and str(saved.profile)
    # An engine's own values are quoted, and NaN is not JSON.
    return dict(json.loads(json.dumps(document), parse_constant=str))


def as_junit(result: Conformance, saved: Saved) -> str:
    """One case for each failure, and one for each other clause."""
    cases = [
        (failure.clause, "failure", failure.message, text)
        for failure, text in _saved_failures(result, saved)
    ]
    cases += [(clause, "failure", _FIXED, "") for clause in result.no_longer_failing]
    cases += [
        (failure.clause, "skipped", f"known failure: {failure.message}", "")
        for failure in result.known_failures
    ]
    for clause in [each for each in CLAUSES if each not in {case[0] for case in cases}]:
        why = "the engine reports no views" if clause in result.unchecked else "not exercised"
        cases.append((clause, "" if clause in result.exercised else "skipped", why, ""))

    outcomes = [case[1] for case in cases]
    counts = {
        "tests": str(len(cases)),
        "failures": str(outcomes.count("failure")),
        "errors": "0",
        "skipped": str(outcomes.count("skipped")),
    }
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, name="zadan conform")
    for clause, outcome, message, text in cases:
        case = ElementTree.SubElement(suite, "testcase", classname="zadan.conform", name=clause)
        if outcome:
            ElementTree.SubElement(case, outcome, message=printable(message)).text = printable(text)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=True) + "\n"
