"""What an onlooker would note down: the claims' own memory of the game."""

from dataclasses import dataclass

from zadan.rules import reading
from zadan.rules.finish import target
from zadan.rules.pieces import AGREE, DEAL, GUESS, NOBODY, PROPOSE, STUCK, SWAP
from zadan.rules.seats import count_seats
from zadan.rules.state import BySeat, Rules, State


@dataclass(slots=True)
class Step:
    move: int
    seat: int
    card: int


@dataclass(slots=True)
class History:
    # Since the last deal.
    swaps: BySeat[int]
    missed: BySeat[bool]  # guessed wrong
    first_proposer: int
    round_agreer: int
    round_over: bool
    # Since the last proposal.
    agreed: BySeat[bool]
    agreer: int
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
        history.overtime = count_seats(rules, history.tied) > 0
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


def note_tie(game: State, rules: Rules, history: History) -> None:
    """A seat is tied if it has reached the finish, and so has another."""
    finish = target(rules)
    if rules.uneven_finish == reading.HIGHER_WINS:
        for seat in range(rules.players):
            finish = max(finish, game.scores[seat])
    finishers = 0
    for seat in range(rules.players):
        if game.scores[seat] >= finish:
            finishers += 1
    for seat in range(rules.players):
        history.tied[seat] = finishers > 1 and game.scores[seat] >= finish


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
