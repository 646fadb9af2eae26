"""The `zadan` command. Each verb is the `command` of the module of its name."""

import gc
import io
import os
import signal
import sys
from _thread import interrupt_main
from importlib import import_module
from pathlib import Path
from threading import Timer
from typing import Any, NoReturn

import click

from zadan import __version__
from zadan.cli.console import Exit, warn
from zadan.errors import ZadanError
from zadan.output.ledger import keep_ledger
from zadan.text.spelling import spelled

VERBS = (
    "report",
    "rulebook",
    "replay",
    "prove",
    "explore",
    "simulate",
    "conform",
    "serve",
    "vectors",
)


class _Verbs(click.Group):
    """Imports only the verb that is asked for, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        verb = spelled(cmd_name, VERBS, "verb")
        command: click.Command = import_module(f"zadan.cli.{verb}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # Click would turn a closed pipe into status 1, which here means a finding.
        try:
            with keep_ledger():
                status = super().invoke(ctx)
            sys.stdout.flush()
            return status
        except BrokenPipeError:
            _discard_output()
            return Exit.PIPE_CLOSED


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="zadan", message="%(prog)s %(version)s")
def zadan() -> None:
    """Verify the rules of the card game 砸蛋 (Egg Smash).

    \b
    Exit status: 0 all holds, 1 something was found,
    2 bad usage or input, 3 no verdict (a limit was hit).

    \b
    Example:
      zadan report --out reports
    """


def _prepare_streams() -> None:
    """UTF-8 in every locale. A stream that the caller has closed is the null device."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _discard_output() -> None:
    """So that Python's last flush does not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _repeat_lost_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in one of Z3's finalisers or LLVM's callbacks."""
    if lost.exc_type is KeyboardInterrupt:
        Timer(0.01, interrupt_main).start()
    elif getattr(lost.object, "__module__", None) != "z3.z3":  # that Ctrl-C left half made
        sys.__unraisablehook__(lost)


def _run() -> int:
    try:
        return int(zadan.main(prog_name="zadan", standalone_mode=False) or Exit.HOLDS)
    except click.ClickException as error:
        error.show()
    except ZadanError as error:
        warn(str(error))
    except OSError as error:
        warn(f"{error.filename or 'zadan'}: {error.strerror or error}")
        _discard_output()
    except (click.Abort, KeyboardInterrupt):
        warn("interrupted")
        return Exit.INTERRUPTED
    return Exit.BAD_INPUT


def main() -> NoReturn:
    _prepare_streams()
    # Being told to stop cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.unraisablehook = _repeat_lost_interrupt
    # Nothing here does linear algebra, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Numba loads a great many objects that live to the end. Searching them for cycles is waste.
    gc.set_threshold(50_000)
    status = _run()
    gc.freeze()
    sys.exit(status)
