"""Writing files so that a failure leaves the old ones whole."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from zadan.errors import InputError


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "it is a file, not a folder" if isinstance(error, FileExistsError) else None
        message = f"cannot write here: {cause or error.strerror}. Choose another place"
        raise InputError(message, str(path)) from error


def prepare_folder(folder: Path) -> None:
    """Make the folder, and fail now, before any long work, if it cannot be written."""
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()


def prepare_file(path: Path) -> None:
    """The same for the folder of a file. A device or a pipe needs none."""
    if path.is_file() or not path.exists():
        prepare_folder(path.parent)


def write_files(files: Mapping[Path, str]) -> None:
    """Write all the files as UTF-8. None is replaced until all have been written in full."""
    drafts: dict[Path, Path] = {}
    try:
        for path, text in files.items():
            content = text.encode("utf-8", "backslashreplace")
            with _writing(path):
                if path.exists() and not path.is_file():
                    path.write_bytes(content)  # a device or a pipe must not be replaced
                    continue
                prepare_folder(path.parent)
                real = path.resolve()
                drafts[real] = real.with_name(f".{real.name}.{os.getpid()}.tmp")
                drafts[real].write_bytes(content)
        for path, draft in drafts.items():
            with _writing(path):
                draft.replace(path)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
