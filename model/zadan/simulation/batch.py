"""From a profile and named policies to the compiled loop, and back."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zadan import limits
from zadan.compiled.arrays import dtype_of, to_array
from zadan.game.profile import Profile, to_rules
from zadan.rules.pieces import MOST_SEATS, NO_CARD
from zadan.rules.state import Rules, State
from zadan.simulation.beliefs import BELIEFS
from zadan.simulation.chance import root_key
from zadan.simulation.dealer import DRAWS_A_SEAT
from zadan.simulation.play import OUTCOME, play_games
from zadan.simulation.policies import POLICIES
from zadan.simulation.stakes import STAKES, learn_stakes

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
