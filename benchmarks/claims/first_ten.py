"""Ten questions for 5 players. Each id ends in its model-labelled verdict, or in `open`."""

from dataclasses import dataclass

from zadan.claims import Claim
from zadan.rules import clause
from zadan.rules.pieces import (
    DEAL,
    DRAW,
    GUESS,
    UNLUCKY,
)


def is_wrong(before, step):
    return step.move == GUESS and step.card != before.eggs[step.seat]


@dataclass
class Counts:
    rounds: int
    shuffles: int
    draws: int
    unlucky: int
    misses: int


def count(before, step, after, rules, notes):
    if step.move == DEAL:
        notes.rounds += 1
    if clause.RESHUFFLE in after.cited:
        notes.shuffles += 1
    if step.move == DRAW:
        notes.draws += 1
        if step.card == UNLUCKY:
            notes.unlucky += 1
    if is_wrong(before, step):
        notes.misses += 1


def no_reshuffle_in_five_rounds(game, rules, history, notes):
    """A round takes ten eggs at most, and there are fifty."""
    return notes.shuffles == 0 or notes.rounds >= 5


def the_unlucky_egg_comes_once_a_pile(game, rules, history, notes):
    return notes.unlucky <= notes.shuffles + 1


def a_pile_lasts_at_most_51_draws(game, rules, history, notes):
    return notes.draws <= 51 * (notes.shuffles + 1)


def twenty_rounds_without_the_unlucky_egg(game, rules, history, notes):
    return notes.rounds >= 20 and notes.unlucky == 0


def four_misses_a_round(game, rules, history, notes):
    return notes.misses <= 4 * notes.rounds


def three_reshuffles_in_sixteen_rounds(game, rules, history, notes):
    return notes.shuffles >= 3 and notes.rounds <= 16


@dataclass
class Swing:
    stage: int


def note_the_swing(before, step, after, rules, notes):
    if notes.stage == 0 and after.scores[0] >= after.scores[1] + 8:
        notes.stage = 1
    elif notes.stage == 1 and after.scores[1] >= after.scores[0] + 8:
        notes.stage = 2


def wins_after_two_swings(game, rules, history, notes):
    return notes.stage == 2 and game.winners[0]


@dataclass
class Hammer:
    was_held: bool
    rounds: int


def note_the_hammer(before, step, after, rules, notes):
    if before.hammer == 2 or after.hammer == 2:
        notes.was_held = True
    if step.move == DEAL:
        notes.rounds += 1


def a_winner_has_held_the_hammer(game, rules, history, notes):
    return notes.was_held or not game.winners[2]


def ten_rounds_without_the_hammer(game, rules, history, notes):
    return notes.was_held or not game.winners[2] or notes.rounds >= 10


def all_five_are_tied_and_then_on_twelve(game, rules, history):
    for seat in range(rules.players):
        if not game.tied[seat] or game.scores[seat] != 12:
            return False
    return True


COUNTS = {"notes": Counts, "take_notes": count}
SWING = {"notes": Swing, "take_notes": note_the_swing, "from_zero": True}
HAMMER = {"notes": Hammer, "take_notes": note_the_hammer, "from_zero": True}

Claim("late-reshuffle-proved", always=(no_reshuffle_in_five_rounds,), **COUNTS)
Claim("unlucky-once-a-pile-proved", always=(the_unlucky_egg_comes_once_a_pile,), **COUNTS)
Claim("draws-a-pile-proved", always=(a_pile_lasts_at_most_51_draws,), **COUNTS)
Claim("lucky-game-refuted", sometimes=(twenty_rounds_without_the_unlucky_egg,), **COUNTS)
Claim("four-misses-proved", always=(four_misses_a_round,), **COUNTS)
Claim("busy-pile-proved", sometimes=(three_reshuffles_in_sixteen_rounds,), **COUNTS)
Claim("two-swings-proved", sometimes=(wins_after_two_swings,), **SWING)
Claim("winner-held-hammer-refuted", always=(a_winner_has_held_the_hammer,), **HAMMER)
Claim("slow-without-hammer-open", always=(ten_rounds_without_the_hammer,), **HAMMER)
Claim("five-on-twelve-proved", sometimes=(all_five_are_tied_and_then_on_twelve,), from_zero=True)
