"""What one step of the rules makes of a family of states."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain

from zadan.records.open_readings import frozen
from zadan.records.unnoted.families import Family, supplied
from zadan.records.unnoted.lazy import Action, Branch, OpenStep, open_card, open_cards
from zadan.records.unnoted.supply import Kinds, demand_of, members

# For one open card: a kind that stands for others, and all the kinds that it stands for.
_Classes = dict[int, Kinds]


def outcomes(
    family: Family, action: Action, drawn: Kinds, count_try: Callable[[], None]
) -> Iterator[Family]:
    """`drawn` is the kinds of the open card that the action draws, or 0."""

    def run(kinds: Sequence[Kinds]) -> Iterator[Branch]:
        for branch in step.branches(kinds):
            count_try()
            if branch:
                yield branch

    step = OpenStep(family.state, list(family.scores), action)
    kinds = (*open_cards(family.state).values(), drawn)
    branches = run(kinds)
    if (first := next(branches, None)) is None:
        return
    classes = [_classes(run, first, index, each) for index, each in enumerate(kinds)]
    if first.kinds == kinds:
        branches = chain([first], branches)
    else:
        branches = run([sum(1 << kind for kind in each) for each in classes])
    for branch in branches:
        yield _family(family, branch, classes, kinds)


def _classes(
    run: Callable[[Sequence[Kinds]], Iterator[Branch]], first: Branch, index: int, kinds: Kinds
) -> _Classes:
    """A smash asks a card several questions, and then it has hatched or not: two classes."""
    if first.kinds[index] == kinds:
        return {kind: 1 << kind for kind in members(kinds)}
    trial = [each & -each for each in first.kinds]  # one kind for each of the other cards
    by_result: dict[Hashable, Kinds] = {}
    for kind in members(kinds):
        trial[index] = 1 << kind
        result = tuple((frozen(each.after), *(each.scores or {}).items()) for each in run(trial))
        by_result[result] = by_result.get(result, 0) | 1 << kind
    return {members(alike)[0]: alike for alike in by_result.values()}


def _family(
    family: Family, branch: Branch, classes: list[_Classes], had: tuple[Kinds, ...]
) -> Family:
    kinds = tuple(
        sum(alike[kind] for kind in members(each))
        for alike, each in zip(classes, branch.kinds, strict=True)
    )
    after, used_up = branch.after, 0
    for index, each in enumerate(kinds):
        if spot := branch.spots.get(index):
            getattr(after, spot[0])[spot[1]] = open_card(each)
        elif each:
            used_up += demand_of(each)

    scores = family.scores
    if branch.scores:
        scores = {}
        for old, new in branch.scores.items():
            demands = family.scores[old]
            scores[new] = scores[new] | demands if new in scores else demands
    asks_more = used_up or kinds != had or after.pile != family.state.pile
    return supplied(Family(after, scores), used_up) if asks_more else Family(after, scores)
