"""The cores and the memory that this process may use, by its affinity, ulimits and cgroups."""

import math
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

# The cores and the memory that this process may use, by its affinity, ulimits and cgroups.

_BYTES_A_JOB = 400 * 2**20
_PROC, _CGROUPS = Path("/proc/self"), Path("/sys/fs/cgroup")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    shares = [cores or 1]
    for folder in _cgroups("cpu"):
        files = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        numbers = [number for name in files for number in _numbers(folder / name)]
        if len(numbers) == 2:  # a quota and its period
            shares.append(math.ceil(numbers[0] / numbers[1]))
    return min(shares)


def usable_memory() -> int:
    """In bytes: the least of the machine's memory and every limit on it."""
    return min(limit for limit, _ in _memory_limits())


def spare_memory() -> int:
    """The bytes that this process can still take. `ulimit -v` counts more than is resident."""
    return max(0, min(limit - used for limit, used in _memory_limits()))


def default_jobs() -> int:
    """One process for each core, if there is memory for so many."""
    return max(1, min(usable_cores(), usable_memory() // _BYTES_A_JOB))


def is_under_ulimit() -> bool:
    return sys.platform != "win32" and any(_ulimits())


def memory_kills() -> int:
    """How many processes of this cgroup Linux has killed for want of memory."""
    for folder in _cgroups("memory"):
        for name in ("memory.events", "memory.oom_control"):
            with suppress(OSError):
                if count := re.search(rb"oom_kill (\d+)", (folder / name).read_bytes()):
                    return int(count[1])
    return 0


def _memory_limits() -> Iterator[tuple[int, int]]:
    """Each limit, with how much of it this process has taken, where the system says."""
    if sys.platform == "win32":
        yield _windows_memory()
        return
    page = os.sysconf("SC_PAGE_SIZE")
    mapped, resident, _, _, _, data, _ = _numbers(_PROC / "statm") or [0] * 7
    yield os.sysconf("SC_PHYS_PAGES") * page, resident * page
    for folder in _cgroups("memory"):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            yield from ((limit, resident * page) for limit in _numbers(folder / name))
    for limit, used in zip(_ulimits(), (mapped, data), strict=True):
        if limit is not None:
            yield limit, used * page


def _ulimits() -> list[int | None]:
    """Of `-v` and `-d`."""
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return [None if limit == resource.RLIM_INFINITY else limit for limit in limits]


def _windows_memory() -> tuple[int, int]:
    try:
        import psutil
    except ImportError:  # a slim install
        return sys.maxsize, 0
    return psutil.virtual_memory().total, psutil.Process().memory_info().rss


def _cgroups(controller: str) -> Iterator[Path]:
    """This process's group and those above it, in version 1 or 2. A container sees only the top."""
    with suppress(OSError):
        for line in (_PROC / "cgroup").read_text("utf-8", "replace").splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                group = Path(name.lstrip("/"))
                yield from (_CGROUPS / controllers / each for each in (group, *group.parents))


def _numbers(file: Path) -> list[int]:
    """With no limit, a cgroup's file says `max` or -1, which are left out."""
    try:
        return [int(word) for word in file.read_bytes().split() if word.isdigit()]
    except OSError:
        return []


# Ending in good order when memory runs out under `ulimit -v` or `ulimit -d`.
#
# Python raises MemoryError, but native code does worse: OpenBLAS tries again for ever or exits with
# status 1, LLVM aborts, and Z3 follows a null pointer.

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
