"""`zadan replay`"""

import os
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from zadan.catalog import CLAUSES
from zadan.cli.console import Exit, counted, say, say_json, show_progress, warn
from zadan.cli.options import json_option, override_options
from zadan.errors import IllegalMove, InputError, Misdeal
from zadan.game.profile import Overrides
from zadan.game.profile_file import describe
from zadan.game.table import Table
from zadan.output import write_files
from zadan.records.account import tell
from zadan.records.reader import read_source
from zadan.records.replay import Judged, judge
from zadan.text.decoding import open_input


@dataclass
class _Tally:
    games: int = 0
    moves: int = 0
    last: Judged | None = None


@click.command("replay")
@click.argument("file")
@override_options
@click.option("--quiet", is_flag=True, help="Give the verdict without the account of the game.")
@click.option(
    "--html",
    type=click.Path(path_type=Path),
    metavar="OUT",
    help="Also write a page on which to step through the games.",
)
@json_option
def command(file: str, overrides: Overrides, quiet: bool, html: Path | None, as_json: bool) -> Exit:
    """Judge recorded games, in JSON Lines or the typed notation.

    FILE may be - for standard input. Judging stops at the first fault.

    \b
    Example:
      zadan replay game.txt --profile as-printed
    """
    tally = _Tally()
    name = "<stdin>" if file == "-" else file
    try:
        if html:
            _check_destination(html, file)
        lines = _judge_file(file, name, overrides, tally)
        lines = _with_progress(lines) if quiet or as_json else _with_account(lines)
        if html:
            from zadan.report.replay_page import replay_page

            write_files({html: replay_page(lines, Path(name).name)})
        else:
            deque(lines, maxlen=0)
    except InputError as error:
        if as_json:
            _say_summary(tally, {"line": error.line, "clause": None, "message": error.message})
        raise

    last = tally.last
    assert last is not None  # `judge` refuses a file with no game
    if as_json:
        _say_summary(tally, _error_of(last))
    else:
        _say_verdict(name, last, tally)
    return Exit.FOUND if last.fault else Exit.HOLDS


def _judge_file(file: str, name: str, overrides: Overrides, tally: _Tally) -> Iterator[Judged]:
    with nullcontext(sys.stdin.buffer) if file == "-" else open_input(file) as stream:
        for judged in judge(read_source(stream, name), name, overrides, warn):
            tally.games += judged.move is None
            tally.moves += judged.played is not None
            tally.last = judged
            yield judged


def _check_destination(html: Path, file: str) -> None:
    if os.path.realpath(html) == os.path.realpath(file):
        raise InputError("the page would replace the record. Give --html another name", file)


def _with_progress(lines: Iterator[Judged]) -> Iterator[Judged]:
    with show_progress() as progress:
        for judged in lines:
            progress("lines judged", judged.number)
            yield judged


def _with_account(lines: Iterator[Judged]) -> Iterator[Judged]:
    for judged in lines:
        _say_account(judged)
        yield judged


def _say_account(judged: Judged) -> None:
    if judged.move is None:
        opening = judged.table.opening
        scores = f" Scores: {', '.join(map(str, opening.scores))}." if opening.scores else ""
        say(
            f"Game {judged.game.number}: {opening.players} players, {describe(opening.profile)}."
            f" Seat {opening.first} has the hammer.{scores}"
        )
    elif judged.played:
        action, *results = tell(judged.played)
        say(f"{judged.number:>5}  {action}")
        if results:
            say(f"{'':>5}  {' '.join(results)}")
    elif judged.refusal:
        say(f"{judged.number:>5}  Refused, as claimed: {judged.refusal.message}.")


def _say_verdict(name: str, last: Judged, tally: _Tally) -> None:
    if last.fault is None:
        phase = last.table.snapshot()["phase"]
        games, moves = counted(tally.games, "game"), counted(tally.moves, "move")
        say(f"{name}: {games} and {moves}, all by the rules. Last phase: {phase}.")
        return
    say(f"{name}:{last.number}: {last.fault.message}")
    say(f"  clause {CLAUSES[last.fault.clause].citation}")
    if isinstance(last.fault, IllegalMove):
        say(f"  legal now: {_legal_now(last.table)}")
    elif isinstance(last.fault, Misdeal):
        pile = last.table.snapshot()["pile"]
        cards = ", ".join(f"{count} {card}" for card, count in pile.items())
        say(f"  the pile before this move: {cards or 'empty'}")


def _legal_now(table: Table) -> str:
    moves = table.legal_moves()
    choices = dict.fromkeys(move.kind + (" EGG" if move.egg else "") for move in moves)
    whose = f" (seat {moves[0].seat})" if moves and moves[0].seat is not None else ""
    return (", ".join(choices) or "nothing") + whose


def _error_of(last: Judged) -> dict[str, Any] | None:
    if last.fault is None:
        return None
    return {"line": last.number, "clause": last.fault.clause, "message": last.fault.message}


def _say_summary(tally: _Tally, error: dict[str, Any] | None) -> None:
    state = tally.last and tally.last.table.snapshot()
    say_json(
        {
            "ok": not error,
            "games": tally.games,
            "moves": tally.moves,
            "state": state,
            "error": error,
        }
    )
