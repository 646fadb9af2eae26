"""The syntax tree of a function that the executor is to run, and the names that it can see.

The source is found from the function as it is loaded, through `inspect` and `linecache`. So a
user's file, or a mutant that exists only in memory, is read just as the rules are.
"""

import ast
import builtins
import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from types import FunctionType
from typing import Any

SUBSET = (
    "Keep to integers, booleans, arrays, `if`, `for` over a fixed `range`, `return`, `min`, `max`"
    " and calls of functions that do the same"
)


class NotModelled(Exception):
    """Says what the executor cannot follow. The executor adds the file and line."""


@dataclass(frozen=True)
class Source:
    function: FunctionType
    parameters: tuple[str, ...]
    body: list[ast.stmt]
    last_acts: frozenset[ast.stmt]  # the statements after which the function does nothing more

    @property
    def file(self) -> str:
        return self.function.__code__.co_filename

    def outer_value(self, name: str) -> Any:
        """What a name means when it is not a local variable that has a value."""
        code = self.function.__code__
        if name in code.co_varnames or name in code.co_cellvars:
            raise NotModelled(f"`{name}` where it may have no value")
        if name in code.co_freevars:
            cells = self.function.__closure__ or ()
            return cells[code.co_freevars.index(name)].cell_contents
        for names in (self.function.__globals__, vars(builtins)):
            if name in names:
                return names[name]
        raise NotModelled(f"`{name}`, which is not defined")


@lru_cache(maxsize=1024)
def source_of(function: FunctionType) -> Source:
    try:
        lines, first_line = inspect.getsourcelines(function.__code__)
        # A nested function is indented, which is valid only inside a block.
        is_nested = lines[0][0].isspace()
        tree = ast.parse("if True:\n" * is_nested + "".join(lines))
    except (OSError, SyntaxError):
        raise NotModelled(f"`{function.__name__}`, whose source cannot be read") from None
    ast.increment_lineno(tree, first_line - 1 - is_nested)
    node = tree.body[0].body[0] if isinstance(tree.body[0], ast.If) else tree.body[0]

    if not isinstance(node, ast.FunctionDef) or node.name != function.__code__.co_name:
        raise NotModelled("a function that is not written with `def`")
    given = node.args
    if node.decorator_list or inspect.isgeneratorfunction(function):
        raise NotModelled(f"`{node.name}`, which has a decorator or yields")
    if given.defaults or given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs:
        raise NotModelled(f"`{node.name}`, whose parameters are not all plain ones")
    parameters = tuple(each.arg for each in given.args)
    return Source(function, parameters, node.body, frozenset(_last_acts(node.body, True)))


def _last_acts(block: list[ast.stmt], ends_function: bool) -> Iterator[ast.stmt]:
    for statement, following in zip_longest(block, block[1:]):
        is_bare_return = isinstance(following, ast.Return) and following.value is None
        is_last = is_bare_return or (following is None and ends_function)
        if isinstance(statement, ast.If):
            yield from _last_acts(statement.body, is_last)
            yield from _last_acts(statement.orelse, is_last)
        elif is_last:
            yield statement
