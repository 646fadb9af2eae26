"""Which temperament does best, against itself and against the others.

One sensible player of each temperament sits among sensible players of each, in every seat in turn
and at every table. Among its own kind it can only win a fair share, so those matches are the
control. The best replies to a table are the temperaments that no other clearly outdoes there.
"""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from zadan.ambiguity.sampling import SEED
from zadan.game.profile import Profile
from zadan.progress import Progress
from zadan.simulation.measures import Experiment, wins_among
from zadan.simulation.policies import PANEL, BuiltIn
from zadan.simulation.statistics import Estimate, Numbers, mean_difference
from zadan.workers import stream


@dataclass(frozen=True)
class Match:
    temperament: str
    among: str
    wins: Estimate  # its share of the games
    is_best: bool


@dataclass(frozen=True)
class Tournament:
    games: int  # for each match and table
    matches: tuple[Match, ...]


def hold_tournament(
    profile: Profile, players: tuple[int, ...], games: int, executor: Executor, progress: Progress
) -> Tournament:
    pairings = list(product(PANEL, repeat=2))
    results = stream(executor, partial(_wins, profile, players, games), pairings)
    wins = {}
    for pairing, result in zip(pairings, results, strict=True):
        wins[pairing] = result
        progress("playing the temperaments against each other", len(wins), len(pairings))

    def match(one: str, among: str) -> Match:
        margins = (mean_difference(wins[other, among] - wins[one, among]) for other in PANEL)
        is_best = all(margin.low <= 0 for margin in margins)
        return Match(one, among, mean_difference(wins[one, among]), is_best)

    return Tournament(games, tuple(match(*pairing) for pairing in pairings))


def _wins(
    profile: Profile, players: tuple[int, ...], games: int, pairing: tuple[str, ...]
) -> Numbers:
    """The games of all the tables, one after another."""
    policy, rivals = (BuiltIn("sensible", PANEL[each]) for each in pairing)
    experiments = (Experiment(profile, count, policy, SEED, games) for count in players)
    return np.concatenate([wins_among(each, rivals).by_game for each in experiments])
