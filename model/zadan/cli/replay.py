"""`zadan replay`"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from weakref import WeakKeyDictionary

import click

from zadan.cli.console import Exit, say_json, show_progress, warn
from zadan.cli.options import json_option, override_options
from zadan.cli.replay_output import as_document, fault_lines, say_account, say_verdict
from zadan.fairness.audit import DrawWatch, ShuffleAudit
from zadan.game.profile import Overrides
from zadan.output import prepare_file, write_files
from zadan.output.ledger import note_input
from zadan.records.explanation import explain_faults
from zadan.records.judged import Judged
from zadan.records.logs import LogFile, judge_logs
from zadan.records.results import Judgement
from zadan.records.source import UNNOTED, GameLabel

_LINES_BETWEEN_REPORTS = 64


@click.command("replay")
@click.argument("file", nargs=-1, required=True)
@override_options
@click.option(
    "--keep-going",
    is_flag=True,
    help="Judge every game, tally the faults, and name the readings that would explain them.",
)
@click.option("--fairness", is_flag=True, help="Test the draws against a fair shuffle.")
@click.option("--quiet", is_flag=True, help="Give the verdict without the account of the game.")
@click.option(
    "--html",
    type=click.Path(path_type=Path),
    metavar="OUT",
    help="Also write a page on which to step through the games.",
)
@json_option
def command(
    file: tuple[str, ...],
    overrides: Overrides,
    keep_going: bool,
    fairness: bool,
    quiet: bool,
    html: Path | None,
    as_json: bool,
) -> Exit:
    """Judge recorded games, in JSON Lines or the typed notation.

    FILE may be - for standard input. Games may be interleaved, players may have names, and ?
    stands for a card that nobody noted. Without --keep-going, judging stops at the first fault.

    \b
    Example:
      zadan replay logs/*.jsonl --keep-going --fairness --quiet
    """
    for path in file:
        note_input(0 if path == "-" else path)
    if html:
        prepare_file(html)
    judgement, audit = Judgement(), ShuffleAudit() if fairness else None
    faults: list[list[str]] = []
    with ExitStack() as copies:
        logs = [LogFile(path, copies if keep_going else None) for path in file]
        is_brief = (quiet or as_json) and not (html or fairness)
        lines = judge_logs(
            logs, overrides, judgement, warn, keep_going=keep_going, verdicts_only=is_brief
        )
        lines = _with_draws_watched(lines, audit) if audit else lines
        lines = _with_progress(lines) if quiet or as_json else say_account(lines, logs)
        lines = lines if as_json else _with_faults_noted(lines, faults)
        lines = _then_explained(lines, logs, overrides, judgement) if keep_going else lines
        if html:
            _write_page(html, lines, logs, judgement, keep_going)
        else:
            deque(lines, maxlen=0)

    shuffle = audit.verdict() if audit else None
    for error in judgement.errors:
        if not error.clause:
            warn(f"{error.place}: {error.message}")
    if as_json:
        say_json(as_document(judgement, shuffle))
    else:
        say_verdict(logs, judgement, faults, shuffle, keep_going)
    return _status(judgement, is_biased=bool(shuffle and shuffle.biased))


def _status(judgement: Judgement, is_biased: bool) -> Exit:
    if any(error.is_unreadable for error in judgement.errors):
        return Exit.BAD_INPUT
    if is_biased or judgement.by_clause():
        return Exit.FOUND
    return Exit.NO_VERDICT if judgement.errors else Exit.HOLDS


def _write_page(
    path: Path,
    lines: Iterable[Judged],
    logs: Sequence[LogFile],
    judgement: Judgement,
    keep_going: bool,
) -> None:
    from zadan.report.replay_page import replay_page

    name = Path(logs[0].name).name + (f" +{len(logs) - 1}" if logs[1:] else "")
    page = replay_page(lines, name, judgement)
    if keep_going or not any(error.is_unreadable for error in judgement.errors):
        write_files({path: page})


def _with_draws_watched(lines: Iterator[Judged], audit: ShuffleAudit) -> Iterator[Judged]:
    watches: WeakKeyDictionary[GameLabel, DrawWatch] = WeakKeyDictionary()
    for judged in lines:
        if judged.move is None:
            watches[judged.game] = audit.watch(judged.table.opening)
        elif judged.played and (watch := watches.get(judged.game)):
            if UNNOTED in judged.played.draws:
                watches.pop(judged.game).lose_track()
            else:
                watch.see(judged.played)
        yield judged


def _with_progress(lines: Iterator[Judged]) -> Iterator[Judged]:
    with show_progress() as progress:
        for count, judged in enumerate(lines, 1):
            if judged.possible or count % _LINES_BETWEEN_REPORTS == 0:
                progress("lines judged", count)
            yield judged


def _with_faults_noted(lines: Iterator[Judged], faults: list[list[str]]) -> Iterator[Judged]:
    for judged in lines:
        if judged.fault:
            faults.append(list(fault_lines(judged)))
        yield judged


def _then_explained(
    lines: Iterator[Judged], logs: Sequence[LogFile], overrides: Overrides, judgement: Judgement
) -> Iterator[Judged]:
    """The judgement is whole when the last line has been taken, which is when a page reads it."""
    yield from lines
    if judgement.by_clause():
        with show_progress() as progress:
            judgement.explained_by = explain_faults(logs, overrides, judgement, progress)
