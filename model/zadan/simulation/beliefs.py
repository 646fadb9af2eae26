"""What a seat can work out from its view about the cards that it has not been shown."""

from typing import Any

import numpy as np

from zadan.compiled.jit import jitable
from zadan.rules.legal import can_be_worn
from zadan.rules.pieces import CHICKEN, KINDS, NOBODY, UNLUCKY
from zadan.rules.state import Rules, State
from zadan.simulation.stakes import PROPOSALS, Stakes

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
