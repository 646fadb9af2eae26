"""`Claim`, which checks its arguments as it is made, so that a slip is told with its line."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import MISSING, dataclass, fields, is_dataclass
from inspect import isfunction
from typing import Any

from zadan.errors import InputError
from zadan.layout import fields_of
from zadan.text.spelling import quote

EXAMPLE = 'CLAIM = Claim("my-claim", always=(my_function,))'

Condition = Callable[..., bool]

# What each function takes. In a claim with notes, all of them take `notes` last.
_PARAMETERS = {
    "always": ("game", "rules", "history"),
    "each_step": ("before", "step", "after", "rules", "history"),
    "sometimes": ("game", "rules", "history"),
}
_TAKE_NOTES = ("before", "step", "after", "rules", "notes")

# These would make CPython treat the notes otherwise than Z3 does.
_SPECIAL_METHODS = ("__init__", "__post_init__", "__eq__", "__setattr__", "__getattribute__")

_listener: ContextVar[Callable[["Claim"], None] | None] = ContextVar("listener", default=None)


@dataclass(frozen=True)
class Claim:
    """Each part is a function, whose name and docstring say what it states.

    The history and the notes that a part is given already include the last step.
    """

    id: str
    always: tuple[Condition, ...] = ()  # true in every state that a game reaches
    each_step: tuple[Condition, ...] = ()  # true of every legal step from such a state
    counts_cards: bool = False  # so it means nothing in a graph that forgets the pile
    sometimes: tuple[Condition, ...] = ()  # each is true in some state of some game
    notes: type | None = None  # a dataclass of `int` and `bool`, which start at 0 and False
    take_notes: Callable[..., None] | None = None  # changes the notes after each legal step
    from_zero: bool = False  # only about games that start with no points
    rests_on: tuple["Claim", ...] = ()  # it is proved only where these are; they never refute it

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not re.fullmatch(r"[A-Za-z][\w-]{0,79}", self.id, re.A):
            raise InputError(f"{quote(self.id)} is no id for a claim: use letters, digits, - and _")
        if not isinstance(self.from_zero, bool):
            raise InputError("`from_zero` is True or False")
        if self.notes is not None or self.take_notes is not None:
            _check_notes(self.notes, self.take_notes)
        for kind, parameters in _PARAMETERS.items():
            parts = getattr(self, kind)
            if not isinstance(parts, tuple | list) or not all(map(isfunction, parts)):
                raise InputError(f"`{kind}` takes a tuple of functions. Mind the comma: {EXAMPLE}")
            object.__setattr__(self, kind, tuple(parts))
            for part in parts:
                _check_parameters(part, kind, (*parameters, "notes") if self.notes else parameters)
        is_listed = isinstance(self.rests_on, tuple)
        if not is_listed or not all(isinstance(each, Claim) for each in self.rests_on):
            raise InputError("`rests_on` takes a tuple of claims")
        if listener := _listener.get():
            listener(self)

    @property
    def parts(self) -> list[tuple[str, Condition]]:
        """Each function, with the name of the argument that it is in."""
        return [(kind, part) for kind in _PARAMETERS for part in getattr(self, kind)]


@contextmanager
def on_each_claim(listener: Callable[[Claim], None]) -> Iterator[None]:
    """Hear of every claim as it is made, whether or not anything keeps it."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def _check_parameters(function: Any, kind: str, parameters: tuple[str, ...]) -> None:
    code = function.__code__
    if code.co_argcount != len(parameters):
        message = f"`{code.co_name}` is in `{kind}`, so it takes ({', '.join(parameters)})"
        raise InputError(message, code.co_filename, code.co_firstlineno)


def _is_written_out(member: Any) -> bool:
    """The methods that @dataclass adds come from no file."""
    return isfunction(member) and not member.__code__.co_filename.startswith("<")


def _check_notes(notes: Any, take_notes: Any) -> None:
    if not (isinstance(notes, type) and is_dataclass(notes)):
        raise InputError("`notes` takes a class with @dataclass above it, as in notes=MyNotes")
    if not isfunction(take_notes):
        raise InputError("`notes` needs `take_notes`: one function, which changes the notes")
    _check_parameters(take_notes, "take_notes", _TAKE_NOTES)

    name, declared = notes.__name__, fields(notes)
    options = notes.__dataclass_params__  # type: ignore[attr-defined]
    if not declared or options.frozen:
        raise InputError(f"{name} needs fields that can change, such as `count: int`")
    for field in declared:
        if field.type not in (int, bool, "int", "bool"):
            raise InputError(f"{name}.{field.name} must be declared `int` or `bool`")
        if field.default not in (MISSING, 0) or field.default_factory is not MISSING:
            raise InputError(f"notes start at 0 and False: drop the default of {name}.{field.name}")
    is_plain = options.eq and options.init and all(f.init and not f.kw_only for f in declared)
    has_methods = any(_is_written_out(getattr(notes, each, None)) for each in _SPECIAL_METHODS)
    if not is_plain or has_methods or len(fields_of(notes)) != len(declared):
        raise InputError(f"{name} must be a plain dataclass: fields, and nothing else")
