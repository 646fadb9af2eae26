"""`deck-conservation`"""

from zadan.claims.claim import Claim
from zadan.claims.history import History
from zadan.rules.pieces import KINDS, NOBODY, UNLUCKY
from zadan.rules.state import Rules, State


def cards_at_seat(game: State, seat: int, kind: int) -> int:
    count = 0
    if game.eggs[seat] == kind:
        count += 1
    if game.face_down[seat] == kind:
        count += 1
    if game.revealed[seat] == kind:
        count += 1
    return count


def cards_of_kind(game: State, rules: Rules, kind: int) -> int:
    count = game.pile[kind] + game.used[kind]
    if kind == UNLUCKY and game.unlucky != NOBODY:
        count += 1
    for seat in range(rules.players):
        count += cards_at_seat(game, seat, kind)
    return count


def every_card_is_somewhere(game: State, rules: Rules, history: History) -> bool:
    """Each kind of egg keeps its count, across all the places where a card can be."""
    for kind in range(UNLUCKY):
        if cards_of_kind(game, rules, kind) != rules.deck[kind]:
            return False
    return True


def the_unlucky_egg_is_somewhere(game: State, rules: Rules, history: History) -> bool:
    """The unlucky egg, if the deck has one, is in exactly one place."""
    return cards_of_kind(game, rules, UNLUCKY) == rules.deck[UNLUCKY]


def no_heap_is_overdrawn(game: State, rules: Rules, history: History) -> bool:
    """Neither the pile nor the used cards hold less than none of a kind."""
    for kind in range(KINDS):
        if game.pile[kind] < 0 or game.used[kind] < 0:
            return False
    return True


DECK_CONSERVATION = Claim(
    "deck-conservation",
    always=(every_card_is_somewhere, the_unlucky_egg_is_somewhere, no_heap_is_overdrawn),
    counts_cards=True,
)
