"""Playing the games from which effects are measured.

What a rule does to play depends on who is playing, so each profile is played by a panel of policies
at each size of table. All profiles get the same random numbers, which pairs their games by number.
The first is played once more with other numbers, as a placebo.

The work is bounded in moves and not in seconds, so that every machine gets the same figures.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import product

import numpy as np

from zadan.game.profile import Profile
from zadan.progress import Progress
from zadan.simulation.measures import MEASURES, Experiment, moves_played, run_experiment
from zadan.simulation.policies import PolicyFile, PolicySpec
from zadan.simulation.statistics import Numbers
from zadan.workers import stream

SEED = 0
_PLACEBO_SEED = 1
_FEWEST_GAMES, _MOST_GAMES = 20, 20_000
_TRIAL_GAMES = 3
_COST_OF_A_FILE = 50  # a move of a user's policy, in moves of a compiled one

# By policy, table, measure and game. A measure's value is the mean over the games.
Measured = Numbers


@dataclass(frozen=True)
class Design:
    """So many games for each profile, policy and table."""

    policies: tuple[PolicySpec, ...]
    players: tuple[int, ...]
    games: int

    def experiments(self, profile: Profile, seed: int = SEED) -> list[Experiment]:
        cells = product(self.policies, self.players)
        return [Experiment(profile, count, policy, seed, self.games) for policy, count in cells]


@dataclass(frozen=True)
class Samples:
    design: Design
    by_profile: dict[Profile, Measured]
    placebo: Measured


def affordable_games(
    profiles: Sequence[Profile], policies: Sequence[PolicySpec], players: Sequence[int], moves: int
) -> int:
    """How many games a design may have, if sampling these profiles is to take about so many moves.

    A house rule can make games a hundred times as long, so a few are tried, at the largest table.
    """
    trial = Design(tuple(policies), (max(players),), _TRIAL_GAMES)
    cost = sum(
        moves_played(each) * (_COST_OF_A_FILE if isinstance(each.policy, PolicyFile) else 1)
        for each in _experiments(profiles, trial)
    )
    games = min(max(moves * _TRIAL_GAMES // (cost * len(players)), _FEWEST_GAMES), _MOST_GAMES)
    return games - games % int(10 ** max(len(str(games)) - 2, 1))  # a round number


def sample(
    profiles: Sequence[Profile], design: Design, executor: Executor, progress: Progress
) -> Samples:
    experiments, results = _experiments(profiles, design), []
    for result in stream(executor, _measured, experiments):
        results.append(result)
        progress("playing batches of games", len(results), len(experiments))
    shape = len(design.policies), len(design.players), len(MEASURES), design.games
    placebo, *others = np.reshape(results, (-1, *shape))
    return Samples(design, dict(zip(dict.fromkeys(profiles), others, strict=True)), placebo)


def _experiments(profiles: Sequence[Profile], design: Design) -> list[Experiment]:
    seeded = [(profiles[0], _PLACEBO_SEED), *((each, SEED) for each in dict.fromkeys(profiles))]
    return [each for profile, seed in seeded for each in design.experiments(profile, seed)]


def _measured(experiment: Experiment) -> list[Numbers]:
    samples = run_experiment(experiment)
    return [samples[name].by_game for name in MEASURES]
