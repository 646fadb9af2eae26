"""Ten questions for 5 players on which the prover was not tuned.

Each id ends in its verdict, model-labelled from the rules.
"""

from dataclasses import dataclass

from zadan.claims import Claim
from zadan.rules import clause
from zadan.rules.pieces import AGREE, DEAL, DRAW, GUESS, OVER, PROPOSE, RAINBOW, SWAP, UNLUCKY


@dataclass
class Tally:
    rounds: int
    overtime_rounds: int
    proposals: int  # in this round
    agreements: int  # in this round
    reshuffles: int
    unlucky_draws: int
    rainbows_of_seat_0: int
    misses_of_seat_0: int
    has_anyone_agreed: bool
    has_anyone_swapped: bool


def tally(before, step, after, rules, notes):
    if step.move == DEAL:
        notes.rounds += 1
        notes.overtime_rounds += before.overtime
        notes.proposals = 0
        notes.agreements = 0
    notes.proposals += step.move == PROPOSE
    notes.agreements += step.move == AGREE
    notes.reshuffles += clause.RESHUFFLE in after.cited
    notes.unlucky_draws += step.move == DRAW and step.card == UNLUCKY
    notes.rainbows_of_seat_0 += step.move == DRAW and step.card == RAINBOW and before.turn == 0
    notes.misses_of_seat_0 += step.move == GUESS and step.seat == 0 and step.card != before.eggs[0]
    notes.has_anyone_agreed = notes.has_anyone_agreed or step.move == AGREE
    notes.has_anyone_swapped = notes.has_anyone_swapped or step.move == SWAP


def six_proposals_a_round(game, rules, history, notes):
    return notes.proposals <= 6


def fifteen_agreements_a_round(game, rules, history, notes):
    return notes.agreements <= 15


def no_overtime_before_round_five(game, rules, history, notes):
    return not game.overtime or notes.rounds >= 5


def two_piles_last_ten_rounds(game, rules, history, notes):
    return notes.reshuffles < 2 or notes.rounds >= 10


def nobody_wins_with_twelve_without_overtime(game, rules, history, notes):
    for seat in range(rules.players):
        if game.scores[seat] >= 12 and notes.overtime_rounds == 0:
            return False
    return True


def seat_0_wins_after_eight_misses(game, rules, history, notes):
    return game.winners[0] and notes.misses_of_seat_0 >= 8


def seat_0_draws_ten_rainbows_of_two_piles(game, rules, history, notes):
    return notes.rainbows_of_seat_0 == 10 and notes.reshuffles == 1


def ten_rounds_of_overtime_with_no_agreement(game, rules, history, notes):
    return game.phase == OVER and notes.overtime_rounds >= 10 and not notes.has_anyone_agreed


def four_unlucky_eggs_with_no_swap(game, rules, history, notes):
    return notes.unlucky_draws >= 4 and not notes.has_anyone_swapped and notes.rounds <= 31


def a_winner_leaves_somebody_a_point(game, rules, history, notes):
    total = 0
    for seat in range(rules.players):
        total += 0 if game.winners[seat] else game.scores[seat]
    return game.phase != OVER or notes.overtime_rounds == 0 or total > 0


TALLY = {"notes": Tally, "take_notes": tally, "from_zero": True}
Claim("six-proposals-proved", always=(six_proposals_a_round,), **TALLY)
Claim("fifteen-agreements-refuted", always=(fifteen_agreements_a_round,), **TALLY)
Claim("early-overtime-proved", always=(no_overtime_before_round_five,), **TALLY)
Claim("two-piles-proved", always=(two_piles_last_ten_rounds,), **TALLY)
Claim("twelve-needs-overtime-proved", always=(nobody_wins_with_twelve_without_overtime,), **TALLY)
Claim("eight-misses-proved", sometimes=(seat_0_wins_after_eight_misses,), **TALLY)
Claim("ten-rainbows-proved", sometimes=(seat_0_draws_ten_rainbows_of_two_piles,), **TALLY)
Claim("silent-overtime-proved", sometimes=(ten_rounds_of_overtime_with_no_agreement,), **TALLY)
Claim("four-unlucky-proved", sometimes=(four_unlucky_eggs_with_no_swap,), **TALLY)
Claim("overtime-rout-open", always=(a_winner_leaves_somebody_a_point,), **TALLY)
