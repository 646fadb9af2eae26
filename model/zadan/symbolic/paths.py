"""Calls, branches and early returns, for an executor that takes every path at once."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from types import FunctionType
from typing import Any, NamedTuple

from zadan.symbolic import memory
from zadan.symbolic.memory import Heap, Struct, either, scalar
from zadan.symbolic.syntax import NotModelled, Source, source_of
from zadan.symbolic.terms import Term, Value, all_of, equal, not_, truth

# In the heap: the number of the call that this path has put off, or 0.
_PUT_OFF = "put off"
_DEEPEST_CALL = 30
_MOST_PUT_OFF = 200


class _Return(NamedTuple):
    condition: Value  # given that no earlier `return` was taken
    heap: Heap
    value: Any


@dataclass
class _Frame:
    source: Source
    names: dict[str, Any]
    conditions: list[Value] = field(default_factory=list)
    returns: list[_Return] = field(default_factory=list)
    has_returned: bool = False


class Paths(ABC):
    def __init__(self, heap: Heap) -> None:
        self.heap: Heap = heap | {_PUT_OFF: 0}
        self._frames: list[_Frame] = []
        self._waiting: dict[tuple[Any, ...], int] = {}  # calls that were put off, and their numbers
        self._numbers = count(1)

    @abstractmethod
    def _block(self, statements: list[ast.stmt]) -> None: ...

    def _invoke(self, function: Any, arguments: Sequence[Any]) -> Any:
        """A whole call. Paths that end in the same call make it together."""
        outer, self._waiting = self._waiting, {}
        value = self._enter(function, arguments)
        for _ in range(_MOST_PUT_OFF):
            if not self._waiting:
                self._waiting = outer
                return value
            (function, *arguments), number = self._waiting.popitem()
            others, self.heap = self.heap, self.heap | {_PUT_OFF: 0}
            self._enter(function, arguments)
            self.heap = memory.merged_heaps(equal(others[_PUT_OFF], number), self.heap, others)
            if not self._waiting:
                self.heap = self.heap | {_PUT_OFF: 0}
        raise NotModelled("recursion")

    def _finish_with(self, function: Any, arguments: Sequence[Any]) -> None:
        """A call after which the caller does nothing, so it can wait for other paths to make it."""
        if arguments and all(type(each) is Struct for each in arguments):
            number = self._waiting.setdefault((function, *arguments), next(self._numbers))
            self.heap = self.heap | {_PUT_OFF: number}
        else:
            self._enter(function, arguments)

    def _enter(self, function: Any, arguments: Sequence[Any]) -> Any:
        if type(function) is not FunctionType:
            raise NotModelled(f"a call of `{getattr(function, '__name__', 'this value')}`")
        source = source_of(function)
        if len(arguments) != len(source.parameters):
            raise NotModelled(f"a call of `{function.__name__}` with {len(arguments)} arguments")
        if len(self._frames) >= _DEEPEST_CALL:
            raise NotModelled("recursion")

        frame = _Frame(source, dict(zip(source.parameters, arguments, strict=True)))
        self._frames.append(frame)
        self._block(source.body)
        self._frames.pop()

        _, heap, value = frame.returns.pop() if frame.has_returned else (True, self.heap, None)
        for earlier in reversed(frame.returns):
            if (value is None) != (earlier.value is None):
                raise NotModelled(f"`{function.__name__}`, which returns a value only sometimes")
            heap = memory.merged_heaps(earlier.condition, earlier.heap, heap)
            value = either(earlier.condition, earlier.value, value)
        self.heap = heap
        return value

    def _path_condition(self) -> Value:
        """True of every path that comes here. In a call that was put off, of some others too."""
        taken = [each for frame in self._frames for each in frame.conditions]
        left = [each.condition for frame in self._frames for each in frame.returns]
        return all_of([*taken, *map(not_, left)])

    def _leave(self, value: Any) -> None:
        frame = self._frames[-1]
        frame.returns.append(_Return(all_of(frame.conditions), self.heap, value))
        frame.has_returned = True

    def _branch(self, test: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
        """Run each side from the same start, and merge what the two leave behind."""
        condition = truth(scalar(test))
        if not isinstance(condition, Term):
            return then() if condition else otherwise()

        frame = self._frames[-1]
        heap, names = self.heap, frame.names
        frame.conditions.append(condition)
        value = then()
        then_heap, then_names, then_returned = self.heap, frame.names, frame.has_returned

        self.heap, frame.names, frame.has_returned = heap, names, False
        frame.conditions[-1] = not_(condition)
        value = either(condition, value, otherwise())
        frame.conditions.pop()

        if frame.has_returned:
            self.heap, frame.names, frame.has_returned = then_heap, then_names, then_returned
        elif not then_returned:
            self.heap = memory.merged_heaps(condition, then_heap, self.heap)
            frame.names = memory.merged_names(condition, then_names, frame.names)
        return value
