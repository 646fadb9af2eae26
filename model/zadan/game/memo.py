"""Remembering a function of the state and the rules by just the values that it reads.

The answers lie in a decision tree. Each fork is one read, in the order in which the function made
them, so nothing here needs to know what the rules look at.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from zadan.rules.state import Rules, State

T = TypeVar("T")
_Read = tuple[int, str, int | None]  # which argument, its field, and the index if that is an array
_Tree = dict[Any, Any]  # under each value, the next read with its own tree, or (None, the answer)


def remembered(function: Callable[[State, Rules], T]) -> Callable[[State, Rules], T]:
    """The function must change nothing, and so must whoever gets its answer."""
    root: _Tree = {}

    def learn(state: State, rules: Rules) -> T:
        reads: dict[_Read, int] = {}
        spies: list[Any] = [_Spy(state, 0, reads), _Spy(rules, 1, reads)]
        answer = function(*spies)
        tree, key = root, None
        for read, value in reads.items():
            tree, key = tree.setdefault(key, (read, {}))[1], value
        tree[key] = None, answer
        return answer

    @wraps(function)
    def recall(state: State, rules: Rules) -> T:
        fork = root.get(None)
        while fork:
            read, tree = fork
            if read is None:
                return tree  # type: ignore[no-any-return]
            argument, field, index = read
            value = getattr(rules if argument else state, field)
            fork = tree.get(value if index is None else value[index])
        return learn(state, rules)

    return recall


class _Spy:
    """Stands in for a struct, or for one of its arrays, and notes what is read."""

    def __init__(self, real: Any, argument: int, reads: dict[_Read, int], field: str = "") -> None:
        self.real, self.argument, self.reads, self.field = real, argument, reads, field

    def __getattr__(self, field: str) -> Any:
        value = getattr(self.real, field)
        if not isinstance(value, int):  # an array, or another spy for one
            return _Spy(value, self.argument, self.reads, field)
        return self.reads.setdefault((self.argument, field, None), value)

    def __getitem__(self, index: int) -> int:
        return self.reads.setdefault((self.argument, self.field, index), self.real[index])
