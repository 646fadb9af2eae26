"""What a designer asks about a game. Each measure is defined here, once, for every verb.

A measure takes a `Sample` from the outcomes of games in which everyone plays alike. The exception
is `skill_edge`, which is taken from games of its own: one player among weaker ones, in each seat in
turn. A stuck or cut-off game counts as far as it went.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from zadan.errors import InputError
from zadan.game.profile import Profile
from zadan.simulation.play import Outcomes, Series, play_batch
from zadan.simulation.policies import PolicySpec, weaker
from zadan.simulation.statistics import Estimate, Numbers, Sample, Totals, mean, share


class Measure(NamedTuple):
    title: str
    unit: Literal["length", "share of games", "share of rounds"]
    part: Callable[[Outcomes], ArrayLike] | None = None  # by game; None for the column of its name


def _winners(games: Outcomes) -> Numbers:
    return np.asarray(games["winners"].sum(axis=1, dtype=np.float64))


def _part_of_the_win(games: Outcomes, seat: int = 0) -> Numbers:
    """A shared win is split."""
    return np.asarray(games["winners"][:, seat] / np.maximum(_winners(games), 1))


SKILL_EDGE = "skill_edge"
MEASURES = {
    "rounds": Measure("rounds in a game", "length"),
    "moves": Measure("moves in a game", "length"),
    "first_seat_wins": Measure("wins of the first seat", "share of games", _part_of_the_win),
    SKILL_EDGE: Measure("wins of one stronger player", "share of games"),
    "overtime": Measure("games with overtime", "share of games"),
    "shared_wins": Measure("shared wins", "share of games", lambda games: _winners(games) > 1),
    "stuck": Measure("stuck games", "share of games"),
    "cut_off": Measure("games cut off", "share of games"),
    "right_guesses": Measure("rounds won by a guess", "share of rounds"),
    "unopposed": Measure("unopposed rounds", "share of rounds"),
}
LENGTHS = tuple(name for name, measure in MEASURES.items() if measure.unit == "length")


def samples_of(games: Outcomes) -> dict[str, Sample]:
    """Every measure but `skill_edge`."""
    return {
        name: Sample.of(
            measure.part(games) if measure.part else games[name],
            games["rounds"] if measure.unit == "share of rounds" else 1,
        )
        for name, measure in MEASURES.items()
        if name != SKILL_EDGE
    }


def estimate(name: str, sample: Sample | Totals) -> Estimate:
    totals = sample.totals if isinstance(sample, Sample) else sample
    return mean(totals) if name in LENGTHS else share(totals)


class Experiment(NamedTuple):
    """Its games are those that `zadan simulate` plays with this seed."""

    profile: Profile
    players: int
    policy: PolicySpec
    seed: int
    games: int


def run_experiment(experiment: Experiment) -> dict[str, Sample]:
    samples = samples_of(_play_alike(experiment))
    samples[SKILL_EDGE] = wins_among(experiment, weaker(experiment.policy))
    return {name: samples[name] for name in MEASURES}


def wins_among(experiment: Experiment, rivals: PolicySpec) -> Sample:
    """The wins of one player with the experiment's policy."""
    by_seat = _play_among(experiment, rivals)
    wins = np.zeros(experiment.games)
    for seat, games in enumerate(by_seat):
        wins[seat :: experiment.players] = _part_of_the_win(games, seat)
    return Sample.of(wins)


def moves_played(experiment: Experiment) -> int:
    """What `run_experiment` costs."""
    batches = [_play_alike(experiment), *_play_among(experiment, weaker(experiment.policy))]
    return sum(int(games["moves"].sum()) for games in batches)


def _play_alike(experiment: Experiment) -> Outcomes:
    return _play(experiment, [experiment.policy] * experiment.players, range(experiment.games))


def _play_among(experiment: Experiment, rivals: PolicySpec) -> list[Outcomes]:
    """By the seat of the one player."""
    seats, games = range(experiment.players), experiment.games
    return [
        _play(
            experiment,
            [experiment.policy if each == seat else rivals for each in seats],
            range(seat, games, len(seats)),
        )
        for seat in seats
    ]


def _play(experiment: Experiment, policies: Sequence[PolicySpec], numbers: range) -> Outcomes:
    games = play_batch(Series(experiment.profile, tuple(policies), experiment.seed), numbers)
    refuse_halted(games)
    return games


def refuse_halted(games: Outcomes) -> None:
    if games["halted"].any():
        raise InputError("the rules give no next step in a game that is not stuck. Run zadan prove")
