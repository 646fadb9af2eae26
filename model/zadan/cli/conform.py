"""`zadan conform`: its options, the files that it saves, and its result as text, JSON and JUnit."""

import json
import shlex
import signal
import sys
import tempfile
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from time import monotonic
from typing import Any

import click

from zadan.catalog import CLAUSE_IDS, CLAUSES
from zadan.cli.console import Exit, counted, say, say_json, show_progress, warn
from zadan.cli.options import json_option, override_options, player_counts_option
from zadan.errors import InputError
from zadan.game.lines import Line, Record
from zadan.game.profile import RECOMMENDED, Overrides, Profile
from zadan.game.profile_file import describe, profile_text
from zadan.junit import TestCase, to_xml
from zadan.oracle.conformance import TIMEOUT, conform, rerun
from zadan.oracle.judge import PROTOCOL
from zadan.oracle.known import read_known_failures
from zadan.oracle.resend import WHOLE_RUN_KEY, read_saved
from zadan.oracle.results import Conformance, Failure
from zadan.oracle.shuffle import FAIR_SHUFFLE
from zadan.oracle.transports import is_url
from zadan.oracle.transports.secrets import public_url, public_words, read_headers
from zadan.output import (
    JUNIT,
    MARK,
    MARK_KEY,
    note_input,
    prepare_file,
    prepare_folder,
    write_files,
    write_into,
)
from zadan.records.notation import to_json_lines, to_notation
from zadan.records.parse import is_junk, read_header
from zadan.text.spelling import quote

_USUAL_FOLDER = Path("zadan-failures")
_PROFILE_FILE = "engine-profile.toml"
_SECONDS = click.FloatRange(0, min_open=True)


@click.command("conform", context_settings={"allow_interspersed_args": False})
@click.argument("engine", nargs=-1, metavar="-- COMMAND...")
@click.option("--url", metavar="URL", help="In place of a command: POST each request here.")
@click.option(
    "--header",
    "header_lines",
    multiple=True,
    metavar='"NAME: VALUE"',
    help="Sent with each request to --url, and never shown. Repeatable.",
)
@override_options
@player_counts_option
@click.option("--seed", type=int, default=0, show_default=True, help="Picks the games.")
@click.option(
    "--requests",
    type=click.IntRange(1),
    metavar="N",
    help="Stop after so many. By default the test goes on until it has met every situation.",
)
@click.option("--fail-fast", is_flag=True, help="Stop at the first failure.")
@click.option(
    "--timeout",
    type=_SECONDS,
    default=TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="For one answer. The first gets up to 90 seconds more.",
)
@click.option(
    "--time-limit",
    type=_SECONDS,
    metavar="SECONDS",
    help="For the whole test. If it is reached with no failure found, there is no verdict.",
)
@click.option(
    "--known-failures",
    type=Path,
    metavar="FILE",
    help="Clauses that are expected to fail, one a line. One that passes is an error.",
)
@click.option("--record", type=Path, metavar="FILE", help="Test only the situation of this record.")
@click.option(
    "--out", type=Path, metavar="DIR", help=f"Where to save failures. Default: {_USUAL_FOLDER}."
)
@click.option("--junit", type=Path, metavar="FILE", help="Also write the results as JUnit XML.")
@json_option
def command(
    engine: tuple[str, ...],
    url: str | None,
    header_lines: tuple[str, ...],
    overrides: Overrides,
    player_counts: tuple[int, ...],
    seed: int,
    requests: int | None,
    fail_fast: bool,
    timeout: float,
    time_limit: float | None,
    known_failures: Path | None,
    record: Path | None,
    out: Path | None,
    junit: Path | None,
    as_json: bool,
) -> Exit:
    """Test an engine, in any language, against the model.

    A pass means that every corner of the rules came up and was answered rightly. Each failure is
    saved at once, and then shrunk to a short game. If the engine follows other readings of the
    rulebook, they are named.

    \b
    Example:
      zadan conform -- node engine.mjs
      zadan conform --url http://127.0.0.1:8080/
    """
    _check_usage(engine, url)
    if record and known_failures:
        raise click.UsageError("--known-failures needs a full run. Leave it out with --record.")
    for word in engine:
        note_input(word)
    headers = read_headers(header_lines)
    saved = read_saved(record, overrides, warn) if record else None
    known = read_known_failures(known_failures) if known_failures else ()
    if out and not record:
        records = (f"[0-9]*-{clause}.jsonl" for clause in (*CLAUSE_IDS, PROTOCOL))
        prepare_folder(out, *records, _PROFILE_FILE)
    if junit:
        prepare_file(junit, JUNIT)
    _clean_up_on_hangup()

    began, files = monotonic(), _Files(out, _engine_words(engine, url, header_lines, timeout))
    with show_progress() as progress:
        shared: dict[str, Any] = {"timeout": timeout, "time_limit": time_limit, "headers": headers}
        if saved and record:
            profile = saved.transcript.games[-1].opening.profile
            result = rerun(url or engine, saved, progress=progress, **shared)
            scope = f"{record}, {describe(profile)}"
            files.records = [record] * len(result.failures)
        else:
            profile = overrides.over(RECOMMENDED)
            result = conform(
                url or engine,
                profile,
                players=player_counts,
                seed=seed,
                requests=requests,
                known_failures=known,
                fail_fast=fail_fast,
                progress=progress,
                on_failures=files.announce,
                **shared,
            )
            scope = f"{describe(profile)}, {_players(result.players_played)}, seed {seed}"
            files.save(result.failures)
            if result.explained_by and result.failures:
                files.save_profile(profile.with_readings(result.explained_by))

    _warn_of(result)
    if as_json:
        say_json(_as_document(result, files, scope))
    else:
        say(_as_text(result, files, scope, profile))
    if junit:
        write_files({junit: _as_junit(result, files, monotonic() - began)})
    if result.failures or result.no_longer_failing:
        return Exit.FOUND
    return Exit.HOLDS if result.ok else Exit.NO_VERDICT


