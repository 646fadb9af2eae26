"""Running a user's Python file: claims, or a policy.

It runs much as a script does, so it may import the files beside it. Afterwards neither it nor they
stay in `sys.modules`: an edit is noticed at the next load, and two folders may each have a module
of one name. What it prints goes to standard error, since standard output may be JSON.
"""

import linecache
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType

from zadan.errors import InputError
from zadan.text.decoding import read_small_file

_MODULE = "__users_file__"


def read_source(file: str) -> str:
    return "".join(f"{line}\n" for line in read_small_file(file))


def run_file(file: str, source: str | None = None) -> ModuleType:
    """Raises `InputError`, with the line. `linecache` is left with the very text that was run."""
    source = read_source(file) if source is None else source
    linecache.cache[file] = (0, None, [f"{line}\n" for line in source.split("\n")], file)
    module = ModuleType(_MODULE)
    module.__file__ = file
    try:
        with _as_a_script(module, Path(file).resolve().parent), redirect_stdout(sys.stderr):
            exec(compile(source, file, "exec"), vars(module))
    except SyntaxError as error:
        message = f"this is not Python: {error.msg}"
        raise InputError(message, error.filename or file, error.lineno) from error
    except (Exception, SystemExit) as error:
        raise blame(error, file, "running this file") from error
    return module


def blame(error: BaseException, file: str, doing: str) -> InputError:
    """What the user's code raised, as an error at the last line of `file` that was running."""
    frames = traceback.extract_tb(error.__traceback__)
    line = next((frame.lineno for frame in reversed(frames) if frame.filename == file), None)
    if isinstance(error, InputError):
        return InputError(error.message, error.file or file, error.line if error.file else line)
    raised = type(error).__name__ + (f": {error}" if str(error) else "")
    return InputError(f"{doing} raised {raised}", file, line)


@contextmanager
def _as_a_script(module: ModuleType, folder: Path) -> Iterator[None]:
    known, spares_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.modules[_MODULE] = module  # `dataclasses` looks a class's module up by name
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    invalidate_caches()
    try:
        yield
    finally:
        siblings = [name for name in set(sys.modules) - known if _is_from(folder, name, known)]
        sys.dont_write_bytecode = spares_bytecode
        sys.path.remove(str(folder))
        sys.modules.pop(_MODULE, None)
        for name in siblings:
            if path := getattr(sys.modules.pop(name, None), "__file__", None):
                linecache.cache[path] = (0, None, linecache.updatecache(path), path)


def _is_from(folder: Path, name: str, known: set[str]) -> bool:
    """Whether the module was found in that very folder, and not in, say, a `.venv` under it."""
    top = name.partition(".")[0]
    spec = None if top in known else getattr(sys.modules.get(top), "__spec__", None)
    places = (spec.submodule_search_locations or [spec.origin]) if spec else []
    return any(place and Path(place).parent == folder for place in places)
