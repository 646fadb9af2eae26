"""Why a move is illegal, in words. The rules have already said which clause forbids it."""

from zadan.catalog import CLAUSE_IDS
from zadan.errors import IllegalMove
from zadan.game.move import Move, choice_of
from zadan.rules import clause
from zadan.rules.pieces import OVER
from zadan.rules.state import State


def illegal_move(state: State, move: Move, forbidden_by: int) -> IllegalMove:
    who = "nobody can" if move.seat is None else f"seat {move.seat} cannot"
    message = f"{who} {choice_of(move)}: {_reason(state, move, forbidden_by)}"
    return IllegalMove(message, CLAUSE_IDS[forbidden_by])


def _reason(state: State, move: Move, forbidden_by: int) -> str:
    if move.seat is not None and not 0 <= move.seat < len(state.scores):
        return f"the seats are 0 to {len(state.scores) - 1}"
    has_swapped = move.seat is not None and state.swapped[move.seat]
    swapper = "it" if has_swapped else "another seat"
    return {
        clause.DEAL: "the round has not been dealt",
        clause.PROPOSE: f"seat {state.hammer} holds the hammer and must propose",
        clause.PROPOSE_ORDINARY: "only an ordinary egg can be proposed",
        clause.PROPOSER_BAN: "it has proposed, and a proposer may neither swap nor guess",
        clause.TURN_ORDER: f"it is seat {state.turn}'s turn",
        clause.MUST_CHOOSE: f"seat {state.turn} must agree, swap or guess",
        clause.SWAP_ONCE: f"{swapper} has already swapped in this round",
        clause.GUESS: "under this profile nobody wears that card",
        clause.GUESS_OUT: "it guessed wrong and is out until the next round",
        clause.UNLUCKY_EGG: "it drew the unlucky egg and wears no egg, so it can only agree",
        clause.GAME_OVER: "the game is over" if state.phase == OVER else "the game is stuck",
    }[forbidden_by]
