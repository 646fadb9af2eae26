"""Questions that a designer might put to `zadan prove`, for `benchmarks/proofs.py`.

`EXPECTED` has the verdict for 2 to 10 players, model-labelled by reasoning from the rules.
"""
# ruff: noqa: SIM110

from dataclasses import dataclass

from zadan.claims import Claim
from zadan.rules.finish import target
from zadan.rules.pieces import (
    AGREE,
    DEAL,
    DEALING,
    DRAW,
    GUESS,
    KINDS,
    OVER,
    PROPOSE,
    RAINBOW,
    RESPONDING,
    SWAP,
)


@dataclass
class Deals:
    count: int


def count_deals(before, step, after, rules, notes):
    if step.move == DEAL:
        notes.count += 1


@dataclass
class Guessing:
    rounds: int
    guessed: bool


def note_guessing(before, step, after, rules, notes):
    if step.move == DEAL:
        notes.rounds += 1
    if step.move == GUESS:
        notes.guessed = True


@dataclass
class ThisRound:
    swaps: int
    proposals: int
    misses: int
    agreements: int


def count_this_round(before, step, after, rules, notes):
    if step.move == DEAL:
        notes.swaps = notes.proposals = notes.misses = notes.agreements = 0
    elif step.move == SWAP:
        notes.swaps += 1
    elif step.move == PROPOSE:
        notes.proposals += 1
    elif step.move == AGREE:
        notes.agreements += 1
    elif step.move == GUESS and step.card != before.eggs[step.seat]:
        notes.misses += 1


@dataclass
class Pile:
    draws: int
    rounds: int
    reshuffled: bool


def watch_the_pile(before, step, after, rules, notes):
    if step.move == DEAL:
        notes.rounds += 1
    if step.move == DRAW:
        notes.draws += 1
    if pile_size(after) > pile_size(before):
        notes.reshuffled = True


@dataclass
class SeatZero:
    at_the_deal: int
    streak: int


def watch_seat_zero(before, step, after, rules, notes):
    if step.move == DEAL:
        notes.at_the_deal = before.scores[0]
    elif after.phase in (DEALING, OVER):
        is_right = step.move == GUESS and step.seat == 0 and step.card == before.eggs[0]
        notes.streak = notes.streak + 1 if is_right else 0


@dataclass
class Endings:
    right_guesses: int
    smashes: int


def count_endings(before, step, after, rules, notes):
    if step.move == GUESS and step.card == before.eggs[step.seat]:
        notes.right_guesses += 1
    elif after.phase in (DEALING, OVER):
        notes.smashes += 1


def pile_size(game):
    size = 0
    for kind in range(KINDS):
        size += game.pile[kind]
    return size


def points(game, rules):
    total = 0
    for seat in range(rules.players):
        total += game.scores[seat]
    return total


def wins_by_more_than(game, rules, margin):
    for seat in range(rules.players):
        best_other = 0
        for other in range(rules.players):
            if other != seat:
                best_other = max(best_other, game.scores[other])
        if game.winners[seat] and game.scores[seat] - best_other > margin:
            return True
    return False


def no_win_in_three_rounds(game, rules, history, notes):
    return game.phase != OVER or notes.count > 3


def no_win_in_four_rounds(game, rules, history, notes):
    return game.phase != OVER or notes.count > 4


def overtime_margin_is_small(game, rules, history):
    return not (game.overtime and wins_by_more_than(game, rules, 3))


def overtime_margin_is_two(game, rules, history):
    return not (game.overtime and wins_by_more_than(game, rules, 2))


def a_winner_has_five(game, rules, history):
    for seat in range(rules.players):
        if game.winners[seat] and game.scores[seat] < 5:
            return False
    return True


def won_without_a_guess(game, rules, history, notes):
    return game.phase == OVER and not notes.guessed


def won_quickly_without_a_guess(game, rules, history, notes):
    return game.phase == OVER and not notes.guessed and notes.rounds < target(rules)


def overtime_in_three_rounds(game, rules, history, notes):
    return game.overtime and notes.count <= 3


def points_grow_slowly(game, rules, history, notes):
    return points(game, rules) <= (rules.players + 1) * notes.count


def a_point_a_seat_a_round(game, rules, history, notes):
    return points(game, rules) <= rules.players * notes.count


def few_swaps(game, rules, history, notes):
    return notes.swaps <= rules.players


def few_proposals(game, rules, history, notes):
    return notes.proposals <= rules.players + 1


def someone_does_not_miss(game, rules, history, notes):
    return notes.misses < rules.players


def few_agreements(game, rules, history, notes):
    return notes.agreements <= (rules.players + 1) * (rules.players - 1)


def everyone_swaps(game, rules, history, notes):
    return rules.players >= 8 and notes.swaps == rules.players


