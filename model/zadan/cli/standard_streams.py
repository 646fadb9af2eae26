"""Standard streams that cannot change a verdict, whether they are closed, full or in any locale."""

import io
import os
import sys
from pathlib import Path
from typing import Any


class _BestEffort(io.FileIO):
    """Progress and warnings are not worth a run."""

    def write(self, content: Any, /) -> int:
        try:
            return super().write(content) or len(content)
        except OSError:
            return len(content)


def prepare_streams() -> None:
    """UTF-8 in every locale. A stream that the caller has closed is the null device."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if not sys.stderr.isatty() and sys.stderr is sys.__stderr__:
        file = io.BufferedWriter(_BestEffort(2, "w", closefd=False))
        sys.stderr = io.TextIOWrapper(file, "utf-8", line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def settle_streams() -> None:
    """If Python's own last flush failed, it would change the exit status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
