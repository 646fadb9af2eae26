"""Playing the games from which effects are measured."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from zadan.game.profile import Profile
from zadan.progress import Progress
from zadan.simulation.measures import Batch, Measured, measure, moves_a_game
from zadan.workers import stream

SEED = 0
_PLACEBO_SEED = 1
_TRIAL_GAMES = 3
_FEWEST_GAMES, _MOST_GAMES = 20, 20_000


@dataclass(frozen=True)
class Samples:
    """Each array is by table, policy, measure and game."""

    players: tuple[int, ...]
    games: int
    by_profile: dict[Profile, Measured]  # all with the same random numbers
    placebo: Measured  # the first profile again, with other random numbers


def affordable_games(profiles: Sequence[Profile], players: Sequence[int], moves: int) -> int:
    """How many games a batch may have, if all are to take about so many moves.

    A house rule can make games a hundred times as long, so a few are tried first. The work is
    bounded in moves and not in seconds, so that every machine gets the same figures.
    """
    cost = moves_a_game(_batches(profiles, players, _TRIAL_GAMES))
    games = min(max(moves // cost, _FEWEST_GAMES), _MOST_GAMES)
    return games - games % int(10 ** max(len(str(games)) - 2, 1))  # a round number


def sample(
    profiles: Sequence[Profile],
    players: Sequence[int],
    games: int,
    executor: Executor,
    progress: Progress,
) -> Samples:
    batches, results = _batches(profiles, players, games), []
    for result in stream(executor, measure, batches):
        results.append(result)
        progress("playing batches of games", len(results), len(batches))
    placebo, *others = np.split(np.stack(results), len(batches) // len(players))
    by_profile = dict(zip(dict.fromkeys(profiles), others, strict=True))
    return Samples(tuple(players), games, by_profile, placebo)


def _batches(profiles: Sequence[Profile], players: Sequence[int], games: int) -> list[Batch]:
    seeded = [(profiles[0], _PLACEBO_SEED), *((each, SEED) for each in dict.fromkeys(profiles))]
    return [Batch(profile, count, seed, games) for profile, seed in seeded for count in players]
