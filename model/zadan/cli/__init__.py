"""The `zadan` command. Each verb is the `command` of the module of its name."""

import gc
import os
import signal
import sys
import warnings
from _thread import interrupt_main
from threading import Timer
from typing import Any, NoReturn

from zadan.cli.console import prepare_streams, settle_streams
from zadan.cli.endings import status_of
from zadan.text.spelling import InputWarning, printable

VERBS = (
    "report",
    "compare",
    "rulebook",
    "check",
    "replay",
    "prove",
    "explore",
    "simulate",
    "sweep",
    "conform",
    "serve",
    "vectors",
)
SLIM_VERBS = ("rulebook", "replay", "conform", "serve", "vectors")  # they load no native library


def main() -> NoReturn:
    prepare_streams()
    # Being told to stop cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _show_input_warnings()
    sys.unraisablehook = _repeat_lost_interrupt
    # Nothing here does linear algebra, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Numba loads a great many objects that live to the end. Searching them for cycles is waste.
    gc.set_threshold(50_000)
    status = status_of(_run)
    settle_streams()
    gc.freeze()
    sys.exit(status)


def _run() -> int:
    from zadan.cli.verbs import run  # here, so that a missing library is explained

    return run()


def _show_input_warnings() -> None:
    """They name the user's file and line, and have no use for ours."""
    usual = warnings.formatwarning

    def plainly(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> str:
        if issubclass(category, InputWarning):
            return f"{printable(str(message))}\n"
        return usual(message, category, *place, **more)

    warnings.formatwarning = plainly
    warnings.simplefilter("default", InputWarning)


def _repeat_lost_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in one of Z3's finalisers or LLVM's callbacks."""
    if lost.exc_type is KeyboardInterrupt:
        Timer(0.01, interrupt_main).start()
    elif getattr(lost.object, "__module__", None) != "z3.z3":  # that Ctrl-C left half made
        sys.__unraisablehook__(lost)
