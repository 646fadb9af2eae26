"""The games that a proof is about, and sets of profiles.

A `Scope` is some sizes of table and a profile, with some of its questions left open: the solver
then takes each of those as an unknown, so one proof covers every mix of their readings. Where a
claim holds only for some of them, the rest are described by `Readings`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import prod
from random import Random
from typing import TypeAlias

from zadan.catalog import QUESTIONS
from zadan.game.profile import RECOMMENDED, Profile, describe_house
from zadan.game.profile_file import describe

# Some questions, each with one reading. It stands for every profile that agrees with it, so an
# empty one stands for them all.
Readings: TypeAlias = Mapping[str, str]


@dataclass(frozen=True)
class Scope:
    """Games of any length under the profile, with each reading of the open questions."""

    players: tuple[int, ...]
    profile: Profile = RECOMMENDED
    open_questions: tuple[str, ...] = ()
    variants: tuple[Profile, ...] = ()  # other profiles, which an induction covers at one go

    @property
    def profiles(self) -> int:
        return prod(len(QUESTIONS[question].readings) for question in self.open_questions)

    def any_profile(self, random: Random) -> Profile:
        """Half the time the scope's own."""
        questions = self.open_questions if self.open_questions and random.random() < 0.5 else ()
        chosen = {each: random.choice(QUESTIONS[each].reading_ids) for each in questions}
        return self.profile.with_readings(chosen) if chosen else self.profile

    def describe(self) -> str:
        """`2-10 players, recommended`"""
        players = f"{ranges(self.players)} players"
        if not self.open_questions:
            return f"{players}, {describe(self.profile)}"
        readings = self.profile.readings.items()
        fixed = [f"{key}={value}" for key, value in readings if key not in self.open_questions]
        fixed += describe_house(self.profile)
        with_fixed = f" with {', '.join(fixed)}" if fixed else ""
        return f"{players}, all {self.profiles:,} profiles{with_fixed}"


def includes(wider: Readings, narrower: Readings) -> bool:
    return wider.items() <= narrower.items()


def widest(sets: Iterable[Readings]) -> list[Readings]:
    """Without those that another includes."""
    kept: list[Readings] = []
    for readings in sorted(sets, key=len):
        if not any(includes(wider, readings) for wider in kept):
            kept.append(readings)
    return kept


def leave_a_profile(sets: Sequence[Readings]) -> bool:
    """Whether some profile is in none of the sets."""
    if not sets or not all(sets):
        return not sets
    question = next(iter(sets[0]))
    return any(
        leave_a_profile(
            [
                {key: value for key, value in readings.items() if key != question}
                for readings in sets
                if readings.get(question, reading) == reading
            ]
        )
        for reading in QUESTIONS[question].reading_ids
    )


def ranges(counts: Iterable[int]) -> str:
    runs = groupby(enumerate(counts), lambda pair: pair[1] - pair[0])
    spans = [[count for _, count in run] for _, run in runs]
    return ",".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
