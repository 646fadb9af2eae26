"""Whether a column of values predicts hidden cards, however noisy it is: testing by betting.

Each sighting has one hidden card, and the odds that it has if nothing leaks. A gambler starts with
a stake of 1, sees one clue before each card, such as a value, its first letter or its remainder,
and bets at those odds. If the clue says nothing, the stake is a martingale whatever the gambler
does, so the chance that it ever grows k times is at most 1/k (Ville's inequality). A stake of 10^12
is called proof. With at most a million gamblers, a run errs at most once in a million.

One kind of gambler learns from the earlier cards what each clue means, so it needs no key to an
engine's codes. The other takes a card's name at its word, and so needs fewer sightings.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from math import isfinite, sqrt
from operator import add, mul, sub
from typing import Any, NamedTuple

from zadan.oracle.leaks.parts import Tally, cards_named
from zadan.rules.pieces import KINDS, NO_CARD, STANDARD_DECK

_PROOF = 1e12
_MOST_GAMBLERS = 1_000_000
_PRIOR = 0.5  # sightings of each card that a gambler imagines for a new clue
_BOLDNESS = (0.95, 0.5, 0.15)  # shares of the stake to put on a card that is named
_FEWEST_SIGHTINGS = 10  # with fewer, even the rarest egg could not win enough
_PROMISING = 30  # by how much a chi-square must exceed its mean for a clue to be bet on

_FEW = 12  # values that are as quickly learned one by one
_MOST_LETTERS = 60
_MODULI = (6, 7, 8, 10, 16, 100, sum(STANDARD_DECK))
_NUMBER = re.compile(r"[0-9]{1,18}")


class Sighting(NamedTuple):
    card: int
    odds: Sequence[float]  # by kind, if nothing leaks
    egg_in_question: int  # the one that is proposed or that a refused move names, or NO_CARD
    counts: Sequence[
        Sequence[int]
    ]  # by kind: some groups of the other cards, such as the used ones


class _Event(NamedTuple):
    """Something to bet on."""

    outcome: int
    odds: Sequence[float]


class Bookmaker:
    """Takes the bets of one run, and sees that there are not too many gamblers."""

    def __init__(self) -> None:
        self._gamblers = 0

    def is_beaten_by(self, values: Sequence[Hashable], sightings: Sequence[Sighting]) -> bool:
        distinct = set(values)
        if len(values) < _FEWEST_SIGHTINGS or len(distinct) < 2:
            return False
        return any(self._is_proof(stake) for stake in _stakes(values, distinct, sightings))

    def _is_proof(self, stake: float) -> bool:
        self._gamblers += 1
        return stake >= _PROOF and self._gamblers <= _MOST_GAMBLERS


def _stakes(
    values: Sequence[Any], distinct: set[Any], sightings: Sequence[Sighting]
) -> Iterator[float]:
    """The most that each gambler ever has."""
    texts = (value for value in distinct if isinstance(value, str))
    named = {text: kinds[0] for text in texts if len(kinds := cards_named(text)) == 1}
    tips = [
        (named[value], seen)
        for value, seen in zip(values, sightings, strict=True)
        if value in named
    ]
    # A tip that is right less than a third of the time is hardly better than none.
    if 3 * sum(tip == seen.card for tip, seen in tips) > len(tips) >= _FEWEST_SIGHTINGS:
        yield from (_trusting_stake(tips, boldness) for boldness in _BOLDNESS)

    cards = [seen.card for seen in sightings]
    for clues in _clues(values, distinct, sightings):
        if _is_promising(clues, cards):
            yield _gain_from(clues, [_Event(seen.card, seen.odds) for seen in sightings])

    # "Your guess would have been wrong" says nothing, until it is set against the guess.
    if len(distinct) <= _FEW:
        asked = [
            pair
            for pair in zip(values, sightings, strict=True)
            if pair[1].egg_in_question != NO_CARD
        ]
        clues = [value for value, _ in asked]
        if _is_promising(clues, [seen.card == seen.egg_in_question for _, seen in asked]):
            yield _gain_from(clues, [_is_it_that_egg(seen) for _, seen in asked])


def _is_it_that_egg(sighting: Sighting) -> _Event:
    chance = sighting.odds[sighting.egg_in_question]
    return _Event(sighting.card == sighting.egg_in_question, (1 - chance, chance))


def _trusting_stake(tips: Sequence[tuple[int, Sighting]], boldness: float) -> float:
    stake = most = 1.0
    for tip, sighting in tips:
        if chance := sighting.odds[tip]:
            stake *= 1 - boldness + boldness * (tip == sighting.card) / chance
            most = max(most, stake)
    return most


def _gain_from(clues: Sequence[Hashable], events: Sequence[_Event]) -> float:
    """What can be won with no clue is down to a lopsided shuffle, and so does not count."""
    stake = _learning_stake(clues, events)
    return stake if stake < _PROOF else stake / _learning_stake([None] * len(events), events)


def _learning_stake(clues: Sequence[Hashable], events: Sequence[_Event]) -> float:
    # By clue: how often each outcome has come up, and how often it was due to.
    learned: dict[Hashable, tuple[list[float], list[float]]] = {}
    stake = most = 1.0
    for clue, (outcome, odds) in zip(clues, events, strict=True):
        seen, due = learned.setdefault(clue, ([_PRIOR] * len(odds), [_PRIOR] * len(odds)))
        excess = [often / expected for often, expected in zip(seen, due, strict=True)]
        stake *= excess[outcome] / sum(map(mul, odds, excess))
        most = max(most, stake)
        seen[outcome] += 1
        due[:] = map(add, due, odds)
    return most


def _is_promising(clues: Sequence[Hashable], outcomes: Sequence[int]) -> bool:
    """Pearson's test, which is quick. It only saves bets, so it can cause no false alarm."""
    by_clue = Counter(clues)
    if not 1 < len(by_clue) <= len(clues) - _FEWEST_SIGHTINGS:
        return False
    by_outcome, cells = Counter(outcomes), Counter(zip(clues, outcomes, strict=True))
    ratios = (count * count / (by_clue[c] * by_outcome[o]) for (c, o), count in cells.items())
    mean = (len(by_clue) - 1) * (len(by_outcome) - 1)
    return len(clues) * (sum(ratios) - 1) > mean + sqrt(mean) + _PROMISING


