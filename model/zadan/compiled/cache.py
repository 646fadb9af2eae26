"""Where compiled code is kept, so that it can never go stale.

Numba's own cache looks only at the file of the outermost function, so it would miss an edit to a
rule. Here the cache's folder is named after a digest of everything that can be compiled in.
"""

import hashlib
import inspect
import marshal
import os
import pkgutil
import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from types import ModuleType

import numba

FOLDERS_KEPT = 6  # for each tool: enough to go back and forth between a few checkouts
_DIGITS = 20
_PACKAGE = Path(__file__).parents[1]


def modules_of(package: str) -> list[ModuleType]:
    found = pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    return [import_module(module.name) for module in found]


@cache
def cache_folder(tool: str) -> Path | None:
    """None if it cannot be written: then every start compiles."""
    name = f"{tool}-{source_digest(tool)}"
    try:
        folder = _cache_home() / name
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
        os.utime(folder)
    except (OSError, RuntimeError):  # the second: there is no home
        return None
    _remove_least_used(folder.parent, tool)
    return folder


def source_digest(tool: str) -> str:
    parts = _sources(tool)
    uses_claims = any(b"zadan.claims" in source for source in parts)
    for package in ("rules", "claims") if uses_claims else ("rules",):
        parts += [*_sources(package), *_as_loaded(f"zadan.{package}")]
    parts += _sources("compiled")
    parts += [(_PACKAGE / name).read_bytes() for name in ("layout.py", "limits.py")]
    parts.append(numba.__version__.encode())
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:_DIGITS]


def _sources(package: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted((_PACKAGE / package).rglob("*.py"))]


def _as_loaded(package: str) -> Iterator[bytes]:
    """Numba compiles what is in memory. The files may have changed since, and `spec/` has a say."""
    for module in modules_of(package):
        for name, value in vars(module).items():
            if inspect.isfunction(value):
                yield marshal.dumps(value.__code__, 2)  # later formats vary with reference counts
            elif isinstance(value, int):
                yield f"{name}={value}".encode()


def _cache_home() -> Path:
    if chosen := os.environ.get("ZADAN_CACHE_DIR"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "zadan"


def _remove_least_used(home: Path, tool: str) -> None:
    with suppress(OSError):  # another process may be doing the same
        ours = home.glob(f"{tool}-{'[0-9a-f]' * _DIGITS}")
        for folder in sorted(ours, key=lambda folder: -folder.stat().st_mtime)[FOLDERS_KEPT:]:
            shutil.rmtree(folder)
