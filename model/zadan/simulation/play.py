"""The game loop: policies choose, the dealer draws, and the rules do the rest.

There is one loop, and it is compiled. Profiles and temperaments are data to it, so none needs a new
compilation. It can log each step, and it pauses when a seat that is played from Python is to move.
`play_game` then replays the log on the plain model, which gives that player its views, and resumes
the loop with its choice.

Compiled code checks no bounds and does not hear Ctrl-C, and the rules may just have been edited. So
a game in which they allow no next step, or never stop drawing, is `halted`.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zadan import limits
from zadan.compiled.arrays import dtype_of, to_array
from zadan.compiled.jit import jitable, kernel, wide
from zadan.game.move import Move, from_step, to_step
from zadan.game.opening import Opening
from zadan.game.profile import Profile, to_rules
from zadan.game.table import Table
from zadan.game.words import CARDS
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    DEAL,
    DEALING,
    DRAW,
    DRAWING,
    KINDS,
    MOST_SEATS,
    NO_CARD,
    NOBODY,
    OVER,
    PROPOSE,
    PROPOSING,
    STUCK,
)
from zadan.rules.pile import pile_size
from zadan.rules.round import take_step
from zadan.rules.setup import set_up
from zadan.rules.state import Rules, State
from zadan.rules.view import hide_from
from zadan.simulation.agents import Guest
from zadan.simulation.chance import Key, below, branch, root_key
from zadan.simulation.policies import RANDOM, PolicyFile, PolicySpec, read_policy
from zadan.simulation.strategies import (
    MIND,
    PROPOSALS,
    RESPONSES,
    choose_proposal,
    make_mind,
    weigh_responses,
)

OUTCOME = np.dtype(
    [
        ("moves", np.int64),  # as records count them: a deal or a swap includes its draws
        ("rounds", np.int64),  # that were begun
        ("unopposed", np.int64),  # rounds
        ("right_guesses", np.int64),
        ("winners", np.uint8, (MOST_SEATS,)),
        ("overtime", np.bool_),
        ("stuck", np.bool_),
        ("cut_off", np.bool_),
        ("halted", np.bool_),
    ],
    align=True,
)
Outcomes = NDArray[np.void]  # of OUTCOME, by game
Steps = NDArray[np.int8]  # a row of move, seat and card for each step


@dataclass(frozen=True)
class Series:
    """An endless series of games. Each is fixed by these fields and by its number."""

    profile: Profile
    policies: tuple[PolicySpec, ...]  # by seat
    seed: int
    max_moves: int = limits.GAME_LENGTH

    def __post_init__(self) -> None:
        object.__setattr__(self, "policies", tuple(map(read_policy, self.policies)))

    @property
    def players(self) -> int:
        return len(self.policies)

    @property
    def opening(self) -> Opening:
        return Opening(self.players, self.profile)

    @property
    def files(self) -> dict[int, PolicyFile]:
        """The seats that are played from Python."""
        return {
            seat: each for seat, each in enumerate(self.policies) if isinstance(each, PolicyFile)
        }


class LoggedGame(NamedTuple):
    outcome: Outcomes  # of this game alone
    steps: Steps
    cited: NDArray[np.uint8]  # by clause: whether the game applied it


def play_batch(series: Series, numbers: Iterable[int]) -> Outcomes:
    """Play the games with these numbers."""
    if series.files:
        return np.array([play_game(series, number).outcome[0] for number in numbers], OUTCOME)
    loop, key = _prepare(series)
    loop, states, no_log = loop.copy(), np.zeros(2, dtype_of(State)), np.zeros((0, 3), np.int8)
    wanted = np.fromiter(numbers, np.int64)
    outcomes = np.zeros(len(wanted), OUTCOME)
    for start in range(0, len(wanted), _GAMES_A_CALL):
        part = slice(start, start + _GAMES_A_CALL)
        _play_games(loop, states, key, wanted[part], outcomes[part], no_log)
    return outcomes


def play_game(series: Series, number: int) -> LoggedGame:
    """Play one game, and keep its steps."""
    loop, key = _prepare(series)
    loop, states, outcome = loop.copy(), np.zeros(2, dtype_of(State)), np.zeros(1, OUTCOME)
    log = np.empty((series.max_moves * (1 + _MOST_DRAWS), 3), np.int8)  # little of it is touched
    numbers, logged = np.array([number]), loop["logged"]

    def resume() -> Steps:
        start = int(logged[0])
        _play_games(loop, states, key, numbers, outcome, log)
        return log[start : logged[0]]

    if series.files:
        table = Table(series.opening)
        guests = {
            seat: Guest(file, seat, Random(int(root_key(int(key), number, seat))), number)
            for seat, file in series.files.items()
        }
        while True:
            steps = resume()
            if outcome["halted"][0]:
                break
            for move, draws in moves_in(steps):
                table.play(move, draws)
                for guest in guests.values():
                    guest.observe(move, table)
            if not loop["is_waiting"][0]:
                break
            loop["answer"] = to_step(guests[table.state.turn].choose(table))[::2]
    else:
        resume()
    return LoggedGame(outcome, log[: logged[0]].copy(), states["cited"][_GAME])


def moves_in(steps: Steps) -> Iterator[tuple[Move, list[str]]]:
    """Each move, with the cards that it drew."""
    rows = steps.tolist()
    starts = [at for at, (move, _, _) in enumerate(rows) if move != DRAW]
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        yield from_step(*rows[start]), [CARDS[card] for _, _, card in rows[start + 1 : end]]


@lru_cache(maxsize=256)
def _prepare(series: Series) -> tuple[NDArray[np.void], Key]:
    loop = np.zeros(1, _LOOP)
    loop["rules"] = to_array(to_rules(series.profile, series.players))
    loop["max_moves"] = series.max_moves
    for seat, policy in enumerate(series.policies):
        if isinstance(policy, PolicyFile):
            loop["is_guest"][0, seat] = True
        else:
            loop["minds"][0, seat] = make_mind(policy, series.profile)[0]
    return loop, root_key(series.seed, series.players)


# The compiled part

_LOOP = np.dtype(
    [
        ("rules", dtype_of(Rules)),
        ("minds", MIND, (MOST_SEATS,)),
        ("max_moves", np.int64),
        ("logged", np.int64),  # steps
        # The keys of this round's random numbers, and how many each seat has had.
        ("cards_key", np.uint64),
        ("choices_key", np.uint64),
        ("cards", np.int64, (MOST_SEATS,)),
        ("choices", np.int64, (MOST_SEATS,)),
        # The seats that are played from Python, and the move and card with which one answers.
        ("is_guest", np.uint8, (MOST_SEATS,)),
        ("is_waiting", np.bool_),
        ("answer", np.int64, (2,)),
    ],
    align=True,
)
_GAME, _VIEW = 0, 1  # the two states
_NO_MOVE = -1
_GAMES_A_CALL = 50  # so that Ctrl-C is soon heard
_MOST_DRAWS = 4 * MOST_SEATS  # in one move
_MOST_TRIES = 100 * len(RESPONSES)  # miss a legal move with a chance below 1e-43


@kernel
def _play_games(loop: Any, states: Any, key: Key, numbers: Any, outcomes: Any, log: Any) -> None:
    for index in range(len(outcomes)):
        _play_on(loop[0], states, branch(key, numbers[index]), outcomes[index], log)


@jitable
def _play_on(loop: Any, states: Any, key: Key, outcome: Any, log: Any) -> None:
    """Start or resume a game, and play until it stops or a guest is to move."""
    game, rules = states[_GAME], loop.rules
    if outcome.moves == 0:
        set_up(game, rules, 0)
    while game.phase != OVER and game.phase != STUCK and outcome.moves < loop.max_moves:
        if game.phase == DEALING:
            _begin_round(loop, branch(key, outcome.rounds))
            outcome.rounds += 1
            move, card = DEAL, NO_CARD
        elif not 0 <= game.turn < rules.players:
            move, card = _NO_MOVE, NO_CARD
        elif loop.is_guest[game.turn]:
            loop.is_waiting = not loop.is_waiting
            if loop.is_waiting:
                return
            move, card = loop.answer[0], loop.answer[1]
        else:
            move, card = _choose(loop, states, _next_key(loop.choices_key, loop.choices, game.turn))
        if move == _NO_MOVE or not _make_move(loop, game, move, card, outcome, log):
            outcome.halted = True
            return
    outcome.overtime = game.overtime
    outcome.stuck = game.phase == STUCK
    outcome.cut_off = game.phase != OVER and game.phase != STUCK
    for seat in range(rules.players):
        outcome.winners[seat] = game.winners[seat]


@jitable
def _begin_round(loop: Any, key: Key) -> None:
    loop.cards_key, loop.choices_key = branch(key, 0), branch(key, 1)
    for seat in range(MOST_SEATS):
        loop.cards[seat] = loop.choices[seat] = 0


@jitable
def _next_key(key: Key, counts: Any, seat: int) -> Key:
    """Each seat has numbers of its own, so its luck does not depend on the order of play."""
    counts[seat] += 1
    return branch(key, counts[seat] * MOST_SEATS + seat)


@jitable
def _make_move(loop: Any, game: State, move: int, card: int, outcome: Any, log: Any) -> bool:
    """The move and its draws. False if they cannot be finished."""
    game.cited[clause.UNOPPOSED] = game.cited[clause.GUESS_RIGHT] = False
    seat = wide(game.turn)
    for _ in range(1 + _MOST_DRAWS):
        take_step(game, loop.rules, move, seat, card)
        if len(log) > 0:
            log[loop.logged, 0], log[loop.logged, 1], log[loop.logged, 2] = move, seat, card
            loop.logged += 1
        if game.phase != DRAWING:
            outcome.moves += 1
            outcome.unopposed += game.cited[clause.UNOPPOSED]
            outcome.right_guesses += game.cited[clause.GUESS_RIGHT]
            return True
        if pile_size(game) <= 0 or not 0 <= game.turn < loop.rules.players:
            break
        move, seat = DRAW, NOBODY
        card = _fair_card(game, _next_key(loop.cards_key, loop.cards, game.turn))
    return False


@jitable
def _fair_card(game: State, key: Key) -> int:
    """Every card of the pile is as likely as any other."""
    place = below(key, pile_size(game))
    card = 0
    for kind in range(KINDS - 1):
        # No early exit: a branch that cannot be predicted costs more than the whole loop.
        place -= game.pile[kind]
        card += place >= 0
    return card


@jitable
def _choose(loop: Any, states: Any, key: Key) -> tuple[int, int]:
    game, rules = states[_GAME], loop.rules
    mind = loop.minds[game.turn]
    if mind.policy == RANDOM:
        return _choose_at_random(game, rules, key)
    states[_VIEW] = states[_GAME]
    hide_from(states[_VIEW], rules, game.turn)
    if game.phase == PROPOSING:
        egg = choose_proposal(mind, states[_VIEW], rules, key)
        if _is_legal(game, rules, PROPOSE, egg):
            return PROPOSE, egg
        return _choose_at_random(game, rules, branch(key, 0))
    weigh_responses(mind, states[_VIEW], rules, key)
    best, best_worth = (_NO_MOVE, NO_CARD), -math.inf
    for number in range(len(RESPONSES)):
        move, card = RESPONSES[number]
        if mind.worth[number] > best_worth and _is_legal(game, rules, move, card):
            best, best_worth = (move, card), mind.worth[number]
    return best


@jitable
def _choose_at_random(game: State, rules: Rules, key: Key) -> tuple[int, int]:
    """Evenly among the legal moves: try any move, until one is legal."""
    for _ in range(_MOST_TRIES):
        if game.phase == PROPOSING:
            move, card = PROPOSE, PROPOSALS[below(key, len(PROPOSALS))]
        else:
            move, card = RESPONSES[below(key, len(RESPONSES))]
        if _is_legal(game, rules, move, card):
            return move, card
        key = branch(key, 0)
    return _NO_MOVE, NO_CARD


@jitable
def _is_legal(game: State, rules: Rules, move: int, card: int) -> bool:
    return refusal(game, rules, move, game.turn, card) == clause.NONE
