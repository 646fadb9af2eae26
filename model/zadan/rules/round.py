"""游戏进行 1 to 4: deal, propose, and respond in turn."""

from zadan.rules import clause, reading
from zadan.rules.finish import judge_overtime
from zadan.rules.pieces import (
    AGREE,
    DEAL,
    GUESS,
    NO_CARD,
    NOBODY,
    OVER,
    PROPOSE,
    RESPONDING,
    SWAP,
)
from zadan.rules.pile import call_for_cards, draw, reveal_egg
from zadan.rules.seats import right_of
from zadan.rules.smash import smash_by_agreement, smash_by_guess
from zadan.rules.state import Rules, State, cite


def take_step(game: State, rules: Rules, move: int, seat: int, card: int) -> None:
    """Carry out a step that `legal.refusal` allows."""
    if move == DEAL:
        deal(game, rules)
    elif move == PROPOSE:
        propose(game, rules, seat, card)
    elif move == AGREE:
        agree(game, rules, seat)
    elif move == SWAP:
        swap(game, rules, seat)
    elif move == GUESS:
        guess(game, rules, seat, card)
    else:
        draw(game, rules, card)


def deal(game: State, rules: Rules) -> None:
    """Going right, each seat gets one card."""
    cite(game, clause.DEAL)
    first = game.hammer
    if rules.deal_order == reading.AFTER_HAMMER:
        first = right_of(rules, game.hammer)
    elif rules.deal_order == reading.FROM_SEAT_0:
        first = 0
    call_for_cards(game, rules, first, rules.players)


def propose(game: State, rules: Rules, seat: int, egg: int) -> None:
    """The holder names the egg to smash, and the seat on its right answers first."""
    cite(game, clause.PROPOSE)
    cite(game, clause.PROPOSE_ORDINARY)
    game.proposal = egg
    if game.opener == NOBODY:
        game.opener = seat
    game.phase = RESPONDING
    game.turn = next_to_speak(game, rules, seat)


def agree(game: State, rules: Rules, seat: int) -> None:
    cite(game, clause.AGREE)
    game.last_agreer = seat
    game.earlier_agreer = seat
    pass_turn(game, rules, seat)


def swap(game: State, rules: Rules, seat: int) -> None:
    """Lay your egg face down, draw another, and take the hammer to make a new proposal."""
    cite(game, clause.SWAP)
    game.face_down[seat] = game.eggs[seat]
    game.eggs[seat] = NO_CARD

    cite(game, clause.SWAP_ONCE)
    game.swapped[seat] = True

    cite(game, clause.SWAP_HAMMER)
    game.hammer = seat
    game.proposal = NO_CARD
    game.last_agreer = NOBODY
    call_for_cards(game, rules, seat, 1)


def guess(game: State, rules: Rules, seat: int, egg: int) -> None:
    cite(game, clause.GUESS)
    if egg == game.eggs[seat]:
        smash_by_guess(game, rules, seat)
    else:
        guess_wrong(game, rules, seat)


def guess_wrong(game: State, rules: Rules, seat: int) -> None:
    """A wrong guess costs the penalty, as far as the seat can pay, and the rest of the round."""
    if game.scores[seat] > 0:
        cite(game, clause.GUESS_PENALTY)
    if game.scores[seat] < rules.guess_penalty:
        cite(game, clause.SCORE_FLOOR)
    game.scores[seat] = max(game.scores[seat] - rules.guess_penalty, 0)

    cite(game, clause.GUESS_OUT)
    game.out[seat] = True
    reveal_egg(game, rules, seat)

    if game.overtime and rules.lead_check == reading.AFTER_PENALTY:
        judge_overtime(game, rules)
    if game.phase != OVER:
        pass_turn(game, rules, seat)


def pass_turn(game: State, rules: Rules, seat: int) -> None:
    """When the turn would come back to the holder, the eggs are smashed."""
    game.turn = next_to_speak(game, rules, seat)
    if game.turn == game.hammer:
        smash_by_agreement(game, rules)


def next_to_speak(game: State, rules: Rules, seat: int) -> int:
    """The nearest seat to the right that is not out."""
    cite(game, clause.TURN_ORDER)
    for _ in range(rules.players - 1):
        seat = right_of(rules, seat)
        if not game.out[seat]:
            return seat
    return game.hammer
