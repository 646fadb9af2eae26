"""The exit status and the message for each way in which a run can end with no verdict of its own.

None of them is status 1, which means that something was found.
"""

import errno
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec

from zadan.cli.console import Exit, warn
from zadan.errors import Breakdown, NoVerdict, ZadanError

# By module, the package that has it: what to install, when a verb lacks a library.
SLIM = {
    name: name
    for name in ("chardet", "click", "jinja2", "openpyxl", "platformdirs", "rich", "urllib3")
}
PLAIN = {
    name: name for name in ("cloudpickle", "loky", "networkx", "numba", "numpy", "psutil", "scipy")
} | {"z3": "z3-solver"}
CHECKS = {name: name for name in ("hypothesis", "pytest")}


def advice_on(module: str) -> str | None:
    """None if zadan does not depend on this module."""
    module = module.partition(".")[0]
    needed: dict[str, str] = {}
    for group, where in (
        (SLIM, "every install needs"),
        (PLAIN, "a slim install leaves out"),
        (CHECKS, 'the extra "checks" brings'),
    ):
        needed |= group
        if module in group:
            missing = [each for name, each in needed.items() if name == module or _lacks(name)]
            return (
                f"this needs {group[module]}, which {where}. Run: pip install {' '.join(missing)}"
            )
    return None


def _lacks(module: str) -> bool:
    try:
        return find_spec(module) is None
    except ImportError:
        return True


_OUT_OF_MEMORY = (
    "out of memory, so there is no verdict. Allow more, or ask for less: fewer players, states or"
    " --jobs"
)
# How libraries say it, when they do not raise MemoryError.
_NO_MEMORY = (
    "out of memory|cannot allocate memory|failed to map segment|cannot map zero-fill pages"
    "|can't start new thread|bad_alloc"
)


def status_of(run: Callable[[], int]) -> int:
    try:
        return run()
    except BaseException as error:
        status, message = ending_of(error)
        if status == Exit.CRASHED and os.environ.get("ZADAN_TRACEBACK"):
            from traceback import print_exception

            print_exception(error)
    if message:
        with suppress(OSError):
            warn(message)
    return status


def ending_of(error: BaseException) -> tuple[Exit, str]:
    if any(_is(each, KeyboardInterrupt) for each in _chain(error)):
        return Exit.INTERRUPTED, "interrupted"
    if isinstance(error, BrokenPipeError):
        return Exit.PIPE_CLOSED, ""
    if isinstance(error, NoVerdict):
        return Exit.NO_VERDICT, str(error)
    if any(map(_is_lack_of_memory, _chain(error))):
        return Exit.NO_VERDICT, _OUT_OF_MEMORY
    if isinstance(error, ZadanError):
        return Exit.CRASHED if isinstance(error, Breakdown) else Exit.BAD_INPUT, str(error)
    if isinstance(error, ModuleNotFoundError) and (advice := advice_on(error.name or "")):
        return Exit.BAD_INPUT, advice
    if isinstance(error, OSError) and error.errno:
        return Exit.BAD_INPUT, f"{error.filename or 'zadan'}: {error.strerror}"
    return Exit.CRASHED, _crash_text(error)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _is(error: BaseException, kind: type[BaseException]) -> bool:
    """ctypes, by which Z3 and LLVM are called, keeps only the name of what it catches."""
    is_from_ctypes = type(error).__name__ == "ArgumentError"
    return isinstance(error, kind) or (is_from_ctypes and kind.__name__ in str(error))


def _is_lack_of_memory(error: BaseException) -> bool:
    if _is(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return True
    is_a_library_s = isinstance(error, ImportError | RuntimeError | OSError) or (
        type(error).__name__ == "Z3Exception"
    )
    said = getattr(error, "strerror", None) or str(error)  # without the name of a user's file
    return is_a_library_s and re.search(_NO_MEMORY, said, re.IGNORECASE) is not None


def _crash_text(error: BaseException) -> str:
    from traceback import walk_tb

    what = ": ".join([type(error).__name__, *str(error).strip().splitlines()[:1]])[:300]
    places = [
        f"{frame.f_code.co_filename}:{line}"
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith("zadan.")
    ]
    where = f" at {places[-1]}" if places and not isinstance(error, SyntaxError) else ""
    advice = "This is no verdict. ZADAN_TRACEBACK=1 shows more"
    return f"zadan crashed{where}: {what.rstrip('.')}. {advice}"
