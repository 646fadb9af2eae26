"""`zadan check`. pytest is loaded only once it runs, so that any install can show the help."""

import shlex
import shutil
from pathlib import Path

import click

from zadan.cli.console import Exit, say_json
from zadan.cli.options import json_option, profile_options
from zadan.errors import InputError
from zadan.game.profile import Profile
from zadan.junit import to_xml
from zadan.oracle.transports import is_url
from zadan.oracle.transports.secrets import public_url
from zadan.output import JUNIT, note_input, prepare_file, write_files
from zadan.text.spelling import quote


def _split_command(engine: str) -> list[str]:
    """Its words. A command that cannot start is refused now, and not after all the other checks."""
    if is_url(engine):
        return []
    try:
        words = shlex.split(engine)
    except ValueError as error:
        raise InputError(f"--engine {quote(public_url(engine))} cannot be read: {error}") from error
    if not words or not shutil.which(words[0]):
        raise InputError(f"--engine {quote(public_url(engine))} names no program that can be run")
    return words


@click.command("check")
@profile_options
@click.option(
    "--engine", metavar="COMMAND", help="Test this engine too: a quoted command, or a URL."
)
@click.option(
    "--claims", type=Path, multiple=True, metavar="FILE.py", help="Check your own claims too."
)
@click.option(
    "--only",
    metavar="WORDS",
    help="Run only the checks with these words in their names, as pytest's -k does.",
)
@click.option("--junit", type=Path, metavar="FILE", help="Also write the results as JUnit XML.")
@json_option
def command(
    profile: Profile,
    engine: str | None,
    claims: tuple[Path, ...],
    only: str | None,
    junit: Path | None,
    as_json: bool,
) -> Exit:
    """Run all the checks of the rules, in any folder.

    Scenarios, Hypothesis, Z3 and the state graph each check the rules under the profile. It takes a
    minute or two, and ends with a table of verdicts. Your own pytest set-up plays no part.

    \b
    Examples:
      zadan check --reading swap-limit=per-table
      zadan check --engine './your-engine --stdio' --junit results.xml
      zadan check --only 'scenarios or proofs'
    """

    from zadan.cli.check_run import CheckRequest, run_checks

    for file in (*claims, *(_split_command(engine) if engine is not None else ())):
        note_input(file)
    if junit:
        prepare_file(junit, JUNIT)
    run = run_checks(CheckRequest(profile, engine, claims, only), quiet=as_json)
    if junit:
        write_files({junit: to_xml("zadan check", run.cases)})
    if as_json:
        say_json({"ok": run.status == Exit.HOLDS, "checks": run.checks, "verdicts": run.verdicts})
    return run.status
