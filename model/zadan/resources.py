"""The cores and the memory that this process may use.

loky counts the cores, by affinity and cgroup quota. No library does the same for memory, so the
limits are read here: the machine's, the cgroup's and the ulimits.
"""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_BYTES_A_JOB = 400 * 2**20
_OWN_CGROUPS, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def default_jobs() -> int:
    """One process for each core, if there is memory for so many."""
    from loky import cpu_count

    return max(1, min(int(cpu_count()), usable_memory() // _BYTES_A_JOB))


def usable_memory() -> int:
    """In bytes: the least of the machine's memory and every limit on it."""
    return min(limit for limit, _ in _memory_limits())


def spare_memory() -> int:
    """The bytes that this process can still take. `ulimit -v` counts more than is resident."""
    return max(0, min(limit - used for limit, used in _memory_limits()))


def require_room_for_native_code() -> None:
    """Under a tighter ulimit, OpenBLAS, LLVM and Z3 hang or abort, and raise no `MemoryError`."""
    if any(limit < _BYTES_A_JOB for limit in _ulimits().values()):
        raise MemoryError


def memory_kills() -> int:
    """How many processes of this cgroup Linux has killed for want of memory."""
    for text in _cgroup_files("memory.events", "memory.oom_control"):
        if count := re.search(r"oom_kill (\d+)", text):
            return int(count[1])
    return 0


def _memory_limits() -> Iterator[tuple[int, int]]:
    """Each limit, with how much of it this process has taken."""
    import psutil

    taken = psutil.Process().memory_info()
    yield psutil.virtual_memory().total, taken.rss
    for text in _cgroup_files("memory.max", "memory.high", "memory.limit_in_bytes"):
        if text.strip().isdigit():  # and not "max"
            yield int(text), taken.rss
    for counted, limit in _ulimits().items():
        yield limit, getattr(taken, counted, 0)


def _ulimits() -> dict[str, int]:
    """Those of `-v` and `-d` that are set, by psutil's name for what each counts."""
    if sys.platform == "win32":
        return {}
    from resource import RLIM_INFINITY, RLIMIT_AS, RLIMIT_DATA, getrlimit

    limits = {"vms": getrlimit(RLIMIT_AS)[0], "data": getrlimit(RLIMIT_DATA)[0]}
    return {counted: limit for counted, limit in limits.items() if limit != RLIM_INFINITY}


def _cgroup_files(*names: str) -> Iterator[str]:
    """Of this process's memory group and those above it. A container sees only the top."""
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text("utf-8", "replace").splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "memory" in controllers.split(","):  # version 2, or 1
                group = Path(path.lstrip("/"))
                for folder in (group, *group.parents):
                    files = (_CGROUPS / controllers / folder / name for name in names)
                    yield from (file.read_text("utf-8") for file in files if file.exists())
