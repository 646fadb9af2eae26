"""How `casual`, `sensible` and `counter` think. Numba and CPython both run this text.

A seat is handed its view and nothing else, and remembers nothing between moves. It decides in
three steps:

1. **Stakes.** Before any game, it learns what each egg stands to gain by trying the rules in a
   duel. So it suits any reading and any house rule.
2. **Beliefs.** It works out the chance of each kind for a card that it cannot see. A `counter`
   crosses off the cards that lie open. All but `casual` then take the proposal as evidence about
   their own egg, supposing that the holder is as spiteful as they are.
3. **Choice.** As the holder it draws lots among the proposals. Otherwise it puts a worth on every
   response, and the caller takes the best one that is legal.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zadan import limits
from zadan.compiled.jit import jitable
from zadan.game.move import from_step, to_step
from zadan.game.profile import Profile, to_rules
from zadan.game.words import MOVES
from zadan.layout import blank
from zadan.rules.finish import is_in_the_running, target, top_score
from zadan.rules.legal import can_be_worn
from zadan.rules.pieces import (
    AGREE,
    CHICKEN,
    DEAL,
    DUCK,
    FEWEST_SEATS,
    GUESS,
    HIDDEN,
    KINDS,
    NO_CARD,
    NOBODY,
    PROPOSE,
    SWAP,
    UNLUCKY,
    is_ordinary,
)
from zadan.rules.round import take_step
from zadan.rules.setup import set_up
from zadan.rules.state import Rules, State
from zadan.simulation.chance import Key, branch, fraction
from zadan.simulation.policies import CASUAL, COUNTER, POLICIES, BuiltIn

# The eggs that may be proposed, and every other choice that a seat may have, as a move and a card.
PROPOSALS = tuple(card for card in range(KINDS) if is_ordinary(card))
RESPONSES = tuple(
    dict.fromkeys(
        to_step(from_step(move, 0, card))[::2]
        for move in range(len(MOVES))
        if move not in (DEAL, PROPOSE)
        for card in range(KINDS)
    )
)

MIND = np.dtype(
    [
        ("policy", np.int64),
        # Stakes, in points.
        ("at_smash", np.float64, (KINDS, KINDS)),  # by proposal, then by the egg worn
        ("best_at_smash", np.float64),
        ("at_rivals_guess", np.float64, (KINDS,)),  # by the egg worn, when another guesses right
        ("right_guess", np.float64),
        ("wrong_guess", np.float64),
        ("liking", np.float64, (KINDS, KINDS)),  # the holder's, by proposal and by a rival's egg
        # Worked out afresh for each decision.
        ("unseen", np.float64, (KINDS,)),  # the chance of each kind, for a card that is not in view
        ("own_egg", np.float64, (KINDS,)),  # the same for its own egg, given the proposal
        ("appeal", np.float64, (KINDS,)),  # how much the holder likes each proposal
        ("worth", np.float64, (len(RESPONSES),)),
    ],
    align=True,
)
Mind = Any  # one element of MIND

# In points.
_NOISE = 0.4  # up to this is added to each response's worth, so that close calls go either way
_SWAP_IN_HAND = 0.1  # the worth of keeping one's swap for a later proposal
_BASE_APPEAL = 0.25  # added to the holder's own pay, so that it may name any egg


# Stakes

_HOLDER, _RESPONDER = 0, 1
_OPENING_SCORE = limits.TARGET // 2  # too far from 0 and from the target for either to matter


def make_mind(policy: BuiltIn, profile: Profile) -> NDArray[np.void]:
    """An array of one `MIND`."""
    mind = _learn_stakes(profile).copy()
    mind["policy"] = POLICIES.index(policy.name)
    mind["liking"] = policy.spite ** (mind["best_at_smash"] - mind["at_smash"])
    return mind


@lru_cache(maxsize=64)
def _learn_stakes(profile: Profile) -> NDArray[np.void]:
    duel = to_rules(replace(profile, target=limits.TARGET), FEWEST_SEATS)
    mind = np.zeros(1, MIND)
    for egg in range(KINDS):
        for proposal in PROPOSALS:
            mind["at_smash"][0, proposal, egg] = _gains(duel, egg, proposal, AGREE)[_HOLDER]
        mind["at_rivals_guess"][0, egg] = _gains(duel, egg, DUCK, GUESS, CHICKEN)[_HOLDER]
    mind["best_at_smash"] = mind["at_smash"].max()
    mind["right_guess"] = _gains(duel, DUCK, DUCK, GUESS, CHICKEN)[_RESPONDER]
    mind["wrong_guess"] = _gains(duel, DUCK, DUCK, GUESS, DUCK)[_RESPONDER]
    return mind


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


# Beliefs


@jitable
def _infer_unseen(mind: Mind, view: State, rules: Rules) -> None:
    """The deck, less the eggs on other heads. A counter takes away every card in its view."""
    counts_cards = mind.policy == COUNTER
    for kind in range(KINDS):
        left = rules.deck[kind] - (view.used[kind] if counts_cards else 0)
        mind.unseen[kind] = left if can_be_worn(rules, kind) else 0
    for seat in range(rules.players):
        _cross_off(mind, view.eggs[seat])
        if counts_cards:
            _cross_off(mind, view.face_down[seat])
            _cross_off(mind, view.revealed[seat])
    if counts_cards and view.unlucky != NOBODY:
        mind.unseen[UNLUCKY] = 0
    _scale_to_one(mind.unseen)


@jitable
def _infer_appeal(mind: Mind, view: State, rules: Rules) -> None:
    """The holder likes a proposal that pays few of its rivals. This counts those in view."""
    for proposal in PROPOSALS:
        mind.appeal[proposal] = 1
    for seat in range(rules.players):
        egg = view.eggs[seat]
        if seat != view.hammer and _is_shown(egg):
            for proposal in PROPOSALS:
                mind.appeal[proposal] *= mind.liking[proposal, egg]


@jitable
def _infer_own_egg(mind: Mind, view: State) -> None:
    """The holder saw this seat's egg, so its proposal is evidence about that egg: Bayes' rule."""
    for egg in range(KINDS):
        total = 0.0
        for proposal in PROPOSALS:
            total += mind.appeal[proposal] * mind.liking[proposal, egg]
        likelihood = 1.0 if mind.policy == CASUAL else mind.liking[view.proposal, egg] / total
        mind.own_egg[egg] = mind.unseen[egg] * likelihood
    _scale_to_one(mind.own_egg)


@jitable
def _is_shown(card: int) -> bool:
    return card != NO_CARD and card != HIDDEN


@jitable
def _cross_off(mind: Mind, card: int) -> None:
    if _is_shown(card):
        mind.unseen[card] -= 1


@jitable
def _scale_to_one(by_kind: Any) -> None:
    total = 0.0
    for kind in range(KINDS):
        total += by_kind[kind]
    scale = 1 / total if total > 0 else 0.0
    for kind in range(KINDS):
        by_kind[kind] *= scale


# Choice


@jitable
def choose_proposal(mind: Mind, view: State, rules: Rules, key: Key) -> int:
    """By lot, in favour of those that are likely to pay the holder and not its rivals."""
    _infer_unseen(mind, view, rules)
    _infer_appeal(mind, view, rules)
    total = 0.0
    for proposal in PROPOSALS:
        mind.appeal[proposal] *= _BASE_APPEAL + _expected_pay(mind, proposal, mind.unseen)
        total += mind.appeal[proposal]
    place = fraction(key) * total
    for proposal in PROPOSALS:
        place -= mind.appeal[proposal]
        if place < 0:
            return proposal
    return PROPOSALS[-1]


@jitable
def weigh_responses(mind: Mind, view: State, rules: Rules, key: Key) -> None:
    """Fill in `mind.worth`: the points that each response gains in this round, less the rivals'."""
    _infer_unseen(mind, view, rules)
    _infer_appeal(mind, view, rules)
    _infer_own_egg(mind, view)
    at_smash, at_guess, after_swap = _rivals_gains(mind, view, rules)
    if_right = mind.right_guess - at_guess
    if_wrong = max(mind.wrong_guess, -view.scores[view.turn]) - at_smash
    if_agreed = _expected_pay(mind, view.proposal, mind.own_egg) - at_smash
    if_swapped = _expected_pay(mind, view.proposal, mind.unseen) - after_swap - _SWAP_IN_HAND

    for number in range(len(RESPONSES)):
        move, card = RESPONSES[number]
        if move == GUESS:
            worth = if_wrong + mind.own_egg[card] * (if_right - if_wrong)
        else:
            worth = if_swapped if move == SWAP else if_agreed
        mind.worth[number] = worth + _NOISE * fraction(branch(key, number))


@jitable
def _expected_pay(mind: Mind, proposal: int, chances: Any) -> float:
    pay = 0.0
    for egg in range(KINDS):
        pay += chances[egg] * mind.at_smash[proposal, egg]
    return pay


@jitable
def _rivals_gains(mind: Mind, view: State, rules: Rules) -> tuple[float, float, float]:
    """The average rival's gain at this smash, at a right guess, and at a smash of any egg.

    A point that may win the game counts in full, on top of its share of the average.
    """
    at_smash = at_guess = at_any_smash = 0.0
    share = 1 / (rules.players - 1)
    brink = top_score(view, rules) if view.overtime else target(rules) - mind.best_at_smash
    for seat in range(rules.players):
        egg = view.eggs[seat]
        if _is_shown(egg):
            may_win = view.scores[seat] >= brink and is_in_the_running(view, rules, seat)
            threat = share + may_win
            at_smash += threat * mind.at_smash[view.proposal, egg]
            at_guess += threat * mind.at_rivals_guess[egg]
            for proposal in PROPOSALS:
                at_any_smash += threat * mind.at_smash[proposal, egg]
    return at_smash, at_guess, at_any_smash / len(PROPOSALS)
