"""`zadan conform`"""

import json
import shlex
import signal
import sys
import tempfile
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import click

from zadan.catalog import CLAUSE_IDS, CLAUSES
from zadan.cli.console import Exit, counted, say, say_json, show_progress, warn
from zadan.cli.options import json_option, override_options, player_counts_option
from zadan.errors import InputError
from zadan.game.lines import Record
from zadan.game.profile import RECOMMENDED, Overrides, Profile
from zadan.game.profile_file import describe, profile_text
from zadan.oracle.conformance import TIMEOUT, conform, rerun
from zadan.oracle.judge import PROTOCOL
from zadan.oracle.known import read_known_failures
from zadan.oracle.results import Conformance, Failure
from zadan.oracle.saved import read_transcript
from zadan.oracle.transports import is_url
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
from zadan.records.parse import read_header
from zadan.text.spelling import printable, quote

# The result of `zadan conform`: as text, as JSON and as JUnit XML.

_MOST_LINES_SHOWN = 40
_UNSHOWN = {"state", "game"}
_CUT_SHORT = "the time limit was reached before the test was over"
_NO_RULE = "this breaks the engine protocol, and no rule of the game"
_FIXED = "it is listed as a known failure, but no longer fails. Take it off the list"


class Saved(NamedTuple):
    records: Sequence[Path]  # one for each failure
    profile: Path | None
    engine_words: str  # how a command that runs a record again ends

    def rerun(self, failure: Failure, path: Path) -> str:
        if failure.needs_whole_run:
            return shlex.join(["zadan", *sys.argv[1:]])
        return f"zadan conform --record {shlex.quote(str(path))} {self.engine_words}"


def failure_text(failure: Failure) -> str:
    message, *details = failure.message.split("\n")
    lines = [*details, *_wrapped(_rule(failure))]
    if not _is_of_the_shuffle(failure):
        lines += ["game:", *(f"  {line}" for line in _game(failure.record))]
    return "\n  ".join([message, *lines])


def _rule(failure: Failure) -> str:
    from zadan.report.rule_text import worded  # Jinja would slow a run that passes

    if failure.clause not in CLAUSES:
        return _NO_RULE
    table = failure.record[-1].get("game")
    *_, header = (line for line in failure.record if "zadan" in line and line.get("game") == table)
    clause = CLAUSES[failure.clause]
    return f"clause {clause.citation}: {worded(clause.text, read_header(header).profile).en}"


def _is_of_the_shuffle(failure: Failure) -> bool:
    return failure.needs_whole_run and failure.clause == "draw"


def _game(record: Record) -> list[str]:
    """Where there are several tables, each line starts with the name of its own."""
    width = max(len(line.get("game", "")) for line in record)
    lines = [
        (f"{line['game']:{width}}  " if width else "") + text
        for line in record
        for text in to_notation([{key: line[key] for key in line.keys() - _UNSHOWN}]).splitlines()
    ]
    hidden = len(lines) - _MOST_LINES_SHOWN
    return lines if hidden <= 1 else [lines[0], f"({hidden} more lines)", *lines[hidden + 1 :]]


def _saved_failures(result: Conformance, saved: Saved) -> Iterator[tuple[Failure, str]]:
    for failure, path in zip(result.failures, saved.records, strict=True):
        lines = [f"{path}: {failure_text(failure)}", f"run it again: {saved.rerun(failure, path)}"]
        if _is_of_the_shuffle(failure):
            lines.append(f"judge its games: zadan replay --fairness {shlex.quote(str(path))}")
        elif result.fairness and failure.clause in CLAUSES and not failure.needs_whole_run:
            lines.append(f"step through it: zadan replay {shlex.quote(str(path))}")
        yield failure, "\n  ".join(lines)


