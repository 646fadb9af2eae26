"""One game played under two profiles at once, up to the move on which they diverge."""

from copy import copy
from dataclasses import replace
from typing import Any, Self

from zadan.errors import InputError
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.table import Played, Table, stacked_dealer
from zadan.records.compare import compared_fields
from zadan.search.climbing import Bearings
from zadan.search.playthrough import DeadEnd


class Divergence:
    """A search's goal: a move that goes otherwise under the `other` profile.

    That profile cannot forbid the move: the two would have diverged a move ago, over `legal`.
    """

    def __init__(self, other: Profile, opening: Opening) -> None:
        self.opening = opening
        try:
            self.other_table = Table(replace(opening, profile=other))
        except InputError:  # an opening score has reached the other target
            raise DeadEnd from None
        self.other_move: Played | None = None  # with the same cards, as far as they fit
        self.fields: tuple[str, ...] = ()  # the compared fields that differ after it
        self.is_reached = False

    def follow(self, played: Played) -> None:
        self.other_move = self.other_table.play(played.move, stacked_dealer(played.draws))
        ours = compared_state(Table(self.opening, played.after))
        theirs = compared_state(self.other_table)
        self.fields = tuple(name for name in ours if ours[name] != theirs.get(name, ours[name]))
        self.is_reached = bool(self.fields) or self.other_move.draws != played.draws

    def copy(self) -> Self:
        twin = copy(self)
        twin.other_table = self.other_table.copy()
        return twin

    def bearings(self) -> Bearings:
        """For a guided search: towards the end of the pile, with scores kept low."""
        state = self.other_table.state
        return Bearings(sum(state.pile), sum(state.pile), (-max(state.scores),))


def compared_state(table: Table) -> dict[str, Any]:
    state: dict[str, Any] = dict(table.snapshot())
    return {field: state[field] for field in compared_fields(state["phase"]) if field in state}
