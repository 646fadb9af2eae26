"""Loading a user's own claims from a Python file."""

import linecache
import re
import sys
import traceback
from contextlib import redirect_stdout
from inspect import isfunction
from typing import Any

from zadan.claims.claim import Claim
from zadan.claims.lemmas import LEMMAS
from zadan.claims.registry import EVERY_CLAIM
from zadan.errors import InputError, located
from zadan.prover.obligations import BOUNDS
from zadan.text.decoding import read_small_file
from zadan.text.spelling import quote

_EXAMPLE = 'CLAIM = Claim("my-claim", always=(my_function,))'
_PARAMETERS = {
    "always": ("game", "rules", "history"),
    "each_step": ("before", "step", "after", "rules", "history"),
}


def load_claims(*files: str) -> tuple[Claim, ...]:
    """Every `Claim` that the files name at their top level. The files are run as Python."""
    built_in = (*EVERY_CLAIM, *LEMMAS)
    taken = {BOUNDS.claim, *(claim.id for claim in built_in)}
    claims: list[Claim] = []
    for file in dict.fromkeys(files):
        named = {id(value): value for value in _run(file).values() if isinstance(value, Claim)}
        own = [claim for claim in named.values() if claim not in built_in]
        with located(file):
            if not own:
                raise InputError(f"this file states no claim. End it with a line like: {_EXAMPLE}")
            for claim in own:
                _check(claim, taken)
                taken.add(claim.id)
        claims += own
    return tuple(claims)


def _run(file: str) -> dict[str, Any]:
    lines = [f"{line}\n" for line in read_small_file(file)]
    # The executor must read the very text that was run, whatever the file's encoding.
    linecache.cache[file] = (0, None, lines, file)
    names: dict[str, Any] = {"__name__": "__claims__", "__file__": file}
    try:
        with redirect_stdout(sys.stderr):
            exec(compile("".join(lines), file, "exec"), names)
    except SyntaxError as error:
        raise InputError(f"this is not Python: {error.msg}", file, error.lineno) from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == file), None)
        message = f"running this file raised {type(error).__name__}: {error}"
        raise InputError(message, file, line) from error
    return names


def _check(claim: Claim, taken: set[str]) -> None:
    if not isinstance(claim.id, str) or not re.fullmatch(
        r"[A-Za-z][\w-]{0,79}", claim.id, re.ASCII
    ):
        raise InputError(f"{quote(claim.id)} is no id for a claim: use letters, digits, - and _")
    if claim.id in taken:
        raise InputError(f"another claim has the id {quote(claim.id)}. Choose a new one")
    for kind, parameters in _PARAMETERS.items():
        parts = getattr(claim, kind)
        if not isinstance(parts, tuple | list) or not all(map(isfunction, parts)):
            raise InputError(f"`{kind}` takes a tuple of functions. Mind the comma in: {_EXAMPLE}")
        for code in (part.__code__ for part in parts):
            if code.co_argcount != len(parameters):
                message = f"a function in `{kind}` takes ({', '.join(parameters)})"
                raise InputError(message, code.co_filename, code.co_firstlineno)
    if not claim.always and not claim.each_step:
        raise InputError(f"claim {quote(claim.id)} says nothing. Give it `always` or `each_step`")
