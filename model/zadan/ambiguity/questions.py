"""The open questions, seen from one profile.

Each pair of a question's readings is told apart by a game, or proved the same. For a pair that is
the same, this also finds which of the profile's other readings make it so.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from zadan.ambiguity.decisions import Decision, Pair, decide
from zadan.ambiguity.witnesses import WitnessSearch
from zadan.catalog import QUESTIONS
from zadan.game.profile import RECOMMENDED, Profile, changed_readings
from zadan.progress import Progress

_MOVES_FOR_A_CAUSE = 3_000


class Change(NamedTuple):
    """Another reading of one question."""

    question: str
    reading: str

    def to(self, profile: Profile) -> Profile:
        return profile.with_readings({self.question: self.reading})


def changes_to(profile: Profile) -> list[Change]:
    return [
        Change(question.id, reading)
        for question in QUESTIONS.values()
        for reading in question.reading_ids
        if reading != profile.readings[question.id]
    ]


class TwoReadings(NamedTuple):
    question: str
    reading: str
    against: str

    def under(self, profile: Profile) -> Pair:
        return Pair(*(Change(self.question, each).to(profile) for each in self[1:]))


def decide_questions(
    profile: Profile, players: Sequence[int], executor: Executor, progress: Progress
) -> dict[TwoReadings, Decision]:
    """The pairs that have the profile's own reading come first."""

    def decided(keys: Sequence[TwoReadings]) -> dict[TwoReadings, Decision]:
        pairs = [key.under(profile) for key in keys]
        return dict(zip(keys, decide(pairs, players, executor, progress), strict=True))

    own = [TwoReadings(*each, profile.readings[each.question]) for each in changes_to(profile)]
    decisions = decided(own)
    others = []
    for first, second in combinations(own, 2):
        if first.question == second.question:
            key = second._replace(against=first.reading)
            if decisions[first].same and decisions[second].same:  # as the profile, so as each other
                decisions[key] = replace(decisions[second], pair=key.under(profile))
            else:
                others.append(key)
    return decisions | decided(others)


def causes_of_sameness(question: str, decision: Decision) -> dict[str, str]:
    """Readings of other questions that make the two the same. It may be a house rule instead."""
    readings = decision.pair.b.readings
    for moot in QUESTIONS[question].moot:
        if readings[moot.question] == moot.reading:
            return {moot.question: moot.reading}
    return dict(_needed_readings(question, decision))


def _needed_readings(question: str, decision: Decision) -> Iterator[tuple[str, str]]:
    """Those for which a game shows that the two would differ under the recommended reading."""
    for other, reading in changed_readings(decision.pair.b).items():
        if other != question:
            usual = Change(other, RECOMMENDED.readings[other])
            a, b = map(usual.to, decision.pair)
            if WitnessSearch(a, b, decision.players, views=True).at_random(_MOVES_FOR_A_CAUSE):
                yield other, reading
