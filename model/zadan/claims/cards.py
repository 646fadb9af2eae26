"""Claims about the cards: none is lost, each is drawn by the right seat, and moves by the rules.

`deck-conservation` counts every kind in every place that `State` has. `card-moves` and `reshuffles`
say what lies at each seat and in the pile, so the rest must be the used cards.
"""

from zadan.claims.claim import Claim
from zadan.claims.fresh_table import is_bare
from zadan.claims.history import History, Step, has_ended, is_wrong_guess
from zadan.claims.places import cards_at_no_seat, cards_at_seat, is_overdrawn
from zadan.claims.turns import is_between
from zadan.rules import clause, reading
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    DEAL,
    DEALING,
    DRAW,
    DRAWING,
    GUESS,
    KINDS,
    NO_CARD,
    NOBODY,
    PROPOSING,
    STUCK,
    SWAP,
    UNLUCKY,
)
from zadan.rules.state import Rules, State

# `deck-conservation`


def cards_of_kind(game: State, rules: Rules, kind: int) -> int:
    count = cards_at_no_seat(game, kind)
    if kind == UNLUCKY and game.unlucky != NOBODY:
        count += 1
    for seat in range(rules.players):
        count += cards_at_seat(game, seat, kind)
    return count


def every_card_is_somewhere(game: State, rules: Rules, history: History) -> bool:
    """Each kind of egg keeps its count, across all the places where a card can be."""
    for kind in range(KINDS):
        if kind != UNLUCKY and cards_of_kind(game, rules, kind) != rules.deck[kind]:
            return False
    return True


def the_unlucky_egg_is_somewhere(game: State, rules: Rules, history: History) -> bool:
    """The unlucky egg, if the deck has one, is in exactly one place."""
    return cards_of_kind(game, rules, UNLUCKY) == rules.deck[UNLUCKY]


def no_heap_is_overdrawn(game: State, rules: Rules, history: History) -> bool:
    """No heap, such as the pile or the used cards, holds less than none of a kind."""
    for kind in range(KINDS):
        if is_overdrawn(game, kind):
            return False
    return True


DECK_CONSERVATION = Claim(
    "deck-conservation",
    always=(every_card_is_somewhere, the_unlucky_egg_is_somewhere, no_heap_is_overdrawn),
    counts_cards=True,
)


# `card-to-draw`


def a_card_that_is_owed_can_be_drawn(game: State, rules: Rules, history: History) -> bool:
    """While a seat waits for a card, the pile has one, and any card in it may be the next."""
    if game.phase != DRAWING:
        return True
    found = False
    for kind in range(KINDS):
        if (refusal(game, rules, DRAW, NOBODY, kind) == clause.NONE) != (game.pile[kind] > 0):
            return False
        found = found or game.pile[kind] > 0
    return found


