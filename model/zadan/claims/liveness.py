"""Claims that play makes progress: every round ends, and a win stays within reach.

Each is proved by a ranking function: whole numbers, compared as words are in a dictionary, that are
bounded below and that every step lowers. That turns a claim about the future into one about steps.
"""

from zadan.claims.cards import CARD_TO_DRAW, is_owed_a_card
from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, has_ended, is_in_a_round, several_seats
from zadan.claims.turns import is_between, there_is_a_legal_move
from zadan.rules import clause, reading
from zadan.rules.finish import is_in_the_running, target, top_score
from zadan.rules.legal import is_banned_proposer, refusal
from zadan.rules.pieces import (
    AGREE,
    CHICKEN,
    DEALING,
    DRAWING,
    DUCK,
    GUESS,
    KINDS,
    NO_CARD,
    NOBODY,
    PROPOSING,
    RAINBOW,
    RESPONDING,
    UNLUCKY,
)
from zadan.rules.pile import pile_size
from zadan.rules.seats import any_seat
from zadan.rules.state import Rules, State

# `round-ends`. The rank is the swaps, stages, seats and redraws that are left.


def swaps_left(game: State, rules: Rules) -> int:
    count = 0
    for seat in range(rules.players):
        if not game.swapped[seat]:
            count += 1
    return count


def stages_left(game: State) -> int:
    if game.phase == DRAWING:
        return 2
    return 1 if game.phase == PROPOSING else 0


def seats_left(game: State, rules: Rules) -> int:
    """The seats that have yet to draw, or that the turn has yet to pass."""
    if game.phase != RESPONDING:
        return game.cards_owed
    if game.turn <= game.hammer:
        return game.hammer - game.turn
    return game.hammer - game.turn + rules.players


def redraws_left(game: State) -> int:
    """One draw can meet the unlucky egg twice, if it was the pile's last card."""
    if game.pile[UNLUCKY] == 0:
        return 0
    for kind in range(KINDS):
        if kind != UNLUCKY and game.pile[kind] > 0:
            return 1
    return 2


def each_step_lowers_the_rank(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Each step within a round lowers the rank: swaps, stages, seats and redraws left."""
    if not is_in_a_round(before) or not is_in_a_round(after):
        return True
    if swaps_left(after, rules) != swaps_left(before, rules):
        return swaps_left(after, rules) < swaps_left(before, rules)
    if stages_left(after) != stages_left(before):
        return stages_left(after) < stages_left(before)
    if seats_left(after, rules) != seats_left(before, rules):
        return 0 <= seats_left(after, rules) < seats_left(before, rules)
    return redraws_left(after) < redraws_left(before)


ROUND_ENDS = Claim("round-ends", each_step=(each_step_lowers_the_rank,), counts_cards=True)


# A plan by which the whole table forces a win, and the states in which it is sure to work.
#
# The plan is to guess right. Until a score that counts has the target, any seat in the running does
# so, and the scores rise. From then on a leader does, and so leads alone. If the reward is only 1,
# a leader that wears a rainbow would keep level, so the other leaders guess wrong and leave it the
# win.
#
# The plan is only evidence, so it may read the rules' own flags and call their functions.


def score_to_match(game: State, rules: Rules) -> int:
    """The top score once it has reached the target, and 0 until then."""
    top = top_score(game, rules)
    return top if top >= target(rules) else 0


def is_a_contender(game: State, rules: Rules, seat: int, top: int) -> bool:
    """Whether a right guess by this seat would bring a win nearer."""
    return is_in_the_running(game, rules, seat) and game.scores[seat] >= top


def is_yet_to_guess(game: State, rules: Rules, seat: int) -> bool:
    is_to_come = seat == game.turn or is_between(game.turn, seat, game.hammer)
    may_guess = game.eggs[seat] != NO_CARD and not is_banned_proposer(game, rules, seat)
    return is_to_come and seat != game.hammer and may_guess


def is_sure_to_work(game: State, rules: Rules, top: int) -> bool:
    """Once the cards are drawn: whether the plan makes this round raise a score, or win."""
    has_a_champion = False
    for seat in range(rules.players):
        if is_a_contender(game, rules, seat, top):
            if is_yet_to_guess(game, rules, seat):
                has_a_champion = True
            elif top > 0 and seat == game.hammer:
                has_a_champion = has_a_champion or game.eggs[seat] == RAINBOW
            elif top > 0 and may_keep_level(game, rules, seat):
                return False
    return has_a_champion


def may_keep_level(game: State, rules: Rules, leader: int) -> bool:
    """Its egg may hatch with the holder's. If it is out, the holder may be left unpaid."""
    return game.eggs[leader] != NO_CARD or (game.out[leader] and rules.unopposed == reading.VOID)


def planned_guess(game: State, rules: Rules) -> int:
    """What the seat in turn is to guess. NO_CARD if it is to agree."""
    seat = game.turn
    top = score_to_match(game, rules)
    is_its_part = is_a_contender(game, rules, seat, top) and is_yet_to_guess(game, rules, seat)
    if not is_its_part or not is_sure_to_work(game, rules, top):
        return NO_CARD
    if top > 0 and rules.guess_reward == 1:
        for other in range(rules.players):
            has_rainbow = game.eggs[other] == RAINBOW
            if other != seat and has_rainbow and is_a_contender(game, rules, other, top):
                return DUCK if game.eggs[seat] == CHICKEN else CHICKEN
    return game.eggs[seat]


# `win-stays-reachable`. The rank has three parts: the points that the seats lack, until one that
# counts has the target; `rounds_to_lose`; and the rank of `round-ends`. Each step of the plan
# lowers it or wins, whatever is drawn.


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
