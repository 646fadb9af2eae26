"""The files that one command reads and writes, so that no file has two parts to play.

Only the command line keeps a ledger: a program may well read a file and then write it.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISREG

from zadan.errors import InputError

NAMED_TWICE = "two outputs would go to this file. Give each a file of its own"
_ALSO_AN_INPUT = "this file is also an input, and writing would destroy it. Choose another name"

_Identity = tuple[int, int] | str


@dataclass
class _Ledger:
    inputs: set[_Identity] = field(default_factory=set)
    outputs: dict[_Identity, Path] = field(default_factory=dict)
    patterns: list[tuple[str, str]] = field(default_factory=list)  # each with its real folder


_kept: list[_Ledger] = []


@contextmanager
def keep_ledger() -> Iterator[None]:
    _kept.append(_Ledger())
    try:
        note_input(0)  # standard input may come from a file
        yield
    finally:
        _kept.pop()


def note_input(file: str | Path | int) -> None:
    """No output may replace this path or descriptor. Anything but a plain file is passed over."""
    if _kept and (identity := _inode(file)):
        _kept[-1].inputs.add(identity)
        if output := _kept[-1].outputs.get(identity):
            raise InputError(_ALSO_AN_INPUT, str(output))


def note_output(path: Path) -> None:
    if _kept:
        refuse_output(path)
        real = Path(os.path.realpath(path))
        if any(str(real.parent) == at and real.match(glob) for at, glob in _kept[-1].patterns):
            raise InputError(NAMED_TWICE, str(path))
        _kept[-1].outputs[_identity(path)] = path


def note_outputs_in(folder: Path, pattern: str) -> None:
    if _kept:
        real = os.path.realpath(folder)
        _kept[-1].patterns.append((real, pattern))
        for path in _kept[-1].outputs.values():
            if os.path.realpath(path.parent) == real and path.match(pattern):
                raise InputError(NAMED_TWICE, str(path))


def refuse_input(path: Path) -> None:
    if _kept and _identity(path) in _kept[-1].inputs:
        raise InputError(_ALSO_AN_INPUT, str(path))


def refuse_output(path: Path) -> None:
    if _kept and _identity(path) in _kept[-1].outputs:
        raise InputError(NAMED_TWICE, str(path))


def _identity(path: Path) -> _Identity:
    return _inode(path) or os.path.realpath(path)


def _inode(file: str | Path | int) -> tuple[int, int] | None:
    """The same for every link to a file."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if S_ISREG(status.st_mode) and status.st_ino else None
