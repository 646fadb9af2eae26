"""Digests of code and data, which are the same in every process that has loaded the same."""

import hashlib
import pkgutil
import sys
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from zadan.catalog import SPEC

_PACKAGE = Path(__file__).parents[1]


def modules_of(package: str) -> list[ModuleType]:
    found = pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    return [import_module(module.name) for module in found]


@cache
def source_digest() -> str:
    """Of zadan's source and of the spec that it loads, in a clone and in an install alike."""
    sources = (path for path in _PACKAGE.rglob("*.py") if _PACKAGE / "_checks" not in path.parents)
    digest = hashlib.sha256()
    for root, paths in ((_PACKAGE, sources), (SPEC, SPEC.rglob("*.toml"))):
        for name in sorted(path.relative_to(root).as_posix() for path in paths):
            if not Path(name).name.startswith("."):  # an editor's lock
                text = (root / name).read_bytes().replace(b"\r\n", b"\n")
                digest.update(b"%s\0%s\0" % (name.encode(), text))
    return digest.hexdigest()


def value_digest(*values: object) -> str:
    """Of data, and of functions as they are loaded, with all that they name, wherever it lies.

    Files may have changed since they were imported, so none is read. What a library holds counts
    by its name alone: pass the library's version too.
    """
    text = "\0".join(_Walk().words((sys.version, values)))
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()


class _Walk:
    def __init__(self) -> None:
        self._numbers: dict[Any, int] = {}  # of the functions and classes met so far

    def words(self, value: Any) -> Iterator[str]:
        if value is None or isinstance(value, int | float | str | bytes | range | Enum | Path):
            yield repr(value)
            return
        yield f"({type(value).__name__}"
        for part in self._parts(value):
            yield from self.words(part)
        yield ")"

    def _parts(self, value: Any) -> list[Any]:
        if isinstance(value, tuple | list):
            return list(value)
        if isinstance(value, set | frozenset):
            return sorted(map(value_digest, value))
        if isinstance(value, Mapping):
            return list(value.items())
        if isinstance(value, CodeType):
            names = (value.co_names, value.co_varnames, value.co_freevars)
            return [value.co_name, value.co_argcount, value.co_code, value.co_consts, names]
        if isinstance(value, FunctionType | type):
            if value in self._numbers:
                return [self._numbers[value]]
            self._numbers[value] = len(self._numbers)
            return _of_class(value) if isinstance(value, type) else _of_function(value)
        return _of_object(value)


def _of_class(kind: type) -> list[Any]:
    members = [(name, repr(each)) for name, each in getattr(kind, "__annotations__", {}).items()]
    constants = [
        (name, each)
        for name, each in vars(kind).items()
        if isinstance(each, int | tuple) and not name.startswith("__")
    ]
    return [kind.__qualname__, members, constants] if _is_own(kind) else [kind.__qualname__]


def _of_function(function: FunctionType) -> list[Any]:
    if not _is_own(function):
        return [function.__module__, function.__qualname__]
    names = list(dict.fromkeys(_names_in(function.__code__)))
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    used += [cell.cell_contents for cell in function.__closure__ or ()]
    modules = {each.__name__: each for each in used if isinstance(each, ModuleType)}
    for module in used:  # `used` grows, so that `package.module.NAME` is followed too
        if isinstance(module, ModuleType) and _is_own(module):
            for each in (vars(module)[name] for name in names if name in vars(module)):
                if not isinstance(each, ModuleType):
                    used.append(each)
                elif each.__name__ not in modules:
                    used.append(modules.setdefault(each.__name__, each))
    return [function.__code__, function.__defaults__, function.__kwdefaults__, used]


def _of_object(value: Any) -> list[Any]:
    if isinstance(value, ModuleType):
        return [value.__name__]
    if is_dataclass(value):
        return [type(value), *(getattr(value, field.name) for field in fields(value))]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if hasattr(value, "__wrapped__"):  # by `functools` or by Numba
        return [value.__wrapped__]
    if hasattr(value, "tobytes"):  # an array
        return [repr(value.dtype), value.shape, value.tobytes()]
    return [repr(value)]  # if that holds an address, the digest is just never met again


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_own(value: Any) -> bool:
    """zadan's or the user's, and not a library's."""
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
    return module.partition(".")[0] not in {*sys.stdlib_module_names, "numba", "numpy", "llvmlite"}
