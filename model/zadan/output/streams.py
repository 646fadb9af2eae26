"""Outputs that are written through and never replaced: devices, pipes and open descriptors."""

import os
import sys
from contextlib import suppress
from pathlib import Path

_MOST_LINKS = 40


def is_stream(path: Path) -> bool:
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
