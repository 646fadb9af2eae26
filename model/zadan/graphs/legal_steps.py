"""Which steps the rules allow, in compiled code. A set of choices has a bit for each of `STEPS`."""

from typing import Any

from zadan.claims.history import is_wrong_guess
from zadan.compiled.jit import jitable
from zadan.graphs.labels import STEPS
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import AGREE, DEAL, DRAW, GUESS, KINDS, NO_CARD, NOBODY, PROPOSE, SWAP
from zadan.rules.state import Rules, State

# The first choice of each move.
_DEAL, _AGREE, _SWAP, _PROPOSE, _GUESS, _DRAW = (
    [each for each, _ in STEPS].index(move) for move in (DEAL, AGREE, SWAP, PROPOSE, GUESS, DRAW)
)
GUESSES = (1 << KINDS) - 1 << _GUESS


@jitable
def count_of(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count


@jitable
def with_one_wrong_guess(game: State, step: Any, seat: int, choices: int) -> int:
    """The first wrong guess stands for the rest."""
    wrong = 0
    for card in range(KINDS):
        step.move, step.seat, step.card = GUESS, seat, card
        wrong |= is_wrong_guess(game, step) << _GUESS + card
    wrong &= choices
    return choices ^ wrong & wrong - 1


@jitable
def legal_choices(game: State, rules: Rules, seat: int) -> int:
    """Spelt out, so that the compiler can fold each move's tests."""
    allowed = clause.NONE
    if seat == NOBODY:
        choices = (refusal(game, rules, DEAL, NOBODY, NO_CARD) == allowed) << _DEAL
        for card in range(KINDS):
            choices |= (refusal(game, rules, DRAW, NOBODY, card) == allowed) << _DRAW + card
        return choices
    choices = (refusal(game, rules, AGREE, seat, NO_CARD) == allowed) << _AGREE
    choices |= (refusal(game, rules, SWAP, seat, NO_CARD) == allowed) << _SWAP
    for card in range(KINDS):
        choices |= (refusal(game, rules, PROPOSE, seat, card) == allowed) << _PROPOSE + card
        choices |= (refusal(game, rules, GUESS, seat, card) == allowed) << _GUESS + card
    return choices


@jitable
def refusing_clauses(game: State, rules: Rules) -> int:
    """Some clauses only ever forbid, and some only forbid a seat that is not in turn."""
    lift = -clause.NONE  # so that "no clause" has a bit too
    refusing = 1 << refusal(game, rules, DEAL, NOBODY, NO_CARD) + lift
    for seat in range(rules.players):
        refusing |= 1 << refusal(game, rules, AGREE, seat, NO_CARD) + lift
        refusing |= 1 << refusal(game, rules, SWAP, seat, NO_CARD) + lift
        for card in range(KINDS):
            refusing |= 1 << refusal(game, rules, PROPOSE, seat, card) + lift
            refusing |= 1 << refusal(game, rules, GUESS, seat, card) + lift
    return refusing >> lift
