"""What one seat may see."""

from zadan.rules.pieces import HIDDEN, KINDS, NO_CARD
from zadan.rules.state import State


def hide_from(view: State, seat: int) -> None:
    """Turn a copy of the state into `seat`'s view of it (clause `hidden-egg`).

    A seat has not been shown the egg that it wears, nor one that it swapped away. The make-up of
    the pile would give those away. Used cards lie face up.
    """
    if view.eggs[seat] != NO_CARD:
        view.eggs[seat] = HIDDEN
    if view.face_down[seat] != NO_CARD:
        view.face_down[seat] = HIDDEN
    for kind in range(KINDS):
        view.pile[kind] = HIDDEN
