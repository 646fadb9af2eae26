"""Loading a user's own claims from Python files.

Every `Claim` that is made while a file runs is kept, whether or not the file keeps it. Each is put
through the symbolic executor at once, so that every tool refuses the same code, with its line.
"""

import ast
import inspect
import linecache
import traceback
from collections.abc import Callable, Iterator, Sequence
from types import FunctionType

from zadan.cache import value_digest
from zadan.claims.claim import EXAMPLE, Claim, on_each_claim
from zadan.claims.invariants import LEMMAS
from zadan.claims.registry import EVERY_CLAIM
from zadan.errors import InputError
from zadan.prover.conjuncts import BOUNDS, conjuncts_of
from zadan.prover.results import ClaimWarning
from zadan.prover.scope import Scope
from zadan.prover.system import BEFORE, STEP, TransitionSystem
from zadan.rules.pieces import FEWEST_SEATS
from zadan.text.spelling import quote
from zadan.user_code import run_file

_BUILT_IN = (BOUNDS.claim, *EVERY_CLAIM, *LEMMAS)


def load_claims(
    *files: str, warn: Callable[[ClaimWarning], None] = lambda _: None
) -> tuple[Claim, ...]:
    """Every `Claim` that the files make or import by name. `warn` hears of unused functions."""
    claims = {claim.id: claim for claim in _BUILT_IN}
    for file in dict.fromkeys(files):
        earlier = dict(claims)
        own = {claim: line for claim, line in _run(file).items() if claim not in _BUILT_IN}
        if not own:
            raise InputError(f"this file states no claim. End it with a line like: {EXAMPLE}", file)
        for claim, line in own.items():
            if claim.id in earlier and value_digest(claim) == value_digest(earlier[claim.id]):
                continue  # two files have imported it
            _check(claim, claim.id in claims, file, line)
            claims[claim.id] = claim
        for warning in _unused_functions(file, list(own)):
            warn(warning)
    return tuple(claims.values())[len(_BUILT_IN) :]


def _run(file: str) -> dict[Claim, int | None]:
    """Each claim, with the line that made it."""
    claims: dict[Claim, int | None] = {}

    def keep(claim: Claim) -> None:
        callers = [frame for frame, _ in traceback.walk_stack(inspect.currentframe())]
        running = next(frame for frame in callers if frame.f_code.co_name == "<module>")
        if not (running.f_globals.get("__package__") or "").startswith("zadan."):
            here = (frame.f_lineno for frame in callers if frame.f_code.co_filename == file)
            claims.setdefault(claim, next(here, None))

    with on_each_claim(keep):
        module = run_file(file)
    for value in vars(module).values():
        if isinstance(value, Claim):
            claims.setdefault(value)
    return claims


def _check(claim: Claim, is_taken: bool, file: str, line: int | None) -> None:
    name = quote(claim.id)
    if is_taken:
        raise InputError(f"another claim has the id {name}. Choose a new one", file, line)
    if not claim.parts:
        message = f"claim {name} says nothing. Give it `always`, `each_step` or `sometimes`"
        raise InputError(message, file, line)
    system = TransitionSystem(Scope((FEWEST_SEATS,)), FEWEST_SEATS)
    heap = system.take_notes(system.before(claim) | system.unknowns(BEFORE, STEP), claim)
    for part in conjuncts_of([claim]):
        system.holds(part, heap)


def _unused_functions(file: str, claims: Sequence[Claim]) -> Iterator[ClaimWarning]:
    """Those that no claim comes to and that nothing calls. Most are parts left out by a slip."""
    tree = ast.parse("".join(linecache.getlines(file)))
    called = {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    codes = [function.__code__ for function in _functions_used_by(claims)]
    used = {code.co_firstlineno for code in codes if code.co_filename == file}
    for node in tree.body:
        if (
            isinstance(node, ast.FunctionDef)
            and node.lineno not in used
            and node.name not in called
        ):
            message = f"{file}:{node.lineno}: no claim uses `{node.name}`, so it is not checked"
            yield ClaimWarning(claims[0].id, message, file, node.lineno)


def _functions_used_by(claims: Sequence[Claim]) -> list[FunctionType]:
    listed = [part for claim in claims for _, part in claim.parts]
    found = [x for x in (*listed, *(x.take_notes for x in claims)) if isinstance(x, FunctionType)]
    for function in found:  # it grows
        named = inspect.getclosurevars(function)
        for value in (*named.globals.values(), *named.nonlocals.values()):
            if isinstance(value, FunctionType) and value not in found:
                found.append(value)
    return found
