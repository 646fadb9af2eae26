"""`hidden-cards`: a seat's view has all that the seat may see, and nothing else.

That it has nothing else is non-interference: two states that differ only in unseen cards give the
same view. Each state is compared with one plain twin, so no second symbolic state is needed.
"""

from zadan.claims.cards import is_time_to_reshuffle
from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, is_wrong_guess
from zadan.game.words import MOVES
from zadan.layout import clone
from zadan.rules import clause, reading
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    CHICKEN,
    DEALING,
    GUESS,
    HIDDEN,
    KINDS,
    NO_CARD,
    OVER,
    RESPONDING,
    UNLUCKY,
)
from zadan.rules.state import Rules, State
from zadan.rules.view import hide_from, shows_egg

_MOVES = len(MOVES)


def lie_face_up(game: State, rules: Rules, kind: int) -> int:
    if rules.used_cards == reading.FACE_DOWN:
        return 0
    return game.used[kind] - game.used_unseen[kind]


def plain_twin(game: State, rules: Rules, seat: int) -> State:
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
        twin.used[kind] = lie_face_up(game, rules, kind)
        twin.used_unseen[kind] = 0
    return twin


def seen_by(game: State, rules: Rules, seat: int) -> State:
    view = clone(game)
    hide_from(view, rules, seat)
    return view


def a_view_ignores_unseen_cards(game: State, rules: Rules, history: History) -> bool:
    """A seat's view is the same whatever its own eggs, the pile and the face-down cards are."""
    for seat in range(rules.players):
        twin = plain_twin(game, rules, seat)
        hide_from(twin, rules, seat)
        if seen_by(game, rules, seat) != twin:
            return False
    return True


def the_choices_ignore_unseen_cards(game: State, rules: Rules, history: History) -> bool:
    """What a seat may do tells it nothing about the cards that it has not been shown."""
    seat = game.turn
    if game.phase != RESPONDING:
        return True
    twin = plain_twin(game, rules, seat)
    for card in range(KINDS):
        if is_legal(game, rules, GUESS, card) != is_legal(twin, rules, GUESS, card):
            return False
    for move in range(_MOVES):
        if is_legal(game, rules, move, NO_CARD) != is_legal(twin, rules, move, NO_CARD):
            return False
    return True


def is_legal(game: State, rules: Rules, move: int, card: int) -> bool:
    return refusal(game, rules, move, game.turn, card) == clause.NONE


def is_shown_as_a_back(shown: int, card: int) -> bool:
    return shown == (NO_CARD if card == NO_CARD else HIDDEN)


def a_view_shows_all_the_rest(game: State, rules: Rules, history: History) -> bool:
    """A seat sees the backs of its own cards and of the pile, and all else just as it is."""
    for seat in range(rules.players):
        view = seen_by(game, rules, seat)
        if not is_shown_as_a_back(view.eggs[seat], game.eggs[seat]):
            return False
        if not is_shown_as_a_back(view.face_down[seat], game.face_down[seat]):
            return False
        view.eggs[seat] = game.eggs[seat]
        view.face_down[seat] = game.face_down[seat]
        for kind in range(KINDS):
            if view.pile[kind] != HIDDEN or view.used_unseen[kind] != HIDDEN:
                return False
            if view.used[kind] != lie_face_up(game, rules, kind):
                return False
            view.pile[kind] = game.pile[kind]
            view.used[kind] = game.used[kind]
            view.used_unseen[kind] = game.used_unseen[kind]
        if view != game:
            return False
    return True


def just_the_swapped_eggs_stay_unseen(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Under `swapped-unseen`, a swapped egg is used face down, and stays so until a reshuffle."""
    is_reshuffled = is_time_to_reshuffle(before, step, rules)
    is_hidden = rules.used_cards == reading.SWAPPED_UNSEEN and not is_reshuffled
    for kind in range(KINDS):
        unseen = 0 if is_reshuffled else before.used_unseen[kind]
        for seat in range(rules.players):
            is_cleared = before.face_down[seat] == kind and after.face_down[seat] == NO_CARD
            if is_hidden and is_cleared and kind != UNLUCKY:
                unseen += 1
        if after.used_unseen[kind] != unseen:
            return False
    return True


def the_unseen_eggs_are_used_ones(game: State, rules: Rules, history: History) -> bool:
    """The eggs that stay unseen are among the used cards. Other readings leave none unseen."""
    for kind in range(KINDS):
        most = game.used[kind] if rules.used_cards == reading.SWAPPED_UNSEEN else 0
        if not 0 <= game.used_unseen[kind] <= most:
            return False
    return True


def an_egg_is_shown_just_when_it_comes_off(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A seat sees its egg when it guesses, or the round or the game ends, and at no other time."""
    for seat in range(rules.players):
        is_missed = seat == step.seat and is_wrong_guess(before, step)
        comes_off = is_missed or after.phase in (DEALING, OVER)
        if before.eggs[seat] != NO_CARD and shows_egg(after, step.move, seat) != comes_off:
            return False
    return True


HIDDEN_CARDS = Claim(
    "hidden-cards",
    always=(
        a_view_ignores_unseen_cards,
        the_choices_ignore_unseen_cards,
        a_view_shows_all_the_rest,
        the_unseen_eggs_are_used_ones,
    ),
    each_step=(just_the_swapped_eggs_stay_unseen, an_egg_is_shown_just_when_it_comes_off),
    counts_cards=True,
)
