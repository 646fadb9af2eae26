"""The games that a search works on, and their repair after an edit.

A `Playthrough` is a legal game, with a goal that follows it. A `Draft` is a candidate: a list of
moves taken from other games. An edit upsets the moves after it, so each is kept with the state that
it was made in, and is played as nearly as the new state allows.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from typing import Generic, NamedTuple, Protocol, TypeVar

from zadan.errors import Misdeal
from zadan.game.move import Move, move_of
from zadan.game.opening import Opening
from zadan.game.table import Dealer, Played, Table, stacked_dealer
from zadan.game.words import CARDS
from zadan.rules.pieces import CHICKEN, DUCK, KINDS, RESPONDING
from zadan.rules.state import State


class Intent(NamedTuple):
    """A move of another game, and the state in which it was made there."""

    move: Move
    draws: tuple[str, ...]
    before: State
    is_probe: bool = False  # the rules did not accept it, and were not meant to


class Draft(NamedTuple):
    """A game that need not be legal."""

    opening: Opening
    intents: Sequence[Intent]


def moves_for(intent: Intent, table: Table) -> Iterator[Move]:
    """The moves that carry the intent out here. Play each, if it is legal, before taking the next.

    A deal first has everyone agree, and a guess stays right or wrong whatever egg is now worn.
    """
    kind, seat, egg = intent.move.kind, intent.move.seat, intent.move.egg
    if seat is None:
        for _ in range(table.rules.players):
            if table.state.phase == RESPONDING and not table.allows(intent.move):
                yield move_of("agree", table.state.turn)
    else:
        was_right = egg == egg_of(intent.before, seat)
        seat = (table.state.turn + seat - intent.before.turn) % table.rules.players
        if kind == "guess" and (worn := egg_of(table.state, seat)) and was_right != (egg == worn):
            egg = worn if was_right else wrong_egg(worn)
    move = move_of(kind, seat, egg)
    if table.state.phase == intent.before.phase or table.allows(move):
        yield move


def egg_of(state: State, seat: int) -> str | None:
    card = state.eggs[seat % len(state.eggs)]
    return CARDS[card] if 0 <= card < KINDS else None


def wrong_egg(worn: str | None) -> str:
    return CARDS[DUCK if worn == CARDS[CHICKEN] else CHICKEN]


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
