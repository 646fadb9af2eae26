"""The shape of the rules' records, read from their annotations, for the tools that store them."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

from zadan.catalog import CLAUSE_IDS
from zadan.rules.pieces import KINDS

Record = TypeVar("Record")


@dataclass(frozen=True)
class Field:
    name: str
    type: type[int] | type[bool]
    indexed_by: str | None  # "seat", "kind" or "clause"; None for a single value

    def length(self, players: int) -> int:
        """How many values the field holds."""
        lengths = {None: 1, "seat": players, "kind": KINDS, "clause": len(CLAUSE_IDS)}
        return lengths[self.indexed_by]


def fields_of(record_type: type) -> tuple[Field, ...]:
    return _read_fields(record_type)


@cache
def _read_fields(record_type: type) -> tuple[Field, ...]:
    fields = []
    for name, hint in get_type_hints(record_type, include_extras=True).items():
        if get_origin(hint) is Annotated:
            array, indexed_by = get_args(hint)
            fields.append(Field(name, get_args(array)[-1], indexed_by))
        else:
            fields.append(Field(name, hint, None))
    return tuple(fields)


def blank(record_type: type[Record], players: int) -> Record:
    """A record of zeros, for a rule function to fill in."""
    values: list[Any] = []
    for field in fields_of(record_type):
        if field.indexed_by == "clause":
            values.append({})  # a dict, so that it keeps the order of the citations
        elif field.indexed_by:
            values.append([field.type()] * field.length(players))
        else:
            values.append(field.type())
    return record_type(*values)


def clone(record: Record) -> Record:
    values = [
        getattr(record, field.name).copy() if field.indexed_by else getattr(record, field.name)
        for field in fields_of(type(record))
    ]
    return type(record)(*values)
