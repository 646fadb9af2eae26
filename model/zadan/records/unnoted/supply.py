"""Whether a pile could have supplied cards of which only the possible kinds are known.

By Hall's marriage theorem it could if and only if, for each set of kinds, it has as many cards of
those kinds as there are cards that can be of no other. The counts for all the sets are packed into
one integer, so that the whole test is one subtraction.
"""

from collections.abc import Iterable, Sequence
from functools import cache

from zadan import limits
from zadan.rules.pieces import KINDS, UNLUCKY

Kinds = int  # a set, with one bit for each kind
Demand = int  # packed counts. That of several cards is the sum of theirs.

# The unlucky egg changes the course of a draw, so a card is never left open between it and these.
EGGS = tuple(kind for kind in range(KINDS) if kind != UNLUCKY)

_WIDTH = limits.DECK_SIZE.bit_length() + 2
_SETS = [kinds for kinds in range(1 << KINDS) if not kinds >> UNLUCKY & 1]
_ONE = {kinds: 1 << _WIDTH * place for place, kinds in enumerate(_SETS)}
# The top bit of each count, which is borrowed if that count falls below 0.
_SPARE = sum(_ONE.values()) << _WIDTH - 1
_SUPPLY = {kind: sum(one for kinds, one in _ONE.items() if kinds >> kind & 1) for kind in EGGS}


@cache
def members(kinds: Kinds) -> tuple[int, ...]:
    return tuple(kind for kind in EGGS if kinds >> kind & 1)


@cache
def demand_of(possible: Kinds) -> Demand:
    """That of one card."""
    return sum(one for kinds, one in _ONE.items() if possible & kinds == possible)


def _room(counts: Sequence[int], taken: Demand) -> int:
    return _SPARE + sum(counts[kind] * _SUPPLY[kind] for kind in EGGS) - taken


def met(counts: Sequence[int], taken: Demand, demands: Iterable[Demand]) -> list[Demand]:
    """Those of `demands` that these cards can meet on top of `taken`."""
    room = _room(counts, taken)
    return [demand for demand in demands if room - demand & _SPARE == _SPARE]


def left_over(counts: Sequence[int], demand: Demand, size: int, order: Iterable[int]) -> list[int]:
    """By kind, `size` cards that can be left once `demand` is met: early kinds, where possible."""
    room, left = _room(counts, demand), [0] * KINDS
    for kind in order:
        while size and room - _SUPPLY[kind] & _SPARE == _SPARE:
            room -= _SUPPLY[kind]
            left[kind] += 1
            size -= 1
    return left
