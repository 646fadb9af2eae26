"""An engine's process and its pipes. Nothing that it starts outlives it."""

import os
import selectors
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic

import psutil

from zadan.errors import InputError
from zadan.text.spelling import quote

_CHUNK = 2**16
_KEPT_ERROR_BYTES = 2_000
_KEPT_ERROR_LINES = 12
_SECONDS_TO_EXIT = 0.5


class Process:
    def __init__(self, command: Sequence[str]) -> None:
        self.popen = _start(command)
        assert self.popen.stdin and self.popen.stdout and self.popen.stderr
        self.input, self.output, self.errors = (
            self.popen.stdin,
            self.popen.stdout,
            self.popen.stderr,
        )
        self.selector = selectors.DefaultSelector()
        self.selector.register(self.output, selectors.EVENT_READ)
        self.selector.register(self.errors, selectors.EVENT_READ)
        self.last_errors = b""
        self.descendants: set[psutil.Process] = set()

    def write(self, data: bytes) -> None:
        """`data` must fit in the pipe. If the engine has gone, the next `read` says so."""
        with suppress(BrokenPipeError):
            self.input.write(data)

    def read(self, deadline: float) -> bytes | None:
        """More standard output: `b""` at its end, and None if there is none by the deadline."""
        while self.output in self.selector.get_map():
            if monotonic() >= deadline:
                return None
            if output := self._read_ready(deadline):
                return output
        return b""

    def _read_ready(self, deadline: float) -> bytes:
        output = b""
        for key, _ in self.selector.select(min(deadline - monotonic(), 3600)):
            data = os.read(key.fd, _CHUNK)
            if not data:
                self.selector.unregister(key.fileobj)
            elif key.fileobj is self.output:
                output = data
            else:
                self.last_errors = (self.last_errors + data)[-_KEPT_ERROR_BYTES:]
        return output

    def end_input(self) -> None:
        self.note_descendants()
        self.input.close()

    def ending(self) -> str | None:
        """How the process ended, if it does so in a moment: `exited with status 1`."""
        deadline = monotonic() + _SECONDS_TO_EXIT
        while self.selector.get_map() and monotonic() < deadline:
            self._read_ready(deadline)
        with suppress(subprocess.TimeoutExpired):
            self.popen.wait(max(deadline - monotonic(), 0))
        status = self.popen.returncode
        if status is None:
            return None
        if status < 0:
            return f"was killed by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"

    def error_lines(self) -> list[str]:
        return self.last_errors.decode("utf-8", "replace").splitlines()[-_KEPT_ERROR_LINES:]

    def note_descendants(self) -> None:
        """One that leaves the process group can be found only while its parent lives."""
        if self.popen.returncode is None:
            with suppress(psutil.Error):
                self.descendants.update(psutil.Process(self.popen.pid).children(recursive=True))

    def close(self) -> None:
        try:
            self.end_input()
            self.ending()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.popen.pid, signal.SIGKILL)
            for descendant in self.descendants:
                with suppress(psutil.Error):
                    descendant.kill()
            self.popen.wait()
            for stream in (self.selector, self.input, self.output, self.errors):
                stream.close()


def _start(command: Sequence[str]) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        advice = "Check the path, and put the interpreter before a script: node engine.mjs"
        if len(command) == 1 and " " in command[0] and isinstance(error, FileNotFoundError):
            advice = "If that is a program and its arguments, leave off the quotes"
        raise InputError(
            f"cannot start the engine {quote(command[0], 300)}: {cause}. {advice}"
        ) from None
