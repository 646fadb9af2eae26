"""Whether an engine that does not list `deals` draws its own cards all the same."""

from collections.abc import Iterator
from itertools import product

from zadan.game.lines import Line
from zadan.game.move import move_of
from zadan.game.opening import Opening
from zadan.game.table import Table, stacked_dealer
from zadan.game.words import CARDS
from zadan.oracle.judge import PROTOCOL, Fault, outcome_of
from zadan.oracle.script import Script, header_step, script_of, take
from zadan.oracle.session import Session
from zadan.oracle.sitting import Sitting
from zadan.rules.pieces import KINDS, is_ordinary

_ORDINARY = [CARDS[kind] for kind in range(KINDS) if is_ordinary(kind)]
_ROUNDS = 4  # of each guess at each egg
_MESSAGE = (
    'the engine ignores "draws": it accepts a deal with no cards, and its seats do not wear the'
    " eggs that were named\nIf it shuffles for itself, say so in its answer to the first header,"
    ' with "features": ["deals"],\n'
    'and give the cards of each deal and swap as "draws" in its answer'
)


class _Unjudged(Sitting):
    def _judge(self, answer: Line) -> Fault | None:
        outcome = outcome_of(answer)
        return None if outcome == "accepted" else Fault(PROTOCOL, outcome, frozenset())


def ignores_draws(session: Session, opening: Opening) -> tuple[Fault, Script] | None:
    """It does if it takes a deal with no cards, and guesses go wrong and right against the draws.

    No slip in a rule does all three, since every seat is dealt the same kind of egg.
    """
    no_cards = script_of(opening, [(move_of("deal"), ())])
    if no_cards.steps[-1].outcome != "misdeal" or _last_answer(session, no_cards) is None:
        return None
    surprises = set()
    for game in _guesses(opening):
        answer, guess = _last_answer(session, game), game.steps[-1]
        if answer is None:
            return None
        is_right = "guess-right" in guess.clauses
        if is_right != _has_scored(answer, guess.before.turn):
            surprises.add(is_right)
        if len(surprises) == 2:
            return Fault(PROTOCOL, _MESSAGE, frozenset({PROTOCOL}), "misdeal", "accepted"), no_cards
    return None


def _guesses(opening: Opening) -> Iterator[Script]:
    for _, worn, named in product(range(_ROUNDS), _ORDINARY, CARDS):
        table = Table(opening)
        steps = [header_step(table)]
        steps.append(take(table, move_of("deal"), stacked_dealer([worn] * opening.players)))
        # Nothing but a right guess then pays the guesser: a wrong one leaves it with no egg.
        steps.append(take(table, move_of("propose", table.state.hammer, worn)))
        steps.append(take(table, move_of("guess", table.state.turn, named)))
        if all(step.outcome == "accepted" for step in steps):
            yield Script(opening, steps)


def _last_answer(session: Session, game: Script) -> Line | None:
    """None unless the engine accepts every request."""
    sitting = _Unjudged(game, session.features)
    return None if session.play(sitting) else sitting.answers[-1]


def _has_scored(answer: Line, seat: int) -> bool:
    try:
        return bool(answer["state"]["scores"][seat] > 0)
    except (LookupError, TypeError):
        return False
