"""Between the steps that the rules take and the moves that records list."""

from collections.abc import Iterable, Iterator

from zadan.game.move import Move, from_step, to_step
from zadan.game.opening import Opening
from zadan.game.table import Played, Table, stacked_dealer
from zadan.game.words import CARDS
from zadan.rules.pieces import DRAW, NOBODY


def steps_of(played: Played) -> Iterator[tuple[int, int, int]]:
    """The move's own step, and then one for each card drawn."""
    yield to_step(played.move)
    for card in played.draws:
        yield DRAW, NOBODY, CARDS.index(card)


def play_steps(opening: Opening, steps: Iterable[tuple[int, int, int]]) -> list[Played]:
    """Replay steps that a solver or a search found. Raises `RuleError` if they are no real game."""
    moves: list[tuple[Move, list[str]]] = []
    for kind, seat, card in steps:
        if kind == DRAW:
            moves[-1][1].append(CARDS[card])
        else:
            moves.append((from_step(kind, seat, card), []))
    table = Table(opening)
    played = [table.play(move, draws) for move, draws in moves[:-1]]
    # The steps may stop while cards are still owed.
    return [*played, *(table.play(move, stacked_dealer(draws)) for move, draws in moves[-1:])]
