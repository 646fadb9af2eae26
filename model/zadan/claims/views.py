"""`hidden-cards`"""

from zadan.claims.claim import Claim
from zadan.claims.history import History
from zadan.layout import clone
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import CHICKEN, GUESS, HIDDEN, KINDS, NO_CARD, RESPONDING, SWAP
from zadan.rules.state import Rules, State
from zadan.rules.view import hide_from


def plain_twin(game: State, seat: int) -> State:
    """The state with every card that `seat` has not been shown replaced by a fixed one.

    Two states that differ only in such cards have the same twin. So if each looks to the seat as
    its twin does, they look alike.
    """
    twin = clone(game)
    if twin.eggs[seat] != NO_CARD:
        twin.eggs[seat] = CHICKEN
    if twin.face_down[seat] != NO_CARD:
        twin.face_down[seat] = CHICKEN
    for kind in range(KINDS):
        twin.pile[kind] = 1
    return twin


def seen_by(game: State, seat: int) -> State:
    view = clone(game)
    hide_from(view, seat)
    return view


def a_view_ignores_unseen_cards(game: State, rules: Rules, history: History) -> bool:
    """A seat's view is the same whatever it wears or swapped away, and whatever is in the pile."""
    for seat in range(rules.players):
        if seen_by(game, seat) != seen_by(plain_twin(game, seat), seat):
            return False
    return True


def the_choices_ignore_unseen_cards(game: State, rules: Rules, history: History) -> bool:
    """What a seat may do tells it nothing about the cards that it has not been shown."""
    seat = game.turn
    if game.phase != RESPONDING:
        return True
    twin = plain_twin(game, seat)
    for card in range(KINDS):
        if is_legal(game, rules, GUESS, card) != is_legal(twin, rules, GUESS, card):
            return False
    return is_legal(game, rules, SWAP, NO_CARD) == is_legal(twin, rules, SWAP, NO_CARD)


def is_legal(game: State, rules: Rules, move: int, card: int) -> bool:
    return refusal(game, rules, move, game.turn, card) == clause.NONE


def is_shown_as_a_back(shown: int, card: int) -> bool:
    return shown == (NO_CARD if card == NO_CARD else HIDDEN)


def a_view_shows_all_the_rest(game: State, rules: Rules, history: History) -> bool:
    """A seat sees the backs of its own cards and of the pile, and all else just as it is."""
    for seat in range(rules.players):
        view = seen_by(game, seat)
        if not is_shown_as_a_back(view.eggs[seat], game.eggs[seat]):
            return False
        if not is_shown_as_a_back(view.face_down[seat], game.face_down[seat]):
            return False
        view.eggs[seat] = game.eggs[seat]
        view.face_down[seat] = game.face_down[seat]
        for kind in range(KINDS):
            if view.pile[kind] != HIDDEN:
                return False
            view.pile[kind] = game.pile[kind]
        if view != game:
            return False
    return True


HIDDEN_CARDS = Claim(
    "hidden-cards",
    always=(
        a_view_ignores_unseen_cards,
        the_choices_ignore_unseen_cards,
        a_view_shows_all_the_rest,
    ),
    counts_cards=True,
)