def as_text(
    result: Conformance, saved: Saved, scope: str, profile: Profile, is_full_run: bool
) -> str:
    parts = [text for _, text in _saved_failures(result, saved)]
    parts += [f"known failure, {each.clause}: {each.message}" for each in result.known_failures]
    parts += [f"{clause}: {_FIXED}" for clause in result.no_longer_failing]
    if result.explained_by:
        parts.append("\n".join(_explanation(result.explained_by, saved, profile)))
    is_failed = result.failures or result.no_longer_failing
    verdict = "FAIL" if is_failed else "PASS" if result.ok else "UNKNOWN"
    found = [counted(len(result.failures), "failure")] if result.failures else []
    found += [counted(len(result.known_failures), "known failure")] if result.known_failures else []
    done = f"{counted(result.requests, 'request')} in {counted(result.games, 'game')}"
    summary = [*_coverage(result)] if is_full_run and result.exercised else []
    if result.cut_short:
        summary.append(f"Not finished: {_CUT_SHORT}.")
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
        "Features tested": result.features,
        "Not exercised": result.not_exercised,
        "Could not be checked without views": result.unchecked,
        "Fields not reported": result.unreported_fields,
        "The engine's answers cannot tell its readings from": alike,
    }
    for title, names in lists.items():
        if listed := ", ".join(names):
            yield from _wrapped(f"{title}: {listed}")
    if result.fairness and not result.fairness.biased:
        yield from result.fairness.lines()


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 96, subsequent_indent="  ", break_on_hyphens=False)


def as_document(result: Conformance, saved: Saved, scope: str) -> dict[str, Any]:
    document = {"ok": result.ok, "scope": scope, **vars(result)}
    document["failures"] = [
        {**vars(failure), "file": str(path), "command": saved.rerun(failure, path)}
        for failure, path in zip(result.failures, saved.records, strict=True)
    ]
    document["known_failures"] = [vars(failure) for failure in result.known_failures]
    if fairness := document.pop("fairness"):
        document["fairness"] = fairness.to_json()
    document["profile_file"] = saved.profile and str(saved.profile)
    # An engine's own values are quoted, and NaN is not JSON.
    return dict(json.loads(json.dumps(document), parse_constant=str))


def as_junit(result: Conformance, saved: Saved, seconds: float) -> str:
    """One case for each failure, and one for each other clause. They share the time equally."""
    from xml.etree import ElementTree

    cases = [
        (failure.clause, "failure", failure.message, text)
        for failure, text in _saved_failures(result, saved)
    ]
    cases += [(clause, "failure", _FIXED, "") for clause in result.no_longer_failing]
    cases += [
        (failure.clause, "skipped", f"known failure: {failure.message}", "")
        for failure in result.known_failures
    ]
    if result.cut_short:
        cases.append(("time-limit", "error", _CUT_SHORT, ""))
    for clause in [each for each in CLAUSES if each not in {case[0] for case in cases}]:
        why = "the engine reports no views" if clause in result.unchecked else "not exercised"
        why = _CUT_SHORT if result.cut_short else why
        has_passed = clause in result.exercised and not result.cut_short
        cases.append((clause, "" if has_passed else "skipped", why, ""))

    outcomes = [case[1] for case in cases]
    counts = {
        "tests": str(len(cases)),
        "failures": str(outcomes.count("failure")),
        "errors": str(outcomes.count("error")),
        "skipped": str(outcomes.count("skipped")),
        "time": f"{seconds:.3f}",
    }
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, name="zadan conform")
    for clause, outcome, message, text in cases:
        case = ElementTree.SubElement(suite, "testcase", classname="zadan.conform", name=clause)
        case.set("time", f"{seconds / len(cases):.3f}")
        if outcome:
            ElementTree.SubElement(case, outcome, message=printable(message)).text = printable(text)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=True) + "\n"


# `zadan conform`

_USUAL_FOLDER = Path("zadan-failures")
_PROFILE_FILE = "engine-profile.toml"
_SECONDS = click.FloatRange(0, min_open=True)