def _check_usage(engine: Sequence[str], url: str | None) -> None:
    if bool(engine) == (url is not None):
        raise click.UsageError("Give the engine's command after --, or else --url.")
    if url is not None and not is_url(url):
        shown = quote(public_url(url))
        raise click.UsageError(f"--url must start with http:// or https://, and not {shown}.")
    if engine and is_url(engine[0]):
        raise click.UsageError("That is an address and no command. Put --url before it.")


def _clean_up_on_hangup() -> None:
    """The engine has a session of its own, so a closing terminal would not end it."""
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def _engine_words(
    engine: Sequence[str], url: str | None, header_lines: Sequence[str], timeout: float
) -> list[str]:
    """How a command ends that tests the same engine."""
    words = [] if timeout == TIMEOUT else ["--timeout", f"{timeout:g}"]
    words += (word for line in header_lines for word in ("--header", line))
    return [*words, *(["--url", url] if url else ["--", *engine])]


class _Files:
    """The saved failures, which are kept up to date as the test goes on."""

    def __init__(self, out: Path | None, engine_words: Sequence[str]) -> None:
        self.records: list[Path] = []  # one for each failure
        self.profile: Path | None = None  # under which the engine passes
        self._folder, self._engine_words = out, engine_words
        self._announced: set[str] = set()

    def announce(self, failures: Sequence[Failure]) -> None:
        """So that a time-out or Ctrl-C loses nothing."""
        self.save(failures)
        for failure, path in zip(failures, self.records, strict=True):
            if self._announced.isdisjoint({failure.clause, *failure.other_clauses}):
                warn(f"found, under {failure.clause}: {failure.message}\n  saved as {path}")
            self._announced |= {failure.clause, *failure.other_clauses}

    def save(self, failures: Sequence[Failure]) -> None:
        files = {
            f"{number}-{failure.clause}.jsonl": to_json_lines(
                [MARK_KEY | failure.record[0], *failure.record[1:]]
            )
            for number, failure in enumerate(failures, 1)
        }
        earlier, self.records = self.records, self._write(files) if files else []
        for path in {*earlier} - {*self.records}:
            path.unlink(missing_ok=True)

    def save_profile(self, profile: Profile) -> None:
        heading = f"# {MARK}. Delete this line to keep the file from being replaced.\n"
        [self.profile] = self._write({_PROFILE_FILE: heading + profile_text(profile)})

    def command_for(self, failure: Failure, path: Path) -> str:
        """One that can show the fault again."""
        words = ["conform", "--record", str(path), *self._engine_words]
        return shlex.join(
            ["zadan", *public_words(sys.argv[1:] if failure.needs_whole_run else words)]
        )

    def _write(self, files: dict[str, str]) -> list[Path]:
        try:
            return write_into(self._folder or _USUAL_FOLDER, files)
        except InputError:
            if self._folder:
                raise
        # Nobody asked for that folder, so a verdict is not lost for want of it.
        self._folder = Path(tempfile.mkdtemp(prefix=f"{_USUAL_FOLDER}-"))
        return write_into(self._folder, files)


