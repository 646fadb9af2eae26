"""The profiles that are one reading away from a given one."""

from typing import NamedTuple

from zadan.catalog import QUESTIONS
from zadan.game.profile import Profile


class Change(NamedTuple):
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
