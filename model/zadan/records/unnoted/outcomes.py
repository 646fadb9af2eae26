"""What one step of the rules makes of a family of states."""

from collections.abc import Callable, Hashable, Iterator
from operator import add, itemgetter, sub
from typing import Any

from zadan.records.open_readings import frozen
from zadan.records.unnoted.families import NO_DEMAND, Family, keep_common_clauses, supplied
from zadan.records.unnoted.lazy import Action, Branch, Scores, branches, joint_demands
from zadan.records.unnoted.supply import Demand, Kinds
from zadan.rules.state import State


def outcomes(
    family: Family, action: Action, drawn: Kinds, count_try: Callable[[], None]
) -> Iterator[Family]:
    """The action runs once for all the scores that are alike in the seats that it touches."""
    waiting = [(family.scores, set[int]())]
    while waiting:
        group, alike = waiting.pop()
        first, touched = next(iter(group)), alike.copy()
        found = list(_joined(branches(family.state, first, action, drawn, touched), count_try))
        if touched != alike:
            group, *others = _grouped(group, touched)
            waiting += [(other, touched) for other in others]
        for after, used_up in found:
            gains, after.scores = tuple(map(sub, after.scores, first)), []
            moved = group
            if any(gains):
                moved = {tuple(map(add, scores, gains)): each for scores, each in group.items()}
            asks_more = len(found) > 1 or used_up != NO_DEMAND or after.pile != family.state.pile
            yield supplied(Family(after, moved), used_up) if asks_more else Family(after, moved)


def _joined(
    ways: Iterator[Branch | None], count_try: Callable[[], None]
) -> Iterator[tuple[State, frozenset[Demand]]]:
    """Each state that is reached, with what may be so of the open cards that it used up."""
    found: dict[Hashable, tuple[State, list[tuple[Kinds, ...]]]] = {}
    for branch in ways:
        count_try()
        if branch:
            after, used_up = found.setdefault(frozen(branch.after), (branch.after, []))
            keep_common_clauses(after, branch.after)
            used_up.append(branch.used_up)
    return ((after, frozenset(joint_demands(used_up))) for after, used_up in found.values())


def _grouped(by_scores: dict[Scores, Any], seats: set[int]) -> list[dict[Scores, Any]]:
    """The first of the scores stays in the first group."""
    groups: dict[Hashable, dict[Scores, Any]] = {}
    part = itemgetter(*seats)
    for scores, value in by_scores.items():
        groups.setdefault(part(scores), {})[scores] = value
    return list(groups.values())
