"""Ending in good order when memory runs out under `ulimit -v` or `ulimit -d`.

Python raises MemoryError, but native code does worse: OpenBLAS tries again for ever or exits with
status 1, LLVM aborts, and Z3 follows a null pointer.
"""

import os
import signal
import sys
from contextlib import suppress
from typing import Any

from zadan.resources import is_under_ulimit, spare_memory, usable_memory

STATUS = 3
MESSAGE = (
    "out of memory, so there is no verdict. Allow more, or ask for less: fewer players, states or"
    " --jobs"
)
_BYTES_TO_LOAD_BLAS = 100 * 2**20
_LOADS_BLAS = ("numpy", "scipy.linalg", "scipy.special")
_NEARLY_NOTHING = 48 * 2**20
_M_ARENA_MAX = -8

_handlers: list[Any] = []  # C keeps no reference


def is_short_of_memory() -> bool:
    """So close to a ulimit that any failure is best put down to that."""
    return is_under_ulimit() and spare_memory() < _NEARLY_NOTHING


def prepare_for_shortage(quiet: bool = False) -> None:
    """For a process that is zadan's own, before it loads any large library."""
    if sys.platform != "linux" or not is_under_ulimit():
        return
    import ctypes

    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    sys.meta_path.insert(0, _RoomForBlas())
    last_words = b"" if quiet else f"{MESSAGE}\n".encode()

    def on_fault(_signal: int) -> None:
        with suppress(MemoryError):
            if spare_memory() > usable_memory() // 2:
                return  # to fault again, now with no handler
        with suppress(OSError):
            os.write(2, last_words)
        os._exit(STATUS)

    _handlers.append(ctypes.CFUNCTYPE(None, ctypes.c_int)(on_fault))
    libc = ctypes.CDLL(None)
    with suppress(AttributeError):  # another C library than glibc
        libc.mallopt(_M_ARENA_MAX, 1)  # or each thread would reserve 64 MiB
        for number in (signal.SIGABRT, signal.SIGSEGV):
            libc.sysv_signal(number, _handlers[-1])


class _RoomForBlas:
    def find_spec(self, name: str, _path: Any, _target: Any = None) -> None:
        if name in _LOADS_BLAS and spare_memory() < _BYTES_TO_LOAD_BLAS:
            raise MemoryError