def _clues(
    values: Sequence[Any], distinct: set[Any], sightings: Sequence[Sighting]
) -> Iterator[Sequence[Hashable]]:
    yield values
    # A count of cards says little, until the other cards are taken from it.
    if isinstance(values[0], Tally):
        for group in zip(*(seen.counts for seen in sightings), strict=True):
            yield [tuple(map(sub, *pair)) for pair in zip(values, group, strict=True)]
        return
    if all(type(value) is int for value in distinct):
        yield from _clues_in_counts(values, sightings)
    if len(distinct) > _FEW:
        yield from _clues_in_texts([str(value) for value in values], sightings)
        yield from _clues_in_numbers([_number_in(value) for value in values])


def _clues_in_counts(counts: Sequence[int], sightings: Sequence[Sighting]) -> Iterator[list[int]]:
    """If these count one kind in some group, the other cards explain all of each but one."""
    for group, kind in product(range(len(sightings[0].counts)), range(KINDS)):
        rest: list[int] = []
        for count, seen in zip(counts, sightings, strict=True):
            rest.append(count - seen.counts[group][kind])
            if abs(rest[-1] - rest[0]) > 1:
                break
        else:
            yield rest


def _clues_in_texts(texts: list[str], sightings: Sequence[Sighting]) -> Iterator[Sequence[Any]]:
    yield [*map(len, texts)]
    for part in (slice(1), slice(2), slice(4), slice(-1, None), slice(-2, None)):
        yield [text[part] for text in texts]
    cards = [seen.card for seen in sightings]
    for letters in zip(*(text[:_MOST_LETTERS] for text in texts), strict=False):
        # To try each place would be slow, so only one that settles the card.
        if len({*letters}) == len({*zip(letters, cards, strict=True)}):
            yield letters


def _clues_in_numbers(numbers: list[float]) -> Iterator[Sequence[Any]]:
    pivots = sorted(numbers[:8])
    yield [None] * len(pivots) + [bisect(pivots, number) for number in numbers[len(pivots) :]]
    yield [number // 10 for number in numbers]
    for modulus in _MODULI:
        yield [number % modulus for number in numbers]


def _number_in(value: Any) -> float:
    if type(value) is int or (type(value) is float and isfinite(value)):
        return value
    return int(([0, *_NUMBER.findall(str(value))])[-1])
