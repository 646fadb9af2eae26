"""Writing the lines of a record, as JSON values."""

from collections.abc import Iterable, Sequence
from typing import Any

from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import to_tables
from zadan.game.table import Played

FORMAT_VERSION = 1

Line = dict[str, Any]
Record = list[Line]


def header_line(opening: Opening) -> Line:
    line: Line = {"zadan": FORMAT_VERSION, "players": opening.players, "first": opening.first}
    line |= to_tables(opening.profile)
    if opening.scores and any(opening.scores):
        line["scores"] = list(opening.scores)
    return line


def move_line(move: Move, draws: Sequence[str] = ()) -> Line:
    line = {"move": move.kind, "seat": move.seat, "egg": move.egg, "draws": list(draws) or None}
    return {key: value for key, value in line.items() if value is not None}


def record_of(opening: Opening, moves: Iterable[Played]) -> Record:
    return [header_line(opening), *(move_line(played.move, played.draws) for played in moves)]
