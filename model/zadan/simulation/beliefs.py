"""What a seat can work out from its view about the cards that it has not been shown."""

from typing import Any

import numpy as np

from zadan.compiled.jit import jitable
from zadan.rules.legal import can_be_worn
from zadan.rules.pieces import CHICKEN, KINDS, NOBODY, UNLUCKY
from zadan.rules.state import Rules, State
from zadan.simulation.stakes import PROPOSALS, Stakes

# A seat's scratch paper. It is written afresh for each decision, so it remembers nothing.
NOTES = np.dtype(
    [
        ("unseen", np.float64, (KINDS,)),  # the chance of each kind, for a card that is not in view
        ("own_egg", np.float64, (KINDS,)),  # the same for its own egg, given the proposal
        ("appeal", np.float64, (PROPOSALS,)),  # how much the holder likes each proposal
    ]
)
Notes = Any  # one element of NOTES

# A proposal is so many times as likely for each rival that it leaves unpaid. Much more spite would
# tell the rivals their eggs, and most rounds would end in a right guess.
SPITE = 1.6


@jitable
def note_unseen(notes: Notes, view: State, rules: Rules, counts_cards: bool) -> None:
    """The deck, less the eggs on other heads. A counter takes away every card that it has seen."""
    for kind in range(KINDS):
        notes.unseen[kind] = rules.deck[kind] - (view.used[kind] if counts_cards else 0)
    for seat in range(rules.players):
        cross_off(notes, view.eggs[seat])
        if counts_cards:
            cross_off(notes, view.face_down[seat])
            cross_off(notes, view.revealed[seat])
    if not can_be_worn(rules, UNLUCKY) or (counts_cards and view.unlucky != NOBODY):
        notes.unseen[UNLUCKY] = 0
    scale_to_one(notes.unseen)


@jitable
def note_appeal(notes: Notes, view: State, rules: Rules, stakes: Stakes) -> None:
    """The holder likes a proposal that pays few of its rivals. This counts those in view."""
    for proposal in range(PROPOSALS):
        notes.appeal[proposal] = 1
    for seat in range(rules.players):
        egg = view.eggs[seat]
        if seat != view.hammer and egg >= CHICKEN:
            for proposal in range(PROPOSALS):
                notes.appeal[proposal] *= liking(stakes.at_smash[proposal, egg])


@jitable
def note_own_egg(notes: Notes, view: State, stakes: Stakes) -> None:
    """The holder saw this seat's egg, so its proposal is evidence about that egg: Bayes' rule."""
    for egg in range(KINDS):
        total = 0.0
        for proposal in range(PROPOSALS):
            total += notes.appeal[proposal] * liking(stakes.at_smash[proposal, egg])
        likelihood = liking(stakes.at_smash[view.proposal, egg]) / total
        notes.own_egg[egg] = notes.unseen[egg] * likelihood
    scale_to_one(notes.own_egg)


@jitable
def liking(rivals_pay: float) -> float:
    """SPITE if the rival gets nothing, and 1 if it gets its point."""
    return SPITE + (1 - SPITE) * rivals_pay


@jitable
def cross_off(notes: Notes, card: int) -> None:
    if card >= CHICKEN:
        notes.unseen[card] -= 1


@jitable
def scale_to_one(by_kind: Any) -> None:
    total = 0.0
    for kind in range(KINDS):
        total += by_kind[kind]
    scale = 1 / total if total > 0 else 0.0
    for kind in range(KINDS):
        by_kind[kind] *= scale
