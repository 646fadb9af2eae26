"""Playing one game under many profiles at once, to see which of them fit it.

A set of profiles is an integer, with one bit for each mix of readings. The profiles share one
position until a rule asks for a reading on which they differ. There they fork, and they join again
when their positions are the same.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import asdict
from functools import cache
from math import prod
from operator import attrgetter
from typing import Any, Generic, TypeVar, cast

from zadan.catalog import QUESTIONS
from zadan.layout import fields_of
from zadan.rules.state import Rules, State

P = TypeVar("P")

# Sets of profiles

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


# Playing under them

_values = attrgetter(*(f.name for f in fields_of(State) if not f.indexed_by))
_arrays = attrgetter(*(f.name for f in fields_of(State) if f.indexed_by and not f.is_log))


class _Undecided(Exception):
    """A rule has asked for the reading of the question that is named."""


class _OpenRules:
    """Stands in for `Rules`, with only some of the readings chosen."""

    def __init__(self, chosen: dict[str, Any]) -> None:
        self.__dict__ = chosen

    def __getattr__(self, field: str) -> int:
        raise _Undecided(field.replace("_", "-"))


def frozen(state: State) -> Hashable:
    """Equal for two states from which play goes on alike."""
    return _values(state), *map(tuple, _arrays(state))


class FittingProfiles(Generic[P]):
    """Positions with one `key` are joined.

    `rules` gives the players, the house rules, and the readings of the `fixed` questions.
    """

    def __init__(
        self,
        profiles: ProfileSet,
        rules: Rules,
        start: P,
        key: Callable[[P], Hashable],
        fixed: Collection[str] = (),
    ) -> None:
        self._positions = [(start, profiles)]
        self._key = key
        self._chosen = asdict(rules)
        for question, sets in by_reading().items():
            if question in fixed:
                continue
            taken = [number for number, taken_by in enumerate(sets) if taken_by & profiles]
            del self._chosen[QUESTIONS[question].field]
            if len(taken) == 1:
                self._chosen[QUESTIONS[question].field] = taken[0]

    @property
    def profiles(self) -> ProfileSet:
        return sum(sharing for _, sharing in self._positions)

    def keep(self, step: Callable[[P, Rules], P | None]) -> None:
        """`step` gives the position after one more line, or None if that line does not fit."""
        joined: dict[Hashable, tuple[P, ProfileSet]] = {}
        for position, sharing in self._positions:
            for after, fitting in _forks(step, position, sharing, self._chosen):
                key = self._key(after)
                joined[key] = after, (fitting | joined[key][1] if key in joined else fitting)
        self._positions = list(joined.values())


def _forks(
    step: Callable[[P, Rules], P | None], position: P, sharing: ProfileSet, chosen: dict[str, Any]
) -> Iterator[tuple[P, ProfileSet]]:
    try:
        after = step(position, cast(Rules, _OpenRules(chosen)))
    except _Undecided as undecided:
        [question] = undecided.args
        for number, taken_by in enumerate(by_reading()[question]):
            if fewer := sharing & taken_by:
                more_chosen = chosen | {QUESTIONS[question].field: number}
                yield from _forks(step, position, fewer, more_chosen)
    else:
        if after is not None:
            yield after, sharing
