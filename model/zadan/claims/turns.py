"""Claims about whose turn it is and what that seat may do, and about the hammer and the swap.

Each is stated both ways round: only permitted moves are made, and every permitted move is legal.
"""

from zadan.claims.claim import Claim
from zadan.claims.history import (
    History,
    Step,
    has_ended,
    is_in_a_round,
    is_right_guess,
    is_wrong_guess,
)
from zadan.rules import clause, reading
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    AGREE,
    CHICKEN,
    DEAL,
    DEALING,
    DRAW,
    DRAWING,
    GUESS,
    KINDS,
    NO_CARD,
    NOBODY,
    OSTRICH,
    OVER,
    PROPOSE,
    PROPOSING,
    RESPONDING,
    SWAP,
    UNLUCKY,
)
from zadan.rules.seats import any_seat
from zadan.rules.state import Rules, State

# `turn-order` and `legal-move`


def is_between(first: int, seat: int, last: int) -> bool:
    """Whether going right from `first` passes `seat` before it comes to `last`."""
    if first < last:
        return first < seat < last
    return first < seat or seat < last


def may_only_agree(game: State, rules: Rules, history: History, seat: int) -> bool:
    """`proposer-ban` and `unlucky-egg=no-egg` can take away both the swap and the guess."""
    if rules.proposer_ban != reading.HOLDER and seat == history.first_proposer:
        return True
    if rules.proposer_ban == reading.EVERY_PROPOSER and history.swaps[seat] > 0:
        return True
    return rules.unlucky_egg == reading.NO_EGG and game.eggs[seat] == NO_CARD


def seats_answer_in_turn(game: State, rules: Rules, history: History) -> bool:
    """The turn is with the first seat to the holder's right that has yet to answer."""
    if game.phase != RESPONDING:
        return True
    if not 0 <= game.turn < rules.players or game.turn == game.hammer or history.missed[game.turn]:
        return False
    for seat in range(rules.players):
        should_have_agreed = is_between(game.hammer, seat, game.turn) and not history.missed[seat]
        if history.agreed[seat] != should_have_agreed:
            return False
    return True


def a_round_ends_when_all_have_answered(game: State, rules: Rules, history: History) -> bool:
    """A round lasts until a guess is right or every seat has answered, and no longer."""
    return has_ended(game) or (game.phase == DEALING) == history.round_over


