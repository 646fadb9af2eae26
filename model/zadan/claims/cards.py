"""`card-moves` and `reshuffles`

They say what lies at each seat and in the pile. By `deck-conservation`, the rest are used cards.
"""

from zadan.claims.claim import Claim
from zadan.claims.dealing import needs_a_card
from zadan.claims.fresh_table import is_bare
from zadan.claims.history import History, Step, has_ended, is_wrong_guess
from zadan.rules import reading
from zadan.rules.pieces import DEALING, DRAW, KINDS, NO_CARD, NOBODY, STUCK, SWAP, UNLUCKY
from zadan.rules.state import Rules, State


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
    is_off = game.face_down[seat] == UNLUCKY or game.revealed[seat] == UNLUCKY
    return is_off or game.eggs[seat] == UNLUCKY or game.unlucky == seat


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
    for kind in range(UNLUCKY):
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
