"""`win-stays-reachable`, by the plan of `winning_plan` and a ranking function.

The rank has three parts, compared as words are in a dictionary: the points that the seats lack,
until one that counts has the target; `rounds_to_lose`; and the rank of `round-ends`. All three are
bounded, and each step of the plan lowers the rank or wins, whatever is drawn.
"""

from zadan.claims.claim import Claim
from zadan.claims.counting import is_owed_a_card
from zadan.claims.draws import CARD_TO_DRAW
from zadan.claims.history import History, Step, has_ended, several_seats
from zadan.claims.rounds import ROUND_ENDS
from zadan.claims.turns import there_is_a_legal_move
from zadan.claims.winning_plan import is_a_contender, is_sure_to_work, planned_guess, score_to_match
from zadan.rules import clause, reading
from zadan.rules.finish import target
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    AGREE,
    DEALING,
    DRAWING,
    GUESS,
    NO_CARD,
    NOBODY,
    PROPOSING,
    RESPONDING,
    UNLUCKY,
)
from zadan.rules.pile import pile_size
from zadan.rules.seats import any_seat
from zadan.rules.state import Rules, State


def is_a_fair_start(game: State, rules: Rules) -> bool:
    """A deal is due or under way, and has left no seat without an egg so far."""
    if game.phase != DRAWING:
        return game.phase == DEALING
    for seat in range(rules.players):
        lacks_an_egg = game.eggs[seat] == NO_CARD and not is_owed_a_card(game, rules, seat)
        if lacks_an_egg or game.out[seat] or game.swapped[seat]:
            return False
    return game.opener == NOBODY


def rounds_to_lose(game: State, rules: Rules, top: int) -> int:
    """The most rounds, this one included, that can end before the plan works."""
    if (game.phase == PROPOSING or game.phase == RESPONDING) and is_sure_to_work(game, rules, top):
        return 0
    for seat in range(rules.players):
        if seat != game.hammer and is_a_contender(game, rules, seat, top):
            return rounds_lost_to_the_cards(game, rules)
    return 5  # the holder leads alone, and cannot guess


def rounds_lost_to_the_cards(game: State, rules: Rules) -> int:
    """Under `unlucky-egg=no-egg` any deal can spoil the plan, but then the egg is out of the pile.

    It can be back twice, with a short pile. The third pile is long, if there are two eggs a seat.
    """
    is_spoiled = not is_a_fair_start(game, rules)
    if rules.unlucky_egg != reading.NO_EGG or any_seat(rules, game.swapped):
        return 4 if is_spoiled else 0
    owed = rules.players if game.phase == DEALING else 0
    spare = pile_size(game) - (game.cards_owed if game.phase == DRAWING else owed)
    is_in_the_pile = game.pile[UNLUCKY] > 0
    if is_spoiled and is_in_the_pile:
        return 3 if spare > rules.players else 4
    if is_spoiled or is_in_the_pile:
        return 1 if spare >= rules.players else 2 if spare > 0 else 3
    return 0 if spare >= 0 else 1


def is_planned(game: State, step: Step, rules: Rules) -> bool:
    """Any deal, draw or proposal will do."""
    if game.phase != RESPONDING:
        return True
    guess = planned_guess(game, rules)
    return step.move == (AGREE if guess == NO_CARD else GUESS) and step.card == guess


def overtime_is_among_several(game: State, rules: Rules, history: History) -> bool:
    """In overtime, at least two seats are tied."""
    return not game.overtime or several_seats(rules, game.tied)


def an_agreement_has_an_agreer(game: State, rules: Rules, history: History) -> bool:
    """If any seat has agreed to the proposal, one has agreed last."""
    return history.agreer != NOBODY or not any_seat(rules, history.agreed)


def the_plan_is_legal(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """The seat in turn may respond as the plan says."""
    if after.phase != RESPONDING:
        return True
    guess = planned_guess(after, rules)
    move = AGREE if guess == NO_CARD else GUESS
    return refusal(after, rules, move, after.turn, guess) == clause.NONE


def the_plan_lowers_the_rank(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """No step of the plan raises the first two parts of the rank, and each round lowers them."""
    if has_ended(after) or not is_planned(before, step, rules):
        return True
    old_top = score_to_match(before, rules)
    new_top = score_to_match(after, rules)
    if (old_top > 0) != (new_top > 0):
        return new_top > 0
    if old_top == 0:
        lacks_less = False
        for seat in range(rules.players):
            if after.scores[seat] < before.scores[seat]:
                return False
            gains = after.scores[seat] > before.scores[seat]
            lacks_less = lacks_less or (gains and before.scores[seat] < target(rules))
        if lacks_less:
            return True
    old = rounds_to_lose(before, rules, old_top)
    new = rounds_to_lose(after, rules, new_top)
    return new < old if after.phase == DEALING else new <= old


WINNING_PLAN = Claim(
    "winning-plan",
    always=(overtime_is_among_several, an_agreement_has_an_agreer),
    each_step=(the_plan_is_legal, the_plan_lowers_the_rank),
    counts_cards=True,
)
# A game in which this plan fails leaves room for a better one, so it refutes nothing.
WIN_STAYS_REACHABLE = Claim(
    "win-stays-reachable",
    always=(there_is_a_legal_move,),
    rests_on=(CARD_TO_DRAW, ROUND_ENDS, WINNING_PLAN),
    counts_cards=True,
)
