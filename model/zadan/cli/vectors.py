"""`zadan vectors`"""

import json
from pathlib import Path

import click

from zadan.cli.console import Exit, counted, say, say_json, show_progress
from zadan.cli.options import json_option, player_counts_option, profile_options
from zadan.game.profile import Profile
from zadan.game.profile_file import describe
from zadan.output import MARK_KEY, prepare_folder, write_into


@click.command(short_help="Write games with full states, for testing with no Python.")
@click.option("--out", type=Path, required=True, metavar="DIR", help="The folder to write to.")
@player_counts_option
@click.option("--seed", type=int, default=0, show_default=True, help="Picks the games.")
@profile_options
@json_option
def command(
    out: Path, player_counts: tuple[int, ...], seed: int, profile: Profile, as_json: bool
) -> Exit:
    """Write games with the full state after every move, to test an engine with no Python.

    index.json says where each clause and situation comes up. The same options give the same bytes.

    \b
    Example:
      zadan vectors --out vectors
    """
    from zadan.oracle.vectors import make_suite

    prepare_folder(out, "index.json", "players-[0-9][0-9].jsonl")
    with show_progress() as progress:
        suite = make_suite(profile, player_counts, seed, progress)

    games = [game for each in suite.files.values() for game in each]
    lines = sum(len(game.steps) for game in games)
    index = {
        **MARK_KEY,
        "profile": describe(profile),
        "seed": seed,
        "games": len(games),
        "lines": lines,
        "files": list(suite.files),
        "clauses": {
            clause: [place._asdict() for place in places]
            for clause, places in suite.clauses.items()
        },
        "situations": {name: place._asdict() for name, place in suite.situations.items()},
    }
    files = {
        name: "".join(
            json.dumps(MARK_KEY | line if "zadan" in line else line, separators=(",", ":")) + "\n"
            for game in each
            for line in game.record()
        )
        for name, each in suite.files.items()
    }
    write_into(out, {**files, "index.json": json.dumps(index, indent=1) + "\n"})

    if as_json:
        say_json({"ok": True, **index})
    else:
        say(
            f"{out}: {counted(len(games), 'game')} in {counted(lines, 'line')}, {index['profile']}."
        )
        covered = f"{len(suite.clauses)} clauses and {len(suite.situations)} situations"
        say(f"{out / 'index.json'} says where each of {covered} comes up.")
    return Exit.HOLDS
