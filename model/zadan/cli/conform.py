"""`zadan conform`"""

import shlex
import signal
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from zadan.cli.conform_output import Saved, as_document, as_junit, as_text
from zadan.cli.console import Exit, say, say_json, show_progress, warn
from zadan.cli.options import json_option, override_options, player_counts_option
from zadan.errors import InputError
from zadan.game.profile import RECOMMENDED, Overrides, Profile
from zadan.game.profile_file import describe, profile_text
from zadan.oracle.conformance import TIMEOUT, conform, rerun
from zadan.oracle.known import read_known_failures
from zadan.oracle.results import Conformance
from zadan.oracle.saved import read_scripts
from zadan.output import prepare_file, prepare_folder, write_files
from zadan.records.notation import to_json_lines
from zadan.text.spelling import quote

_USUAL_FOLDER = Path("zadan-failures")


@click.command("conform", context_settings={"allow_interspersed_args": False})
@click.argument("engine", nargs=-1, required=True, metavar="-- COMMAND...")
@override_options
@player_counts_option
@click.option("--seed", type=int, default=0, show_default=True, help="Picks the games.")
@click.option(
    "--requests",
    type=click.IntRange(1),
    metavar="N",
    help="How long to test. Default: 40,000, or fewer if the engine is slow.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="For one answer. The first gets 8 seconds more.",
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
    overrides: Overrides,
    player_counts: tuple[int, ...],
    seed: int,
    requests: int | None,
    timeout: float,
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
      zadan conform -- node examples/javascript/engine.mjs
    """
    if record and known_failures:
        raise click.UsageError("--known-failures needs a full run. Leave it out with --record.")
    if out:
        prepare_folder(out)
    if junit:
        prepare_file(junit)
    _clean_up_on_hangup()

    if record:
        games = read_scripts(record, overrides)
        profile = games[-1].opening.profile
        result = rerun(engine, games, timeout)
        scope = f"{record}, {describe(profile)}"
        saved = Saved([record] * len(result.failures), None, _rerun_words(engine, timeout))
    else:
        profile = overrides.over(RECOMMENDED)
        known = read_known_failures(known_failures) if known_failures else ()
        with show_progress() as progress:
            result = conform(
                engine,
                profile,
                players=player_counts,
                seed=seed,
                requests=requests,
                timeout=timeout,
                known_failures=known,
                progress=progress,
            )
        scope = f"{describe(profile)}, {_players(player_counts)} players, seed {seed}"
        saved = Saved(*_save(result, profile, out), _rerun_words(engine, timeout))

    if result.first_log_line:
        warn(
            "warning: lines on the engine's standard output that are no answers were ignored, such"
            f" as {quote(result.first_log_line)}. Log to standard error"
        )
    if as_json:
        say_json(as_document(result, saved, scope))
    else:
        say(as_text(result, saved, scope, profile, is_full_run=record is None))
    if junit:
        write_files({junit: as_junit(result, saved)})
    return Exit.HOLDS if result.ok else Exit.FOUND


def _clean_up_on_hangup() -> None:
    """The engine has a session of its own, so a closing terminal would not end it."""
    if sys.platform == "win32":
        raise InputError("conform needs POSIX pipes and process groups. On Windows, use WSL")
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def _players(counts: Sequence[int]) -> str:
    is_range = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
    return f"{counts[0]} to {counts[-1]}" if is_range else ", ".join(map(str, counts))


def _rerun_words(engine: Sequence[str], timeout: float) -> str:
    options = [] if timeout == TIMEOUT else ["--timeout", f"{timeout:g}"]
    return shlex.join([*options, "--", *engine])


def _save(
    result: Conformance, profile: Profile, out: Path | None
) -> tuple[list[Path], Path | None]:
    """The paths of the failures' records, and of the profile that explains them."""
    if not result.failures:
        return [], None
    folder = out or _usual_folder()
    files = {
        folder / f"{number}-{failure.clause}.jsonl": to_json_lines(failure.record)
        for number, failure in enumerate(result.failures, 1)
    }
    records, explained = list(files), None
    if result.explained_by:
        explained = folder / "engine-profile.toml"
        files[explained] = profile_text(profile.with_readings(result.explained_by))
    write_files(files)
    return records, explained


def _usual_folder() -> Path:
    """Nobody asked for this folder, so a verdict is not lost for want of it."""
    try:
        prepare_folder(_USUAL_FOLDER)
    except InputError:
        return Path(tempfile.mkdtemp(prefix=f"{_USUAL_FOLDER}-"))
    return _USUAL_FOLDER
