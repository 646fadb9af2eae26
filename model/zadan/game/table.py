"""A game in progress, move by move. The tools play on a `Table`; users get a `Game`.

The rules take steps, and a record lists moves: a deal or a swap is one step, and one more for each
card drawn. `advance` plays a whole move, with cards from a list or from a `Dealer`. When the rules
refuse it they name a clause, which `spec/refusals.toml` puts into words.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import compress
from random import Random
from typing import Any, NamedTuple, TypeVar

from zadan.catalog import CLAUSE_IDS, load
from zadan.errors import IllegalMove, Misdeal, RuleError
from zadan.game.move import Move, choice_of, to_step
from zadan.game.opening import Opening
from zadan.game.views import GameState, LastMove, View, legal_moves, snapshot, view_of
from zadan.game.words import CARDS, CARDS_ZH, MOVES, MOVES_ZH
from zadan.layout import clone
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import DRAW, DRAWING, MOST_SEATS, NOBODY, STUCK
from zadan.rules.round import take_step
from zadan.rules.state import Rules, State

_MOST_DRAWS = 4 * MOST_SEATS  # in one move. Only broken rules come near it.

# Picks the kind of the next card, given a state that waits for one.
Dealer = Callable[[State], int]


class Played(NamedTuple):
    """A move that was accepted, and what it did."""

    move: Move
    draws: tuple[str, ...]
    clauses: tuple[str, ...]  # in the order in which they were first applied
    before: State
    after: State


def fair_draw(random: Random, state: State) -> int:
    """Every card of the pile is as likely as any other to be next."""
    place, card = int(random.random() * sum(state.pile)), 0
    while place >= state.pile[card]:
        place -= state.pile[card]
        card += 1
    return card


def fair_dealer(random: Random) -> Dealer:
    return partial(fair_draw, random)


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
    return _clause_ids(*compress(state.cited, state.cited.values()))


@lru_cache(4096)
def _clause_ids(*numbers: int) -> tuple[str, ...]:
    return tuple(CLAUSE_IDS[number] for number in numbers)


class Table:
    """Each move makes a new `state`, so a state that has been handed out never changes."""

    def __init__(self, opening: Opening, state: State | None = None) -> None:
        """With a `state`, the game goes on from there."""
        self.opening = opening
        self.rules = opening.rules
        self.state = opening.state() if state is None else state
        self._played: Played | None = None

    @property
    def last(self) -> LastMove | None:
        return self._played and LastMove(self._played.move, self._played.before.eggs)

    def copy(self) -> "Table":
        other = Table(self.opening, self.state)
        other._played = self._played
        return other

    def at(self, state: State) -> "Table":
        """The same game at another of its states."""
        return Table(self.opening, state)

    def legal_moves(self) -> list[Move]:
        return legal_moves(self.state, self.rules)

    def snapshot(self) -> GameState:
        return snapshot(self.state, self.rules)

    def view(self, seat: int) -> View:
        return view_of(self.state, self.rules, seat, self.last)

    def allows(self, move: Move) -> bool:
        return refusal(self.state, self.rules, *to_step(move)) == clause.NONE

    def refusal(self, move: Move) -> IllegalMove | None:
        """Why the move is illegal, if it is."""
        forbidden_by = refusal(self.state, self.rules, *to_step(move))
        return None if forbidden_by == clause.NONE else illegal_move(self.state, move, forbidden_by)

    def play(self, move: Move, draws: Sequence[str] | Dealer = ()) -> Played:
        """Play the move with its draws, or raise `IllegalMove` or `Misdeal` and change nothing."""
        before, after = self.state, clone(self.state)
        after.cited = {}
        drawn = advance(after, self.rules, move, draws)
        self.state, self._played = after, Played(move, drawn, cited_clauses(after), before, after)
        return self._played


def advance(
    state: State, rules: Rules, move: Move, draws: Sequence[str] | Dealer
) -> tuple[str, ...]:
    """Play the move in place, and give the cards drawn. A misdeal leaves the state half done."""
    kind, seat, egg = to_step(move)
    forbidden_by = refusal(state, rules, kind, seat, egg)
    if forbidden_by != clause.NONE:
        raise illegal_move(state, move, forbidden_by)
    take_step(state, rules, kind, seat, egg)

    drawn: tuple[str, ...] = ()
    while state.phase == DRAWING:
        if len(drawn) == _MOST_DRAWS:
            raise misdeal(state, "endless-draws", move)
        if callable(draws):
            card = draws(state)
        elif len(drawn) < len(draws):
            card = CARDS.index(draws[len(drawn)])
        else:
            raise misdeal(state, "too-few-draws", move)
        drawn += (CARDS[card],)
        if refusal(state, rules, DRAW, NOBODY, card) != clause.NONE:
            raise misdeal(state, "not-in-the-pile", move, place=len(drawn), card=CARDS[card])
        take_step(state, rules, DRAW, NOBODY, card)
    if not callable(draws) and len(draws) > len(drawn):
        raise misdeal(state, "too-many-draws", move, needed=len(drawn), given=len(draws))
    return drawn


Error = TypeVar("Error", bound=RuleError)

_CHINESE = dict(zip(CARDS + MOVES, CARDS_ZH + MOVES_ZH, strict=True))


def illegal_move(state: State, move: Move, forbidden_by: int) -> IllegalMove:
    why = CLAUSE_IDS[forbidden_by]
    if move.seat is not None and not 0 <= move.seat < len(state.scores):
        why = "no-such-seat"
    elif forbidden_by == clause.SWAP_ONCE and not state.swapped[move.seat or 0]:
        why = "another-has-swapped"
    elif forbidden_by == clause.GAME_OVER and state.phase == STUCK:
        why = "stuck"
    seats = {"mover": move.seat, "holder": state.hammer, "in_turn": state.turn}
    keys = "nobody-can" if move.seat is None else "cannot", why
    values = {"choice": choice_of(move), "last": len(state.scores) - 1}
    return _error(IllegalMove, forbidden_by, keys, seats, values)


def misdeal(state: State, why: str, move: Move, **values: Any) -> Misdeal:
    """Blames the rule that is most likely to have been missed."""
    suspects = (clause.RESHUFFLE, clause.UNLUCKY_EGG)
    number = next((suspect for suspect in suspects if suspect in state.cited), clause.DRAW)
    return _error(Misdeal, number, (why,), {"in_turn": state.turn}, values | {"move": str(move)})


def _error(
    kind: type[Error],
    number: int,
    keys: Sequence[str],
    seats: dict[str, Any],
    values: dict[str, Any],
) -> Error:
    reason = partial(_in_words, keys, seats, values)
    error = kind(reason("en", None), CLAUSE_IDS[number])
    error.reason = reason
    return error


def _in_words(
    keys: Sequence[str],
    seats: dict[str, Any],
    values: dict[str, Any],
    language: str,
    names: Sequence[str] | None,
) -> str:
    texts = load("refusals")
    words = {
        key: _translated(value) if language == "zh" else value for key, value in values.items()
    }
    for key, seat in seats.items():
        words[key] = dict(enumerate(names or ())).get(seat) or texts["seat"][language].format(seat)
    words["it"] = words.get("mover") if names else "it"
    return "".join(texts.get(key, texts["other"])[language].format_map(words) for key in keys)


def _translated(value: Any) -> str:
    return "".join(_CHINESE.get(word, word) for word in str(value).split())
