"""Who may do what, and which clause says no."""

from zadan.rules import clause, reading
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
    PROPOSE,
    PROPOSING,
    RESPONDING,
    ROTTEN,
    SWAP,
    UNLUCKY,
    is_ordinary,
)
from zadan.rules.seats import any_seat
from zadan.rules.state import Rules, State


def refusal(game: State, rules: Rules, move: int, seat: int, card: int) -> int:
    """The clause that forbids this step, or `clause.NONE` if it is legal.

    A deal and a draw have no `seat`; a deal, an agreement and a swap have no `card`.
    """
    if game.phase == DEALING:
        return clause.NONE if move == DEAL else clause.DEAL
    if game.phase == DRAWING:
        in_pile = move == DRAW and 0 <= card < KINDS and game.pile[card] > 0
        return clause.NONE if in_pile else clause.DRAW
    if game.phase == PROPOSING:
        return refusal_to_propose(game, move, seat, card)
    if game.phase == RESPONDING:
        return refusal_to_respond(game, rules, move, seat, card)
    return clause.GAME_OVER


def refusal_to_propose(game: State, move: int, seat: int, egg: int) -> int:
    """Nothing happens until the hammer's holder names an ordinary egg."""
    if move != PROPOSE or seat != game.hammer:
        return clause.PROPOSE
    return clause.NONE if is_ordinary(egg) else clause.PROPOSE_ORDINARY


def refusal_to_respond(game: State, rules: Rules, move: int, seat: int, egg: int) -> int:
    """The seat whose turn it is may always agree, and may usually swap or guess."""
    if move != AGREE and move != SWAP and move != GUESS:
        return clause.MUST_CHOOSE
    if seat != game.turn:
        if 0 <= seat < rules.players and game.out[seat]:
            return clause.GUESS_OUT
        return clause.PROPOSER_BAN if seat == game.hammer and move != AGREE else clause.TURN_ORDER
    if move == AGREE:
        return clause.NONE
    if move == SWAP and has_no_swap_left(game, rules, seat):
        return clause.SWAP_ONCE
    if is_banned_proposer(game, rules, seat):
        return clause.PROPOSER_BAN
    if game.eggs[seat] == NO_CARD:
        return clause.UNLUCKY_EGG
    if move == GUESS and not can_be_worn(rules, egg):
        return clause.GUESS
    return clause.NONE


def has_no_swap_left(game: State, rules: Rules, seat: int) -> bool:
    if rules.swap_limit == reading.PER_TABLE:
        return any_seat(rules, game.swapped)
    return game.swapped[seat]


def is_banned_proposer(game: State, rules: Rules, seat: int) -> bool:
    """Whether the ban on swapping and guessing outlasts this seat's hold on the hammer."""
    if rules.proposer_ban == reading.OPENER:
        return seat == game.opener
    if rules.proposer_ban == reading.EVERY_PROPOSER:
        return seat == game.opener or game.swapped[seat]
    return False


def can_be_worn(rules: Rules, card: int) -> bool:
    """The six eggs, and under one reading the unlucky egg as a seventh."""
    return CHICKEN <= card <= ROTTEN or (card == UNLUCKY and rules.unlucky_egg == reading.WORN)
