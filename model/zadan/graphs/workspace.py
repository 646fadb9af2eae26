"""The record on which the compiled code works: what it is told of a space, and what it notes."""

from typing import Any

import numpy as np

from zadan.claims.history import Step
from zadan.compiled.arrays import aligned_zeros, dtype_of
from zadan.graphs.abstraction import PLAN
from zadan.graphs.encoding import BLOCKS, NODE, PACKING, Array
from zadan.rules.state import Rules

_STEP = dtype_of(Step, np.int64)
# One step in full, before any abstraction.
TRACE = np.dtype([("before", NODE), ("after", NODE), ("step", _STEP)])
# What some states had between them. All but the first two are sets, as bit masks.
_COUNTS = ("steps", "dead_ends")
_SETS = ("phases", "choices", "outcomes", "refusing", "broken", "has_wide_gap")
TALLY = np.dtype(
    [*((name, np.int64) for name in (*_COUNTS, *_SETS))]
    + [(name, np.int64, (BLOCKS,)) for name in ("changed", "strays")]  # by cell
)
# All that the compiled code works on, behind one pointer.
SETTING = np.dtype(
    [
        ("before", NODE),  # vector code reads these three, so they come first and are aligned
        ("after", NODE),
        ("packing", PACKING),
        ("step", _STEP),
        ("rules", dtype_of(Rules, np.int64)),
        ("plan", PLAN),
        ("tally", TALLY),
        ("joins_guesses", np.int64),
        ("claims", np.int64),
        ("checks_arrivals", np.int64),  # what is claimed of a state, on each step into it
    ]
)


def add_tallies(total: Any, more: Any) -> None:
    """Both are arrays of one `TALLY`."""
    ours, theirs, counts = total.view(np.int64), more.view(np.int64), len(_COUNTS)
    ours[:counts] += theirs[:counts]
    ours[counts:] |= theirs[counts:]


def copy_of(settings: Array) -> Array:
    """Each call changes its own. Bytes are far quicker to copy than a record."""
    copy = aligned_zeros(settings.nbytes, np.uint8)
    copy[:] = settings.view(np.uint8)
    return copy.view(SETTING)


def tally_of(settings: Array) -> Array:
    tally: Array = settings["tally"].copy()
    tally["strays"] = settings["packing"]["strays"]
    return tally