def no_early_reshuffle(game, rules, history, notes):
    return not notes.reshuffled or notes.draws >= 51


def reshuffle_in_round_two(game, rules, history, notes):
    return notes.reshuffled and notes.rounds <= 2


def a_round_is_worth_two_at_most(game, rules, history, notes):
    return game.scores[0] <= notes.at_the_deal + 2


def six_right_in_a_row(game, rules, history, notes):
    return notes.streak >= 6


def points_come_from_endings(game, rules, history, notes):
    return game.phase != OVER or 2 * notes.right_guesses + notes.smashes >= target(rules)


def no_score_reaches_thirty(game, rules, history):
    for seat in range(rules.players):
        if game.scores[seat] >= 30:
            return False
    return True


def five_rainbows_are_worn(game, rules, history):
    worn = 0
    for seat in range(rules.players):
        if game.eggs[seat] == RAINBOW:
            worn += 1
    return game.phase == RESPONDING and worn == 5


def overtime_with_no_points(game, rules, history):
    return game.overtime and points(game, rules) == 0


def a_lone_seat_is_tied(game, rules, history):
    tied = 0
    for seat in range(rules.players):
        if game.tied[seat]:
            tied += 1
    return tied == 1


def a_shutout(game, rules, history):
    return game.phase == OVER and rules.players >= 5 and wins_by_more_than(game, rules, 10)


def overtime_starts_level(before, step, after, rules, history):
    if step.move != DEAL or not before.overtime:
        return True
    for seat in range(rules.players):
        leads = True
        for other in range(rules.players):
            leads = leads and (other == seat or before.scores[other] < before.scores[seat])
        if leads:
            return False
    return True


DEALS = {"notes": Deals, "take_notes": count_deals, "from_zero": True}
GUESSING = {"notes": Guessing, "take_notes": note_guessing, "from_zero": True}
THIS_ROUND = {"notes": ThisRound, "take_notes": count_this_round}
PILE = {"notes": Pile, "take_notes": watch_the_pile}
SEAT_ZERO = {"notes": SeatZero, "take_notes": watch_seat_zero, "from_zero": True}
ENDINGS = {"notes": Endings, "take_notes": count_endings, "from_zero": True}

EXPECTED = {
    Claim("four-rounds", always=(no_win_in_three_rounds,), **DEALS): "proved",
    Claim("five-rounds", always=(no_win_in_four_rounds,), **DEALS): "refuted",  # at a target of 8
    Claim("small-margin", always=(overtime_margin_is_small,)): "proved",
    Claim("margin-of-two", always=(overtime_margin_is_two,)): "refuted",
    Claim("winner-has-five", always=(a_winner_has_five,)): "refuted",
    Claim("winner-has-five-from-zero", always=(a_winner_has_five,), from_zero=True): "refuted",
    Claim("no-guess-win", sometimes=(won_without_a_guess,), **GUESSING): "proved",
    Claim("quick-no-guess-win", sometimes=(won_quickly_without_a_guess,), **GUESSING): "refuted",
    Claim("early-overtime", sometimes=(overtime_in_three_rounds,), **DEALS): "refuted",
    Claim("slow-points", always=(points_grow_slowly,), **DEALS): "proved",
    Claim("slower-points", always=(a_point_a_seat_a_round,), **DEALS): "refuted",
    Claim("few-swaps", always=(few_swaps,), **THIS_ROUND): "proved",
    Claim("few-proposals", always=(few_proposals,), **THIS_ROUND): "proved",
    Claim("few-misses", always=(someone_does_not_miss,), **THIS_ROUND): "proved",
    Claim("few-agreements", always=(few_agreements,), **THIS_ROUND): "proved",
    Claim("everyone-swaps", sometimes=(everyone_swaps,), **THIS_ROUND): "proved",
    Claim("late-reshuffle", always=(no_early_reshuffle,), **PILE): "proved",
    Claim("early-reshuffle", sometimes=(reshuffle_in_round_two,), **PILE): "refuted",
    Claim("two-a-round", always=(a_round_is_worth_two_at_most,), **SEAT_ZERO): "proved",
    Claim("streak", sometimes=(six_right_in_a_row,), **SEAT_ZERO): "proved",
    Claim("endings", always=(points_come_from_endings,), **ENDINGS): "proved",
    Claim("below-thirty", always=(no_score_reaches_thirty,), from_zero=True): "refuted",
    Claim("five-rainbows", sometimes=(five_rainbows_are_worn,)): "proved",
    Claim("pointless-overtime", sometimes=(overtime_with_no_points,)): "proved",
    Claim("lone-tie", sometimes=(a_lone_seat_is_tied,)): "refuted",
    Claim("shutout", sometimes=(a_shutout,), from_zero=True): "proved",
    Claim("level-overtime", each_step=(overtime_starts_level,)): "proved",
}
