"""Whether any part of what a seat is shown predicts its hidden card, however noisy that part is.

For each clue, such as a value, its first letter or its size, a gambler bets on the card at fair
odds, learning from the earlier cards. If the clue says nothing, no way of betting gains on average,
and the chance that the stake ever grows k times is at most 1/k (Ville's inequality).
"""

import json
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from operator import mul, sub
from typing import Any, NamedTuple

from zadan.game.words import CARDS, CARDS_ZH
from zadan.oracle.leaks.shown import DEEPEST, WORDS, Aspect, JsonPath, Word
from zadan.rules.pieces import STANDARD_DECK

_PROOF = 1e12  # a run tries far fewer than a million clues, so it errs less than once in a million
_RUIN = 1e-4  # a gambler who is left with this much gives up
_PRIOR = 0.5
_FEW = 12  # values that are as quickly learned one by one
_LEAST_SIGHTINGS = 16
_MOST_WORDS = 60  # or letters
_MODULI = (6, 7, 8, 10, 16, 100, sum(STANDARD_DECK))


class Sighting(NamedTuple):
    shown: Any
    seat: int
    odds: Sequence[float]  # of each possibility, given all that the seat may know
    truth: int  # which of them it was
    counts: Sequence[Sequence[int]] = ()  # counts of cards, by kind, that the seat can work out


class _Tally(tuple[int, ...]):
    """How often a text or an array names each kind of card."""


def giveaway(sightings: Sequence[Sighting]) -> JsonPath | None:
    """The path of a part that gives the card away, if one does."""
    columns: dict[tuple[JsonPath, Hashable], list[tuple[Any, Sighting]]] = defaultdict(list)
    for sighting in sightings:
        for path, what, value in _values(sighting.shown, (), sighting.seat):
            columns[path, what].append((value, sighting))
    for (path, _), column in columns.items():
        if len(column) >= _LEAST_SIGHTINGS and len({value for value, _ in column}) > 1:
            values, seen = zip(*column, strict=True)
            if any(_wins(clues, seen) for clues in _clues(path, values, seen)):
                return path
    return None


def _values(value: Any, path: JsonPath, seat: int) -> Iterator[tuple[JsonPath, Hashable, Any]]:
    """Each simple value, with its path and what it is of that part. Parts come before wholes."""
    if len(path) > DEEPEST:
        return
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _values(part, (*path, Aspect.OWN if key == str(seat) else key), seat)
            if part is None or isinstance(part, str | bool):
                yield (*path, Aspect.KEYS), part, key  # a key may be a card's id
        yield from _values(" ".join(value), (*path, Aspect.KEYS), seat)
    elif isinstance(value, list):
        for index, part in enumerate(value):
            yield from _values(part, (*path, Aspect.OWN if index == seat else index), seat)
        yield path, _Tally, _tally(json.dumps(value, ensure_ascii=False))
    else:
        yield path, Any, value
        if isinstance(value, str) and not value.isalpha():
            yield path, _Tally, _tally(value)
            for place, word in enumerate(WORDS.findall(value)[:_MOST_WORDS]):
                yield (*path, Word(place)), Any, word


def _tally(text: str) -> _Tally:
    return _Tally(text.count(en) + text.count(zh) for en, zh in zip(CARDS, CARDS_ZH, strict=True))


def _clues(
    path: JsonPath, values: Sequence[Any], seen: Sequence[Sighting]
) -> Iterator[Sequence[Hashable]]:
    yield values
    for known in zip(*(sighting.counts for sighting in seen), strict=True):
        # The make-up of the pile says little, until it is set against the cards that are unseen.
        if isinstance(values[0], _Tally):
            yield [tuple(map(sub, *pair)) for pair in zip(values, known, strict=True)]
        for kind, card in enumerate(CARDS):
            if any(card in str(step).lower() or step == kind for step in path[-1:]):
                pairs = zip(values, known, strict=True)
                yield [isinstance(value, int) and value - each[kind] for value, each in pairs]
    if len(set(values)) <= _FEW or isinstance(values[0], _Tally):
        return
    texts = [str(value) for value in values]
    yield [len(text) for text in texts]
    for part in (slice(1), slice(2), slice(4), slice(-1, None), slice(-2, None)):
        yield [text[part] for text in texts]
    for place in range(min(*map(len, texts), _MOST_WORDS)):
        letters = [text[place] for text in texts]
        # Betting on each would be slow, so only on one that settles the card.
        if len({*letters}) == len({*zip(letters, (each.truth for each in seen), strict=True)}):
            yield letters
    numbers = [_number_in(value) for value in values]
    pivots = sorted(numbers[:8])
    yield [bisect(pivots, number) for number in numbers]
    yield [number // 10 for number in numbers]
    for modulus in _MODULI:
        yield [number % modulus for number in numbers]


def _number_in(value: Any) -> float:
    if isinstance(value, int | float):
        return value
    return int(([0, *re.findall(r"[0-9]{1,18}", str(value))])[-1])


def _wins(clues: Sequence[Hashable], seen: Sequence[Sighting]) -> bool:
    if not 1 < len(set(clues)) <= len(clues) - _LEAST_SIGHTINGS:
        return False
    # By clue, how often each possibility was true, and how often it was due to be.
    learned: dict[Hashable, tuple[list[float], list[float]]] = {}
    stake = 1.0
    for clue, sighting in zip(clues, seen, strict=True):
        odds = sighting.odds
        true, due = learned.setdefault(clue, ([_PRIOR] * len(odds), [_PRIOR] * len(odds)))
        excess = [often / expected for often, expected in zip(true, due, strict=True)]
        stake *= excess[sighting.truth] / sum(map(mul, odds, excess))
        if not _RUIN < stake < _PROOF:
            break
        true[sighting.truth] += 1
        due[:] = map(sum, zip(due, odds, strict=True))
    return stake >= _PROOF