def an_unopposed_proposal_sticks_if_read_so(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Under `unopposed=stuck`, no round follows one in which every other seat guessed wrong."""
    is_unopposed = is_wrong_guess(before, step) and history.round_over and history.agreer == NOBODY
    return has_ended(after) or not (is_unopposed and rules.unopposed == reading.STUCK)


def only_permitted_moves_are_made(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Only an ordinary egg is proposed, and only the seat whose turn it is responds, as it may."""
    if step.move == DEAL:
        return before.phase == DEALING
    if step.move == PROPOSE:
        is_ordinary = CHICKEN <= step.card <= OSTRICH
        return before.phase == PROPOSING and is_ordinary
    if step.move != AGREE and step.move != SWAP and step.move != GUESS:
        return before.phase == DRAWING
    if before.phase != RESPONDING or step.seat != before.turn:
        return False
    if step.move == SWAP:
        is_opener = step.seat == history.first_proposer
        is_banned = is_opener and rules.proposer_ban != reading.HOLDER
        return not is_banned and before.eggs[step.seat] != NO_CARD
    return step.move == AGREE or may_guess(before, rules, history, step.card)


def may_guess(game: State, rules: Rules, history: History, card: int) -> bool:
    is_an_egg = card != UNLUCKY or rules.unlucky_egg == reading.WORN
    return is_an_egg and not may_only_agree(game, rules, history, game.turn)


def every_permitted_move_is_legal(game: State, rules: Rules, history: History) -> bool:
    """The holder may propose any ordinary egg, and a responder may guess any egg."""
    for card in range(KINDS):
        if game.phase == PROPOSING and card <= OSTRICH:
            if refusal(game, rules, PROPOSE, game.hammer, card) != clause.NONE:
                return False
        elif game.phase == RESPONDING:
            is_refused = refusal(game, rules, GUESS, game.turn, card) != clause.NONE
            if is_refused and may_guess(game, rules, history, card):
                return False
    return True


def only_a_card_is_named_or_drawn(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Where a card may be proposed, guessed or drawn, no other number or move will do."""
    if step.move != PROPOSE and step.move != GUESS and step.move != DRAW:
        return True
    other_move = GUESS if step.move == DRAW else DRAW
    return (
        refusal(before, rules, other_move, before.turn, step.card) != clause.NONE
        and refusal(before, rules, step.move, step.seat, NO_CARD) != clause.NONE
        and refusal(before, rules, step.move, step.seat, KINDS) != clause.NONE
    )


def there_is_a_legal_move(game: State, rules: Rules, history: History) -> bool:
    """Unless the game is over, somebody can deal, propose or agree."""
    if game.phase == OVER or game.phase == DRAWING:  # a draw is the business of `card-to-draw`
        return True
    return (
        refusal(game, rules, DEAL, NOBODY, NO_CARD) == clause.NONE
        or refusal(game, rules, PROPOSE, game.turn, CHICKEN) == clause.NONE
        or refusal(game, rules, AGREE, game.turn, NO_CARD) == clause.NONE
    )


TURN_ORDER = Claim(
    "turn-order",
    always=(
        seats_answer_in_turn,
        a_round_ends_when_all_have_answered,
        every_permitted_move_is_legal,
    ),
    each_step=(
        only_permitted_moves_are_made,
        only_a_card_is_named_or_drawn,
        an_unopposed_proposal_sticks_if_read_so,
    ),
)
LEGAL_MOVE = Claim("legal-move", always=(there_is_a_legal_move,))


# `one-swap-per-round`


def another_has_swapped(rules: Rules, history: History, seat: int) -> bool:
    for other in range(rules.players):
        if other != seat and history.swaps[other] > 0:
            return True
    return False


def nobody_swaps_twice(game: State, rules: Rules, history: History) -> bool:
    """No seat swaps twice in a round. Under `swap-limit=per-table`, no two seats swap."""
    for seat in range(rules.players):
        if not 0 <= history.swaps[seat] <= 1:
            return False
        is_shared = history.swaps[seat] > 0 and another_has_swapped(rules, history, seat)
        if rules.swap_limit == reading.PER_TABLE and is_shared:
            return False
    return True


def a_new_round_restores_the_swap(game: State, rules: Rules, history: History) -> bool:
    """A seat that has not swapped in this round may, unless a reading bars it for another cause."""
    seat = game.turn
    if game.phase != RESPONDING or history.swaps[seat] > 0:
        return True
    if rules.swap_limit == reading.PER_TABLE and another_has_swapped(rules, history, seat):
        return True
    if may_only_agree(game, rules, history, seat):
        return True
    return refusal(game, rules, SWAP, seat, NO_CARD) == clause.NONE


ONE_SWAP_PER_ROUND = Claim(
    "one-swap-per-round", always=(nobody_swaps_twice, a_new_round_restores_the_swap)
)


# `hammer-ownership`


def one_seat_that_is_in_holds_it(game: State, rules: Rules, history: History) -> bool:
    """Exactly one seat holds the hammer, and never one that is out."""
    if not 0 <= game.hammer < rules.players or game.out[game.hammer]:
        return False
    return history.round_over or not history.missed[game.hammer]


def only_the_holder_proposes(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Only the seat that holds the hammer proposes."""
    return step.move != PROPOSE or step.seat == before.hammer


def rightful_holder(before: State, step: Step, rules: Rules, history: History) -> int:
    if step.move == SWAP or is_right_guess(before, step):
        return step.seat
    if not history.round_over:
        return before.hammer
    if history.agreer != NOBODY:
        return history.agreer
    if rules.unopposed_hammer == reading.PASSES_RIGHT:
        return 0 if before.hammer == rules.players - 1 else before.hammer + 1
    if rules.unopposed_hammer == reading.EARLIER_AGREER and history.round_agreer != NOBODY:
        return history.round_agreer
    return before.hammer


def it_moves_only_as_the_rules_say(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """It goes to the swapper, the last agreer or the right guesser, or as `unopposed-hammer` says.

    A game that ends or sticks before the smash leaves it where it is.
    """
    if has_ended(after) and after.hammer == before.hammer:
        return True
    return after.hammer == rightful_holder(before, step, rules, history)


HAMMER_OWNERSHIP = Claim(
    "hammer-ownership",
    always=(one_seat_that_is_in_holds_it,),
    each_step=(only_the_holder_proposes, it_moves_only_as_the_rules_say),
)


# `bookkeeping`: what the state says of the game is what happened, so a step changes no more.


def the_phase_and_turn_are_in_range(game: State, rules: Rules, history: History) -> bool:
    """The phase is a known one, and a seat has the turn exactly while a round is on."""
    if is_in_a_round(game):
        return 0 <= game.turn < rules.players
    return game.turn == NOBODY and (game.phase == DEALING or has_ended(game))


def everyone_is_back_in(game: State, rules: Rules, history: History) -> bool:
    """Between rounds no seat is out."""
    return game.phase != DEALING or not any_seat(rules, game.out)


def swaps_are_marked(game: State, rules: Rules, history: History) -> bool:
    """The seats marked as having swapped are those that have, in this round."""
    for seat in range(rules.players):
        has_swapped = game.phase != DEALING and history.swaps[seat] > 0
        if not has_ended(game) and game.swapped[seat] != has_swapped:
            return False
    return True


def the_opener_is_marked(game: State, rules: Rules, history: History) -> bool:
    """The opener is the round's first proposer."""
    if game.phase == DEALING:
        return game.opener == NOBODY
    return has_ended(game) or game.opener == history.first_proposer


def agreers_are_marked(game: State, rules: Rules, history: History) -> bool:
    """The rules know who agreed last, to this proposal and in this round."""
    if game.phase == DEALING:
        return game.last_agreer == NOBODY and game.earlier_agreer == NOBODY
    return has_ended(game) or (
        game.last_agreer == history.agreer and game.earlier_agreer == history.round_agreer
    )


def ties_are_marked(game: State, rules: Rules, history: History) -> bool:
    """While play goes on, the rules know who is tied, and overtime is on if anyone is."""
    if has_ended(game):
        return True
    for seat in range(rules.players):
        if game.tied[seat] != history.tied[seat]:
            return False
    if game.overtime != any_seat(rules, history.tied):
        return False
    return game.phase == DEALING or game.overtime == history.overtime


def a_proposal_stands_until_a_swap_or_a_smash(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A proposal opens the responses and stays as it was made. Outside them there is none."""
    if step.move == PROPOSE:
        return after.phase == RESPONDING and after.proposal == step.card
    if after.phase == RESPONDING:
        return before.phase == RESPONDING and after.proposal == before.proposal
    return has_ended(after) or after.proposal == NO_CARD


BOOKKEEPING = Claim(
    "bookkeeping",
    always=(
        the_phase_and_turn_are_in_range,
        everyone_is_back_in,
        swaps_are_marked,
        the_opener_is_marked,
        agreers_are_marked,
        ties_are_marked,
    ),
    each_step=(a_proposal_stands_until_a_swap_or_a_smash,),
)