def _warn_of(result: Conformance) -> None:
    if result.first_log_line:
        warn(
            "warning: lines on the engine's standard output that are no answers were ignored, such"
            f" as {quote(result.first_log_line)}. Log to standard error"
        )
    for warning in result.warnings:
        warn(f"warning: {warning}")


def _players(counts: Sequence[int]) -> str:
    if len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1:
        return f"{counts[0]} to {counts[-1]} players"
    return f"{', '.join(map(str, counts))} players" if counts else "no table"


# As text.

_MOST_LINES_SHOWN = 40
_MOST_SITUATIONS_SHOWN = 8
_UNSHOWN = {"state", "game", WHOLE_RUN_KEY}
_NO_RULE = "this breaks the engine protocol, and no rule of the game"
_FIXED = "it is listed as a known failure, but no longer fails. Take it off the list"


def failure_text(failure: Failure) -> str:
    message, *details = failure.message.split("\n")
    lines = [*details, *_wrapped(_rule(failure))]
    if failure.other_clauses:
        lines += _wrapped(f"it fails under these too: {', '.join(failure.other_clauses)}")
    if failure.expected != FAIR_SHUFFLE:
        lines += ["game:", *(f"  {line}" for line in _game(failure.record))]
    return "\n  ".join([message, *lines])


def readings_text(changes: dict[str, str]) -> str:
    return ", ".join(f"{question}={reading}" for question, reading in changes.items())


def _rule(failure: Failure) -> str:
    from zadan.report.rule_text import worded  # Jinja would slow a run that passes

    if failure.clause not in CLAUSES:
        return _NO_RULE
    table = failure.record[-1].get("game")
    *_, header = (line for line in failure.record if "zadan" in line and line.get("game") == table)
    clause = CLAUSES[failure.clause]
    return f"clause {clause.citation}: {worded(clause.text, read_header(header).profile).en}"


def _game(record: Record) -> list[str]:
    """Where there are several tables, each line starts with the name of its own."""
    width = max(len(line.get("game", "")) for line in record)
    lines = [
        (f"{line['game']:{width}}  " if width else "") + text
        for line in record
        for text in _typed({key: line[key] for key in line if key not in _UNSHOWN}).splitlines()
    ]
    hidden = len(lines) - _MOST_LINES_SHOWN
    return lines if hidden <= 1 else [lines[0], f"({hidden} more lines)", *lines[hidden + 1 :]]


def _typed(line: Line) -> str:
    """Junk has no other spelling than its JSON."""
    return json.dumps(line) if "move" in line and is_junk(line) else to_notation([line])


def _saved_failures(result: Conformance, files: _Files) -> Iterator[tuple[Failure, str]]:
    for failure, path in zip(result.failures, files.records, strict=True):
        lines = [f"{path}: {failure_text(failure)}"]
        lines.append(f"run it again: {files.command_for(failure, path)}")
        if failure.expected == FAIR_SHUFFLE:
            lines.append(f"judge its games: zadan replay --fairness {shlex.quote(str(path))}")
        elif "deals" in result.features and failure.clause in CLAUSES:
            lines.append(f"step through it: zadan replay {shlex.quote(str(path))}")
        yield failure, "\n  ".join(lines)


def _as_text(result: Conformance, files: _Files, scope: str, profile: Profile) -> str:
    parts = [text for _, text in _saved_failures(result, files)]
    parts += [
        f"known failure, {each.known_as[0]}: {each.message}" for each in result.known_failures
    ]
    parts += [f"{clause}: {_FIXED}" for clause in result.no_longer_failing]
    if result.explained_by:
        parts.append("\n".join(_explanation(result.explained_by, files, profile)))

    is_failed = result.failures or result.no_longer_failing
    verdict = "FAIL" if is_failed else "PASS" if result.ok else "UNKNOWN"
    found = [counted(len(result.failures), "failure")] if result.failures else []
    found += [counted(len(result.known_failures), "known failure")] if result.known_failures else []
    done = f"{counted(result.requests, 'request')} in {counted(result.games, 'game')}"
    summary = [*_coverage(result)] if result.situations and result.exercised else []
    if result.no_verdict:
        summary.append(f"No verdict: {result.no_verdict}.")
    summary.append(f"{verdict}: {', '.join([*found, done])} ({scope})")
    return "\n\n".join([*parts, "\n".join(summary)])


