"""Games that refute two claims that sound true: the known limits of the game.

Both are built a round at a time, from the best of a few ways to play it. One keeps every score at 0
until a state comes round again. The other keeps the leaders level until the tokens run out.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from random import Random

from zadan.claims.caveats import EVERY_GAME_ENDS, POINTS_IN_THE_BOX, TOKENS_SUFFICE
from zadan.claims.monitor import Disproof
from zadan.errors import RuleError
from zadan.game.lines import Record, record_of
from zadan.game.opening import Opening
from zadan.game.profile import RECOMMENDED, Profile, to_rules
from zadan.game.table import Played, Table
from zadan.prover.scope import Scope
from zadan.rules.finish import target
from zadan.rules.pieces import DEALING, KINDS, RAINBOW, UNLUCKY
from zadan.rules.state import State
from zadan.search.players import Tactician, agreeing, any_shuffle, varied
from zadan.verdict import Verdict

_MOST_ROUNDS = 300
_LONGEST_ROUND = 150
_TRIES = 200
_TRIES_TO_COMPARE = 6
_LOOPS_TO_COMPARE = 4
_ORDER = sorted(range(KINDS), key=lambda kind: (kind != UNLUCKY, kind == RAINBOW))


@dataclass(frozen=True)
class Limit:
    """With no `opening`, no game was found in the scope, which proves nothing."""

    id: str
    opening: Opening | None = None
    moves: tuple[Played, ...] = ()
    loop_from: int | None = None  # the state after so many moves is the same as the last

    @property
    def verdict(self) -> Verdict:
        return Verdict.REFUTED if self.opening else Verdict.UNKNOWN

    @property
    def record(self) -> Record | None:
        return record_of(self.opening, self.moves) if self.opening else None


def refute_limits(scope: Scope) -> tuple[Limit, ...]:
    usual = {question: RECOMMENDED.readings[question] for question in scope.open_questions}
    profile = scope.profile.with_readings(usual)
    loops = (_shortest_loop(Opening(players, profile)) for players in scope.players[:3])
    richest = max((_near_the_target(players, profile) for players in scope.players), key=_total)
    return (
        next(filter(None, loops), Limit(EVERY_GAME_ENDS)),
        _more_points_than_tokens(richest) or Limit(TOKENS_SUFFICE.id),
    )


def _shortest_loop(opening: Opening) -> Limit | None:
    loops = filter(None, (_loop(opening, seed) for seed in range(_LOOPS_TO_COMPARE)))
    return min(loops, key=lambda loop: len(loop.moves), default=None)


def _loop(opening: Opening, seed: int) -> Limit | None:
    """Nobody scores. Each round depends on the state alone, so a state soon comes round again."""
    table, moves = Table(opening), list[Played]()
    seen: dict[str, int] = {}
    while len(seen) < _MOST_ROUNDS:
        if (position := _position(table.state)) in seen:
            return Limit(EVERY_GAME_ENDS, opening, tuple(moves), seen[position])
        seen[position] = len(moves)
        options = (each for each in _rounds(table, seed) if not any(each[-1].after.scores))
        scoreless = min(
            islice(options, _TRIES_TO_COMPARE),
            key=lambda each: (_position(each[-1].after) not in seen, len(each)),
            default=None,
        )
        if scoreless is None:
            break
        moves += scoreless
        table = table.at(moves[-1].after)
    return None


def _position(state: State) -> str:
    return repr(replace(state, cited={}))


def _more_points_than_tokens(opening: Opening) -> Limit | None:
    """Each round is the best paid of a few that leave the leaders level."""
    table, goal, moves = Table(opening), Disproof(TOKENS_SUFFICE, opening), list[Played]()
    idle_rounds = 0
    while not goal.is_reached:
        options = list(islice(_rounds(table), _TRIES_TO_COMPARE))
        if not options or idle_rounds > _TRIES_TO_COMPARE or len(moves) > 10 * _MOST_ROUNDS:
            return None
        best = max(options, key=lambda each: (sum(each[-1].after.scores), -len(each)))
        has_gained = sum(best[-1].after.scores) > sum(table.state.scores)
        idle_rounds = 0 if has_gained else idle_rounds + 1
        for played in best:
            goal.follow(played)
        moves += best
        table = table.at(moves[-1].after)
    return Limit(TOKENS_SUFFICE.id, opening, tuple(moves))


def _near_the_target(players: int, profile: Profile) -> Opening:
    score = min(target(to_rules(profile, players)) - 1, POINTS_IN_THE_BOX // players)
    return Opening(players, profile, scores=(score,) * players)


def _total(opening: Opening) -> int:
    return sum(opening.scores or ())


def _rounds(start: Table, seed: int = 0) -> Iterator[list[Played]]:
    """Ways to play one more round after which the game goes on. Everyone agrees in the first."""
    players, random = start.rules.players, Random(seed)
    tactics = chain([agreeing(players)] * _TRIES_TO_COMPARE, varied(players, random))
    for attempt, tactic in enumerate(islice(tactics, _TRIES)):
        table, moves = start.copy(), list[Played]()
        player = Tactician(table, tactic, (any_shuffle(random),) * 2, random)
        dealer = _deal_in_order if attempt < _TRIES // 2 else player.deal
        with suppress(IndexError, RuleError, StopIteration):
            while len(moves) < _LONGEST_ROUND and not (moves and table.state.phase == DEALING):
                moves.append(table.play(next(filter(table.allows, player.choices(table))), dealer))
        if moves and table.state.phase == DEALING:
            yield moves


def _deal_in_order(state: State) -> int:
    """Like eggs together, and rainbows only to seats that can still get rid of them."""
    if state.pile[RAINBOW] > 0 and state.turn != state.hammer:
        return RAINBOW
    return next((kind for kind in _ORDER if state.pile[kind] > 0), RAINBOW)
