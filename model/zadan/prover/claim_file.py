"""Loading a user's own claims from a Python file."""

import inspect
import linecache
import sys
import traceback
from contextlib import redirect_stdout
from types import ModuleType

from zadan.claims.claim import EXAMPLE, Claim, on_each_claim
from zadan.claims.invariants import LEMMAS
from zadan.claims.registry import EVERY_CLAIM
from zadan.errors import InputError
from zadan.prover.conjuncts import BOUNDS, conjuncts_of
from zadan.prover.scope import Scope
from zadan.prover.system import BEFORE, STEP, TransitionSystem
from zadan.rules.pieces import FEWEST_SEATS
from zadan.text.decoding import read_small_file
from zadan.text.spelling import quote


def load_claims(*files: str) -> tuple[Claim, ...]:
    """Every `Claim` that the files make or import by name. The files are run as Python."""
    built_in = (*EVERY_CLAIM, *LEMMAS)
    taken = {BOUNDS.claim.id, *(claim.id for claim in built_in)}
    claims: list[Claim] = []
    for file in dict.fromkeys(files):
        own = {claim: line for claim, line in _run(file).items() if claim not in built_in}
        if not own:
            raise InputError(f"this file states no claim. End it with a line like: {EXAMPLE}", file)
        for claim, line in own.items():
            name = quote(claim.id)
            if claim.id in taken:
                raise InputError(f"another claim has the id {name}. Choose a new one", file, line)
            if not (claim.always or claim.each_step or claim.sometimes):
                message = f"claim {name} says nothing. Give it `always`, `each_step` or `sometimes`"
                raise InputError(message, file, line)
            taken.add(claim.id)
            _check_the_subset(claim)
        claims += own
    return tuple(claims)


def _check_the_subset(claim: Claim) -> None:
    """So that every tool refuses the same code, with its line. The step is left open."""
    cases = TransitionSystem(Scope((FEWEST_SEATS,)), FEWEST_SEATS)
    heap = cases.take_notes(cases.before(claim) | cases.unknowns(BEFORE, STEP), claim)
    for part in conjuncts_of([claim]):
        cases.holds(part, heap)


def _run(file: str) -> dict[Claim, int | None]:
    """Each claim, with the line that made it."""
    lines = [f"{line}\n" for line in read_small_file(file)]
    # The executor must read the very text that was run, whatever the file's encoding.
    linecache.cache[file] = (0, None, lines, file)
    # `dataclasses` looks a class's module up by name.
    module = sys.modules["__claims__"] = ModuleType("__claims__")
    module.__file__ = file
    claims: dict[Claim, int | None] = {}

    def keep(claim: Claim) -> None:
        callers = [frame for frame, _ in traceback.walk_stack(inspect.currentframe())]
        running = next(frame for frame in callers if frame.f_code.co_name == "<module>")
        if running.f_globals.get("__package__") != "zadan.claims":
            here = (frame.f_lineno for frame in callers if frame.f_code.co_filename == file)
            claims.setdefault(claim, next(here, None))

    try:
        with redirect_stdout(sys.stderr), on_each_claim(keep):
            exec(compile("".join(lines), file, "exec"), vars(module))
    except SyntaxError as error:
        raise InputError(f"this is not Python: {error.msg}", file, error.lineno) from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == file), None)
        if isinstance(error, InputError):
            raise InputError(error.message, error.file or file, error.line or line) from error
        message = f"running this file raised {type(error).__name__}: {error}"
        raise InputError(message, file, line) from error
    for value in vars(module).values():
        if isinstance(value, Claim):
            claims.setdefault(value)
    return claims
