"""Keeping a kernel's machine code between runs.

Numba's own cache looks only at the file of the outermost function, so it would miss an edit to a
rule, and it loads a damaged file as it is. So Numba is only ever shown a scratch folder, which is
filled from zadan's cache. There the key is a digest of every function and constant that is
compiled in, and an entry is checked before it is handed out.
"""

import gc
import marshal
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import llvmlite.binding
import numba
import numpy as np

from zadan import cache
from zadan.cache import value_digest
from zadan.compiled import internals
from zadan.errors import Breakdown
from zadan.progress import lasting
from zadan.resources import spare_memory

_KIND = "kernels"
_BYTES_TO_LOAD, _BYTES_TO_START_COMPILING = 16 * 2**20, 300 * 2**20
_compiled: dict[Callable[..., Any], str] = {}  # in this process, each with its digest at the time


def load_or_compile(
    function: Callable[..., Any], signature: tuple[Any, ...], options: Mapping[str, Any]
) -> Any:
    """A dispatcher for this one signature."""
    key = _key_of(function, signature, options)
    kept = cache.load(_KIND, key)
    if spare_memory() < (_BYTES_TO_LOAD if kept or _compiled else _BYTES_TO_START_COMPILING):
        raise MemoryError  # LLVM would abort, or the BLAS that Numba imports would hang
    with ExitStack() as stack:
        stack.enter_context(_compiler_settings())
        dispatcher, folder = numba.njit(function, **options), None
        with suppress(OSError, RuntimeError):  # no room for files, or the function has none
            scratch = stack.enter_context(TemporaryDirectory(prefix="zadan-"))
            folder = _cache_in(scratch, dispatcher)
            for name, content in marshal.loads(kept).items() if kept else ():
                _write_whole(folder / name, content)
        with nullcontext() if kept else lasting("compiling"):
            try:
                dispatcher.compile(signature)
            except OSError:  # a full disk: the code was made, but could not be saved
                if not dispatcher.signatures:
                    raise
                folder = None
            except numba.NumbaError as error:
                raise Breakdown(_briefly(str(error))) from error
        if folder and dispatcher.stats.cache_misses and _is_as_loaded(function):
            files = {file.name: file.read_bytes() for file in folder.iterdir()}
            cache.store(_KIND, key, marshal.dumps(files))
    dispatcher.disable_compile()
    return dispatcher


def _briefly(complaint: str) -> str:
    """Numba names the innermost line first. Most likely it is a rule that was just edited."""
    place = re.search(r'File "(.*)", line (\d+)', complaint)
    where = f"{place[1]}:{place[2]}: " if place else ""
    advice = "Keep to the subset of Python that the rules use. ZADAN_TRACEBACK=1 shows why"
    return f"{where}Numba cannot compile this. {advice}"


def _key_of(
    function: Callable[..., Any], signature: tuple[Any, ...], options: Mapping[str, Any]
) -> str:
    # This folder holds what the digest cannot follow: the overloads, and how code is linked.
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("[!.]*.py"))]
    own_file = Path(function.__code__.co_filename)  # Numba rejects its code if this has changed
    sources += [own_file.read_bytes()] if own_file.is_file() else []
    tools = (numba.__version__, np.__version__, llvmlite.binding.get_host_cpu_name())
    switches = (numba.config.BOUNDSCHECK, int(numba.config.OPT))
    return value_digest(function, repr(signature), options, sources, tools, switches)


def _is_as_loaded(function: Callable[..., Any]) -> bool:
    """Numba reuses the helpers of earlier kernels, even if a program has since patched them."""
    _compiled.setdefault(function, value_digest(function))
    return all(value_digest(each) == digest for each, digest in _compiled.items())


def _cache_in(scratch: str, dispatcher: Any) -> Path:
    with _settings(CACHE_DIR=scratch, CACHE_LOCATOR_CLASSES=""):
        dispatcher.enable_caching()
    internals.load_without_the_compiler(dispatcher)
    internals.trust_our_key(dispatcher)
    return Path(dispatcher.stats.cache_path)


def _write_whole(file: Path, content: bytes) -> None:
    draft = file.with_suffix(".draft")
    draft.write_bytes(content)
    draft.replace(file)


@contextmanager
def _compiler_settings() -> Iterator[None]:
    collects = gc.isenabled()
    gc.disable()  # it would search Numba's many live objects again and again
    try:
        # The rules' loops go round ten seats at most, and vector code makes them slower. And in
        # plain Python the kernels' integers would not wrap round.
        with _settings(LOOP_VECTORIZE=False, DISABLE_JIT=False):
            yield
    finally:
        if collects:
            gc.enable()


@contextmanager
def _settings(**values: object) -> Iterator[None]:
    """Numba's settings are global, and a user's own compiled code must not feel ours."""
    settings = vars(numba.config)
    usual = {name: settings[name] for name in values if name in settings}
    settings.update({name: values[name] for name in usual})
    try:
        yield
    finally:
        settings.update(usual)
