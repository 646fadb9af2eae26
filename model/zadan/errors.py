"""The errors that zadan raises on purpose."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager


class ZadanError(Exception):
    """The base of them all. A command shows one as a message, with no traceback."""


class InputError(ZadanError, ValueError):
    """Something cannot be read or used. Its message gives the cause and what to do."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class NoVerdict(ZadanError):
    """A limit on time or size was hit before there was an answer."""


class Breakdown(ZadanError):
    """The work was lost, by no fault of the input: a worker died, say."""


class RuleError(ZadanError):
    """Something that was understood, but that the rules do not allow. `clause` says which."""

    # The message, given a language and the players' names.
    reason: Callable[[str, Sequence[str] | None], str] | None = None

    def __init__(self, message: str, clause: str) -> None:
        super().__init__(message, clause)
        self.message = message
        self.clause = clause

    def __str__(self) -> str:
        return f"{self.message} (clause {self.clause})"


class IllegalMove(RuleError):
    """The move itself is forbidden. Nothing has changed."""


class Misdeal(RuleError):
    """The move is legal, but its draws are too few, too many, or not in the pile."""


class Mismatch(RuleError):
    """A record claims a state, or a refusal, that the rules do not give."""


@contextmanager
def located(file: str, line: int | None = None) -> Iterator[None]:
    """Give a place to any `InputError` that lacks one."""
    try:
        yield
    except InputError as error:
        if error.file is None:
            error.file = file
        if error.line is None:
            error.line = line
        raise
