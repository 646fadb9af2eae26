"""Sets of profiles, as integers with one bit for each of the mixes of readings."""

from collections.abc import Mapping
from functools import cache
from math import prod

from zadan.catalog import QUESTIONS

ProfileSet = int

_COUNT = prod(len(question.readings) for question in QUESTIONS.values())
EVERY_PROFILE: ProfileSet = (1 << _COUNT) - 1


@cache
def by_reading() -> dict[str, list[ProfileSet]]:
    """For each question, the profiles that take each of its readings.

    A profile's bit has the readings as the digits of its position.
    """
    sets, run = {}, 1
    for question in QUESTIONS.values():
        choices = len(question.readings)
        period = "0" * run * (choices - 1) + "1" * run
        first = int(period * (_COUNT // len(period)), 2)
        sets[question.id] = [first << (run * number) for number in range(choices)]
        run *= choices
    return sets


def nearest(profiles: ProfileSet, readings: Mapping[str, str]) -> dict[str, str] | None:
    """The fewest changes that turn `readings` into one of `profiles`. None if there are none.

    A question that `readings` leaves out is changed in any case.
    """
    # within[n]: the profiles that differ from `readings` in at most n of the questions so far.
    within = [profiles] * (len(QUESTIONS) + 1)
    for question, reading in readings.items():
        same = by_reading()[question][QUESTIONS[question].reading_ids.index(reading)]
        within = [each & same | fewer for each, fewer in zip(within, [0, *within], strict=False)]
    closest = next(filter(None, within), 0)
    if not closest:
        return None
    chosen = closest & -closest
    return {
        question: reading
        for question, sets in by_reading().items()
        for reading, taken_by in zip(QUESTIONS[question].reading_ids, sets, strict=True)
        if taken_by & chosen and reading != readings.get(question)
    }
