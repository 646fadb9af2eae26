"""`zadan check`"""

from pathlib import Path

import click

from zadan.cli.console import Exit, say_json
from zadan.cli.options import json_option, profile_options
from zadan.game.profile import Profile
from zadan.output import prepare_file
from zadan.output.ledger import note_input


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
    from zadan.cli.check_run import CheckRequest, run_checks, split_command

    for file in (*claims, *(split_command(engine) if engine is not None else ())):
        note_input(file)
    if junit:
        prepare_file(junit)
    run = run_checks(CheckRequest(profile, engine, claims, only, junit), quiet=as_json)
    if as_json:
        say_json({"ok": run.status == Exit.HOLDS, "checks": run.checks, "verdicts": run.verdicts})
    return run.status
