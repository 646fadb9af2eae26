"""`zadan rulebook`."""

from pathlib import Path
from typing import Any

import click

from zadan.cli.console import say, say_json
from zadan.cli.options import json_option, profile_options
from zadan.game.profile import Profile, to_tables
from zadan.output import MARK, MARKDOWN, PAGE, prepare_file, write_files
from zadan.report.rulebook import LANGUAGES, Rulebook, write_rulebook
from zadan.report.sheet import Sheet, write_sheet


@click.command("rulebook")
@click.option(
    "--lang",
    "language",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    default="en",
    show_default=True,
    help="English or Chinese.",
)
@click.option("--sheet", is_flag=True, help="The game on one printed page, in a player's words.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write the Markdown to this file. With --sheet, FILE.html is a page to print.",
)
@profile_options
@json_option
def command(language: str, sheet: bool, out: Path | None, profile: Profile, as_json: bool) -> None:
    """Write a complete rulebook, or one page for the table.

    Every open question is settled as the profile says. Rules that the profile
    makes moot or impossible are left out.

    \b
    Examples:
      zadan rulebook --lang zh --out rules.md
      zadan rulebook --sheet --house target=7 --out sheet.html
    """
    suffix = out.suffix.lower() if out else ""
    is_page = suffix in (".html", ".htm")
    if suffix == ".pdf" or (is_page and not sheet):
        raise click.UsageError(
            f"this would put Markdown in a {suffix} file. Name it FILE.md, or for a page to print"
            " from a browser, use --sheet --out FILE.html"
        )
    if out:
        prepare_file(out, PAGE if is_page else MARKDOWN)

    rules = write_sheet(profile, language) if sheet else write_rulebook(profile, language)
    if out and is_page and isinstance(rules, Sheet):
        write_files({out: rules.html})
    elif out:
        write_files({out: f"<!-- {MARK} -->\n{rules.markdown}"})
    if as_json:
        document = {"language": language, "profile": to_tables(profile), "markdown": rules.markdown}
        say_json(document | (_parts(rules) if isinstance(rules, Rulebook) else {}))
    else:
        say(f"wrote {out}" if out else rules.markdown.rstrip("\n"))


def _parts(book: Rulebook) -> dict[str, Any]:
    rules = [
        {
            "number": rule.number,
            "clause": rule.clause.id,
            "readings": {question.id: reading.id for question, reading in rule.readings},
            "text": rule.text,
        }
        for rule in book.rules
    ]
    return {"rules": rules, "warnings": book.warnings}
