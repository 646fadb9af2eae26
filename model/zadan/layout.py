"""The shape of a struct: a dataclass of numbers, flags and arrays, read from its annotations."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

S = TypeVar("S")


class IndexedBy(NamedTuple):
    """Annotates an array."""

    name: str
    length: int | None = None  # None: one value for each player


class Holds(NamedTuple):
    """Annotates a number that names something, and counts nothing."""

    name: str


@dataclass(frozen=True)
class Field:
    name: str
    type: type[int] | type[bool]
    holds: str | None = None  # "seat", "card", "phase" or "move"; None for a count or a flag
    indexed_by: str | None = None  # "seat", "kind" or "clause"; None for a single value
    fixed_length: int | None = 1
    is_log: bool = False  # a dict, so that it keeps its order. It is written and never read.

    def length(self, players: int) -> int:
        """How many values the field holds."""
        return players if self.fixed_length is None else self.fixed_length


def fields_of(struct_type: type) -> tuple[Field, ...]:
    return _read_fields(struct_type)


@cache
def _read_fields(struct_type: type) -> tuple[Field, ...]:
    hints = get_type_hints(struct_type, include_extras=True)
    return tuple(_read_field(name, hint) for name, hint in hints.items())


def _read_field(name: str, hint: Any) -> Field:
    if get_origin(hint) is not Annotated:
        return Field(name, hint)
    base, note = get_args(hint)
    if isinstance(note, Holds):
        return Field(name, base, note.name)
    cell = _read_field(name, get_args(base)[-1])
    return Field(name, cell.type, cell.holds, note.name, note.length, get_origin(base) is dict)


def blank(struct_type: type[S], players: int) -> S:
    """A struct of zeros, for a rule function to fill in."""

    def zero(field: Field) -> Any:
        if field.is_log:
            return {}
        return [field.type()] * field.length(players) if field.indexed_by else field.type()

    return struct_type(*map(zero, fields_of(struct_type)))


def clone(struct: S) -> S:
    copy: S = _copier(type(struct))(struct)  # type: ignore[arg-type]
    return copy


@cache
def _copier(struct_type: type) -> Callable[[Any], Any]:
    """Spelled out, as `dataclasses` does it: a loop over the fields takes three times as long."""
    values = (f"old.{f.name}{'.copy()' if f.indexed_by else ''}" for f in fields_of(struct_type))
    copier: Callable[[Any], Any] = eval(
        f"lambda old: new({', '.join(values)})", {"new": struct_type}
    )
    return copier
