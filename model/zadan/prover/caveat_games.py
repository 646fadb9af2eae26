"""Games that refute the claims that sound true: the known limits of the game."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from zadan.claims.caveats import EVERY_GAME_ENDS, POINTS_IN_THE_BOX, TOKENS_SUFFICE
from zadan.game.lines import Record, record_of
from zadan.game.opening import Opening
from zadan.game.profile import RECOMMENDED, Profile, to_rules
from zadan.game.table import Played
from zadan.prover.results import Verdict
from zadan.prover.runs import DeadEnd, Run
from zadan.prover.scope import Scope
from zadan.prover.steering import Style
from zadan.rules.finish import target
from zadan.rules.pieces import CHICKEN, DEALING, DUCK, OSTRICH, QUAIL, RAINBOW, ROTTEN, UNLUCKY
from zadan.rules.state import State

_MOST_ROUNDS = 300
_LONGEST_ROUND = 150
_TRIES = 120
_ORDERLY_TRIES = 60
_TRIES_TO_COMPARE = 6
_ORDER = (UNLUCKY, CHICKEN, DUCK, QUAIL, OSTRICH, ROTTEN, RAINBOW)


@dataclass(frozen=True)
class Limit:
    """With no `opening`, no game was found in the scope, which proves nothing."""

    id: str
    opening: Opening | None = None
    moves: tuple[Played, ...] = ()
    loop_from: int | None = None  # the state after so many moves is the same as the last

    @property
    def verdict(self) -> Verdict:
        return "refuted" if self.opening else "unknown"

    @property
    def record(self) -> Record | None:
        return record_of(self.opening, self.moves) if self.opening else None


def refute_limits(scope: Scope) -> tuple[Limit, ...]:
    usual = {question: RECOMMENDED.readings[question] for question in scope.open_questions}
    profile = scope.profile.with_readings(usual)
    loops = (_loop(Opening(players, profile)) for players in scope.players[:3])
    richest = max((_near_the_target(players, profile) for players in scope.players), key=_total)
    return (
        next(filter(None, loops), Limit(EVERY_GAME_ENDS)),
        _hoard(richest) or Limit(TOKENS_SUFFICE.id),
    )


def _loop(opening: Opening) -> Limit | None:
    """Nobody scores. Each round depends on the state alone, so a state soon comes round again."""
    run: Run | None = Run(opening)
    seen: dict[str, int] = {}
    while run and len(seen) < _MOST_ROUNDS:
        position = repr(replace(run.state, cited={}))
        if position in seen:
            return Limit(EVERY_GAME_ENDS, opening, run.replayed(), seen[position])
        seen[position] = len(run.turns)
        run = next((each for each in _rounds(run) if not any(each.state.scores)), None)
    return None


def _hoard(opening: Opening) -> Limit | None:
    """Each round is the best paid of a few that leave the leaders level."""
    run = Run(opening, [TOKENS_SUFFICE])
    idle_rounds = 0
    while not run.is_broken:
        options = list(islice(_rounds(run), _TRIES_TO_COMPARE))
        if not options or idle_rounds > _TRIES_TO_COMPARE or len(run.turns) > 10 * _MOST_ROUNDS:
            return None
        best = max(options, key=lambda each: (sum(each.state.scores), -len(each.turns)))
        idle_rounds = idle_rounds + 1 if sum(best.state.scores) <= sum(run.state.scores) else 0
        run = best
    return Limit(TOKENS_SUFFICE.id, opening, run.replayed())


def _near_the_target(players: int, profile: Profile) -> Opening:
    score = min(target(to_rules(profile, players)) - 1, POINTS_IN_THE_BOX // players)
    return Opening(players, profile, scores=(score,) * players)


def _total(opening: Opening) -> int:
    return sum(opening.scores or ())


def _rounds(start: Run) -> Iterator[Run]:
    """Ways to play one more round after which the game goes on. Everyone agrees in the first."""
    for attempt in range(_TRIES):
        run, style = start.copy(), Style(Random(attempt))
        if attempt < _TRIES_TO_COMPARE:
            style.responses = [1, 1e-9, 1e-9, 1e-9]
        dealer = _deal_in_order if attempt < _ORDERLY_TRIES else style.deal
        with suppress(DeadEnd):
            for _ in range(_LONGEST_ROUND):
                turn = next(filter(run.allows, style.wishes(run)), None)
                if turn is None:
                    break
                run.play(turn, dealer)
                if run.state.phase == DEALING:
                    yield run
                    break


def _deal_in_order(state: State) -> int:
    """Like eggs together, and rainbows only to seats that can still get rid of them."""
    if state.pile[RAINBOW] > 0 and state.turn != state.hammer:
        return RAINBOW
    return next((kind for kind in _ORDER if state.pile[kind] > 0), RAINBOW)
