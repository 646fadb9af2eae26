"""Judging records line by line, in constant memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from zadan import limits
from zadan.errors import InputError, Misdeal, Mismatch, RuleError, located
from zadan.game.lines import Line, Record
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import NO_OVERRIDES, Overrides
from zadan.game.table import Played, Table
from zadan.records.blame import causes_first, clause_behind
from zadan.records.compare import differences, expected_state
from zadan.records.games import split_games
from zadan.records.parse import claims, doubts, read_header, read_move
from zadan.records.source import GameLabel, SourceLine

Warn = Callable[[str], None]

_MOST_WARNINGS = 20


class Judged(NamedTuple):
    """What one line came to."""

    number: int  # the line's; for a wrong `state`, that of the wrong field
    game: GameLabel
    table: Table  # the game so far. The same table serves the game's later lines.
    move: Move | None = None  # None for a header
    played: Played | None = None  # None unless the move was accepted
    refusal: RuleError | None = None  # an illegal move or a misdeal that the line rightly claims
    fault: RuleError | None = None


class Replayed(NamedTuple):
    """One game, up to its first fault."""

    opening: Opening
    moves: list[Played]
    table: Table
    fault: RuleError | None
    fault_line: int | None  # the header is line 1


def judge(
    lines: Iterable[SourceLine],
    file: str,
    overrides: Overrides = NO_OVERRIDES,
    warn: Warn | None = None,
) -> Iterator[Judged]:
    """Stops after the first fault. Raises `InputError` at a line that cannot be read."""
    judged: Judged | None = None
    moves = 0
    warned: set[str] = set()
    for game, source in split_games(lines, file):
        with located(file, source.number):
            line = source.line
            if warn:
                for doubt in _fresh_doubts(line, warned):
                    warn(f"{file}:{source.number}: warning: {doubt}")
            if judged is None or judged.game is not game:
                judged, moves = Judged(source.number, game, Table(read_header(line, overrides))), 0
            elif isinstance(judged.refusal, Misdeal):
                raise InputError("a misdeal abandons its game, so only a header can follow it")
            elif (moves := moves + 1) > limits.GAME_LENGTH:
                raise InputError(f"the game is over {limits.GAME_LENGTH:,} moves long. Split it")
            else:
                judged = _judge_move(source.number, game, line, judged.table)
            if judged.fault is None and line.get("state"):
                judged = _judge_state(judged, line["state"], source)
        yield judged
        if judged.fault:
            return


def judge_record(record: Record, overrides: Overrides = NO_OVERRIDES) -> Iterator[Judged]:
    """Judge lines that are already in memory, numbered from 1."""
    lines = (SourceLine(number, line) for number, line in enumerate(record, 1))
    return judge(lines, "record", overrides)


def replay_record(record: Record, overrides: Overrides = NO_OVERRIDES) -> Replayed:
    judged = list(judge_record(record, overrides))
    last = judged[-1]
    if last.game.number > 1:
        raise InputError("a record holds one game, but this has a second header", "record")
    moves = [each.played for each in judged if each.played]
    fault_line = last.number if last.fault else None
    return Replayed(last.table.opening, moves, last.table, last.fault, fault_line)


def _fresh_doubts(line: Line, warned: set[str]) -> Iterator[str]:
    for doubt in doubts(line):
        if len(warned) == _MOST_WARNINGS:
            return
        if doubt not in warned:
            warned.add(doubt)
            yield doubt


def _judge_move(number: int, game: GameLabel, line: Line, table: Table) -> Judged:
    move, draws = read_move(line)
    if claims(line, "refused"):
        if refusal := table.refusal(move):
            return Judged(number, game, table, move, refusal=refusal)
        fault = Mismatch(f'the record says that "{move}" is refused, but it is legal', move.kind)
        return Judged(number, game, table, move, fault=fault)

    misdealt = claims(line, "misdeal")
    try:
        played = (table.copy() if misdealt else table).play(move, draws)
    except RuleError as error:
        if misdealt and isinstance(error, Misdeal):
            return Judged(number, game, table, move, refusal=error)
        return Judged(number, game, table, move, fault=error)
    if misdealt:
        fault = Mismatch(f'the record calls "{move}" a misdeal, but its draws are possible', "draw")
        return Judged(number, game, table, move, fault=fault)
    return Judged(number, game, table, move, played)


def _judge_state(judged: Judged, claimed: dict[str, Any], source: SourceLine) -> Judged:
    table = judged.table
    found = differences(claimed, expected_state(table.state, table.rules, claimed))
    if not found:
        return judged
    message = "; ".join(map(str, found))
    if judged.refusal:
        fault = Mismatch(f"a refused move changes nothing: {message}", judged.refusal.clause)
    else:
        cause = causes_first(found)[0]
        fault = Mismatch(message, clause_behind(cause, table.state, table.rules, judged.played))
    number = source.state_places.get(found[0].field, source.number)
    return judged._replace(number=number, fault=fault)
