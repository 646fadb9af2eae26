"""`turn-order` and `legal-move`"""

from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, has_ended, is_wrong_guess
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
from zadan.rules.state import Rules, State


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
