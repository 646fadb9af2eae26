"""Ten more questions for 5 players. Each id ends in its verdict, model-labelled from the rules."""

from dataclasses import dataclass

from zadan.claims import Claim
from zadan.rules import clause
from zadan.rules.pieces import (
    DEAL,
    DRAW,
    GUESS,
    KINDS,
    OVER,
    RAINBOW,
    ROTTEN,
    SWAP,
    UNLUCKY,
)
from zadan.rules.pile import pile_size


def is_right(before, step):
    return step.move == GUESS and step.card == before.eggs[step.seat]


def points(game, rules):
    total = 0
    for seat in range(rules.players):
        total += game.scores[seat]
    return total


@dataclass
class Counts:
    rounds: int
    swaps: int
    rainbows: int
    rights: int
    reshuffled: bool


def count(before, step, after, rules, notes):
    notes.rounds += step.move == DEAL
    notes.swaps += step.move == SWAP
    notes.rainbows += step.move == DRAW and step.card == RAINBOW
    notes.rights += is_right(before, step)
    if clause.RESHUFFLE in after.cited:
        notes.reshuffled = True


def five_rainbows_in_the_first_pile(game, rules, history, notes):
    return notes.reshuffled or notes.rainbows <= 5


def without_swaps_the_pile_lasts_ten_rounds(game, rules, history, notes):
    return notes.swaps > 0 or not notes.reshuffled or notes.rounds >= 10


def one_right_guess_a_round(game, rules, history, notes):
    return notes.rights <= notes.rounds


def a_quick_win_needs_a_right_guess(game, rules, history, notes):
    return game.phase != OVER or notes.rounds >= 8 or notes.rights >= 3


def forty_two_points_in_eight_rounds(game, rules, history, notes):
    return points(game, rules) >= 42 and notes.rounds <= 8


def overtime_needs_a_reshuffle(game, rules, history, notes):
    return notes.reshuffled or not game.overtime


@dataclass
class Fall:
    had_nine: bool
    fell_to_nil: bool


def note_the_fall(before, step, after, rules, notes):
    if after.scores[3] == 9:
        notes.had_nine = True
    if notes.had_nine and after.scores[3] == 0:
        notes.fell_to_nil = True


def nobody_wins_after_losing_nine(game, rules, history, notes):
    return not (notes.fell_to_nil and game.winners[3])


@dataclass
class Rotten:
    streak: int


def note_rotten_eggs(before, step, after, rules, notes):
    if step.move == DRAW and before.turn == 1 and step.card != UNLUCKY:
        notes.streak = notes.streak + 1 if step.card == ROTTEN else 0


def seven_rotten_eggs_in_a_row(game, rules, history, notes):
    return notes.streak >= 7


def a_staircase(game, rules, history):
    for seat in range(rules.players):
        if game.scores[seat] != 2 * seat + 3:
            return False
    return game.phase == OVER


def the_pile_and_the_used_cards_hold_forty(game, rules, history):
    cards = pile_size(game)
    for kind in range(KINDS):
        cards += game.used[kind]
    return cards >= 40


COUNTS = {"notes": Counts, "take_notes": count, "from_zero": True}
FALL = {"notes": Fall, "take_notes": note_the_fall, "from_zero": True}
ROTTEN_EGGS = {"notes": Rotten, "take_notes": note_rotten_eggs}

Claim("five-rainbows-proved", always=(five_rainbows_in_the_first_pile,), **COUNTS)
Claim("slow-pile-proved", always=(without_swaps_the_pile_lasts_ten_rounds,), **COUNTS)
Claim("one-right-guess-proved", always=(one_right_guess_a_round,), **COUNTS)
Claim("quick-win-proved", always=(a_quick_win_needs_a_right_guess,), **COUNTS)
Claim("rich-table-proved", sometimes=(forty_two_points_in_eight_rounds,), **COUNTS)
Claim("late-overtime-refuted", always=(overtime_needs_a_reshuffle,), **COUNTS)
Claim("no-second-wind-refuted", always=(nobody_wins_after_losing_nine,), **FALL)
Claim("rotten-luck-proved", sometimes=(seven_rotten_eggs_in_a_row,), **ROTTEN_EGGS)
Claim("staircase-proved", sometimes=(a_staircase,), from_zero=True)
Claim("forty-in-the-heaps-proved", always=(the_pile_and_the_used_cards_hold_forty,))
