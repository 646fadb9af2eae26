"""Games under a profile, each beside its twins under another reading of one question.

Twins share all their random numbers, so they are one game until the question comes up. From then
on the piles differ, and soon every card does. Such a *free* twin is a real game under its reading,
and shows what the reading does to the length. Its winner, though, is mostly a new roll of the dice.
So a *scripted* twin is played too, in which each seat draws what it drew in the first game.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zadan.catalog import QUESTIONS
from zadan.game.profile import Profile
from zadan.simulation.batch import Outcomes, Scripts, Series, blank_scripts, play_batch
from zadan.simulation.estimates import Sample


class Change(NamedTuple):
    question: str
    reading: str


class Measure(NamedTuple):
    """Names a sample. With no `change`, it is of the games under the profile itself."""

    players: int
    change: Change | None
    name: str


def changes_to(profile: Profile) -> list[Change]:
    return [
        Change(question.id, reading)
        for question in QUESTIONS.values()
        for reading in question.reading_ids
        if reading != profile.readings[question.id]
    ]


def sample_twins(series: Series, games: range) -> dict[Measure, Sample]:
    originals = play_batch(series, games, fingerprints=True)
    scripts = blank_scripts(len(games), originals["rounds"].max(), series.players)
    play_batch(series, games, scripts)

    samples = {
        Measure(series.players, None, name): Sample.of(originals[name])
        for name in ("rounds", "stuck", "cut_off")
    }
    for change in changes_to(series.profile):
        changed = replace(series, profile=series.profile.with_readings(dict([change])))
        for name, column in compare_twins(changed, games, originals, scripts).items():
            samples[Measure(series.players, change, name)] = Sample.of(column)
    return samples


def compare_twins(
    changed: Series, games: range, originals: Outcomes, scripts: Scripts
) -> dict[str, NDArray[np.generic]]:
    free = play_batch(changed, games, fingerprints=True)
    parted = free["fingerprint"] != originals["fingerprint"]
    # Where the games never part, the free twin has drawn the same eggs already.
    scripted = free.copy()
    scripted[parted] = play_batch(changed, np.array(games)[parted], scripts[parted])
    return {
        "comes_up": parted,
        "changes_winner": _ends_otherwise(originals, scripted),
        "with_luck": _ends_otherwise(originals, free),
        "extra_rounds": free["rounds"] - originals["rounds"],
        "stuck": free["stuck"],
        "cut_off": free["cut_off"],
        "moves_played": free["moves"] + scripted["moves"] * parted,
    }


def _ends_otherwise(one: Outcomes, other: Outcomes) -> NDArray[np.bool_]:
    other_winners = (one["winners"] != other["winners"]).any(axis=1)
    return np.asarray(other_winners | (one["stuck"] != other["stuck"]))