def _explanation(changes: dict[str, str], files: _Files, profile: Profile) -> Iterator[str]:
    yield f"Your engine is right if you meant {readings_text(changes)}."
    yield f"It passed the same test under {describe(profile.with_readings(changes))}."
    if files.profile:
        yield f"To test against that, add: --profile {shlex.quote(str(files.profile))}"


def _coverage(result: Conformance) -> Iterator[str]:
    reached, clauses = result.situations - len(result.not_reached), len(result.exercised)
    yield f"Situations reached: {reached} of {result.situations}"
    yield f"Clauses exercised: {clauses} of {len(CLAUSES)}"
    if result.not_reached and not result.failures:
        yield "Not reached:"
        yield from (f"  {each}" for each in _some(result.not_reached))

    alike = (f"{key}={each}" for key, others in result.indistinguishable.items() for each in others)
    others = sum(each not in CLAUSES for each in result.unchecked)
    lists: dict[str, Iterable[str]] = {
        "Not fully tested": result.not_fully_tested,
        "Not exercised": result.not_exercised,
        "Features tested": result.features,
        "Fields not reported": result.unreported_fields,
        "Could not be checked without views": filter(CLAUSES.__contains__, result.unchecked),
        "Could not be checked with these fields and features": (
            [f"{counted(others, 'situation')}, which --json names"] if others else ()
        ),
        "The engine's answers cannot tell its readings from": alike,
    }
    for title, names in lists.items():
        if listed := ", ".join(names):
            yield from _wrapped(f"{title}: {listed}")
    if result.fairness and not result.fairness.biased:
        yield from result.fairness.lines()
    if result.leak_limits and result.ok:
        yield from _wrapped(result.leak_limits)


def _some(situations: Sequence[str]) -> list[str]:
    more = len(situations) - _MOST_SITUATIONS_SHOWN
    return [*situations] if more <= 1 else [*situations[:-more], f"and {more} more"]


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 96, subsequent_indent="  ", break_on_hyphens=False)


# For programs.


def _as_document(result: Conformance, files: _Files, scope: str) -> dict[str, Any]:
    document = {"ok": result.ok, "scope": scope, **vars(result)}
    document["failures"] = [
        {**vars(failure), "file": str(path), "command": files.command_for(failure, path)}
        for failure, path in zip(result.failures, files.records, strict=True)
    ]
    document["known_failures"] = [vars(failure) for failure in result.known_failures]
    if fairness := document.pop("fairness"):
        document["fairness"] = fairness.to_json()
    document["profile_file"] = files.profile and str(files.profile)
    # An engine's own values are quoted, and NaN is not JSON.
    return dict(json.loads(json.dumps(document), parse_constant=str))


def _as_junit(result: Conformance, files: _Files, seconds: float) -> str:
    """One case for each failure, and one for each other clause. They share the time equally."""
    cases = [
        TestCase(failure.clause, "failure", failure.message, text)
        for failure, text in _saved_failures(result, files)
    ]
    cases += [TestCase(clause, "failure", _FIXED) for clause in result.no_longer_failing]
    if result.no_verdict:
        name = "time-limit" if result.cut_short else "coverage"
        cases.append(TestCase(name, "error", result.no_verdict, "\n".join(result.not_reached)))
    clauses = dict.fromkeys([*CLAUSES, *(each.clause for each in result.known_failures)])
    named = {case.name for case in cases}
    cases += [_clause_case(clause, result) for clause in clauses if clause not in named]
    timed = [case._replace(seconds=seconds / len(cases)) for case in cases]
    return to_xml("zadan conform", timed)


def _clause_case(clause: str, result: Conformance) -> TestCase:
    """It has passed only if it was fully tested, and no answer that it judged was wrong."""
    for failure in result.known_failures:
        if clause in (*failure.known_as, failure.clause):
            return TestCase(clause, "skipped", f"known failure: {failure.message}")
    for failure in result.failures:
        if clause in failure.other_clauses:
            return TestCase(
                clause, "skipped", f"it fails too, probably because {failure.clause} does"
            )
    if result.cut_short:
        return TestCase(clause, "skipped", "the time limit was reached")
    if clause in result.unchecked:
        return TestCase(clause, "skipped", "the engine reports no views")
    if clause not in result.exercised:
        return TestCase(clause, "skipped", "not exercised")
    if clause in result.not_fully_tested:
        return TestCase(clause, "skipped", "some of its situations never came up")
    return TestCase(clause, "passed")
