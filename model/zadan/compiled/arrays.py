"""The rules' dataclasses as NumPy records."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zadan.layout import fields_of
from zadan.rules.pieces import MOST_SEATS


@cache
def dtype_of(record_type: type) -> np.dtype[np.void]:
    """One layout for every number of players, so that code is compiled once."""
    return np.dtype(
        [
            (
                field.name,
                np.uint8 if field.type is bool else np.int32,  # Numba nests no arrays of bool_
                (field.length(MOST_SEATS),) if field.indexed_by else (),
            )
            for field in fields_of(record_type)
        ],
        align=True,
    )


def to_array(record: Any) -> NDArray[np.void]:
    """An array of one record. Compiled code works on its element 0."""
    record_type: type = type(record)
    array = np.zeros(1, dtype_of(record_type))
    for field in fields_of(record_type):
        value = getattr(record, field.name)
        if field.indexed_by == "clause":
            array[field.name][0, list(value)] = True
        elif field.indexed_by:
            array[field.name][0, : len(value)] = value
        else:
            array[field.name] = value
    return array
