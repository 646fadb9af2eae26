"""Compiling the rules, and the loops that call them, with Numba.

The rules carry no decorator, so that CPython and Z3 see plain functions. `admit` and `jitable` tell
Numba of a function and leave it as it is, and `kernel` makes an entry point from Python.
"""

import inspect
import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, SupportsInt, TypeVar, cast

import numba
import numpy as np
from numba import extending

from zadan.cache import modules_of
from zadan.compiled import internals
from zadan.compiled.machine_code import load_or_compile

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "no_rewrites": True}

_compiling = threading.Lock()  # a cluster's worker runs tasks in threads


def jitable(function: Function, inline: bool = False) -> Function:
    """Compiled code may call it, with positional arguments. To Python it stays a plain function."""
    internals.link_when_called(function, inline)
    return function


@cache
def admit(package: str, inline: bool = False) -> None:
    """Let compiled code call every function of a package that keeps to the rule subset."""
    for module in modules_of(package):
        for function in vars(module).values():
            if inspect.isfunction(function) and function.__module__ == module.__name__:
                jitable(function, inline)


def assuming(field: str, value: int | None) -> Callable[[Any], Any]:
    """A function that hands a record back. Compiled code may then count on the field's value."""
    if value is None:
        return _unchanged

    def same(record: Any) -> Any:
        assert record[field] == value
        return record

    internals.fix_field(same, field, value)
    return same


@jitable
def _unchanged(record: Any) -> Any:
    return record


def kernel(function: Function) -> Function:
    """An entry point from Python into compiled code. It is compiled at its first call, and kept.

    It cannot allocate arrays: they are handed to it, which saves counting references to them.
    """
    admit("zadan.rules")
    by_shape: dict[tuple[Any, ...], Any] = {}

    @cache
    def compiled_for(signature: tuple[Any, ...]) -> Any:
        return load_or_compile(function, signature, {"nogil": True, **_OPTIONS})

    @wraps(function)
    def call(*arguments: Any) -> Any:
        shape = _shape_of(arguments)
        if shape not in by_shape:
            with _compiling:
                by_shape[shape] = compiled_for(tuple(map(numba.typeof, arguments)))
        return by_shape[shape](*arguments)

    return cast(Function, call)


def _shape_of(value: Any) -> tuple[Any, ...]:
    """Values of one shape have one type in Numba. `numba.typeof` is too slow for every call."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.num
    if isinstance(value, tuple):
        return type(value), *map(_shape_of, value)
    if isinstance(value, int):
        return type(value), value.bit_length() < 64
    return type(value), getattr(value, "dtype", None)


def wide(number: SupportsInt) -> int:
    """As 64 bits. Numba compiles a function, and all that it calls, anew for each integer type."""
    return int(number)


extending.overload(wide, strict=False)(lambda number: lambda number: np.int64(number))


def trailing_zeros(number: int) -> int:
    """The place of the lowest bit that is set."""
    return (number & -number).bit_length() - 1


@extending.intrinsic  # type: ignore[untyped-decorator]
def _count_trailing_zeros(_context: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], context.get_constant(numba.boolean, False))

    return number(number), emit


extending.overload(trailing_zeros, strict=False)(
    lambda number: lambda number: _count_trailing_zeros(number)
)
