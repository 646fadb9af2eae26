"""A game in progress, move by move. The tools play on a `Table`; users get a `Game`."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from zadan.catalog import CLAUSE_IDS
from zadan.errors import IllegalMove, Misdeal
from zadan.game.move import Move, to_step
from zadan.game.opening import Opening
from zadan.game.refusals import illegal_move
from zadan.game.snapshot import GameState, View, legal_moves, snapshot, view_of
from zadan.game.words import CARDS
from zadan.layout import clone
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import DRAW, DRAWING, NOBODY
from zadan.rules.round import take_step
from zadan.rules.state import State

# Picks the kind of the next card, given a state that waits for one.
Dealer = Callable[[State], int]


class Played(NamedTuple):
    """A move that was accepted, and what it did."""

    move: Move
    draws: tuple[str, ...]
    clauses: tuple[str, ...]  # in the order in which they were first applied
    before: State
    after: State


def fair_dealer(random: Random) -> Dealer:
    """Every card of the pile is as likely as any other to be next."""
    return lambda state: random.choices(range(len(CARDS)), state.pile)[0]


def stacked_dealer(cards: Sequence[str]) -> Dealer:
    """Deals these cards in order. For one that is missing, the kind of which most are left."""
    wanted = map(CARDS.index, cards)

    def deal(state: State) -> int:
        card = next(wanted, None)
        return (
            card if card is not None and state.pile[card] > 0 else state.pile.index(max(state.pile))
        )

    return deal


def cited_clauses(state: State) -> tuple[str, ...]:
    return tuple(CLAUSE_IDS[number] for number, is_cited in state.cited.items() if is_cited)


class Table:
    """Each move makes a new `state`, so a state that has been handed out never changes."""

    def __init__(self, opening: Opening, state: State | None = None) -> None:
        """With a `state`, the game goes on from there."""
        self.opening = opening
        self.rules = opening.rules
        self.state = opening.state() if state is None else state

    def copy(self) -> "Table":
        return Table(self.opening, self.state)

    def at(self, state: State) -> "Table":
        """The same game at another of its states."""
        return Table(self.opening, state)

    def legal_moves(self) -> list[Move]:
        return legal_moves(self.state, self.rules)

    def snapshot(self) -> GameState:
        return snapshot(self.state, self.rules)

    def view(self, seat: int) -> View:
        return view_of(self.state, self.rules, seat)

    def allows(self, move: Move) -> bool:
        return refusal(self.state, self.rules, *to_step(move)) == clause.NONE

    def refusal(self, move: Move) -> IllegalMove | None:
        """Why the move is illegal, if it is."""
        forbidden_by = refusal(self.state, self.rules, *to_step(move))
        return None if forbidden_by == clause.NONE else illegal_move(self.state, move, forbidden_by)

    def play(self, move: Move, draws: Sequence[str] | Dealer = ()) -> Played:
        """Play the move with its draws, or raise `IllegalMove` or `Misdeal` and change nothing."""
        if error := self.refusal(move):
            raise error

        after = clone(self.state)
        after.cited.clear()
        take_step(after, self.rules, *to_step(move))
        drawn: list[str] = []
        while after.phase == DRAWING:
            card = draws(after) if callable(draws) else _next_given(after, draws, drawn)
            if refusal(after, self.rules, DRAW, NOBODY, card) != clause.NONE:
                raise _misdeal(after, f"draw {len(drawn) + 1} is {CARDS[card]}: the pile has none")
            take_step(after, self.rules, DRAW, NOBODY, card)
            drawn.append(CARDS[card])
        if not callable(draws) and len(draws) > len(drawn):
            raise _misdeal(after, f"too many draws: {move} takes {len(drawn)}, not {len(draws)}")

        before, self.state = self.state, after
        return Played(move, tuple(drawn), cited_clauses(after), before, after)


def _next_given(state: State, draws: Sequence[str], drawn: list[str]) -> int:
    if len(drawn) == len(draws):
        raise _misdeal(state, f"too few draws: seat {state.turn} still needs a card")
    return CARDS.index(draws[len(drawn)])


def _misdeal(state: State, message: str) -> Misdeal:
    """Blames the rule that is most likely to have been missed."""
    suspects = (clause.RESHUFFLE, clause.UNLUCKY_EGG)
    number = next((suspect for suspect in suspects if suspect in state.cited), clause.DRAW)
    return Misdeal(message, CLAUSE_IDS[number])
