"""The executor's memory: records and arrays whose cells hold terms.

A `Struct` names a record, and a `Place` one of its fields. Neither holds a value. The values are in
a *heap*, a dict from each place's key to a term or a tuple of terms. A heap is never changed once
it is shared, so both sides of a branch can start from the same one, and `merged_heaps` joins them
after.
"""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias

from zadan.layout import Field, fields_of
from zadan.symbolic.syntax import NotModelled
from zadan.symbolic.terms import Term, Value, all_of, equal, implies, is_bool, ite, less, number


@dataclass(frozen=True)
class Struct:
    name: str
    type: type
    writable: bool = False

    def place(self, field_name: str) -> "Place":
        return _place(self.name, self.type, self.writable, field_name)

    def places(self) -> list["Place"]:
        return list(map(self.place, _fields_by_name(self.type)))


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
        if self.field.is_log and value is not True:
            raise NotModelled(f"anything but True in `{self.field.name}`")
        if self.field.type is int:
            return number(scalar(value))
        if not is_bool(scalar(value)):
            raise NotModelled(f"a number in `{self.field.name}`, which holds booleans")
        return scalar(value)


class Size(NamedTuple):
    """The length, where it is unknown, of the arrays that have no fixed one.

    They have cells for the most that it can be. Those past the real end are never read or written
    by a run that keeps in bounds.
    """

    term: Term
    least: int
    most: int

    def has(self, index: int) -> Value:
        return index < self.least or less(index, self.term)


# A log is a dict whose values are all True. Its tuple in a heap says which keys it has.
Heap: TypeAlias = dict[str, Any]


@cache
def _fields_by_name(record_type: type) -> dict[str, Field]:
    return {field.name: field for field in fields_of(record_type)}


@cache
def _place(record_name: str, record_type: type, writable: bool, field_name: str) -> Place:
    field = _fields_by_name(record_type).get(field_name)
    if field is None:
        known = ", ".join(_fields_by_name(record_type))
        raise NotModelled(f"`{field_name}`: the fields of {record_type.__name__} are {known}")
    # A key is a variable's name too, and SMT-LIB wants those in ASCII.
    spelled = field_name if field_name.isascii() else f"${field_name.encode().hex()}"
    return Place(f"{record_name}.{spelled}", field, writable)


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


def cells_of(heap: Heap, record: Struct) -> list[Value]:
    """Every value of the record, field by field."""
    return [cell for place in record.places() for cell in cells_at(heap, place.key)]


def cells_at(heap: Heap, key: str) -> tuple[Value, ...]:
    """Those of an array, or the one value of another field."""
    held = heap[key]
    return held if type(held) is tuple else (held,)


def instance(heap: Heap, record: Struct) -> Any:
    """The record as a Python object, from a heap of constants."""

    def value(place: Place) -> Any:
        held = heap[place.key]
        if place.field.is_log:
            return {key: True for key, is_in in enumerate(held) if is_in}
        return list(held) if place.field.indexed_by else held

    return record.type(*map(value, record.places()))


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
    if type(index) is int and 0 <= index < len(cells):
        return (*cells[:index], change(cells[index]), *cells[index + 1 :])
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
        return tuple([x if x is y else either(condition, x, y) for x, y in zip(a, b, strict=True)])
    if isinstance(a, Struct | Place) and a == b:
        return a
    return ite(condition, scalar(a), scalar(b))


def merged_heaps(condition: Value, a: Heap, b: Heap) -> Heap:
    if a is b or condition is True:
        return a
    changed = {key: cells for key, cells in a.items() if b.get(key, cells) is not cells}
    return a | b | {key: either(condition, cells, b[key]) for key, cells in changed.items()}


def merged_names(condition: Value, a: dict[str, Any], b: dict[str, Any]) -> dict[str, Any]:
    """A variable that only one side sets has no value afterwards, nor one that is two records."""
    if a is b:
        return a
    shared = (
        name for name in a if name in b and (type(a[name]) is not Struct or a[name] == b[name])
    )
    return {name: either(condition, a[name], b[name]) for name in shared}


def same(heap: Heap, a: Any, b: Any, size: Size | None = None) -> Value:
    """`a == b`, as CPython has it."""
    if type(a) is int and type(b) is int:
        return a == b
    if isinstance(a, Struct) and isinstance(b, Struct):
        if a.type is not b.type:
            return False
        compared = [each.name for each in dataclasses.fields(a.type) if each.compare]
        return all_of(same(heap, a.place(name), b.place(name), size) for name in compared)
    if isinstance(a, Place) and isinstance(b, Place):
        if size and None in (a.field.fixed_length, b.field.fixed_length):
            if a.field.fixed_length != b.field.fixed_length:
                raise NotModelled("a comparison of two arrays that may differ in length")
            cells = enumerate(map(equal, heap[a.key], heap[b.key]))
            return all_of(
                is_equal is True or implies(size.has(n), is_equal) for n, is_equal in cells
            )
        return a.field.is_log == b.field.is_log and same(heap, heap[a.key], heap[b.key])
    if type(a) is tuple and type(b) is tuple:
        return a is b or (len(a) == len(b) and all_of(map(partial(same, heap), a, b)))
    return equal(scalar(a), scalar(b))
