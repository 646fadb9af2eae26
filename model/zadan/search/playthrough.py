"""A game that is played until it reaches a goal."""

from collections.abc import Callable, Iterable
from copy import copy
from typing import Generic, Protocol, TypeVar

from zadan.errors import Misdeal
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.table import Dealer, Played, Table, stacked_dealer
from zadan.search.drafts import Draft, Intent, moves_for


class Goal(Protocol):
    """What a search is after. Each game gets one of its own, which follows it from the opening."""

    def follow(self, played: Played) -> None: ...

    @property
    def is_reached(self) -> bool: ...


G = TypeVar("G", bound=Goal)


class DeadEnd(Exception):
    """Broken rules, or a broken claim, have left the game where no record can follow."""


class Playthrough(Generic[G]):
    def __init__(self, opening: Opening, goal: Callable[[Opening], G]) -> None:
        self.opening = opening
        self.moves: list[Played] = []
        try:
            self.table, self.goal = Table(opening), goal(opening)
        except IndexError:
            raise DeadEnd from None

    def fork(self, goal: G) -> "Playthrough[G]":
        """The same game, to go on in another way. `goal` is a copy of its own."""
        twin = copy(self)
        twin.moves, twin.table, twin.goal = self.moves[:], self.table.copy(), goal
        return twin

    def draft(self) -> Draft:
        return Draft(
            self.opening, [Intent(each.move, each.draws, each.before) for each in self.moves]
        )

    def play(self, move: Move, dealer: Dealer) -> bool:
        """Play the move if it is legal, and say whether it was."""
        try:
            if not self.table.allows(move):
                return False
            self.moves.append(self.table.play(move, dealer))
            self.goal.follow(self.moves[-1])
        except (IndexError, Misdeal):
            raise DeadEnd from None
        return True

    def play_first(self, moves: Iterable[Move], dealer: Dealer) -> bool:
        """Play the first of the moves that is legal, if any is."""
        try:
            return any(self.play(move, dealer) for move in moves)
        except IndexError:
            raise DeadEnd from None

    def repeat(self, intent: Intent) -> None:
        for move in moves_for(intent, self.table):
            if not self.goal.is_reached:
                self.play(move, stacked_dealer(intent.draws))


def replay(draft: Draft, goal: Callable[[Opening], G]) -> Playthrough[G]:
    """As much of the draft as is legal, up to the goal."""
    game = Playthrough(draft.opening, goal)
    for intent in draft.intents:
        if game.goal.is_reached:
            break
        game.repeat(intent)
    return game
