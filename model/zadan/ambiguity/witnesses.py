"""A real game on which two profiles part ways."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from zadan.ambiguity.divergence import Divergence, compared_state
from zadan.game.lines import Record, record_of
from zadan.game.table import Table
from zadan.search.playthrough import Playthrough


class FieldValues(NamedTuple):
    field: str
    a: Any
    b: Any


@dataclass(frozen=True)
class Witness:
    """`record` plays to its end under one profile, A. Under B its last line does not hold."""

    record: Record
    fields: tuple[FieldValues, ...]  # those that differ after the last move
    draws: tuple[tuple[str, ...], tuple[str, ...]]  # of that move, under each


def witness_of(game: Playthrough[Divergence]) -> Witness:
    """It was found with a forgiving dealer, so it is played once more with just its draws."""
    table = Table(game.opening)
    moves = [table.play(played.move, played.draws) for played in game.moves]
    record = record_of(game.opening, moves)
    record[-1]["state"] = ours = compared_state(table)
    theirs, other_move = compared_state(game.goal.other_table), game.goal.other_move
    fields = tuple(FieldValues(name, ours[name], theirs[name]) for name in game.goal.fields)
    return Witness(record, fields, (moves[-1].draws, other_move.draws if other_move else ()))
