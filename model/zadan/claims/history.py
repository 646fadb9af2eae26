"""What an onlooker would note down: the claims' own memory of the game."""

from dataclasses import dataclass
from typing import Annotated

from zadan.layout import Holds
from zadan.rules import reading
from zadan.rules.pieces import (
    AGREE,
    DEAL,
    DRAWING,
    GUESS,
    NOBODY,
    OVER,
    PROPOSE,
    PROPOSING,
    RESPONDING,
    STUCK,
    SWAP,
)
from zadan.rules.seats import any_seat
from zadan.rules.state import BySeat, Card, Rules, Seat, State


@dataclass(slots=True)
class Step:
    move: Annotated[int, Holds("move")]
    seat: Seat
    card: Card


@dataclass(slots=True)
class History:
    # Since the last deal.
    swaps: BySeat[int]
    missed: BySeat[bool]  # guessed wrong
    first_proposer: Seat
    round_agreer: Seat
    round_over: bool
    # Since the last proposal.
    agreed: BySeat[bool]
    agreer: Seat
    # For the rest of the game.
    tied: BySeat[bool]
    overtime: bool  # from the first deal after the tie


def begin_history(history: History, rules: Rules) -> None:
    forget_round(history, rules)
    history.round_over = True
    history.overtime = False
    for seat in range(rules.players):
        history.tied[seat] = False


def observe(before: State, step: Step, after: State, rules: Rules, history: History) -> None:
    """Note one legal step."""
    if step.move == DEAL:
        forget_round(history, rules)
        history.overtime = any_seat(rules, history.tied)
    elif step.move == PROPOSE:
        if history.first_proposer == NOBODY:
            history.first_proposer = step.seat
    elif step.move == SWAP:
        history.swaps[step.seat] += 1
        forget_agreements(history, rules)
    elif step.move == AGREE:
        history.agreed[step.seat] = True
        history.agreer = step.seat
        history.round_agreer = step.seat
    elif is_wrong_guess(before, step):
        history.missed[step.seat] = True

    if step.move == AGREE or step.move == GUESS:
        history.round_over = is_right_guess(before, step) or all_answered(before, rules, history)
        if history.round_over and not history.overtime and after.phase != STUCK:
            note_tie(after, rules, history)


def is_right_guess(before: State, step: Step) -> bool:
    return step.move == GUESS and step.card == before.eggs[step.seat]


def is_wrong_guess(before: State, step: Step) -> bool:
    return step.move == GUESS and step.card != before.eggs[step.seat]


def all_answered(game: State, rules: Rules, history: History) -> bool:
    for seat in range(rules.players):
        if seat != game.hammer and not history.agreed[seat] and not history.missed[seat]:
            return False
    return True


def points_to_win(rules: Rules) -> int:
    """The target, stated apart from the rules so that a slip in theirs shows."""
    if rules.house_target > 0:
        return rules.house_target
    return 10 if rules.players <= 8 else 8


def is_at_the_finish(game: State, rules: Rules, seat: int) -> bool:
    """It has the target, and no score is higher unless `uneven-finish=is-a-tie` overlooks that."""
    for other in range(rules.players):
        if rules.uneven_finish == reading.HIGHER_WINS and game.scores[other] > game.scores[seat]:
            return False
    return game.scores[seat] >= points_to_win(rules)


def note_tie(game: State, rules: Rules, history: History) -> None:
    """A seat is tied if it is at the finish, and so is another."""
    for seat in range(rules.players):
        history.tied[seat] = is_at_the_finish(game, rules, seat)
    if not several_seats(rules, history.tied):
        for seat in range(rules.players):
            history.tied[seat] = False


def several_seats(rules: Rules, marked: BySeat[bool]) -> bool:
    one = False
    for seat in range(rules.players):
        if one and marked[seat]:
            return True
        one = one or marked[seat]
    return False


def is_in_a_round(game: State) -> bool:
    return game.phase == DRAWING or game.phase == PROPOSING or game.phase == RESPONDING


def has_ended(game: State) -> bool:
    return game.phase == OVER or game.phase == STUCK


def forget_round(history: History, rules: Rules) -> None:
    forget_agreements(history, rules)
    history.first_proposer = NOBODY
    history.round_agreer = NOBODY
    history.round_over = False
    for seat in range(rules.players):
        history.swaps[seat] = 0
        history.missed[seat] = False


def forget_agreements(history: History, rules: Rules) -> None:
    history.agreer = NOBODY
    for seat in range(rules.players):
        history.agreed[seat] = False
