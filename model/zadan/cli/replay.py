"""`zadan replay`"""

import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import click

from zadan.catalog import CLAUSES
from zadan.cli.console import Exit, counted, say, say_json, show_progress, warn
from zadan.cli.options import json_option, override_options
from zadan.errors import IllegalMove, Misdeal
from zadan.fairness import DrawWatch, Fairness, ShuffleAudit
from zadan.game.profile import Overrides
from zadan.game.profile_file import describe
from zadan.output import PAGE, note_input, prepare_file, write_files
from zadan.records.account import Teller
from zadan.records.explanation import explain_faults
from zadan.records.judged import Judged
from zadan.records.logs import LogFile, judge_logs
from zadan.records.results import Judgement, Problem
from zadan.records.source import UNNOTED, GameLabel
from zadan.text.spelling import quote

# What `zadan replay` prints.

_INDENT = " " * 7
_LINES_AT_ONCE = 64


def say_account(lines: Iterator[Judged], logs: Sequence[LogFile]) -> Iterator[Judged]:
    """Tells the lines as they pass: many at once, for speed, unless someone may be waiting."""
    is_live = sys.stdout.isatty() or any(log.is_pipe for log in logs)
    account, waiting = _Account(has_many_files=len(logs) > 1), []
    for judged in lines:
        waiting.append(judged)
        if is_live or len(waiting) == _LINES_AT_ONCE:
            account.say(waiting)
            waiting = []
        yield judged
    account.say(waiting)


class _Account:
    def __init__(self, has_many_files: bool) -> None:
        self.has_many_files, self.file = has_many_files, ""
        self.tellers: WeakKeyDictionary[GameLabel, tuple[Teller, str]] = WeakKeyDictionary()

    def say(self, lines: list[Judged]) -> None:
        told, game = [], None
        for judged in lines:
            if judged.move is None:
                told += self._start(judged)
            if judged.game is not game:
                teller, tag = self.tellers[game := judged.game]
            number = str(judged.number).rjust(5)
            if played := judged.played:
                told.append(f"{number}  {tag}{teller.action(played)}")
                if results := teller.results(played):
                    told.append(_INDENT + " ".join(results))
            elif judged.refusal:
                told.append(f"{number}  {tag}Refused, as claimed: {judged.reason()}.")
        if told:
            say("\n".join(told))

    def _start(self, header: Judged) -> list[str]:
        """A game that has a name is named on each of its lines."""
        game, teller = header.game, Teller(names=header.game.names)
        self.tellers[game] = teller, "" if game.name is None else f"[{_called(header)}] "
        is_new_file, self.file = self.has_many_files and game.file != self.file, game.file
        return [f"{game.file}:"] * is_new_file + [_opening(header, teller)]


def _called(judged: Judged) -> str:
    name = judged.game.name
    return str(judged.game.number) if name is None else quote(name)


def _opening(judged: Judged, teller: Teller) -> str:
    opening, names = judged.table.opening, judged.game.names
    players = f"{opening.players} players" + (f" ({', '.join(names)})" if names else "")
    scores = f" Scores: {', '.join(map(str, opening.scores))}." if opening.scores else ""
    hammer = teller.say("hammer", who=teller.who(opening.first))
    return f"Game {_called(judged)}: {players}, {describe(opening.profile)}. {hammer}{scores}"


def fault_lines(judged: Judged) -> Iterator[str]:
    """What, where, which rule, and what to do next."""
    assert judged.fault
    game = "" if judged.game.name is None else f"game {_called(judged)}: "
    yield f"{judged.game.file}:{judged.number}: {game}{judged.reason()}"
    yield f"  clause {CLAUSES[judged.fault.clause].citation}"
    if isinstance(judged.fault, IllegalMove):
        yield f"  legal now: {_legal_now(judged)}"
    elif isinstance(judged.fault, Misdeal):
        pile = judged.table.snapshot()["pile"]
        cards = ", ".join(f"{count} {card}" for card, count in pile.items())
        which = "one possible" if judged.possible else "the"
        yield f"  {which} pile before this move: {cards or 'empty'}"
    if judged.hint:
        yield f"  {'提示：' if judged.language == 'zh' else 'hint: '}{judged.hint[judged.language]}"


def _legal_now(judged: Judged) -> str:
    moves, names = judged.table.legal_moves(), judged.game.names
    choices = ", ".join(dict.fromkeys(move.kind + (" EGG" if move.egg else "") for move in moves))
    if not moves or (seat := moves[0].seat) is None:
        return choices or "nothing"
    return f"{choices} ({names[seat] if names else f'seat {seat}'})"


def say_verdict(
    logs: Sequence[LogFile],
    judgement: Judgement,
    faults: list[list[str]],
    shuffle: Fairness | None,
    keep_going: bool,
) -> None:
    for lines in faults:
        say("\n".join(lines))
    name = logs[0].name if len(logs) == 1 else counted(len(logs), "file")
    judged = f"{name}: {counted(judgement.games, 'game')} and {counted(judgement.moves, 'move')}"
    if not judgement.errors and judgement.last:
        phase = judgement.last.state().get("phase", "it depends on the unnoted cards")
        say(f"{judged}, all by the rules. Last phase: {phase}.")
    elif keep_going:
        say(f"{judged}: {_problems_counted(judgement.errors)}.")
        if judgement.by_clause():
            say("\n".join(_tally(judgement)))
    elif judgement.stopped and judgement.last:
        say("The rest was not judged. To judge every game, add --keep-going.")
    if shuffle:
        say("\n".join(shuffle.lines()))


def _problems_counted(errors: Sequence[Problem]) -> str:
    counts = {
        "faulty": sum(error.clause is not None for error in errors),
        "unreadable": sum(error.is_unreadable for error in errors),
        "past a limit": sum(error.is_past_limit for error in errors),
    }
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)


def _tally(judgement: Judgement) -> Iterator[str]:
    for clause, count in judgement.by_clause():
        yield f"{count:>5,}  {CLAUSES[clause].citation}"
    if changes := judgement.explained_by:
        readings = [f"{question}={reading}" for question, reading in changes.items()]
        yield f"No game has a fault if you meant {' and '.join(readings)}."
        yield f"To judge by that, add: {' '.join(f'--reading {each}' for each in readings)}"
    else:
        yield "No other readings were found to explain all of these faults."


def as_document(judgement: Judgement, shuffle: Fairness | None) -> dict[str, Any]:
    keys = ("file", "game", "line", "clause", "message", "hint")
    errors = [{key: getattr(error, key) for key in keys} for error in judgement.errors]
    return {
        "ok": not errors and not (shuffle and shuffle.biased),
        "games": judgement.games,
        "moves": judgement.moves,
        "state": judgement.last and judgement.last.state(),
        "error": errors[0] if errors else None,
        "errors": errors,
        "stopped": judgement.stopped,
        "explained_by": judgement.explained_by,
        **({"fairness": shuffle.to_json()} if shuffle else {}),
    }


# `zadan replay`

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
        prepare_file(html, PAGE)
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
