"""The rules' dataclasses as NumPy records."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from zadan.layout import fields_of
from zadan.rules.pieces import MOST_SEATS

_CACHE_LINE = 64  # bytes


@cache
def dtype_of(
    struct_type: type, number: type = np.int32, flag: type = np.uint8
) -> np.dtype[np.void]:
    """One layout for every number of players, so that code is compiled once.

    A flag is an integer too, as Numba nests no arrays of `bool_`.
    """
    columns = [
        (
            field.name,
            flag if field.type is bool else number,
            (field.length(MOST_SEATS),) if field.indexed_by else (),
        )
        for field in fields_of(struct_type)
    ]
    return np.dtype(columns, align=True)


def aligned_zeros(length: int, dtype: DTypeLike) -> NDArray[Any]:
    """They start on a line of the cache. Vector code is far slower across two lines."""
    size = length * np.dtype(dtype).itemsize
    room = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    return room[start : start + size].view(dtype)


def fill(element: Any, struct: Any) -> None:
    """Copy a struct into a NumPy record of zeros."""
    for field in fields_of(type(struct)):
        value = getattr(struct, field.name)
        if field.is_log:
            element[field.name][list(value)] = True
        elif field.indexed_by:
            element[field.name][: len(value)] = value
        else:
            element[field.name] = value


def to_array(struct: Any) -> NDArray[np.void]:
    """An array of one record. Compiled code works on its element 0."""
    struct_type: type = type(struct)
    array = np.zeros(1, dtype_of(struct_type))
    fill(array[0], struct)
    return array
