"""Why a move or its draws are refused, in words. The rules have already said which clause."""

from collections.abc import Sequence
from functools import partial
from typing import Any, TypeVar

from zadan.catalog import CLAUSE_IDS, load
from zadan.errors import IllegalMove, Misdeal, RuleError
from zadan.game.move import Move, choice_of
from zadan.game.words import CARDS, CARDS_ZH, MOVES, MOVES_ZH
from zadan.rules import clause
from zadan.rules.pieces import STUCK
from zadan.rules.state import State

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
    return "".join(texts.get(key, texts["other"])[language].format_map(words) for key in keys)


def _translated(value: Any) -> str:
    return "".join(_CHINESE.get(word, word) for word in str(value).split())
