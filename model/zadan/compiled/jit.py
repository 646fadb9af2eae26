"""Compiling the rules, and the loops that call them, with Numba."""

import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, SupportsInt, TypeVar, cast

import numba
import numpy as np
from numba import extending
from numba.core.caching import FunctionCache

from zadan.compiled.cache import cache_folder, modules_of

Function = TypeVar("Function", bound=Callable[..., Any])

LINKING_TRIED_ON = {(0, 68)}


def jitable(function: Function) -> Function:
    """Compiled code may call it, with positional arguments. To Python it stays a plain function."""
    if numba.version_info.short in LINKING_TRIED_ON:
        from zadan.compiled import linking

        linking.register(function)
    else:
        extending.register_jitable(function)
    return function


@cache
def admit(package: str) -> None:
    """Let compiled code call every function of a package that keeps to the rule subset."""
    for module in modules_of(package):
        for function in vars(module).values():
            if inspect.isfunction(function) and function.__module__ == module.__name__:
                jitable(function)


def kernel(function: Function) -> Function:
    """An entry point from Python into compiled code. It is compiled at its first call, and kept.

    It cannot allocate arrays: they are handed to it, which saves counting references to them.
    """
    admit("zadan.rules")
    dispatcher = numba.njit(
        function,
        nogil=True,
        _nrt=False,
        error_model="numpy",
        no_cfunc_wrapper=True,
        no_rewrites=True,
    )
    if dispatcher is function:  # NUMBA_DISABLE_JIT is set
        return function
    dispatcher.compile = _compiling()(dispatcher.compile)
    if folder := cache_folder(tool=function.__module__.split(".")[1]):
        with _setting("CACHE_DIR", str(folder)):
            dispatcher._cache = _ForgivingCache(function)
    return cast(Function, dispatcher)


def wide(number: SupportsInt) -> int:
    """As 64 bits. Numba compiles a function, and all that it calls, anew for each integer type."""
    return int(number)


extending.overload(wide, strict=False)(lambda number: lambda number: np.int64(number))


@contextmanager
def _compiling() -> Iterator[None]:
    collects = gc.isenabled()
    gc.disable()  # it would search Numba's many live objects again and again
    try:
        # The rules' loops go round ten seats at most, and vector code makes them slower.
        with _setting("LOOP_VECTORIZE", False):
            yield
    finally:
        if collects:
            gc.enable()


@contextmanager
def _setting(name: str, value: object) -> Iterator[None]:
    """Numba's settings are global, and a user's own compiled code must not feel ours."""
    usual = getattr(numba.config, name)
    setattr(numba.config, name, value)
    try:
        yield
    finally:
        setattr(numba.config, name, usual)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A damaged file or a full disk costs a compilation, not the run."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)
