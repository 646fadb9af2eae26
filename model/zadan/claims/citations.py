"""`right-clause`: the clauses that messages name, and that every count of coverage rests on."""

from zadan.claims.cards import is_put_aside, is_time_to_reshuffle, needs_a_card
from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, is_right_guess, is_wrong_guess, several_seats
from zadan.layout import clone
from zadan.rules import clause, reading
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    AGREE,
    CHICKEN,
    DEAL,
    DEALING,
    DRAW,
    GUESS,
    NO_CARD,
    NOBODY,
    OSTRICH,
    OVER,
    PROPOSE,
    RAINBOW,
    RESPONDING,
    ROTTEN,
    STUCK,
    SWAP,
    UNLUCKY,
)
from zadan.rules.setup import set_up
from zadan.rules.state import Rules, State


def cites(game: State, number: int, applies: bool) -> bool:
    return (number in game.cited) == applies


def a_move_cites_its_clauses(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A move cites its own clauses, and those of no other move."""
    is_right = is_right_guess(before, step)
    is_wrong = is_wrong_guess(before, step)
    has_points = is_wrong and before.scores[step.seat] > 0
    falls_short = is_wrong and before.scores[step.seat] < rules.guess_penalty
    return (
        cites(after, clause.DEAL, step.move == DEAL)
        and cites(after, clause.PROPOSE, step.move == PROPOSE)
        and cites(after, clause.PROPOSE_ORDINARY, step.move == PROPOSE)
        and cites(after, clause.AGREE, step.move == AGREE)
        and cites(after, clause.SWAP, step.move == SWAP)
        and cites(after, clause.SWAP_ONCE, step.move == SWAP)
        and cites(after, clause.SWAP_HAMMER, step.move == SWAP)
        and cites(after, clause.GUESS, step.move == GUESS)
        and cites(after, clause.GUESS_RIGHT, is_right)
        and cites(after, clause.GUESS_HAMMER, is_right)
        and cites(after, clause.GUESS_OUT, is_wrong)
        and cites(after, clause.GUESS_PENALTY, has_points)
        and cites(after, clause.SCORE_FLOOR, falls_short)
        and (after.phase != RESPONDING or clause.TURN_ORDER in after.cited)
    )


def a_card_cites_its_clauses(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A draw, a reshuffle and the unlucky egg each cite their clause."""
    runs_dry = needs_a_card(before, step, rules) and after.phase == STUCK
    is_laid_down = after.unlucky != NOBODY and after.unlucky != before.unlucky
    meets_unlucky = is_laid_down or (step.move == DRAW and step.card == UNLUCKY)
    return (
        cites(after, clause.DRAW, step.move == DRAW or runs_dry)
        and cites(after, clause.HIDDEN_EGG, step.move == DRAW and not is_put_aside(step, rules))
        and cites(after, clause.RESHUFFLE, is_time_to_reshuffle(before, step, rules))
        and cites(after, clause.UNLUCKY_EGG, meets_unlucky)
    )


def is_worn(game: State, rules: Rules, least: int, most: int, but_by: int) -> bool:
    for seat in range(rules.players):
        if seat != but_by and least <= game.eggs[seat] <= most:
            return True
    return False


def the_end_of_a_round_cites_its_clauses(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A round that ends cites the smash, each kind of egg in it, and how the finish was judged."""
    if after.phase == OVER:
        is_sole_win = not before.overtime and not several_seats(rules, after.winners)
        return cites(after, clause.WIN, is_sole_win)
    if after.phase != DEALING:
        return True
    is_right = is_right_guess(before, step)
    is_agreed = not is_right and history.agreer != NOBODY
    is_unopposed = not is_right and history.agreer == NOBODY
    is_smash = is_agreed or (is_unopposed and rules.unopposed == reading.SMASH)
    guesser = step.seat if step.move == GUESS else NOBODY
    has_rainbow = is_worn(before, rules, RAINBOW, RAINBOW, guesser)
    has_rotten = is_worn(before, rules, ROTTEN, ROTTEN, guesser)
    has_ordinary = is_worn(before, rules, CHICKEN, OSTRICH, guesser)
    return (
        clause.ROUND_END in after.cited
        and cites(after, clause.SMASH, is_smash)
        and cites(after, clause.SMASH_RAINBOW, is_smash and has_rainbow)
        and cites(after, clause.SMASH_ROTTEN, is_smash and has_rotten)
        and cites(after, clause.SMASH_ORDINARY, is_smash and has_ordinary)
        and cites(after, clause.GUESS_RAINBOW, is_right and has_rainbow)
        and cites(after, clause.SMASH_HAMMER, is_agreed)
        and cites(after, clause.UNOPPOSED, is_unopposed)
        and cites(after, clause.UNOPPOSED_HAMMER, is_unopposed)
        and cites(after, clause.TARGET, not before.overtime)
        and cites(after, clause.OVERTIME, before.overtime)
        and cites(after, clause.TIE, after.overtime and not before.overtime)
    )


def setting_up_cites_its_clauses(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Setting up cites the deck, the seats and the first hammer."""
    if step.move != DEAL:
        return True
    game = clone(after)
    set_up(game, rules, 0)
    cites_the_table = clause.DECK in game.cited and clause.SEATS in game.cited
    return cites_the_table and clause.FIRST_HAMMER in game.cited


def a_move_out_of_turn_is_told_why(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A seat that is out is told so, the holder that it is barred, and any other to wait.

    The seat in turn may always agree, so looking at those steps looks at every such state.
    """
    if step.move != AGREE:
        return True
    for seat in range(-1, rules.players + 1):
        is_out = 0 <= seat < rules.players and history.missed[seat]
        for_agreeing = clause.GUESS_OUT if is_out else clause.TURN_ORDER
        for_swapping = clause.PROPOSER_BAN if seat == before.hammer else for_agreeing
        if seat != before.turn and (
            refusal(before, rules, AGREE, seat, NO_CARD) != for_agreeing
            or refusal(before, rules, SWAP, seat, NO_CARD) != for_swapping
        ):
            return False
    return True


RIGHT_CLAUSE = Claim(
    "right-clause",
    each_step=(
        a_move_cites_its_clauses,
        a_card_cites_its_clauses,
        the_end_of_a_round_cites_its_clauses,
        setting_up_cites_its_clauses,
        a_move_out_of_turn_is_told_why,
    ),
    counts_cards=True,
)
