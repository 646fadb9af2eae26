"""Two innocent reasons why an engine fails: it follows other readings, or it deals for itself.

Each wrong answer rules out the profiles that could not have given it. The nearest one left gets a
run of its own, and so on, until one passes or none is left. A profile is ruled out only by an
answer that it cannot give, so the one that passes has the fewest changes.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from zadan.game.lines import Line
from zadan.game.move import move_of
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.table import Table, stacked_dealer
from zadan.game.words import CARDS
from zadan.oracle.failures import length_of
from zadan.oracle.judge import PROTOCOL, Fault, Finding, agrees, outcome_of
from zadan.oracle.run import Run
from zadan.oracle.runner import Runner
from zadan.oracle.script import Exchange, Script, header_step, script_of, take
from zadan.oracle.transports import Interrupted, TransportError
from zadan.records.open_readings import EVERY_PROFILE, FittingProfiles, ProfileSet, frozen, nearest
from zadan.rules.pieces import KINDS, is_ordinary
from zadan.rules.state import Rules, State


class Explanation(NamedTuple):
    changes: dict[str, str]
    run: Run  # the one that confirms it


def explain(failed: Run, run_until_found: Callable[[Profile], Run]) -> Explanation | None:
    """None if no mix of readings earns a pass."""
    profiles, run, changes = EVERY_PROFILE, failed, dict[str, str]()
    while run.findings:
        # Under the wrong readings, a fair engine may seem to leak. That is left to the next run.
        wrong_answers = [found for found in run.findings if found.answers]
        if not wrong_answers or any(found.fault.symptom for found in wrong_answers):
            return None
        for found in sorted(wrong_answers, key=length_of):
            profiles = _consistent_with(profiles, found.games[-1], found.answers)
        other = nearest(profiles, failed.profile.readings)
        if other is None or other == changes:
            return None
        changes, run = other, run_until_found(failed.profile.with_readings(other))
    return None if run.no_verdict() else Explanation(changes, run)


def _consistent_with(profiles: ProfileSet, game: Script, answers: Sequence[Line]) -> ProfileSet:
    """Those of `profiles` under which the model gives these answers in this game."""

    def answered(step: Exchange, answer: Line, state: State, rules: Rules) -> State | None:
        table = Table(game.opening, state)
        table.rules = rules
        played = header_step(table) if step.move is None else take(table, step.move, step.draws)
        # An engine that deals unasked has no answer of its own for the move before a deal.
        fits = agrees(played, answer, rules) if answer else played.outcome == "accepted"
        return played.after if fits else None

    fitting = FittingProfiles(profiles, game.opening.rules, game.opening.state(), frozen)
    for step, answer in zip(game.steps, answers, strict=True):
        fitting.keep(partial(answered, step, answer))
    return fitting.profiles


_ORDINARY = [CARDS[kind] for kind in range(KINDS) if is_ordinary(kind)]
_ROUNDS = 4  # of each guess at each egg
_IGNORES_DRAWS = (
    'the engine ignores "draws": it accepts a deal with no cards, and its seats do not wear the'
    " eggs that were named\nIf it shuffles for itself, say so in its answer to the first header,"
    ' with "features": ["deals"],\n'
    'and give the cards of each deal and swap as "draws" in its answer'
)


def ignores_draws(runner: Runner, opening: Opening) -> Finding | None:
    """It does if it takes a deal with no cards, and guesses go wrong and right against the draws.

    No slip in a rule does all three, since every seat is dealt the same kind of egg.
    """
    no_cards = script_of(opening, [(move_of("deal"), ())])
    if no_cards.steps[-1].outcome != "misdeal" or _last_answer(runner, no_cards) is None:
        return None
    surprises = set()
    for game in _guesses(opening):
        answer, guess = _last_answer(runner, game), game.steps[-1]
        if answer is None:
            return None
        is_right = "guess-right" in guess.clauses
        if is_right != _has_scored(answer, guess.before.turn):
            surprises.add(is_right)
        if len(surprises) == 2:
            fault = Fault(PROTOCOL, _IGNORES_DRAWS, frozenset({PROTOCOL}), "misdeal", "accepted")
            return Finding(fault, [no_cards], needs_whole_run=True)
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


def _last_answer(runner: Runner, game: Script) -> Line | None:
    """None unless the engine accepts every request."""
    try:
        answer = runner.unjudged(game)[-1]
    except (TransportError, Interrupted):
        runner.restart()
        return None
    return answer if outcome_of(answer) == "accepted" else None


def _has_scored(answer: Line, seat: int) -> bool:
    try:
        return bool(answer["state"]["scores"][seat] > 0)
    except (LookupError, TypeError):
        return False
