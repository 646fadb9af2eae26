"""Records and arrays whose cells hold terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

from zadan.layout import Field, fields_of
from zadan.symbolic.syntax import NotModelled
from zadan.symbolic.terms import Term, Value, all_of, equal, is_bool, ite, number


@dataclass(frozen=True)
class Struct:
    name: str
    type: type
    writable: bool = False

    def place(self, field_name: str) -> "Place":
        field = _fields_by_name(self.type).get(field_name)
        if field is None:
            known = ", ".join(_fields_by_name(self.type))
            raise NotModelled(f"`{field_name}`: the fields of {self.type.__name__} are {known}")
        return Place(f"{self.name}.{field_name}", field, self.writable)

    def places(self) -> list["Place"]:
        """All but the logs, which are written and never read."""
        every = map(self.place, _fields_by_name(self.type))
        return [place for place in every if not place.field.is_log]


@dataclass(frozen=True)
class Place:
    """A field of a record. As a value, it is a reference to an array."""

    key: str
    field: Field
    writable: bool

    def fitted(self, value: Any) -> Value:
        """The value as this place stores it."""
        if not self.writable:
            raise NotModelled(f"a change to `{self.key}`, which may only be read here")
        if self.field.type is int:
            return number(scalar(value))
        if not is_bool(scalar(value)):
            raise NotModelled(f"a number in `{self.field.name}`, which holds booleans")
        return scalar(value)


# A term, or a tuple of terms, under each place's key. One is never changed once it is shared.
Heap: TypeAlias = dict[str, Any]


@cache
def _fields_by_name(record_type: type) -> dict[str, Field]:
    return {field.name: field for field in fields_of(record_type)}


def filled(record: Struct, size: int, cell: Callable[[str, type], Value]) -> Heap:
    """The record's part of a heap. `cell` makes each value from its name and type."""
    heap: Heap = {}
    for place in record.places():
        key, field = place.key, place.field
        if field.indexed_by:
            indices = range(field.length(size))
            heap[key] = tuple(cell(f"{key}.{index}", field.type) for index in indices)
        else:
            heap[key] = cell(key, field.type)
    return heap


def scalar(value: Any) -> Value:
    if type(value) in (Term, int, bool):
        return value  # type: ignore[no-any-return]
    raise NotModelled("a value that is not an integer or a boolean here")


def select(cells: Sequence[Value], index: Value) -> Value:
    """Exact if the index is in bounds, which the caller must see proved."""
    if not isinstance(index, Term):
        return cells[index if 0 <= index < len(cells) else -1]
    chosen = cells[-1]
    for position in reversed(range(len(cells) - 1)):
        chosen = ite(equal(index, position), cells[position], chosen)
    return chosen


def updated(cells: Sequence[Value], index: Value, change: Callable[[Value], Value]) -> Any:
    tests = [equal(index, position) for position in range(len(cells))]
    return tuple(
        cell if test is False else ite(test, change(cell), cell)
        for test, cell in zip(tests, cells, strict=True)
    )


def either(condition: Value, a: Any, b: Any) -> Any:
    """`a if condition else b`, for anything that a variable or a place can hold."""
    if a is b:
        return a
    if type(a) is tuple and type(b) is tuple and len(a) == len(b):
        return tuple([either(condition, *pair) for pair in zip(a, b, strict=True)])
    if isinstance(a, Struct | Place) and a == b:
        return a
    return ite(condition, scalar(a), scalar(b))


def merged_heaps(condition: Value, a: Heap, b: Heap) -> Heap:
    if a is b or condition is True:
        return a
    changed = {key: cells for key, cells in a.items() if b.get(key, cells) is not cells}
    return a | b | {key: either(condition, cells, b[key]) for key, cells in changed.items()}


def merged_names(condition: Value, a: dict[str, Any], b: dict[str, Any]) -> dict[str, Any]:
    """A variable that only one side sets has no value afterwards."""
    if a is b:
        return a
    return {name: either(condition, value, b[name]) for name, value in a.items() if name in b}


def same_records(heap: Heap, a: Struct, b: Struct) -> Value:
    tests: list[Value] = []
    for mine, theirs in zip(a.places(), b.places(), strict=True):
        ours, others = heap[mine.key], heap[theirs.key]
        if ours is not others:
            tests += map(equal, ours, others) if mine.field.indexed_by else [equal(ours, others)]
    return all_of(tests)
