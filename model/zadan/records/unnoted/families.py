"""A family of states: they differ only in their scores and in the kinds of their open cards."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from zadan.layout import clone
from zadan.records.unnoted.lazy import COUNT_FIELDS, OPEN, Scores, Spot, open_cards, table_demand
from zadan.records.unnoted.supply import EGGS, Demand, Kinds, members, met
from zadan.rules.pieces import UNLUCKY
from zadan.rules.state import State

NO_DEMAND = frozenset([0])


class Family(NamedTuple):
    state: State  # its own scores are empty
    # For each set of scores, what may be so of the open cards that have left the table.
    scores: dict[Scores, frozenset[Demand]]


def family_of(known: State) -> Family:
    state = clone(known)
    state.scores = []
    for field in COUNT_FIELDS:
        getattr(state, field).append(0)
    return Family(state, {tuple(known.scores): NO_DEMAND})


def plain_state(state: State, scores: Scores) -> State:
    """A state for the rules. Open cards get their first kind, so its counts may be too high."""
    plain = clone(state)
    plain.scores = list(scores)
    for field in COUNT_FIELDS:
        getattr(plain, field).pop()
    for (field, seat), kinds in open_cards(state).items():
        getattr(plain, field)[seat] = members(kinds)[0]
    return plain


def eggs_in_pile(state: State) -> int:
    return sum(state.pile) - state.pile[UNLUCKY]


def supplied(family: Family, added: Demand = 0) -> Family:
    """The family with more open cards used up, less whatever the pile cannot have supplied."""
    pile, taken = family.state.pile, table_demand(family.state)
    kept = {
        demands: frozenset(met(pile, taken, (each + added for each in demands)))
        for demands in set(family.scores.values())
    }
    scores = {each: left for each, demands in family.scores.items() if (left := kept[demands])}
    return Family(family.state, scores)


def settled(family: Family, pile: Sequence[int]) -> Iterator[Family]:
    """The families with just this pile, in which no card is open any more."""
    state = family.state
    gone = [state.pile[kind] - pile[kind] for kind in range(OPEN)]
    if min(gone) < 0 or gone[UNLUCKY] or sum(gone) != -state.pile[OPEN]:
        return
    spots = open_cards(state)
    for kinds, used in _choices(list(spots.values()), gone):
        fitting = {each for each in set(family.scores.values()) if met(used, 0, each)}
        scores = {each: NO_DEMAND for each, demands in family.scores.items() if demands in fitting}
        yield Family(_filled_in(state, dict(zip(spots, kinds, strict=True)), pile, used), scores)


def _choices(cards: list[Kinds], counts: list[int]) -> Iterator[tuple[list[int], list[int]]]:
    """Each way to take these cards from those counts, with what is left."""
    if not cards:
        yield [], counts
        return
    for kind in members(cards[0]):
        if counts[kind]:
            fewer = [count - (each == kind) for each, count in enumerate(counts)]
            for others, left in _choices(cards[1:], fewer):
                yield [kind, *others], left


def _filled_in(
    state: State, cards: dict[Spot, int], pile: Sequence[int], used: Sequence[int]
) -> State:
    known = clone(state)
    for (field, seat), kind in cards.items():
        getattr(known, field)[seat] = kind
    known.pile = [*pile, 0]
    known.used = [*map(sum, zip(state.used, used, strict=False)), 0]
    return known


def piles_of(state: State) -> Iterator[list[int]]:
    """Every pile that is left if the open cards are taken from its counts."""

    def without(pile: list[int], cards: int, kinds: Sequence[int]) -> Iterator[list[int]]:
        if not cards:
            yield pile
        elif sum(pile[kind] for kind in kinds) >= cards:
            for count in range(min(cards, pile[kinds[0]]) + 1):
                fewer = [each - count * (kind == kinds[0]) for kind, each in enumerate(pile)]
                yield from without(fewer, cards - count, kinds[1:])

    return without(state.pile[:OPEN], -state.pile[OPEN], EGGS)


def keep_common_clauses(state: State, other: State) -> None:
    if state.cited != other.cited:
        state.cited = {number: True for number in state.cited if number in other.cited}
