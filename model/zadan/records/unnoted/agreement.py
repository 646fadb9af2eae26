"""What the possible states have in common, and one of them as an example."""

from collections.abc import Iterator, Sequence
from operator import ne
from typing import Any

from zadan.game.views import snapshot
from zadan.layout import clone, fields_of
from zadan.records.unnoted.families import Family, eggs_in_pile, plain_state, settled
from zadan.records.unnoted.lazy import OPEN, Spot, open_card, open_cards, table_demand
from zadan.records.unnoted.possibilities import Possibilities
from zadan.records.unnoted.supply import EGGS, Demand, left_over, members, met
from zadan.rules.pieces import HIDDEN, UNLUCKY
from zadan.rules.state import Rules, State


def example(possible: Possibilities, near: Sequence[int] = ()) -> State:
    """One of the states. With `near`, one whose scores differ from it in the fewest seats."""
    choices = ((family, scores) for family in possible.families for scores in family.scores)
    family, scores = (
        min(choices, key=lambda each: sum(map(ne, each[1], near))) if near else next(choices)
    )
    state, demand = family.state, min(family.scores[scores])
    for spot in open_cards(state):
        state = _with_card(state, spot, next(_kinds_at(state, spot, {demand})))
    alone = Family(state, {scores: frozenset([demand])})
    return plain_state(next(settled(alone, _pile(state, demand, EGGS))).state, scores)


def is_one_state(possible: Possibilities) -> bool:
    (state, scores), *others = possible.families
    return not others and len(scores) == 1 and state.pile[OPEN] == 0


def common_state(possible: Possibilities, shown: State) -> State:
    """For telling the game: `shown`, with `HIDDEN` for each value that is not surely so.

    A flag is set if it surely is. The counts of cards are those of `shown`.
    """
    states, common = [family.state for family in possible.families], clone(shown)
    for field in fields_of(State):
        if field.is_log or field.indexed_by == "kind":
            continue
        values = [getattr(state, field.name) for state in states]
        if field.name == "scores":
            values = [scores for family in possible.families for scores in family.scores]
        unsure = False if field.type is bool else HIDDEN
        rows = values if field.indexed_by else [(value,) for value in values]
        cells = [unsure if len(set(each)) > 1 else each[0] for each in zip(*rows, strict=True)]
        setattr(common, field.name, cells if field.indexed_by else cells[0])
    for (name, seat), kinds in open_cards(common).items():
        getattr(common, name)[seat] = HIDDEN if members(kinds)[1:] else members(kinds)[0]
    common.cited = {n: True for n in states[0].cited if all(n in state.cited for state in states)}
    return common


def agreed_fields(possible: Possibilities, rules: Rules) -> dict[str, Any]:
    """The snapshot, without the fields on which the choices disagree."""
    shown = example(possible)
    agreed: dict[str, Any] = dict(snapshot(shown, rules))
    for state, by_scores in possible.families:
        theirs: dict[str, Any] = dict(snapshot(plain_state(state, tuple(shown.scores)), rules))
        demands = {demand for each in by_scores.values() for demand in each}
        eggs = [
            kind
            for seat, egg in enumerate(state.eggs)
            for kind in (_kinds_at(state, ("eggs", seat), demands) if egg > OPEN else [egg])
        ]
        # The piles that fit are the bases of a matroid: if its two extremes are one, so are all.
        piles = (_pile(state, each, order) for each in demands for order in (EGGS, EGGS[::-1]))
        is_same = {name: theirs[name] == value for name, value in agreed.items()} | {
            "scores": list(by_scores) == [tuple(shown.scores)],
            "eggs": eggs == shown.eggs,
            "pile": all(pile == shown.pile for pile in piles),
        }
        agreed = {name: value for name, value in agreed.items() if is_same[name]}
    return agreed


def _with_card(state: State, spot: Spot, kind: int) -> State:
    narrowed = clone(state)
    getattr(narrowed, spot[0])[spot[1]] = open_card(1 << kind)
    return narrowed


def _kinds_at(state: State, spot: Spot, demands: set[Demand]) -> Iterator[int]:
    """Those that the open card there can really have."""
    for kind in members(open_cards(state)[spot]):
        if met(state.pile, table_demand(_with_card(state, spot, kind)), demands):
            yield kind


def _pile(state: State, demand: Demand, order: Sequence[int]) -> list[int]:
    pile = left_over(state.pile, demand + table_demand(state), eggs_in_pile(state), order)
    pile[UNLUCKY] = state.pile[UNLUCKY]
    return pile
