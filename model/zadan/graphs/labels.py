"""An edge's label: its step and what came of it, in one byte."""

from zadan.game.words import CARDS, MOVES
from zadan.rules.pieces import AGREE, DEAL, DRAW, GUESS, KINDS, NO_CARD, PROPOSE, SWAP

# Every step that might be tried. The rules say which are legal, and for which seat.
STEPS = (
    *((move, NO_CARD) for move in (DEAL, AGREE, SWAP)),
    *((move, card) for move in (PROPOSE, GUESS, DRAW) for card in range(KINDS)),
)

STEP_BITS = 31  # the step's place in `STEPS`
RIGHT_GUESS = 32
CHANGES_SCORE = 64
OUT_OF_BOUNDS = 128  # no key can hold the result, so the edge is left pointing at its source

LABELS = [label for label in range(256) if label & STEP_BITS < len(STEPS)]


def step_of(label: int) -> tuple[int, int]:
    """The move and the card."""
    return STEPS[label & STEP_BITS]


def move_name(label: int) -> str:
    return (*MOVES, "draw")[step_of(label)[0]]


def step_name(label: int) -> str:
    """`agree`, `guess duck`, `draw rotten`."""
    card = step_of(label)[1]
    return move_name(label) + ("" if card == NO_CARD else f" {CARDS[card]}")
