"""Writing files without losing one: a failure leaves the old file whole.

A path that the user named is checked by `prepare_file` and written by `write_files` or
`open_output`. Files that zadan names are checked by `prepare_folder` and written by `write_into`.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_IMODE
from typing import TextIO

from zadan.errors import InputError
from zadan.output import ledger
from zadan.output.marks import is_our_output
from zadan.output.streams import descriptor_of, is_stream

Content = str | Iterable[str]


def prepare_file(path: Path) -> None:
    """Fail now, before any long work, if the file may not be written. Once for each option."""
    with _writing(path):
        _check_file(path)
        if not is_stream(path):
            ledger.note_output(path)
            _check_folder(Path(os.path.realpath(path)).parent)


def prepare_folder(folder: Path, *patterns: str) -> None:
    """The same for a folder, and for the files in it that these glob patterns match."""
    with _writing(folder):
        _check_folder(folder)
        for pattern in patterns:
            for path in sorted(folder.glob(pattern)):
                _check_replaceable(path)
            ledger.note_outputs_in(folder, pattern)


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
    ledger.refuse_input(path)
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
        ledger.refuse_output(path)
        if path.is_file() and not is_our_output(path):
            message = "zadan did not write this file, and will not replace it"
            raise InputError(f"{message}. Move it, or choose another folder", str(path))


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
        descriptor = _open_stream(path) if is_stream(path) else _open_draft(path, drafts)
        with os.fdopen(descriptor, "w", -1, "utf-8", errors="backslashreplace", newline="") as file:
            yield file


def _open_stream(path: Path) -> int:
    """Opened anew, `/dev/stdout` would start again at the top of the log that it leads to."""
    descriptor = descriptor_of(path, flush=True)
    return os.open(path, os.O_WRONLY) if descriptor is None else os.dup(descriptor)


def _open_draft(path: Path, drafts: dict[Path, Path]) -> int:
    real = Path(os.path.realpath(path))
    if real in drafts.values():
        raise InputError(ledger.NAMED_TWICE, str(path))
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
