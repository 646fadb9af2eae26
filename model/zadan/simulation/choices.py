"""How each policy chooses its move. `rules.legal.refusal` alone says which moves there are."""

import math
from typing import Any

from zadan.compiled.jit import jitable
from zadan.rules import clause
from zadan.rules.finish import is_in_the_running, target, top_score
from zadan.rules.legal import refusal
from zadan.rules.pieces import AGREE, CHICKEN, GUESS, KINDS, NO_CARD, PROPOSE, PROPOSING, SWAP
from zadan.rules.state import Rules, State
from zadan.simulation.beliefs import Beliefs, infer_appeal, infer_own_egg, infer_unseen
from zadan.simulation.chance import Key, below, branch, fraction
from zadan.simulation.policies import CASUAL, COUNTER
from zadan.simulation.stakes import PROPOSALS, Stakes

MoveAndCard = tuple[int, int]

# Every response that any reading allows: a guess of each kind, then these two.
_AGREEING, _SWAPPING = KINDS, KINDS + 1
_RESPONSES = KINDS + 2

# In points.
NOISE = 0.4  # up to this is added to the worth of each response, so that close calls go either way
SWAP_IN_HAND = 0.1  # the worth of keeping one's swap for a later proposal
BASE_APPEAL = 0.25  # added to the holder's own pay, so that it may name any egg


@jitable
def response(number: int) -> MoveAndCard:
    if number < KINDS:
        return GUESS, number
    return AGREE if number == _AGREEING else SWAP, NO_CARD


@jitable
def choose_at_random(game: State, rules: Rules, key: Key) -> MoveAndCard:
    """Evenly among the legal moves: try any move, until one is legal."""
    while True:
        if game.phase == PROPOSING:
            move, card = PROPOSE, below(key, PROPOSALS)
        else:
            move, card = response(below(key, _RESPONSES))
        if refusal(game, rules, move, game.turn, card) == clause.NONE:
            return move, card
        key = branch(key, 0)


@jitable
def choose_sensibly(
    view: State, rules: Rules, stakes: Stakes, beliefs: Beliefs, policy: int, key: Key
) -> MoveAndCard:
    infer_unseen(beliefs, view, rules, policy == COUNTER)
    infer_appeal(beliefs, view, rules, stakes)
    if view.phase == PROPOSING:
        return PROPOSE, choose_proposal(stakes, beliefs, key)
    infer_own_egg(beliefs, view, stakes, policy != CASUAL)
    return choose_response(view, rules, stakes, beliefs, key)


@jitable
def choose_proposal(stakes: Stakes, beliefs: Beliefs, key: Key) -> int:
    """By lot, in favour of those that are likely to pay the holder and not its rivals."""
    total = 0.0
    for proposal in range(PROPOSALS):
        beliefs.appeal[proposal] *= BASE_APPEAL + expected_pay(stakes, proposal, beliefs.unseen)
        total += beliefs.appeal[proposal]
    place = fraction(key) * total
    for proposal in range(PROPOSALS - 1):
        place -= beliefs.appeal[proposal]
        if place < 0:
            return proposal
    return PROPOSALS - 1


@jitable
def expected_pay(stakes: Stakes, proposal: int, chances: Any) -> float:
    pay = 0.0
    for egg in range(KINDS):
        pay += chances[egg] * stakes.at_smash[proposal, egg]
    return pay


@jitable
def choose_response(
    view: State, rules: Rules, stakes: Stakes, beliefs: Beliefs, key: Key
) -> MoveAndCard:
    """The legal response that is worth most: its own points in this round, less its rivals'."""
    at_smash, at_guess, after_swap = rivals_gains(view, rules, stakes)
    if_right = stakes.right_guess - at_guess
    if_wrong = max(stakes.wrong_guess, -view.scores[view.turn]) - at_smash
    if_agreed = expected_pay(stakes, view.proposal, beliefs.own_egg) - at_smash
    if_swapped = expected_pay(stakes, view.proposal, beliefs.unseen) - after_swap - SWAP_IN_HAND

    best, best_worth = _AGREEING, -math.inf
    for number in range(_RESPONSES):
        if number < KINDS:
            worth = if_wrong + beliefs.own_egg[number] * (if_right - if_wrong)
        else:
            worth = if_agreed if number == _AGREEING else if_swapped
        worth += NOISE * fraction(branch(key, number))
        if worth > best_worth:
            move, card = response(number)
            if refusal(view, rules, move, view.turn, card) == clause.NONE:
                best, best_worth = number, worth
    return response(best)


@jitable
def rivals_gains(view: State, rules: Rules, stakes: Stakes) -> tuple[float, float, float]:
    """The average rival's gain at this smash, at a right guess, and at a smash of any egg.

    A point that may win the game counts in full, on top of its share of the average.
    """
    at_smash = at_guess = at_any_smash = 0.0
    share = 1 / (rules.players - 1)
    brink = top_score(view, rules) if view.overtime else target(rules) - stakes.best_at_smash
    for seat in range(rules.players):
        egg = view.eggs[seat]
        if egg >= CHICKEN:
            may_win = view.scores[seat] >= brink and is_in_the_running(view, rules, seat)
            threat = share + may_win
            at_smash += threat * stakes.at_smash[view.proposal, egg]
            at_guess += threat * stakes.at_rivals_guess[egg]
            for proposal in range(PROPOSALS):
                at_any_smash += threat * stakes.at_smash[proposal, egg]
    return at_smash, at_guess, at_any_smash / PROPOSALS
