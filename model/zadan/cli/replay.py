"""`zadan replay`: the lines of a log pass from the judge to the account, the audit and the page."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import click

from zadan.catalog import CLAUSES, QUESTIONS
from zadan.cli.console import Exit, say, say_json, show_progress, warn
from zadan.cli.options import json_option, override_options
from zadan.errors import IllegalMove, Misdeal
from zadan.game.profile import Overrides
from zadan.game.profile_file import describe
from zadan.output import PAGE, note_input, prepare_file, write_files
from zadan.records.account import Teller
from zadan.records.explain import BY_SEAT, Changes, explain_faults, explain_first_fault
from zadan.records.reader import LogFile
from zadan.records.replay import Judged, Judgement, judge_logs, with_hindsight
from zadan.records.source import GameLabel
from zadan.text.spelling import quote

if TYPE_CHECKING:
    from zadan.fairness import DrawWatch, Fairness, ShuffleAudit

_INDENT = " " * 7
_LINES_AT_ONCE = 64


@click.command("replay")
@click.argument("file", nargs=-1, required=True)
@override_options
@click.option("--keep-going", is_flag=True, help="Judge every game, and tally the faults.")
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
    """Judge recorded games: typed notes, tables or JSON.

    FILE may be CSV, TSV, Markdown or .xlsx, may be gzipped, and may be - for standard input. Every
    word of it is read, or is named in the verdict, or stops the run. Write ? for a card that nobody
    noted. Without --keep-going, judging stops at the first fault.

    \b
    Example:
      zadan replay logs/*.jsonl --keep-going --fairness --quiet
    """
    for path in file:
        note_input(0 if path == "-" else path)
    if html:
        prepare_file(html, PAGE)
    judgement, audit = Judgement(), _new_audit() if fairness else None
    shuffle = cache(audit.verdict) if audit else None
    faults: list[str] = []
    with ExitStack() as copies:
        logs = [LogFile(path, copies) for path in file]
        lines = judge_logs(logs, overrides, judgement, keep_going)
        lines = _with_draws_watched(lines, audit) if audit else lines
        lines = lines if as_json else _with_faults_noted(lines, faults)
        lines = with_hindsight(lines) if html or not (quiet or as_json) else lines
        lines = _with_progress(lines) if quiet or as_json else _with_account(lines, logs)
        lines = _then_explained(lines, logs, overrides, judgement, keep_going)
        if html:
            from zadan.report.replay_page import replay_page

            name = Path(logs[0].name).name + (f" +{len(logs) - 1}" if logs[1:] else "")
            page = replay_page(lines, name, judgement, shuffle)
        else:
            deque(lines, maxlen=0)

    for error in judgement.errors:
        if not error.clause:
            warn(f"{error.place}: {error.message}")
    is_unreadable = any(error.is_unreadable for error in judgement.errors)
    if html and is_unreadable and not keep_going:
        stale = " The one that is there is from an earlier run." * html.exists()
        warn(f"No page was written to {html}, as the record could not be read.{stale}")
    elif html:
        write_files({html: page})

    verdict = shuffle() if shuffle else None
    if as_json:
        say_json(_document(judgement, verdict))
    elif closing := [*faults, *_closing_lines(logs, judgement, keep_going)]:
        say("\n".join(closing))
    if verdict and not as_json:
        say("\n".join(verdict.lines()))

    if is_unreadable:
        return Exit.BAD_INPUT
    if judgement.by_clause() or (verdict and verdict.biased):
        return Exit.FOUND
    return Exit.NO_VERDICT if judgement.errors else Exit.HOLDS


# What the lines pass through


def _new_audit() -> "ShuffleAudit":
    from zadan.fairness import ShuffleAudit

    return ShuffleAudit(may_overlap=True)


def _with_draws_watched(lines: Iterator[Judged], audit: "ShuffleAudit") -> Iterator[Judged]:
    watches: WeakKeyDictionary[GameLabel, DrawWatch] = WeakKeyDictionary()
    for judged in lines:
        if judged.is_header:
            name = f"{judged.game.file}:{judged.number}"
            watches[judged.game] = audit.watch(judged.table.opening, name)
        elif judged.played:
            watches[judged.game].see(judged.played)
        yield judged


def _with_faults_noted(lines: Iterator[Judged], faults: list[str]) -> Iterator[Judged]:
    for judged in lines:
        if judged.fault:
            faults += _fault_lines(judged)
        yield judged


def _with_progress(lines: Iterator[Judged]) -> Iterator[Judged]:
    with show_progress() as progress:
        for count, judged in enumerate(lines, 1):
            if judged.possible or count % _LINES_AT_ONCE == 0:
                progress("lines judged", count)
            yield judged


def _with_account(lines: Iterator[Judged], logs: Sequence[LogFile]) -> Iterator[Judged]:
    """Tells the lines as they pass: many at once, for speed, unless someone may be waiting."""
    is_live = sys.stdout.isatty() or any(log.is_pipe for log in logs)
    account, waiting = _Account("" if logs[1:] else logs[0].name), []
    for judged in lines:
        waiting.append(judged)
        if is_live or len(waiting) == _LINES_AT_ONCE:
            account.say(waiting)
            waiting = []
        yield judged
    account.say(waiting)


def _then_explained(
    lines: Iterator[Judged],
    logs: Sequence[LogFile],
    overrides: Overrides,
    judgement: Judgement,
    keep_going: bool,
) -> Iterator[Judged]:
    """The judgement is whole when the last line has been taken, which is when a page reads it."""
    yield from lines
    if judgement.by_clause():
        explain = explain_faults if keep_going else explain_first_fault
        with show_progress() as progress:
            judgement.explanations = explain(logs, overrides, judgement, progress)


# The account, and the faults


class _Account:
    def __init__(self, file: str) -> None:
        self.file = file  # that was last named
        self.tellers: WeakKeyDictionary[GameLabel, tuple[Teller, str]] = WeakKeyDictionary()

    def say(self, lines: list[Judged]) -> None:
        told, game = [], None
        for judged in lines:
            if judged.is_header:
                told += self._start(judged)
            if judged.game is not game:
                teller, tag = self.tellers[game := judged.game]
            number = str(judged.number).rjust(5)
            if played := judged.played:
                told.append(f"{number}  {tag}{teller.action(played)}")
                if results := teller.results(played):
                    told.append(_INDENT + teller.say("space").join(results))
            elif judged.refusal:
                reason = judged.reason(judged.game.language)
                told.append(f"{number}  {tag}{teller.say('refused', reason=reason)}")
        if told:
            say("\n".join(told))

    def _start(self, header: Judged) -> list[str]:
        """A game that has a name is named on each of its lines."""
        game, opening = header.game, header.table.opening
        teller = Teller(game.language, game.names)
        self.tellers[game] = teller, "" if game.name is None else f"[{_called(game)}] "
        is_new_file, self.file = game.file != self.file, game.file
        names = teller.say("in-brackets", names=teller.say("comma").join(game.names))
        facts = {"players": opening.players, "rules": describe(opening.profile)}
        told = [
            teller.say("opening", game=_called(game), names=names * bool(game.names), **facts),
            teller.say("hammer", who=teller.who(opening.first)),
            teller.scores(opening.scores) if opening.scores else "",
        ]
        return [f"{game.file}:"] * is_new_file + [teller.say("space").join(told).rstrip()]


def _called(game: GameLabel) -> str:
    return str(game.number) if game.name is None else quote(game.name)


def _fault_lines(judged: Judged) -> Iterator[str]:
    """What, where, which rule, and what to do next."""
    assert judged.fault
    game, teller = judged.game, Teller(judged.language, judged.game.names)
    which = "" if game.name is None else teller.say("in-game", game=_called(game))
    yield f"{game.file}:{judged.number}: {which}{judged.reason(judged.language)}"
    yield "  " + teller.say("clause", citation=CLAUSES[judged.fault.clause].citation)
    if isinstance(judged.fault, IllegalMove):
        yield "  " + teller.say("legal-now", moves=teller.choices(judged.table.legal_moves()))
    elif isinstance(judged.fault, Misdeal):
        pile = judged.table.snapshot()["pile"].items()
        cards = teller.say("comma").join(f"{count} {teller.words[card]}" for card, count in pile)
        key = "possible-pile-before" if judged.possible else "pile-before"
        yield "  " + teller.say(key, cards=cards or teller.say("nothing"))
    if judged.hint:
        yield "  " + teller.say("hint", hint=judged.hint[judged.language])


# The verdict


def _closing_lines(
    logs: Sequence[LogFile], judgement: Judgement, keep_going: bool
) -> Iterator[str]:
    teller = Teller("zh" if judgement.languages == {"zh"} else "en")
    name = logs[0].name if len(logs) == 1 else teller.counted("files", len(logs))
    games, moves = (
        teller.counted("games", judgement.games),
        teller.counted("moves", judgement.moves),
    )
    judged = teller.say("judged", name=name, games=games, moves=moves)
    if judgement.last and not judgement.errors:
        told = [teller.say("by-the-rules", judged=judged)]
        if judgement.games == 1:
            phase = teller.say(f"phase-{judgement.last.state().get('phase', 'unknown')}")
            told.append(teller.say("last-phase", phase=phase))
        yield teller.say("space").join(told)
    elif keep_going:
        yield teller.say("problems", judged=judged, problems=_problems_counted(judgement, teller))
        yield from (f"{count:>5,}  {CLAUSES[id].citation}" for id, count in judgement.by_clause())

    if judgement.explanations:
        yield from _explanation(judgement.explanations, teller, keep_going)
    elif keep_going and judgement.by_clause():
        yield teller.say("unexplained")
    if judgement.unfinished:
        yield teller.counted("unfinished", judgement.unfinished)
    if judgement.not_judged:
        yield teller.counted("not-judged", judgement.not_judged)
    if judgement.stopped:
        yield teller.say("stopped")
    if judgement.skipped:
        yield teller.counted("skipped", judgement.skipped_count)
        yield from (f"  {file}:{line}: {text}" for file, line, text in judgement.skipped)


def _problems_counted(judgement: Judgement, teller: Teller) -> str:
    counts = {
        "faulty": sum(error.clause is not None for error in judgement.errors),
        "unreadable": sum(error.is_unreadable for error in judgement.errors),
        "past-a-limit": sum(error.is_past_limit for error in judgement.errors),
    }
    return teller.say("comma").join(teller.counted(*each) for each in counts.items() if each[1])


def _explanation(explanations: Sequence[Changes], teller: Teller, is_of_all: bool) -> Iterator[str]:
    def spelled(changes: Changes) -> list[str]:
        return [f"{question}={reading}" for question, reading in changes.items()]

    best, *others = explanations
    key = "explains-all" if is_of_all else "explains-first"
    yield teller.say(key, readings=teller.say("and").join(spelled(best)))
    for question, id in best.items():
        reading = QUESTIONS[question].readings[QUESTIONS[question].reading_ids.index(id)]
        yield f"  {QUESTIONS[question].title[teller.language]} {reading.label[teller.language]}"
    if BY_SEAT.items() <= best.items():
        yield "  " + teller.say("in-seat-order")
    yield teller.say(
        "judge-by-that", options=" ".join(f"--reading {each}" for each in spelled(best))
    )
    for other in others:
        yield teller.say("explains-too", readings=teller.say("and").join(spelled(other)))


def _document(judgement: Judgement, shuffle: "Fairness | None") -> dict[str, Any]:
    keys = ("file", "game", "line", "clause", "message", "hint")
    errors = [{key: getattr(error, key) for key in keys} for error in judgement.errors]
    return {
        "ok": not errors and not (shuffle and shuffle.biased),
        "games": judgement.games,
        "moves": judgement.moves,
        "state": judgement.last and judgement.last.state(),
        "error": errors[0] if errors else None,
        "errors": errors,
        "stopped": judgement.may_go_on,
        "explained_by": judgement.explained_by,
        "unfinished": judgement.unfinished,
        "not_judged": judgement.not_judged,
        "skipped": [each._asdict() for each in judgement.skipped],
        "skipped_count": judgement.skipped_count,
        **({"fairness": shuffle.to_json()} if shuffle else {}),
    }
