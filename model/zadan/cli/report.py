"""`zadan report`"""

from pathlib import Path
from typing import Any

import click

from zadan.cli.console import Exit, say, say_json, show_progress, warn
from zadan.cli.options import jobs_option, json_option, profile_options
from zadan.game.profile import Profile
from zadan.output import prepare_folder, write_into


@click.command("report")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="reports",
    show_default=True,
    metavar="DIR",
    help="The folder for report.html, report.md and report.json.",
)
@click.option("--rulebook", metavar="FILE", help="Mark the findings in your copy of the text.")
@profile_options
@jobs_option
@json_option
def command(
    out: Path, rulebook: str | None, profile: Profile, jobs: int | None, as_json: bool
) -> Exit:
    """Write the report on what the rulebook leaves open.

    It tells each two readings apart by a game, or proves them the same. It ranks the questions by
    what they do to play at 5 to 8 players, and says what is proved. It takes a minute or two,
    and a few seconds if nothing has changed since the last time.

    \b
    Example:
      zadan report --out reports
    """
    from zadan.report.own_copy import read_own_copy

    own_copy = None if rulebook is None else read_own_copy(rulebook)
    prepare_folder(out, "report.html", "report.md", "report.json")

    from zadan.ambiguity.evidence import Extent, gather
    from zadan.report.document import report_document
    from zadan.report.files import report_files
    from zadan.report.own_copy import cautions
    from zadan.workers import open_executor

    for caution in cautions(own_copy) if own_copy else ():
        warn(f"{rulebook}: warning: {caution.en}")

    with show_progress() as progress, open_executor(jobs) as executor:
        evidence = gather(profile, Extent(), executor, progress)
    document = report_document(evidence, own_copy)
    files = write_into(out, report_files(document))
    if as_json:
        say_json(document)
    else:
        _say_answer(document)
        say(f"Wrote {', '.join(map(str, files))}.")
    return Exit.HOLDS


def _say_answer(document: dict[str, Any]) -> None:
    from textwrap import fill

    from zadan.report import prose
    from zadan.report.summaries import answer_of, headlines

    answer = answer_of(document)
    say(f"{prose.say('answer.heading').en} {answer.verdict.en}")
    for texts in ((*answer.reasons, *answer.shares), answer.outlook):
        say(fill(" ".join(text.en for text in texts), 80) + "\n")
    for headline in headlines(document):
        say(f"{headline.question.title.en} ({headline.question.id})")
        words = f"{headline.condition.en} {headline.gist.en}"
        say(fill(words, 80, initial_indent="  ", subsequent_indent="  "))
    say()
