"""`zadan rulebook`."""

from pathlib import Path

import click

from zadan.cli.console import say, say_json
from zadan.cli.options import json_option, profile_options
from zadan.game.profile import Profile, to_tables
from zadan.output import MARK, MARKDOWN, prepare_file, write_files
from zadan.report.rulebook import LANGUAGES, write_rulebook


@click.command("rulebook")
@click.option(
    "--lang",
    "language",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    default="en",
    show_default=True,
    help="English or Chinese.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write the Markdown to this file, and not to standard output.",
)
@profile_options
@json_option
def command(language: str, out: Path | None, profile: Profile, as_json: bool) -> None:
    """Write a complete rulebook for a profile, in Markdown.

    Every open question is settled as the profile says. Rules that the profile
    makes moot or impossible are left out.

    \b
    Examples:
      zadan rulebook --lang zh --out rules.md
      zadan rulebook --reading tie=shared-win
    """
    book = write_rulebook(profile, language)
    if out:
        prepare_file(out, MARKDOWN)
        write_files({out: f"<!-- {MARK} -->\n{book.markdown}"})
    if as_json:
        rules = [
            {
                "number": rule.number,
                "clause": rule.clause.id,
                "readings": {question.id: reading.id for question, reading in rule.readings},
                "text": rule.text,
            }
            for rule in book.rules
        ]
        say_json(
            {
                "language": language,
                "profile": to_tables(profile),
                "rules": rules,
                "warnings": book.warnings,
                "markdown": book.markdown,
            }
        )
    else:
        say(f"wrote {out}" if out else book.markdown.rstrip("\n"))
