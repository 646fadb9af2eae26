"""How each policy chooses its move. `rules.legal.refusal` alone says which moves there are."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zadan import limits
from zadan.compiled.jit import jitable
from zadan.game.profile import Profile, to_rules
from zadan.layout import blank
from zadan.rules import clause
from zadan.rules.finish import is_in_the_running, target, top_score
from zadan.rules.legal import can_be_worn, refusal
from zadan.rules.pieces import (
    AGREE,
    CHICKEN,
    DUCK,
    FEWEST_SEATS,
    GUESS,
    KINDS,
    NO_CARD,
    NOBODY,
    OSTRICH,
    PROPOSE,
    PROPOSING,
    SWAP,
    UNLUCKY,
)
from zadan.rules.round import take_step
from zadan.rules.setup import set_up
from zadan.rules.state import Rules, State
from zadan.simulation.chance import Key, below, branch, fraction
from zadan.simulation.policies import CASUAL, COUNTER

# What each egg stands to gain. A policy learns it by trying the rules, so it suits any profile.

PROPOSALS = OSTRICH + 1
STAKES = np.dtype(
    [
        ("at_smash", np.float64, (PROPOSALS, KINDS)),  # by proposal, then by the egg worn
        ("liking", np.float64, (PROPOSALS, KINDS)),  # the holder's, for a rival that wears the egg
        ("best_at_smash", np.float64),
        ("at_rivals_guess", np.float64, (KINDS,)),  # by the egg worn, when another guesses right
        ("right_guess", np.float64),
        ("wrong_guess", np.float64),
    ]
)
Stakes = Any  # one element of STAKES

# A proposal is so many times as likely for each point that it denies a rival. Much more spite would
# tell the rivals their eggs, and most rounds would end in a right guess.
SPITE = 1.6

_HOLDER, _RESPONDER = 0, 1
_OPENING_SCORE = limits.TARGET // 2  # too far from 0 and from the target for either to matter


@lru_cache(maxsize=64)
def learn_stakes(profile: Profile) -> NDArray[np.void]:
    duel = to_rules(replace(profile, target=limits.TARGET), FEWEST_SEATS)
    stakes = np.zeros(1, STAKES)
    for egg in range(KINDS):
        for proposal in range(PROPOSALS):
            stakes["at_smash"][0, proposal, egg] = _gains(duel, egg, proposal, AGREE)[_HOLDER]
        stakes["at_rivals_guess"][0, egg] = _gains(duel, egg, DUCK, GUESS, CHICKEN)[_HOLDER]
    stakes["best_at_smash"] = best = stakes["at_smash"].max()
    stakes["liking"] = SPITE ** (best - stakes["at_smash"])
    stakes["right_guess"] = _gains(duel, DUCK, DUCK, GUESS, CHICKEN)[_RESPONDER]
    stakes["wrong_guess"] = _gains(duel, DUCK, DUCK, GUESS, DUCK)[_RESPONDER]
    return stakes


def _gains(
    duel: Rules, holders_egg: int, proposal: int, move: int, card: int = NO_CARD
) -> list[int]:
    """Each seat's gain from one response, by a seat that wears a chicken egg."""
    game = blank(State, duel.players)
    set_up(game, duel, _HOLDER)
    game.scores = [_OPENING_SCORE] * duel.players
    game.eggs = [holders_egg, CHICKEN]
    take_step(game, duel, PROPOSE, _HOLDER, proposal)
    take_step(game, duel, move, _RESPONDER, card)
    return [score - _OPENING_SCORE for score in game.scores]


# What a seat can work out from its view about the cards that it has not been shown.

# They are worked out afresh for each decision, so a seat remembers nothing.
BELIEFS = np.dtype(
    [
        ("unseen", np.float64, (KINDS,)),  # the chance of each kind, for a card that is not in view
        ("own_egg", np.float64, (KINDS,)),  # the same for its own egg, given the proposal
        ("appeal", np.float64, (PROPOSALS,)),  # how much the holder likes each proposal
    ]
)
Beliefs = Any  # one element of BELIEFS


@jitable
def infer_unseen(beliefs: Beliefs, view: State, rules: Rules, counts_cards: bool) -> None:
    """The deck, less the eggs on other heads. A counter takes away every card that it has seen."""
    for kind in range(KINDS):
        beliefs.unseen[kind] = rules.deck[kind] - (view.used[kind] if counts_cards else 0)
    for seat in range(rules.players):
        cross_off(beliefs, view.eggs[seat])
        if counts_cards:
            cross_off(beliefs, view.face_down[seat])
            cross_off(beliefs, view.revealed[seat])
    if not can_be_worn(rules, UNLUCKY) or (counts_cards and view.unlucky != NOBODY):
        beliefs.unseen[UNLUCKY] = 0
    scale_to_one(beliefs.unseen)


@jitable
def infer_appeal(beliefs: Beliefs, view: State, rules: Rules, stakes: Stakes) -> None:
    """The holder likes a proposal that pays few of its rivals. This counts those in view."""
    for proposal in range(PROPOSALS):
        beliefs.appeal[proposal] = 1
    for seat in range(rules.players):
        egg = view.eggs[seat]
        if seat != view.hammer and egg >= CHICKEN:
            for proposal in range(PROPOSALS):
                beliefs.appeal[proposal] *= stakes.liking[proposal, egg]


@jitable
def infer_own_egg(beliefs: Beliefs, view: State, stakes: Stakes, takes_hints: bool) -> None:
    """The holder saw this seat's egg, so its proposal is evidence about that egg: Bayes' rule."""
    for egg in range(KINDS):
        total = 0.0
        for proposal in range(PROPOSALS):
            total += beliefs.appeal[proposal] * stakes.liking[proposal, egg]
        likelihood = stakes.liking[view.proposal, egg] / total if takes_hints else 1.0
        beliefs.own_egg[egg] = beliefs.unseen[egg] * likelihood
    scale_to_one(beliefs.own_egg)


@jitable
def cross_off(beliefs: Beliefs, card: int) -> None:
    if card >= CHICKEN:
        beliefs.unseen[card] -= 1


@jitable
def scale_to_one(by_kind: Any) -> None:
    total = 0.0
    for kind in range(KINDS):
        total += by_kind[kind]
    scale = 1 / total if total > 0 else 0.0
    for kind in range(KINDS):
        by_kind[kind] *= scale


# How each policy chooses its move. `rules.legal.refusal` alone says which moves there are.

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
