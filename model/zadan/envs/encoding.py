"""Actions, observations and rewards as numbers. Both libraries get the same ones."""

from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from zadan.errors import InputError
from zadan.game.move import Move, move_of
from zadan.game.views import View
from zadan.game.words import CARDS, PHASES
from zadan.rules.pieces import is_ordinary
from zadan.text.values import whole_number

MAX_MOVES = 2_000  # a game need not end, so it is cut off after so many of the players' moves
ACTIONS = (
    *(f"propose {egg}" for card, egg in enumerate(CARDS) if is_ordinary(card)),
    "agree",
    "swap",
    *(f"guess {egg}" for egg in CARDS),
)


def move_for(action: SupportsIndex | None, seat: int) -> Move:
    if not isinstance(action, SupportsIndex) or not 0 <= action.__index__() < len(ACTIONS):
        raise InputError(f"an action is a number from 0 to {len(ACTIONS) - 1}, not {action!r}")
    kind, *egg = ACTIONS[action].split()
    return move_of(kind, seat, *egg)


def actions_of(choices: Iterable[str]) -> list[int]:
    return sorted(map(ACTIONS.index, choices))


def read_max_moves(value: int) -> int:
    return whole_number(value, "max_moves", (1, 10**6))


def features(view: View) -> dict[str, NDArray[np.float32]]:
    """A seat's view, and nothing else. Rows by seat are in the table's order."""
    seats, cards = range(len(view["scores"])), (*CARDS, "hidden")

    def flags(marked: Sequence[Any], among: Sequence[Any]) -> list[bool]:
        return [each in marked for each in among]

    fields: dict[str, Any] = dict(view)
    parts: dict[str, Any] = {
        "phase": flags([view["phase"]], PHASES),
        "scores": view["scores"],
        "proposal": flags([view["proposal"]], CARDS),
        "used": [view["used"].get(card, 0) for card in CARDS],
    }
    parts |= {key: flags([fields[key]], seats) for key in ("seat", "hammer", "turn", "unlucky")}
    parts |= {key: flags(fields[key], seats) for key in ("out", "swapped", "tied", "winners")}
    for key in ("eggs", "face_down", "revealed"):
        parts[key] = [flags([card], cards) for card in fields[key]]
    return {key: np.array(part, np.float32) for key, part in parts.items()}


def observation(view: View) -> NDArray[np.float32]:
    return np.concatenate([part.ravel() for part in features(view).values()])


def payoffs(winners: Sequence[int], players: int) -> list[float]:
    """They add up to 0. A sole winner gets 1, and with no winner nobody gets anything."""
    if not winners:
        return [0.0] * players
    prize = (players / len(winners) - 1) / (players - 1)
    return [prize if seat in winners else -1 / (players - 1) for seat in range(players)]
