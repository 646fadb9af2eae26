"""Results that are dear to make and are kept between runs. Losing one only costs time.

An entry is named by a digest of all that it depends on, and starts with a digest of itself. So a
stale entry is never asked for, and a damaged one is never handed out.

Large entries, such as machine code, are a file each (`load`, `store`). The solver's answers are
many and small, so they are rows of one SQLite file (`load_rows`, `store_rows`).
"""

import hashlib
import os
import pkgutil
import re
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from zadan.catalog import SPEC
from zadan.errors import InputError
from zadan.output import open_output

# Keys: digests of code and data, the same in every process that has loaded the same.

_PACKAGE = Path(__file__).parent
_STANDARD_LIBRARY = Path(os.__file__).parent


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


def is_source_as_loaded() -> bool:
    """False if a rule or a claim has been saved during this run.

    The symbolic executor reads their files, so what it finds may then not belong under any key.
    """
    return _times_of_saving() == _AT_THE_START


def _times_of_saving() -> list[int]:
    files = (path for part in ("rules", "claims") for path in (_PACKAGE / part).glob("[a-z]*.py"))
    with suppress(OSError):
        return sorted(path.stat().st_mtime_ns for path in files)
    return []


_AT_THE_START = _times_of_saving()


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
    """zadan's or the user's, and not a library's. A user's file may be called `numbers.py`."""
    name = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
    package = name.partition(".")[0]
    if package not in sys.stdlib_module_names:
        return package not in ("numba", "numpy", "llvmlite")
    if isinstance(value, type):
        return getattr(sys.modules.get(name), value.__name__, None) is not value
    file = (vars(value) if isinstance(value, ModuleType) else value.__globals__).get("__file__")
    return file is not None and not Path(file).is_relative_to(_STANDARD_LIBRARY)


def key_of(*inputs: object) -> str:
    """For a result that depends on these, and on any of zadan's source or spec."""
    rules = [
        {name: value for name, value in vars(module).items() if not name.startswith("__")}
        for module in modules_of("zadan.rules")
    ]
    return value_digest(source_digest(), rules, *inputs)


# Entries.

ENTRIES_KEPT = 48  # of each kind
_MOST_BYTES_OF_ROWS = 64 * 2**20  # past that they are all dropped
_SEAL_BYTES = hashlib.sha256().digest_size


def load(kind: str, key: str) -> bytes | None:
    """What `store` was given, or None."""
    with suppress(OSError):
        entry = home() / kind / key
        if (content := _unsealed(key, entry.read_bytes())) is not None:
            with suppress(OSError):
                os.utime(entry)
            return content
    return None


def store(kind: str, key: str, content: bytes, kept: int = ENTRIES_KEPT) -> None:
    """Never fails. Only the entries of this kind that were last used are kept."""
    with suppress(OSError, InputError):
        folder = home() / kind
        with open_output(folder / key) as file:
            file.buffer.write(_sealed(key, content))
        ours = [entry for entry in folder.iterdir() if re.fullmatch("[0-9a-f]{64}", entry.name)]
        for entry in sorted(ours, key=lambda entry: -entry.stat().st_mtime)[kept:]:
            entry.unlink()


def load_rows(keys: Iterable[str]) -> dict[str, bytes]:
    """What `store_rows` was given for each of these keys, if it is still there."""
    found = {}
    with suppress(OSError, sqlite3.Error), _rows() as rows:
        for key in keys:
            query = "SELECT CAST(sealed AS BLOB) FROM entries WHERE key = ?"
            for [sealed] in rows.execute(query, [key]):
                if (content := _unsealed(key, sealed or b"")) is not None:
                    found[key] = content
    return found


def store_rows(entries: Mapping[str, bytes]) -> None:
    """Never fails."""
    sealed = [(key, _sealed(key, content)) for key, content in entries.items()]
    with suppress(OSError, sqlite3.Error), _rows() as rows, rows:
        rows.executemany("REPLACE INTO entries VALUES (?, ?)", sealed)


@contextmanager
def _rows() -> Iterator[sqlite3.Connection]:
    """A connection for each use, so that threads and forked processes share none."""
    file = home() / "obligations.sqlite"
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.exists() and file.stat().st_size > _MOST_BYTES_OF_ROWS:
        file.unlink()
    try:
        with closing(sqlite3.connect(file)) as rows:
            rows.execute("PRAGMA synchronous = OFF")
            rows.execute("CREATE TABLE IF NOT EXISTS entries (key PRIMARY KEY, sealed)")
            yield rows
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):  # damaged, and not merely busy or full
            file.unlink()
        raise


def home() -> Path:
    if chosen := os.environ.get("ZADAN_CACHE_DIR"):
        return Path(chosen).absolute()
    try:
        from platformdirs import user_cache_path

        folder = user_cache_path("zadan", appauthor=False)
    except (ImportError, RuntimeError) as error:
        raise OSError("there is no folder for the cache") from error
    if not folder.is_absolute():
        raise OSError("there is no home folder")
    return folder


def _sealed(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest() + content


def _unsealed(key: str, sealed: bytes) -> bytes | None:
    content = sealed[_SEAL_BYTES:]
    return content if sealed == _sealed(key, content) else None
