"""How a verb talks to the terminal: results, warnings, progress and the exit status.

Results go to standard output and all else to standard error, in UTF-8 and with users' control
characters made harmless. A stream that is closed or full never changes a verdict.
"""

import io
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from time import monotonic
from typing import Any

from zadan.progress import Progress, listening
from zadan.text.spelling import printable

_SECONDS_BETWEEN_LINES = 3


class Exit(IntEnum):
    HOLDS = 0
    FOUND = 1
    BAD_INPUT = 2
    NO_VERDICT = 3
    CRASHED = 70  # EX_SOFTWARE
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def say(text: str = "") -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    """`1 game`, `1,000 games`"""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def say_json(document: Any) -> None:
    print(json.dumps(document, indent=2))


def table_lines(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    """Aligned columns. Rows are never wrapped, so that they can be searched."""
    from rich.cells import cell_len, set_cell_size

    cells = [[str(cell) for cell in row] for row in (heading, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in cells]


def say_table(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    say("\n".join(table_lines(heading, rows)))


@contextmanager
def show_progress() -> Iterator[Progress]:
    """On standard error: bars on a terminal, and elsewhere a plain line every few seconds."""
    if not sys.stderr.isatty():
        with listening(lines := _progress_lines()):
            yield lines
        return

    from rich import progress
    from rich.console import Console

    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # or the bars would erase what is printed meanwhile
    )
    known: dict[str, progress.TaskID] = {}

    def update(task: str, done: int, total: int | None = None, /) -> None:
        if task not in known:
            known[task] = bars.add_task(printable(task), total=total)
        bars.update(known[task], completed=done, total=total)

    with bars, listening(update):
        yield update


def _progress_lines() -> Progress:
    due = monotonic() + 1

    def update(task: str, done: int, total: int | None = None, /) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + _SECONDS_BETWEEN_LINES
            warn(f"{task}: {done:,}" + (f" of {total:,}" if total else ""))

    return update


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
