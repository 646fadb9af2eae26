"""One game played under two profiles at once, up to the move on which they part."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from zadan.errors import IllegalMove
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.snapshot import snapshot
from zadan.game.table import Played, Table, stacked_dealer
from zadan.records.compare import compared_fields


class Parting(NamedTuple):
    """The last of `moves` is the first that the two profiles treat differently."""

    opening: Opening
    moves: tuple[Played, ...]
    twin: Played  # that move under the other profile, with the same cards as far as they fit
    fields: tuple[str, ...]  # the compared fields that differ after it


class Twins:
    def __init__(self, opening: Opening, other: Profile) -> None:
        self.table = Table(opening)
        self.twin = Table(replace(opening, profile=other))
        self.moves: list[Played] = []
        self._twin_moves: list[Played] = []

    def take_back(self, count: int) -> None:
        for _ in range(min(count, len(self.moves))):
            self.table = self.table.at(self.moves.pop().before)
            self.twin = self.twin.at(self._twin_moves.pop().before)

    def play(self, move: Move, cards: Sequence[str]) -> Parting | None:
        """Raises `IllegalMove` if the first profile forbids the move.

        The other cannot forbid it: the two would have parted a move ago, over `legal`.
        """
        played = self.table.play(move, stacked_dealer(cards))
        twin = self.twin.play(move, stacked_dealer(played.draws))
        self.moves.append(played)
        self._twin_moves.append(twin)
        ours, theirs = compared_state(self.table), compared_state(self.twin)
        fields = tuple(field for field in ours if field in theirs and ours[field] != theirs[field])
        if fields or twin.draws != played.draws:
            return Parting(self.table.opening, tuple(self.moves), twin, fields)
        return None


def compared_state(table: Table) -> dict[str, Any]:
    state: dict[str, Any] = dict(snapshot(table.state, table.rules))
    return {field: state[field] for field in compared_fields(state["phase"])}


def find_parting(
    opening: Opening, other: Profile, script: Iterable[tuple[Move, Sequence[str]]]
) -> Parting | None:
    """Play the moves in order, each by whichever seat has the turn, leaving out illegal ones."""
    twins = Twins(opening, other)
    for move, cards in script:
        turn = twins.table.state.turn
        try:
            parting = twins.play(
                move if move.seat in (None, turn) else replace(move, seat=turn), cards
            )
        except IllegalMove:
            continue
        if parting:
            return parting
    return None
