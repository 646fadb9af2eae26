"""Checking the types of values that came from JSON, TOML or a caller."""

from collections.abc import Callable, Mapping
from numbers import Integral
from typing import Any, TypeVar

from zadan import limits
from zadan.errors import InputError
from zadan.text.spelling import Unclear, quote

T = TypeVar("T")

TOO_DEEP = f"values are nested over {limits.NESTING} deep"


def whole_number(value: Any, what: str, bounds: tuple[int, int] | None = None) -> int:
    """`2` and `2.0` are whole numbers. `true`, `1.5` and `"2"` are not."""
    if type(value) is not int and not _is_whole(value):
        raise InputError(f"{what} must be a whole number, not {quote(value)}")
    if bounds and not bounds[0] <= value <= bounds[1]:
        raise Unclear(
            f"{what} must be from {bounds[0]} to {bounds[1]:,}, not {quote(value)}",
            f"这个数要在{bounds[0]}到{bounds[1]}之间，不能是{quote(value)}",
        )
    return int(value)


def _is_whole(value: Any) -> bool:
    if isinstance(value, float):
        return value.is_integer()
    return isinstance(value, Integral) and not isinstance(value, bool)


def list_of(value: Any, what: str, read: Callable[[Any], T]) -> list[T]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{what} must be a list, not {quote(value)}")
    return [read(each) for each in value]


def table_of(value: Any, what: str, read_key: Callable[[Any], str]) -> dict[str, Any]:
    """A mapping with its keys put right. Two spellings of one key are an error."""
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must be a table of names and values, not {quote(value)}")
    table = {}
    for written, each in value.items():
        key = read_key(written)
        if key in table:
            raise InputError(f"{what} gives {quote(key)} twice. Keep one")
        table[key] = each
    return table


def check_nesting(value: Any, levels: int = limits.NESTING) -> None:
    if not isinstance(value, dict | list):
        return
    if levels == 0:
        raise InputError(TOO_DEEP)
    for inner in value.values() if isinstance(value, dict) else value:
        check_nesting(inner, levels - 1)
