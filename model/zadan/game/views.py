"""A state, and a seat's view of it, as plain JSON values.

The rules decide what is legal and what is hidden. This module only gives their numbers names.
"""

from collections.abc import Sequence
from functools import cache
from itertools import compress, count
from typing import NamedTuple, TypedDict

from zadan.game.memo import remembered
from zadan.game.move import Move, choice_of, to_step
from zadan.game.words import CARDS, MOVES, PHASES
from zadan.layout import clone
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import DRAWING, HIDDEN, NO_CARD, NOBODY
from zadan.rules.state import Rules, State
from zadan.rules.view import hide_from, shows_egg, used_shown

_CARD_NAMES = {HIDDEN: "hidden", NO_CARD: None} | dict(enumerate(CARDS))


class _Public(TypedDict):
    phase: str
    scores: list[int]
    winners: list[int]
    hammer: int
    turn: int | None
    proposal: str | None
    eggs: list[str | None]
    out: list[int]
    swapped: list[int]
    unlucky: int | None


class GameState(_Public):
    """The whole state, as records and the engine protocol give it."""

    pile: dict[str, int]
    legal: list[str]


class View(_Public):
    """What one seat may see. A card that it has not been shown is `"hidden"`."""

    seat: int
    face_down: list[str | None]
    revealed: list[str | None]
    taken_off: list[str | None]  # by seat, the egg that the last move took off face up
    used: dict[str, int]  # those that may be looked through
    tied: list[int]
    legal: list[str]


class LastMove(NamedTuple):
    """A move shows eggs that the state after it no longer has, so a view needs this too."""

    move: Move
    eggs_before: Sequence[int]


@cache
def _candidates(seat: int) -> list[tuple[Move, tuple[int, int, int]]]:
    moves = [Move("deal")]
    if seat != NOBODY:
        moves = [Move("propose", seat, egg) for egg in CARDS]
        moves += [Move("agree", seat), Move("swap", seat)]
        moves += [Move("guess", seat, egg) for egg in CARDS]
    return [(move, to_step(move)) for move in moves]


def legal_moves(state: State, rules: Rules) -> list[Move]:
    return list(_legal_moves(state, rules))


@remembered
def _legal_moves(state: State, rules: Rules) -> tuple[Move, ...]:
    return tuple(
        move
        for move, (kind, seat, card) in _candidates(state.turn)
        if refusal(state, rules, kind, seat, card) == clause.NONE
    )


def snapshot(state: State, rules: Rules) -> GameState:
    return {**_public(state), "pile": _counts(state.pile), "legal": _choices(state, rules)}


def view_of(state: State, rules: Rules, seat: int, last: LastMove | None = None) -> View:
    view = clone(state)
    hide_from(view, rules, seat)
    return {
        "seat": seat,
        **_public(view),
        "face_down": [_CARD_NAMES[card] for card in view.face_down],
        "revealed": [_CARD_NAMES[card] for card in view.revealed],
        "taken_off": _taken_off(state, last),
        "used": _counts(view.used),
        "tied": _seats(view.tied),
        "legal": _choices(view, rules) if view.turn == seat else [],
    }


def eggs_shown_to(state: State, rules: Rules, seat: int) -> list[str | None]:
    hide_from(view := clone(state), rules, seat)
    return [_CARD_NAMES[card] for card in view.eggs]


def used_cards_shown(state: State, rules: Rules) -> dict[str, int]:
    return _counts([used_shown(state, rules, kind) for kind in range(len(CARDS))])


def _taken_off(state: State, last: LastMove | None) -> list[str | None]:
    if last is None:
        return [None] * len(state.eggs)
    kind = MOVES.index(last.move.kind)
    return [
        _CARD_NAMES[egg] if shows_egg(state, kind, seat) else None
        for seat, egg in enumerate(last.eggs_before)
    ]


def _public(state: State) -> _Public:
    return {
        "phase": "draw" if state.phase == DRAWING else PHASES[state.phase],
        "scores": list(state.scores),
        "winners": _seats(state.winners),
        "hammer": state.hammer,
        "turn": None if state.turn == NOBODY else state.turn,
        "proposal": _CARD_NAMES[state.proposal],
        "eggs": [_CARD_NAMES[card] for card in state.eggs],
        "out": _seats(state.out),
        "swapped": _seats(state.swapped),
        "unlucky": None if state.unlucky == NOBODY else state.unlucky,
    }


def _choices(state: State, rules: Rules) -> list[str]:
    return list(_remembered_choices(state, rules))


@remembered
def _remembered_choices(state: State, rules: Rules) -> tuple[str, ...]:
    return tuple(choice_of(move) for move in legal_moves(state, rules) if move.seat is not None)


def _seats(marked: list[bool]) -> list[int]:
    return list(compress(count(), marked))


def _counts(by_kind: list[int]) -> dict[str, int]:
    return {card: number for card, number in zip(CARDS, by_kind, strict=True) if number}
