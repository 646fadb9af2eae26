"""Compiling with Numba, with a cache that cannot go stale.

Numba's own cache looks only at the file of the outermost function, so it would miss an edit to a
rule. Here the cache's folder is named after a digest of all the source that can be compiled in.
"""

import hashlib
import inspect
import os
import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

import zadan
from zadan.catalog import SPEC

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(zadan.__file__).parent


@cache
def admit(package: str) -> None:
    """Let compiled code call every function of a package that keeps to the rule subset."""
    for found in pkgutil.iter_modules(import_module(package).__path__, f"{package}."):
        for function in vars(import_module(found.name)).values():
            if inspect.isfunction(function) and function.__module__ == found.name:
                register_jitable(function)


def kernel(function: Function) -> Function:
    """An entry point from Python into compiled code. Its helpers are `register_jitable`."""
    admit("zadan.rules")
    folder = _cache_folder(function.__module__.split(".")[1])
    # Numba reads the setting as it wraps a function, so other code's caches stay where they are.
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        return cast(Function, numba.njit(cache=folder is not None, nogil=True)(function))
    finally:
        numba.config.CACHE_DIR = usual


def source_digest(tool: str) -> str:
    folders = ("rules", "claims", "compiled", tool)
    sources = [path for folder in folders for path in sorted((_PACKAGE / folder).rglob("*.py"))]
    sources += [_PACKAGE / "layout.py", SPEC / "clauses.toml", SPEC / "questions.toml"]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sources)).hexdigest()[:20]


@cache
def _cache_folder(tool: str) -> Path | None:
    """None if it cannot be written: then every start compiles."""
    try:
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "zadan"
        folder = Path(os.environ.get("ZADAN_CACHE_DIR") or home) / f"{tool}-{source_digest(tool)}"
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        return None
    return folder
