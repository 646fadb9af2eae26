"""`zadan conform`"""

import shlex
import signal
import tempfile
from collections.abc import Sequence
from pathlib import Path
from time import monotonic

import click

from zadan.catalog import CLAUSE_IDS
from zadan.cli.conform_output import Saved, as_document, as_junit, as_text
from zadan.cli.console import Exit, say, say_json, show_progress, warn
from zadan.cli.options import json_option, override_options, player_counts_option
from zadan.errors import InputError
from zadan.game.profile import RECOMMENDED, Overrides, Profile
from zadan.game.profile_file import describe, profile_text
from zadan.oracle.conformance import TIMEOUT, conform, rerun
from zadan.oracle.judge import PROTOCOL
from zadan.oracle.known import read_known_failures
from zadan.oracle.links import is_url
from zadan.oracle.results import Conformance
from zadan.oracle.saved import read_transcript
from zadan.output import prepare_file, prepare_folder, write_files, write_into
from zadan.output.ledger import note_input
from zadan.records.notation import to_json_lines
from zadan.text.spelling import quote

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
        prepare_file(junit)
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
        f"{number}-{failure.clause}.jsonl": to_json_lines(failure.record)
        for number, failure in enumerate(result.failures, 1)
    }
    if result.explained_by:
        files[_PROFILE_FILE] = profile_text(profile.with_readings(result.explained_by))
    try:
        paths = write_into(out or _USUAL_FOLDER, files)
    except InputError:
        if out:
            raise
        # Nobody asked for that folder, so a verdict is not lost for want of it.
        paths = write_into(Path(tempfile.mkdtemp(prefix=f"{_USUAL_FOLDER}-")), files)
    return paths[: len(result.failures)], paths[-1] if result.explained_by else None
