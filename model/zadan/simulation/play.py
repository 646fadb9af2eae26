"""The compiled loop: policies choose, the dealer draws, and the rules do the rest."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zadan import limits
from zadan.compiled.arrays import dtype_of, to_array
from zadan.compiled.jit import jitable, kernel, wide
from zadan.game.profile import Profile, to_rules
from zadan.rules import clause
from zadan.rules.pieces import (
    DEAL,
    DEALING,
    DRAW,
    DRAWING,
    MOST_SEATS,
    NO_CARD,
    NOBODY,
    OVER,
    PROPOSING,
    STUCK,
)
from zadan.rules.round import take_step
from zadan.rules.setup import set_up
from zadan.rules.state import Rules, State
from zadan.rules.view import hide_from
from zadan.simulation.chance import (
    DRAWS_A_SEAT,
    Key,
    branch,
    fair_card,
    name_draw,
    root_key,
    scripted_card,
)
from zadan.simulation.fingerprint import add_move
from zadan.simulation.policies import POLICIES, RANDOM
from zadan.simulation.strategies import (
    BELIEFS,
    STAKES,
    MoveAndCard,
    choose_at_random,
    choose_sensibly,
    learn_stakes,
)

# The compiled loop: policies choose, the dealer draws, and the rules do the rest.

OUTCOME = np.dtype(
    [
        ("fingerprint", np.uint64),  # 0 unless it is asked for
        ("moves", np.int64),
        ("rounds", np.int64),  # that were begun
        ("unopposed", np.int64),  # rounds
        ("right_guesses", np.int64),
        ("winners", np.uint8, (MOST_SEATS,)),
        ("overtime", np.bool_),
        ("stuck", np.bool_),
        ("cut_off", np.bool_),
    ],
    align=True,
)
_GAME, _VIEW = 0, 1


@kernel
def play_games(
    plan: Any, states: Any, key: Key, numbers: Any, scripts: NDArray[np.int8], outcomes: Any
) -> None:
    """Play the games with these numbers. `states` has room for a game and a view of it."""
    for index in range(len(outcomes)):
        play_game(plan[0], states, branch(key, numbers[index]), scripts[index], outcomes[index])


@jitable
def play_game(plan: Any, states: Any, key: Key, script: NDArray[np.int8], outcome: Any) -> None:
    game, rules = states[_GAME], plan.rules
    set_up(game, rules, 0)
    while game.phase == DEALING and outcome.moves < plan.max_moves:
        play_round(plan, states, branch(key, outcome.rounds), script, outcome)
    outcome.overtime = game.overtime
    outcome.stuck = game.phase == STUCK
    outcome.cut_off = game.phase != OVER and game.phase != STUCK
    for seat in range(rules.players):
        outcome.winners[seat] = game.winners[seat]


@jitable
def play_round(plan: Any, states: Any, key: Key, script: NDArray[np.int8], outcome: Any) -> None:
    game, rules = states[_GAME], plan.rules
    cards_key, choices_key = branch(key, 0), branch(key, 1)
    game.cited[clause.UNOPPOSED] = game.cited[clause.GUESS_RIGHT] = False
    move, card = DEAL, NO_CARD
    while True:
        take_step(game, rules, move, wide(game.turn), card)
        draw_cards(game, rules, cards_key, script, outcome.rounds)
        outcome.moves += 1
        if plan.wants_fingerprint:
            outcome.fingerprint = add_move(outcome.fingerprint, move, card, game, rules)
        if game.turn == NOBODY or outcome.moves == plan.max_moves:
            break
        # A seat speaks once to each proposal, so those two name the choice.
        if game.phase == PROPOSING:
            choices_key = branch(choices_key, MOST_SEATS)
            move, card = choose(plan, states, choices_key)
        else:
            move, card = choose(plan, states, branch(choices_key, game.turn))
    outcome.rounds += 1
    outcome.unopposed += game.cited[clause.UNOPPOSED]
    outcome.right_guesses += game.cited[clause.GUESS_RIGHT]


@jitable
def draw_cards(game: State, rules: Rules, key: Key, script: NDArray[np.int8], rounds: int) -> None:
    misses = 0
    while game.phase == DRAWING:
        owed, draw = game.cards_owed, name_draw(game, misses)
        if rounds < len(script):
            card = scripted_card(game, rules, script[rounds], draw, branch(key, draw))
        else:
            card = fair_card(game, branch(key, draw))
        take_step(game, rules, DRAW, NOBODY, card)
        misses = misses + 1 if game.cards_owed == owed else 0


@jitable
def choose(plan: Any, states: Any, key: Key) -> MoveAndCard:
    seat = states[_GAME].turn
    policy = plan.policies[seat]
    if policy == RANDOM:
        return choose_at_random(states[_GAME], plan.rules, key)
    states[_VIEW] = states[_GAME]
    hide_from(states[_VIEW], plan.rules, seat)
    return choose_sensibly(states[_VIEW], plan.rules, plan.stakes, plan.beliefs, policy, key)


# From a profile and named policies to the compiled loop, and back.

Outcomes = NDArray[np.void]  # of OUTCOME, by game
CardScripts = NDArray[np.int8]  # cards, by game, round and `dealer.name_draw`

PLAN = np.dtype(
    [
        ("rules", dtype_of(Rules)),
        ("stakes", STAKES),
        ("beliefs", BELIEFS),
        ("policies", np.int64, (MOST_SEATS,)),
        ("max_moves", np.int64),
        ("wants_fingerprint", np.bool_),
    ],
    align=True,
)
# Compiled code does not hear Ctrl-C, so it is given only so many games at a time.
_GAMES_A_CALL = 50


@dataclass(frozen=True)
class Series:
    """An endless series of games. Each is fixed by these fields and by its number."""

    profile: Profile
    policies: tuple[str, ...]  # by seat
    seed: int
    max_moves: int = limits.GAME_LENGTH

    @property
    def players(self) -> int:
        return len(self.policies)


@lru_cache(maxsize=256)
def make_plan(series: Series, fingerprints: bool) -> NDArray[np.void]:
    rules = to_rules(series.profile, series.players)
    plan = np.zeros(1, PLAN)
    plan["rules"] = to_array(rules)
    plan["stakes"] = learn_stakes(series.profile)
    plan["policies"][0, : series.players] = [POLICIES.index(name) for name in series.policies]
    plan["max_moves"] = series.max_moves
    plan["wants_fingerprint"] = fingerprints
    return plan


def blank_scripts(games: int, rounds: int, players: int) -> CardScripts:
    return np.full((games, rounds, players * DRAWS_A_SEAT), NO_CARD, np.int8)


def play_batch(
    series: Series, games: ArrayLike, scripts: CardScripts | None = None, fingerprints: bool = False
) -> Outcomes:
    """Play the games with these numbers. The dealer follows `scripts`, and fills in its blanks."""
    numbers = np.array(games, np.int64)
    if scripts is None:
        scripts = blank_scripts(len(numbers), 0, series.players)
    plan = make_plan(series, fingerprints).copy()  # its beliefs are written on
    states = np.zeros(2, dtype_of(State))
    key = root_key(series.seed, series.players)
    outcomes = np.zeros(len(numbers), OUTCOME)
    for start in range(0, len(numbers), _GAMES_A_CALL):
        part = slice(start, start + _GAMES_A_CALL)
        play_games(plan, states, key, numbers[part], scripts[part], outcomes[part])
    return outcomes
