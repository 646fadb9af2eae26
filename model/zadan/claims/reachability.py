"""What can occur in a game: each phase, move, clause and outcome, as a `sometimes` claim."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import Literal, NamedTuple

from zadan.catalog import CLAUSE_IDS
from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, points_to_win, several_seats
from zadan.game.words import CARDS, MOVES, PHASES
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    AGREE,
    DEAL,
    GUESS,
    KINDS,
    NO_CARD,
    NOBODY,
    OVER,
    PROPOSE,
    SWAP,
    is_ordinary,
)
from zadan.rules.state import Rules, State

Kind = Literal["phase", "move", "clause", "outcome"]


@dataclass
class LastStep:
    is_taken: bool
    move: int
    card: int


def note_the_step(before: State, step: Step, after: State, rules: Rules, notes: LastStep) -> None:
    notes.is_taken = True
    notes.move = step.move
    notes.card = step.card


class Item(NamedTuple):
    """Names repeat across kinds: `deal` is a phase, a move and a clause."""

    kind: Kind
    name: str
    occurs: Callable[..., bool]  # (game, rules, history), and for a move its `LastStep` too

    @property
    def claim(self) -> Claim:
        name = f"{self.kind}-{self.name.replace(' ', '-')}"
        if self.kind == "move":
            return Claim(name, sometimes=(self.occurs,), notes=LastStep, take_notes=note_the_step)
        return Claim(name, sometimes=(self.occurs,))


def _phase_item(phase: int) -> Item:
    def the_phase_occurs(game: State, rules: Rules, history: History) -> bool:
        """The game is in this phase."""
        return game.phase == phase

    return Item("phase", PHASES[phase], the_phase_occurs)


def _move_item(move: int, card: int = NO_CARD) -> Item:
    def the_move_is_made(game: State, rules: Rules, history: History, notes: LastStep) -> bool:
        """This move has just been made."""
        return notes.is_taken and notes.move == move and notes.card == card

    name = MOVES[move] if card == NO_CARD else f"{MOVES[move]} {CARDS[card]}"
    return Item("move", name, the_move_is_made)


def _cards_named_by(move: int) -> Iterable[int]:
    if move == PROPOSE:
        return filter(is_ordinary, range(KINDS))
    return range(KINDS) if move == GUESS else [NO_CARD]


def forbids_a_move(game: State, rules: Rules, number: int) -> bool:
    """Some clauses only ever forbid, and some only forbid a seat that is not in turn."""
    for seat in range(rules.players):
        if forbids_a_move_of(game, rules, number, seat):
            return True
    return refusal(game, rules, DEAL, NOBODY, NO_CARD) == number


def forbids_a_move_of(game: State, rules: Rules, number: int, seat: int) -> bool:
    for card in range(KINDS):
        if refusal(game, rules, PROPOSE, seat, card) == number:
            return True
        if refusal(game, rules, GUESS, seat, card) == number:
            return True
    return (
        refusal(game, rules, AGREE, seat, NO_CARD) == number
        or refusal(game, rules, SWAP, seat, NO_CARD) == number
    )


def _names_used_by(function: FunctionType) -> Iterator[str]:
    for name in function.__code__.co_names:
        yield name
        if isinstance(callee := function.__globals__.get(name), FunctionType):
            yield from _names_used_by(callee)


def _clause_item(number: int) -> Item:
    # Trying every move is slow, so it is left out for a clause that `refusal` never mentions.
    may_forbid = any(getattr(clause, name, None) == number for name in _NAMES_IN_REFUSALS)

    def the_clause_is_at_work(game: State, rules: Rules, history: History) -> bool:
        """A step has applied this clause, or it forbids a move now."""
        return number in game.cited or (may_forbid and forbids_a_move(game, rules, number))

    return Item("clause", CLAUSE_IDS[number], the_clause_is_at_work)


def sole_win(game: State, rules: Rules, history: History) -> bool:
    """One seat wins, with no overtime."""
    return game.phase == OVER and not game.overtime and not several_seats(rules, game.winners)


def shared_win(game: State, rules: Rules, history: History) -> bool:
    """Several seats win."""
    return game.phase == OVER and several_seats(rules, game.winners)


def overtime_win(game: State, rules: Rules, history: History) -> bool:
    """The game is won in overtime."""
    return game.phase == OVER and game.overtime


def untied_seat_wins(game: State, rules: Rules, history: History) -> bool:
    """Overtime is won by a seat that was not tied."""
    for seat in range(rules.players):
        if game.winners[seat] and not game.tied[seat]:
            return game.phase == OVER and game.overtime
    return False


def win_below_target(game: State, rules: Rules, history: History) -> bool:
    """A winner has less than the target."""
    for seat in range(rules.players):
        if game.winners[seat] and game.scores[seat] < points_to_win(rules):
            return game.phase == OVER
    return False


OUTCOMES = {
    outcome.__name__.replace("_", "-"): outcome
    for outcome in (sole_win, shared_win, overtime_win, untied_seat_wins, win_below_target)
}

_NAMES_IN_REFUSALS = set(_names_used_by(refusal))  # type: ignore[arg-type]

ITEMS = (
    *map(_phase_item, range(len(PHASES))),
    *(_move_item(move, card) for move in range(len(MOVES)) for card in _cards_named_by(move)),
    *map(_clause_item, range(len(CLAUSE_IDS))),
    *(Item("outcome", name, outcome) for name, outcome in OUTCOMES.items()),
)


def names_of(kind: Kind) -> tuple[str, ...]:
    return tuple(item.name for item in ITEMS if item.kind == kind)
