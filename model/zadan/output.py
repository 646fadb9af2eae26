"""Writing files without losing one.

Three things keep a user's files safe:

1. Every file is written as a draft beside its place, and renamed only when all of a command's
   files are whole. A failure leaves the old ones as they were.
2. An existing file is replaced only by another of its sort. Where the user names the file
   (`prepare_file`, then `write_files`), it must be of the output's `FileKind`: a page replaces a
   page, and never a log. Where zadan names it (`prepare_folder`, then `write_into`), it must
   carry the mark that zadan puts at the top of each such file.
3. A command keeps a ledger of its inputs and outputs, so that no file plays two parts. The Python
   API keeps none: a program may well read a file and then write it.

Devices, pipes and open descriptors are written through, and never replaced.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_IMODE, S_ISREG
from typing import NamedTuple, TextIO

from zadan.errors import InputError

Content = str | Iterable[str]

# The mark: the first key of a JSON file, or in any other file a comment near the top.
MARK_KEY = {"generator": "zadan"}
MARK = "generator: zadan"
_MARKED = r'generator"?: ?"?zadan\b'
_START = 4_096  # the bytes in which a file must show its kind


class FileKind(NamedTuple):
    name: str  # for messages
    start: str  # a regular expression that is found at the top of such a file

    def fits(self, path: Path) -> bool:
        """An empty file fits any kind: there is nothing in it to lose."""
        with path.open("rb") as file:
            start = file.read(_START).decode("utf-8-sig", "replace")
        return not start or re.search(self.start, start, re.IGNORECASE) is not None


def _xml(root: str) -> str:
    return rf"\A\s*(<[?!][^>]*>\s*)*<{root}\b"


PAGE = FileKind("an HTML page", _xml("(!doctype html|html)"))
SVG = FileKind("an SVG picture", _xml("svg"))
GRAPHML = FileKind("GraphML", _xml("graphml"))
JUNIT = FileKind("JUnit XML", _xml("testsuites?"))
DOT = FileKind("a DOT graph", r"\A\s*(strict\s+)?digraph\b")
MARKDOWN = FileKind("Markdown that zadan wrote", rf"\A<!-- {_MARKED}")
_OURS = FileKind("a file that zadan wrote", _MARKED)


def prepare_file(path: Path, kind: FileKind) -> None:
    """Fail now, before any long work, if the file may not be written. Once for each option."""
    with _writing(path):
        _check_file(path)
        if not _is_stream(path):
            _note_output(path)
            _check_kind(path, kind)
            _check_folder(Path(os.path.realpath(path)).parent)


def prepare_folder(folder: Path, *patterns: str) -> None:
    """The same for a folder, and for the files in it that these glob patterns match."""
    with _writing(folder):
        _check_folder(folder)
        for pattern in patterns:
            for path in sorted(folder.glob(pattern)):
                _check_replaceable(path)
            _note_outputs_in(folder, pattern)


def write_files(files: Mapping[Path, Content]) -> None:
    """Write all the files as UTF-8. None is replaced until all have been written in full."""
    with _drafts() as drafts:
        for path, content in files.items():
            with _open(path, drafts) as file:
                file.writelines([content] if isinstance(content, str) else content)


def write_into(folder: Path, files: Mapping[str, Content]) -> list[Path]:
    """Like `write_files`, by name. It replaces only what zadan wrote."""
    paths = {folder / name: content for name, content in files.items()}
    for path in paths:
        _check_replaceable(path)
    write_files(paths)
    return list(paths)


@contextmanager
def open_output(path: Path) -> Iterator[TextIO]:
    """A file to write piece by piece. It replaces the old one if the block ends with no error."""
    with _drafts() as drafts, _open(path, drafts) as file:
        yield file


def _check_file(path: Path) -> None:
    _refuse_input(path)
    if path.is_dir():
        raise InputError("this is a folder. Give the name of a file", str(path))
    if (descriptor := descriptor_of(path)) is not None:
        os.write(descriptor, b"")
    elif path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        message = "this file is read-only. Choose another place, or make it writable"
        raise InputError(message, str(path))


def _check_folder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    probe = _draft_in(folder)
    probe.touch()
    probe.unlink()


def _check_replaceable(path: Path) -> None:
    with _writing(path):
        _check_file(path)
        _refuse_output(path)
        _check_kind(path, _OURS)


def _check_kind(path: Path, kind: FileKind) -> None:
    if path.is_file() and not kind.fits(path):
        message = f"this is not {kind.name}, so zadan will not replace it"
        raise InputError(f"{message}. Move it, or choose another place", str(path))


@contextmanager
def _drafts() -> Iterator[dict[Path, Path]]:
    """By draft, the file that it replaces once all is well."""
    drafts: dict[Path, Path] = {}
    try:
        yield drafts
        for draft, path in drafts.items():
            with _writing(path):
                draft.replace(path)
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _open(path: Path, drafts: dict[Path, Path]) -> Iterator[TextIO]:
    with _writing(path):
        _check_file(path)
        descriptor = _open_stream(path) if _is_stream(path) else _open_draft(path, drafts)
        with os.fdopen(descriptor, "w", -1, "utf-8", errors="backslashreplace", newline="") as file:
            yield file


def _open_stream(path: Path) -> int:
    """Opened anew, `/dev/stdout` would start again at the top of the log that it leads to."""
    descriptor = descriptor_of(path, flush=True)
    return os.open(path, os.O_WRONLY) if descriptor is None else os.dup(descriptor)


def _open_draft(path: Path, drafts: dict[Path, Path]) -> int:
    real = Path(os.path.realpath(path))
    if real in drafts.values():
        raise InputError(_NAMED_TWICE, str(path))
    real.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft_in(real.parent)
    drafts[draft] = real
    try:
        old = real.stat()
    except FileNotFoundError:
        old = None
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else 0o666)
    if old:
        for owner in (-1, old.st_uid):  # only root may give a file away, and Windows has no chown
            with suppress(OSError, AttributeError):
                os.chown(draft, owner, old.st_gid)
        with suppress(OSError):  # some file systems have no modes
            draft.chmod(S_IMODE(old.st_mode))
    return descriptor


def _draft_in(folder: Path) -> Path:
    return folder / f".zadan-{os.urandom(6).hex()}.tmp"


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        is_in_the_way = isinstance(error, FileExistsError)
        cause = f"{error.filename} is a file, not a folder" if is_in_the_way else error.strerror
        raise InputError(f"cannot write here: {cause}. Choose another place", str(path)) from error


_MOST_LINKS = 40


def _is_stream(path: Path) -> bool:
    return descriptor_of(path) is not None or (path.exists() and not path.is_file())


def descriptor_of(path: Path, flush: bool = False) -> int | None:
    """1 for `/dev/stdout`, or for the file that standard output goes to; 3 for `/dev/fd/3`."""
    for descriptor, stream in ((1, sys.stdout), (2, sys.stderr)):
        with suppress(OSError, ValueError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                if flush:
                    stream.flush()
                return descriptor
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


# The ledger.

_NAMED_TWICE = "two outputs would go to this file. Give each a file of its own"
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


def _note_output(path: Path) -> None:
    if _kept:
        _refuse_output(path)
        real = Path(os.path.realpath(path))
        if any(str(real.parent) == at and real.match(glob) for at, glob in _kept[-1].patterns):
            raise InputError(_NAMED_TWICE, str(path))
        _kept[-1].outputs[_identity(path)] = path


def _note_outputs_in(folder: Path, pattern: str) -> None:
    if _kept:
        real = os.path.realpath(folder)
        _kept[-1].patterns.append((real, pattern))
        for path in _kept[-1].outputs.values():
            if os.path.realpath(path.parent) == real and path.match(pattern):
                raise InputError(_NAMED_TWICE, str(path))


def _refuse_input(path: Path) -> None:
    if _kept and _identity(path) in _kept[-1].inputs:
        raise InputError(_ALSO_AN_INPUT, str(path))


def _refuse_output(path: Path) -> None:
    if _kept and _identity(path) in _kept[-1].outputs:
        raise InputError(_NAMED_TWICE, str(path))


def _identity(path: Path) -> _Identity:
    return _inode(path) or os.path.realpath(path)


def _inode(file: str | Path | int) -> tuple[int, int] | None:
    """The same for every link to a file."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if S_ISREG(status.st_mode) and status.st_ino else None
