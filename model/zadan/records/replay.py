"""Judging the games of a file, in memory that grows only with those that are open."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from zadan.errors import InputError, RuleError
from zadan.game.lines import Record
from zadan.game.opening import Opening
from zadan.game.profile import NO_OVERRIDES, Overrides
from zadan.game.table import Played, Table
from zadan.records.games import sort_lines
from zadan.records.judged import Judged as Judged
from zadan.records.parse import read_header
from zadan.records.referee import Referee
from zadan.records.source import GameLabel, SourceLine, Warn
from zadan.rules.pieces import OVER, STUCK

_ENDS = (OVER, STUCK)


class Replayed(NamedTuple):
    """One game, up to its first fault."""

    opening: Opening
    moves: list[Played]
    table: Table
    fault: RuleError | None
    fault_line: int | None  # the header is line 1
    last: Judged


def judge(
    lines: Iterable[SourceLine],
    file: str,
    overrides: Overrides = NO_OVERRIDES,
    warn: Warn | None = None,
    on_unreadable: Callable[[GameLabel, InputError], None] | None = None,
    verdicts_only: bool = False,
) -> Iterator[Judged]:
    """Stops after the first fault, and raises `InputError` at a line that cannot be read.

    With `on_unreadable`, either of those ends only its own game.
    """
    # None for a game that has ended so. An entry goes when its game is forgotten.
    referees: WeakKeyDictionary[GameLabel, Referee | None] = WeakKeyDictionary()
    last = referee = None
    for game, source in sort_lines(lines, file, warn):
        if game is not last:
            last, referee = game, referees.get(game)
        if referee is None and game in referees:
            continue
        try:
            if source.error:
                raise source.error
            if referee is None:
                opening = read_header(source.line, overrides)
                referee = referees[game] = Referee(opening, verdicts_only=verdicts_only)
            judged = referee.judge(game, source)
        except InputError as error:
            error.file, error.line = file, error.line or source.number or None
            if on_unreadable is None:
                raise
            referee = referees[game] = None
            on_unreadable(game, error)
            continue
        if referee.table.state.phase in _ENDS:
            game.is_over = not referee.possible
        yield judged
        if judged.fault:
            if on_unreadable is None:
                return
            referee = referees[game] = None


def judge_record(
    record: Record, overrides: Overrides = NO_OVERRIDES, warn: Warn | None = None
) -> Iterator[Judged]:
    """Judge lines that are already in memory, numbered from 1."""
    lines = (SourceLine(number, line) for number, line in enumerate(record, 1))
    return judge(lines, "record", overrides, warn)


def replay_record(
    record: Record, overrides: Overrides = NO_OVERRIDES, warn: Warn | None = None
) -> Replayed:
    judged = list(judge_record(record, overrides, warn))
    if any(each.game.number > 1 for each in judged):
        raise InputError("a record holds one game, but this has a second header", "record")
    last = judged[-1]
    moves = [each.played for each in judged if each.played]
    fault_line = last.number if last.fault else None
    return Replayed(last.table.opening, moves, last.table, last.fault, fault_line, last)