def the_deck_never_runs_dry(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """No game sticks for want of a card: only an unopposed proposal can stop it."""
    if after.phase != STUCK:
        return True
    is_unopposed = step.move == GUESS and history.round_over and history.agreer == NOBODY
    return is_unopposed and rules.unopposed == reading.STUCK


CARD_TO_DRAW = Claim(
    "card-to-draw",
    always=(a_card_that_is_owed_can_be_drawn,),
    each_step=(the_deck_never_runs_dry,),
    counts_cards=True,
)


# `deal-order`


def is_right_of(rules: Rules, seat: int, neighbour: int) -> bool:
    return seat == (0 if neighbour == rules.players - 1 else neighbour + 1)


def must_draw_again(step: Step, rules: Rules) -> bool:
    return step.card == UNLUCKY and rules.unlucky_egg == reading.REDRAW


def needs_a_card(before: State, step: Step, rules: Rules) -> bool:
    """Whether some seat waits for a card after this step."""
    if step.move == DRAW:
        return before.cards_owed > 1 or must_draw_again(step, rules)
    return step.move == DEAL or step.move == SWAP


def the_right_seat_draws_first(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A deal owes each seat a card, from where `deal-order` says. A swap owes the swapper one."""
    if after.phase == STUCK or (step.move != DEAL and step.move != SWAP):
        return True
    if after.phase != DRAWING:
        return False
    if step.move == SWAP:
        return after.turn == step.seat and after.cards_owed == 1
    if rules.deal_order == reading.AFTER_HAMMER:
        starts_right = is_right_of(rules, after.turn, before.hammer)
    else:
        starts_right = after.turn == (
            before.hammer if rules.deal_order == reading.FROM_HAMMER else 0
        )
    return starts_right and after.cards_owed == rules.players


def cards_go_round_to_the_right(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """The next card is a redraw, or for the seat on the right. Then the holder proposes."""
    if step.move != DRAW:
        return True
    if not needs_a_card(before, step, rules):
        return after.phase == PROPOSING and after.turn == before.hammer
    if after.phase != DRAWING:
        return after.phase == STUCK
    if must_draw_again(step, rules):
        return after.turn == before.turn and after.cards_owed == before.cards_owed
    return is_right_of(rules, after.turn, before.turn) and after.cards_owed == before.cards_owed - 1


DEAL_ORDER = Claim(
    "deal-order", each_step=(the_right_seat_draws_first, cards_go_round_to_the_right)
)


# Lemmas on how many cards the heaps hold, which a solver is slow to find by itself.


def is_owed_a_card(game: State, rules: Rules, seat: int) -> bool:
    """A deal is owed to each seat from the turn on; a swap only to the seat that has the turn."""
    if game.phase != DRAWING:
        return False
    end = game.turn + game.cards_owed
    if end >= rules.players:
        end -= rules.players
    return seat == game.turn or is_between(game.turn, seat, end)


def room_at(game: State, rules: Rules, seat: int) -> int:
    """A seat holds one card, and one more after a swap, less any that it awaits."""
    return (2 if game.swapped[seat] else 1) - (1 if is_owed_a_card(game, rules, seat) else 0)


def no_seat_holds_too_many(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """When cards are called for, no seat holds more eggs than it has room for."""
    if step.move not in (DEAL, SWAP, DRAW):
        return True
    for seat in range(rules.players):
        held = 0
        for kind in range(KINDS):
            if kind != UNLUCKY:
                held += cards_at_seat(before, seat, kind)
        if held > room_at(before, rules, seat):
            return False
    return True


def the_heaps_hold_the_rest(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """When cards are called for, the pile and the used cards hold all the other eggs."""
    if step.move not in (DEAL, SWAP, DRAW):
        return True
    elsewhere = 0
    for kind in range(KINDS):
        if kind != UNLUCKY:
            elsewhere += rules.deck[kind] - before.pile[kind] - before.used[kind]
    for seat in range(rules.players):
        elsewhere -= room_at(before, rules, seat)
    return elsewhere <= 0


def the_heaps_hold_no_more_than_the_deck(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """When cards are called for, the pile and the used cards have no more of a kind than exist."""
    if step.move not in (DEAL, SWAP, DRAW):
        return True
    for kind in range(KINDS):
        if max(cards_at_no_seat(before, kind), cards_at_no_seat(after, kind)) > rules.deck[kind]:
            return False
    return True


CARD_COUNTS = Claim(
    "card-counts",
    each_step=(
        no_seat_holds_too_many,
        the_heaps_hold_the_rest,
        the_heaps_hold_no_more_than_the_deck,
    ),
    counts_cards=True,
)


# `card-moves` and `reshuffles`


def cards_left(before: State, step: Step, kind: int) -> int:
    return before.pile[kind] - (1 if step.move == DRAW and step.card == kind else 0)


def is_time_to_reshuffle(before: State, step: Step, rules: Rules) -> bool:
    for kind in range(KINDS):
        if cards_left(before, step, kind) > 0:
            return False
    is_eager = step.move == DRAW and rules.reshuffle_time == reading.WHEN_EMPTY
    return is_eager or needs_a_card(before, step, rules)


def is_put_aside(step: Step, rules: Rules) -> bool:
    return step.move == DRAW and step.card == UNLUCKY and rules.unlucky_egg != reading.WORN


def the_round_goes_on(after: State) -> bool:
    return after.phase != DEALING and not has_ended(after)


def eggs_come_and_go_by_the_rules(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """In a round, a seat's egg changes only when it draws one, swaps it or guesses it wrong."""
    if not the_round_goes_on(after):
        return True
    for seat in range(rules.players):
        egg = before.eggs[seat]
        if step.move == DRAW and seat == before.turn and not is_put_aside(step, rules):
            egg = step.card
        elif seat == step.seat and (step.move == SWAP or is_wrong_guess(before, step)):
            egg = NO_CARD
        if after.eggs[seat] != egg:
            return False
    return True


def eggs_that_come_off_lie_at_the_seat(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A swapped egg lies face down, and a missed one revealed, for as long as the reading says."""
    if not the_round_goes_on(after):
        return True
    takes_face_down = rules.reshuffle_cards == reading.FACE_DOWN_TOO
    is_gathered = takes_face_down and is_time_to_reshuffle(before, step, rules)
    is_kept = rules.reshuffle_cards == reading.EARLIER_ROUNDS and is_wrong_guess(before, step)
    for seat in range(rules.players):
        egg = before.eggs[seat]
        is_mover = seat == step.seat
        face_down = egg if is_mover and step.move == SWAP else before.face_down[seat]
        if after.face_down[seat] != (NO_CARD if is_gathered else face_down):
            return False
        if after.revealed[seat] != (egg if is_mover and is_kept else before.revealed[seat]):
            return False
    return True


def a_round_ends_with_a_bare_table(game: State, rules: Rules, history: History) -> bool:
    """Between rounds no card is worn, face down or revealed."""
    for seat in range(rules.players):
        if game.phase == DEALING and not is_bare(game, seat):
            return False
    return True


def has_the_unlucky_egg(game: State, seat: int) -> bool:
    return cards_at_seat(game, seat, UNLUCKY) > 0 or game.unlucky == seat


def the_unlucky_egg_stays_with_who_drew_it(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Only the seat that drew the unlucky egg has it, worn or lying in front of it."""
    for seat in range(rules.players):
        draws_it = step.move == DRAW and step.card == UNLUCKY and seat == before.turn
        if has_the_unlucky_egg(after, seat) and not (draws_it or has_the_unlucky_egg(before, seat)):
            return False
    return True


def the_pile_is_reshuffled_only_when_it_runs_out(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """The pile loses just the card drawn. When it runs out, it takes every used card back.

    So it does the unlucky egg, if that lies in front of a seat. `reshuffle-time` says when.
    """
    is_reshuffled = is_time_to_reshuffle(before, step, rules)
    for kind in range(KINDS):
        if is_reshuffled and after.used[kind] != 0:
            return False
        if not is_reshuffled and after.pile[kind] != cards_left(before, step, kind):
            return False
    return not is_reshuffled or after.unlucky == NOBODY


def play_sticks_just_when_no_card_is_left(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A seat goes without a card just when neither the pile nor a reshuffle has one for it."""
    if not needs_a_card(before, step, rules):
        return True
    has_a_card = after.pile[UNLUCKY] > 0 and rules.unlucky_egg != reading.REDRAW
    for kind in range(KINDS):
        if kind != UNLUCKY:
            has_a_card = has_a_card or after.pile[kind] > 0 or after.used[kind] > 0
    if rules.reshuffle_cards == reading.FACE_DOWN_TOO:
        for seat in range(rules.players):
            has_a_card = has_a_card or after.face_down[seat] != NO_CARD
    return has_a_card == (after.phase != STUCK)


CARD_MOVES = Claim(
    "card-moves",
    always=(a_round_ends_with_a_bare_table,),
    each_step=(
        eggs_come_and_go_by_the_rules,
        eggs_that_come_off_lie_at_the_seat,
        the_unlucky_egg_stays_with_who_drew_it,
    ),
    counts_cards=True,
)
RESHUFFLES = Claim(
    "reshuffles",
    each_step=(the_pile_is_reshuffled_only_when_it_runs_out, play_sticks_just_when_no_card_is_left),
    counts_cards=True,
)
