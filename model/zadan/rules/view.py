"""What one seat may see."""

from zadan.rules import reading
from zadan.rules.pieces import HIDDEN, KINDS, NO_CARD, OVER, SWAP
from zadan.rules.state import Rules, State


def hide_from(view: State, rules: Rules, seat: int) -> None:
    """Turn a copy of the state into `seat`'s view of it (clause `hidden-egg`).

    A seat has not been shown the egg that it wears, nor one that it swapped away. The make-up of
    the pile would give those away.
    """
    if view.eggs[seat] != NO_CARD:
        view.eggs[seat] = HIDDEN
    if view.face_down[seat] != NO_CARD:
        view.face_down[seat] = HIDDEN
    for kind in range(KINDS):
        view.pile[kind] = HIDDEN
        view.used[kind] = used_shown(view, rules, kind)
        view.used_unseen[kind] = HIDDEN


def used_shown(game: State, rules: Rules, kind: int) -> int:
    """How many used cards of this kind anyone may look through (question `used-cards`)."""
    if rules.used_cards == reading.FACE_DOWN:
        return 0
    return game.used[kind] - game.used_unseen[kind]


def shows_egg(after: State, move: int, seat: int) -> bool:
    """Whether the egg that `seat` wore before this move has come off face up, for all to see.

    It does at a guess and at the end of a round or of the game, but not at a swap.
    """
    return move != SWAP and (after.eggs[seat] == NO_CARD or after.phase == OVER)
