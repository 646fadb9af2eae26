"""`bookkeeping`: what the state says of the game is what happened, so a step changes no more."""

from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, has_ended, is_in_a_round
from zadan.rules.pieces import DEALING, NO_CARD, NOBODY, PROPOSE, RESPONDING
from zadan.rules.seats import any_seat
from zadan.rules.state import Rules, State


def the_phase_and_turn_are_in_range(game: State, rules: Rules, history: History) -> bool:
    """The phase is one of the six, and a seat has the turn exactly while a round is on."""
    if is_in_a_round(game):
        return 0 <= game.turn < rules.players
    return game.turn == NOBODY and (game.phase == DEALING or has_ended(game))


def everyone_is_back_in(game: State, rules: Rules, history: History) -> bool:
    """Between rounds no seat is out."""
    return game.phase != DEALING or not any_seat(rules, game.out)


def swaps_are_marked(game: State, rules: Rules, history: History) -> bool:
    """The seats marked as having swapped are those that have, in this round."""
    for seat in range(rules.players):
        has_swapped = game.phase != DEALING and history.swaps[seat] > 0
        if not has_ended(game) and game.swapped[seat] != has_swapped:
            return False
    return True


def the_opener_is_marked(game: State, rules: Rules, history: History) -> bool:
    """The opener is the round's first proposer."""
    if game.phase == DEALING:
        return game.opener == NOBODY
    return has_ended(game) or game.opener == history.first_proposer


def agreers_are_marked(game: State, rules: Rules, history: History) -> bool:
    """The rules know who agreed last, to this proposal and in this round."""
    if game.phase == DEALING:
        return game.last_agreer == NOBODY and game.earlier_agreer == NOBODY
    return has_ended(game) or (
        game.last_agreer == history.agreer and game.earlier_agreer == history.round_agreer
    )


def ties_are_marked(game: State, rules: Rules, history: History) -> bool:
    """While play goes on, the rules know who is tied, and overtime is on if anyone is."""
    if has_ended(game):
        return True
    for seat in range(rules.players):
        if game.tied[seat] != history.tied[seat]:
            return False
    if game.overtime != any_seat(rules, history.tied):
        return False
    return game.phase == DEALING or game.overtime == history.overtime


def a_proposal_stands_until_a_swap_or_a_smash(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A proposal opens the responses and stays as it was made. Outside them there is none."""
    if step.move == PROPOSE:
        return after.phase == RESPONDING and after.proposal == step.card
    if after.phase == RESPONDING:
        return before.phase == RESPONDING and after.proposal == before.proposal
    return has_ended(after) or after.proposal == NO_CARD


BOOKKEEPING = Claim(
    "bookkeeping",
    always=(
        the_phase_and_turn_are_in_range,
        everyone_is_back_in,
        swaps_are_marked,
        the_opener_is_marked,
        agreers_are_marked,
        ties_are_marked,
    ),
    each_step=(a_proposal_stands_until_a_swap_or_a_smash,),
)