@click.command("conform", context_settings={"allow_interspersed_args": False})
@click.argument("engine", nargs=-1, metavar="-- COMMAND...")
@click.option("--url", metavar="URL", help="In place of a command: POST each request here.")
@override_options
@player_counts_option
@click.option("--seed", type=int, default=0, show_default=True, help="Picks the games.")
@click.option(
    "--requests",
    type=click.IntRange(1),
    metavar="N",
    help="How long to test. Default: 40,000, or 64,000 if the engine deals.",
)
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
@click.option("--record", type=Path, metavar="FILE", help="Play only the games of this record.")
@click.option(
    "--out", type=Path, metavar="DIR", help=f"Where to save failures. Default: {_USUAL_FOLDER}."
)
@click.option("--junit", type=Path, metavar="FILE", help="Also write the results as JUnit XML.")
@json_option
def command(
    engine: tuple[str, ...],
    url: str | None,
    overrides: Overrides,
    player_counts: tuple[int, ...],
    seed: int,
    requests: int | None,
    timeout: float,
    time_limit: float | None,
    known_failures: Path | None,
    record: Path | None,
    out: Path | None,
    junit: Path | None,
    as_json: bool,
) -> Exit:
    """Test an engine, in any language, against the model.

    Each failure is shrunk to a short game and saved. If the engine follows other readings of the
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
    games = read_transcript(record, overrides, warn) if record else None
    known = read_known_failures(known_failures) if known_failures else ()
    if out and not record:
        records = (f"[0-9]*-{clause}.jsonl" for clause in (*CLAUSE_IDS, PROTOCOL))
        prepare_folder(out, *records, _PROFILE_FILE)
    if junit:
        prepare_file(junit, JUNIT)
    _clean_up_on_hangup()

    began, words = monotonic(), _engine_words(engine, url, timeout)
    if games and record:
        profile = games.games[-1].opening.profile
        result = rerun(url or engine, games, timeout, time_limit)
        scope = f"{record}, {describe(profile)}"
        saved = Saved([record] * len(result.failures), None, words)
    else:
        profile = overrides.over(RECOMMENDED)
        with show_progress() as progress:
            result = conform(
                url or engine,
                profile,
                players=player_counts,
                seed=seed,
                requests=requests,
                timeout=timeout,
                time_limit=time_limit,
                known_failures=known,
                progress=progress,
            )
        scope = f"{describe(profile)}, {_players(player_counts)} players, seed {seed}"
        saved = Saved(*_save(result, profile, out), words)

    _warn_of(result)
    if as_json:
        say_json(as_document(result, saved, scope))
    else:
        say(as_text(result, saved, scope, profile, is_full_run=record is None))
    if junit:
        write_files({junit: as_junit(result, saved, monotonic() - began)})
    if result.failures or result.no_longer_failing:
        return Exit.FOUND
    return Exit.HOLDS if result.ok else Exit.NO_VERDICT


def _check_usage(engine: Sequence[str], url: str | None) -> None:
    if bool(engine) == (url is not None):
        raise click.UsageError("Give the engine's command after --, or else --url.")
    if url is not None and not is_url(url):
        raise click.UsageError(f"--url must start with http:// or https://, and not {quote(url)}.")
    if engine and is_url(engine[0]):
        raise click.UsageError("That is an address and no command. Put --url before it.")


def _clean_up_on_hangup() -> None:
    """The engine has a session of its own, so a closing terminal would not end it."""
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def _warn_of(result: Conformance) -> None:
    if result.first_log_line:
        warn(
            "warning: lines on the engine's standard output that are no answers were ignored, such"
            f" as {quote(result.first_log_line)}. Log to standard error"
        )
    for warning in result.warnings:
        warn(f"warning: {warning}")


def _players(counts: Sequence[int]) -> str:
    is_range = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
    return f"{counts[0]} to {counts[-1]}" if is_range else ", ".join(map(str, counts))


def _engine_words(engine: Sequence[str], url: str | None, timeout: float) -> str:
    options = [] if timeout == TIMEOUT else ["--timeout", f"{timeout:g}"]
    return shlex.join([*options, *(["--url", url] if url else ["--", *engine])])


def _save(
    result: Conformance, profile: Profile, out: Path | None
) -> tuple[list[Path], Path | None]:
    """The paths of the failures' records, and of the profile that explains them."""
    if not result.failures:
        return [], None
    files = {
        f"{number}-{failure.clause}.jsonl": to_json_lines(
            [MARK_KEY | failure.record[0], *failure.record[1:]]
        )
        for number, failure in enumerate(result.failures, 1)
    }
    if result.explained_by:
        files[_PROFILE_FILE] = (
            f"# {MARK}. Delete this line to keep the file from being replaced.\n"
            + profile_text(profile.with_readings(result.explained_by))
        )
    try:
        paths = write_into(out or _USUAL_FOLDER, files)
    except InputError:
        if out:
            raise
        # Nobody asked for that folder, so a verdict is not lost for want of it.
        paths = write_into(Path(tempfile.mkdtemp(prefix=f"{_USUAL_FOLDER}-")), files)
    return paths[: len(result.failures)], paths[-1] if result.explained_by else None
