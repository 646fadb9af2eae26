"""`zadan compare`"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from zadan.cli import options
from zadan.cli.console import Exit, say, say_json, show_progress
from zadan.game.profile import RECOMMENDED, Overrides, Profile, changed_readings, house_of
from zadan.game.profile_file import load_profile
from zadan.output import prepare_file, write_files

_STATUS = {True: Exit.HOLDS, False: Exit.FOUND, None: Exit.NO_VERDICT}


@click.command("compare")
@click.argument("a")
@click.argument("b")
@options.player_counts_option_with("5-8")
@click.option(
    "--html",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the comparison as a page too.",
)
@options.override_options
@options.jobs_option
@options.json_option
def command(
    a: str,
    b: str,
    player_counts: tuple[int, ...],
    html: Path | None,
    overrides: Overrides,
    jobs: int | None,
    as_json: bool,
) -> Exit:
    """Compare two sets of rules.

    A and B are profiles: recommended, as-printed, or TOML files, house rules included. It shows a
    game on which they part, or proves that they are the same game. It says which claims each
    breaks, and what B does to play. --profile sets what both leave as recommended, and --reading
    changes both.

    Exit status: 0 if they are proved the same, 1 if a game shows that they differ, 3 if neither.

    \b
    Example:
      zadan compare recommended as-printed
      zadan compare recommended my-rules.toml --players 6 --html my-rules.html
    """
    profiles = [_within(overrides, load_profile(name)) for name in (a, b)]
    if html:
        prepare_file(html)

    from zadan.ambiguity.comparison import compare
    from zadan.ambiguity.decisions import Pair
    from zadan.cli.compare_text import comparison_lines
    from zadan.report.compare_page import compare_page
    from zadan.report.comparison_document import comparison_document
    from zadan.workers import open_executor

    with show_progress() as progress, open_executor(jobs) as executor:
        document = comparison_document(compare(Pair(*profiles), player_counts, executor, progress))
    if html:
        write_files({html: compare_page(document)})
    if as_json:
        say_json(document)
    else:
        say("\n".join(comparison_lines(document)))
    return _STATUS[document["same"]]


def _within(overrides: Overrides, side: Profile) -> Profile:
    house: dict[str, Any] = {rule.attribute: value for rule, value in house_of(side).items()}
    common = replace(overrides.profile or RECOMMENDED, **house)
    return common.with_readings({**changed_readings(side), **overrides.readings})
