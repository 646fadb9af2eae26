"""The symbolic executor: it runs a function's syntax tree on terms in place of numbers.

One run covers every path. A loop has a fixed range and is unrolled. At a branch whose test is not a
constant, both sides run from the same heap, and what they leave is merged cell by cell into `ite`
terms. An early `return` is set aside with its condition, and merged in when the function ends. A
call that is the last act of several paths is put off, and then made once for them all.

Python would wrap a negative index round, or raise. The executor does neither: it keeps, under
`IN_BOUNDS`, the condition that every index so far was in bounds. Its terms say what the function
does only where that holds, so the caller must prove it. Whatever else it does not model, it
refuses, with the file and line.

An array's length may itself be unknown, between the bounds of a `Size`. A loop up to that length is
then unrolled as far as it can go, with each further pass as a branch.

`_Paths` has the calls, branches and returns, and `Executor` the statements and expressions.
"""

import ast
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from zadan import layout
from zadan.errors import InputError
from zadan.symbolic import memory
from zadan.symbolic.memory import Heap, Place, Size, Struct, either, scalar
from zadan.symbolic.syntax import SUBSET, NotModelled, Source, source_of
from zadan.symbolic.terms import (
    Term,
    Value,
    add,
    all_of,
    and_,
    any_of,
    at_most,
    divided,
    equal,
    extreme,
    is_bool,
    less,
    not_,
    truth,
    within,
)

# In the heap, so that they follow the branches.
IN_BOUNDS = "in bounds"
_PUT_OFF = "put off"  # the number of the call that this path has put off, or 0

_DEEPEST_CALL = 30
_MOST_PUT_OFF = 200
_LONGEST_LOOP = 1_000

# Told of each node as it is run, with a way to ask on what condition CPython would come to it.
Watcher = Callable[[Source, ast.AST, Callable[[], Value]], None]


class _Return(NamedTuple):
    condition: Value  # given that no earlier `return` was taken
    heap: Heap
    value: Any


@dataclass
class _Frame:
    source: Source
    names: dict[str, Any]
    conditions: list[Value] = field(default_factory=list)
    returns: list[_Return] = field(default_factory=list)
    has_returned: bool = False


class _Paths(ABC):
    def __init__(self, heap: Heap) -> None:
        self.heap: Heap = heap | {_PUT_OFF: 0}
        self._frames: list[_Frame] = []
        self._waiting: dict[tuple[Any, ...], int] = {}  # calls that were put off, and their numbers
        self._numbers = count(1)

    @abstractmethod
    def _block(self, statements: list[ast.stmt]) -> None: ...

    def _invoke(self, function: Any, arguments: Sequence[Any]) -> Any:
        """A whole call. _Paths that end in the same call make it together."""
        outer, self._waiting = self._waiting, {}
        value = self._enter(function, arguments)
        for _ in range(_MOST_PUT_OFF):
            if not self._waiting:
                self._waiting = outer
                return value
            (function, *arguments), number = self._waiting.popitem()
            others, self.heap = self.heap, self.heap | {_PUT_OFF: 0}
            self._enter(function, arguments)
            self.heap = memory.merged_heaps(equal(others[_PUT_OFF], number), self.heap, others)
            if not self._waiting:
                self.heap = self.heap | {_PUT_OFF: 0}
        raise NotModelled("recursion")

    def _finish_with(self, function: Any, arguments: Sequence[Any]) -> None:
        """A call after which the caller does nothing, so it can wait for other paths to make it."""
        if arguments and all(type(each) is Struct for each in arguments):
            number = self._waiting.setdefault((function, *arguments), next(self._numbers))
            self.heap = self.heap | {_PUT_OFF: number}
        else:
            self._enter(function, arguments)

    def _enter(self, function: Any, arguments: Sequence[Any]) -> Any:
        if type(function) is not FunctionType:
            raise NotModelled(f"a call of `{getattr(function, '__name__', 'this value')}`")
        source = source_of(function)
        if len(arguments) != len(source.parameters):
            raise NotModelled(f"a call of `{function.__name__}` with {len(arguments)} arguments")
        if len(self._frames) >= _DEEPEST_CALL:
            raise NotModelled("recursion")

        frame = _Frame(source, dict(zip(source.parameters, arguments, strict=True)))
        self._frames.append(frame)
        self._block(source.body)
        self._frames.pop()

        _, heap, value = frame.returns.pop() if frame.has_returned else (True, self.heap, None)
        for earlier in reversed(frame.returns):
            if (value is None) != (earlier.value is None):
                raise NotModelled(f"`{function.__name__}`, which returns a value only sometimes")
            heap = memory.merged_heaps(earlier.condition, earlier.heap, heap)
            value = either(earlier.condition, earlier.value, value)
        self.heap = heap
        return value

    def _path_condition(self) -> Value:
        """True of every path that comes here. In a call that was put off, of some others too."""
        taken = [each for frame in self._frames for each in frame.conditions]
        left = [each.condition for frame in self._frames for each in frame.returns]
        return all_of([*taken, *map(not_, left)])

    def _leave(self, value: Any) -> None:
        frame = self._frames[-1]
        frame.returns.append(_Return(all_of(frame.conditions), self.heap, value))
        frame.has_returned = True

    def _branch(self, test: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
        """Run each side from the same start, and merge what the two leave behind."""
        condition = truth(scalar(test))
        if not isinstance(condition, Term):
            return then() if condition else otherwise()

        frame = self._frames[-1]
        heap, names = self.heap, frame.names
        frame.conditions.append(condition)
        value = then()
        then_heap, then_names, then_returned = self.heap, frame.names, frame.has_returned

        self.heap, frame.names, frame.has_returned = heap, names, False
        frame.conditions[-1] = not_(condition)
        value = either(condition, value, otherwise())
        frame.conditions.pop()

        if frame.has_returned:
            self.heap, frame.names, frame.has_returned = then_heap, then_names, then_returned
        elif not then_returned:
            self.heap = memory.merged_heaps(condition, then_heap, self.heap)
            frame.names = memory.merged_names(condition, then_names, frame.names)
        return value


class _RangeToSize(NamedTuple):
    """`range(start, size + beyond)`"""

    start: int
    beyond: int


class Executor(_Paths):
    def __init__(
        self, heap: Heap, watcher: Watcher | None = None, size: Size | None = None
    ) -> None:
        super().__init__(heap | {IN_BOUNDS: True})
        self._size = size
        self.watcher = watcher
        self.strays: list[str] = []  # `file:line` of each constant index that was out of bounds

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call the function, changing `heap` as it would change its arguments."""
        try:
            return self._invoke(function, arguments)
        except NotModelled as error:
            code = function.__code__
            raise _refusal(error, code.co_filename, code.co_firstlineno) from None

    def copy(self, record: Struct, name: str) -> Struct:
        twin = Struct(name, record.type, writable=True)
        pairs = zip(twin.places(), record.places(), strict=True)
        self.heap = self.heap | {new.key: self.heap[old.key] for new, old in pairs}
        return twin

    def _visit(self, node: ast.stmt | ast.expr) -> Any:
        try:
            handler = _HANDLERS.get(type(node))
            if handler is None:
                raise NotModelled(f"`{ast.unparse(node).splitlines()[0][:60]}`")
            if self.watcher:
                self.watcher(self._frames[-1].source, node, self._path_condition)
            return handler(self, node)
        except NotModelled as error:
            raise _refusal(error, self._frames[-1].source.file, node.lineno) from None

    # Statements

    def _block(self, statements: list[ast.stmt]) -> None:
        frame = self._frames[-1]
        for statement in statements:
            if frame.has_returned:
                break
            self._visit(statement)

    def _expression(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Call):
            self._call(node.value, node in self._frames[-1].source.last_acts)
        elif not isinstance(node.value, ast.Constant):  # a docstring
            self._visit(node.value)

    def _if(self, node: ast.If) -> None:
        test = self._visit(node.test)
        self._branch(test, lambda: self._block(node.body), lambda: self._block(node.orelse))

    def _for(self, node: ast.For) -> None:
        values = self._visit(node.iter)
        is_a_range = type(values) in (range, _RangeToSize)
        if not is_a_range or node.orelse or not isinstance(node.target, ast.Name):
            raise NotModelled("a loop that is not `for NAME in range(...)`")

        def run_pass(value: int, size: Size | None) -> None:
            outside, self._size = self._size, size
            self._store(node.target, value)
            self._block(node.body)
            self._size = outside

        if not (size := self._size) or type(values) is range:
            for value in values:
                run_pass(value, size)
            return
        for value in range(values.start, size.most + values.beyond):
            if self._frames[-1].has_returned:
                break
            # Within the pass, the arrays are known to be long enough for it.
            last = value - values.beyond
            known = size._replace(least=max(size.least, last + 1))
            self._branch(size.has(last), partial(run_pass, value, known), lambda: None)

    def _return(self, node: ast.Return) -> None:
        self._leave(node.value and self._visit(node.value))

    def _assign(self, node: ast.Assign) -> None:
        value = self._visit(node.value)
        for target in node.targets:
            self._store(target, value)

    def _store(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            frame = self._frames[-1]
            frame.names = frame.names | {target.id: value}
        else:
            self._write(*self._locate(target), lambda _: value)

    def _augmented_assign(self, node: ast.AugAssign) -> None:
        if isinstance(node.target, ast.Name):
            old = self._name(node.target)
            self._store(node.target, _binary(node.op, old, self._visit(node.value)))
            return
        place, index = self._locate(node.target)
        cells = self._cells(place) if index is not None else self.heap[place.key]
        operand = self._visit(node.value)
        if self.heap[place.key] is not cells:
            raise NotModelled("an update whose right side changes the same field")
        self._write(place, index, lambda old: _binary(node.op, old, operand))

    def _locate(self, target: ast.expr) -> tuple[Place, Value | None]:
        if isinstance(target, ast.Attribute):
            record = self._visit(target.value)
            if isinstance(record, Struct) and not record.place(target.attr).field.indexed_by:
                return record.place(target.attr), None
        elif isinstance(target, ast.Subscript):
            array, index = self._visit(target.value), scalar(self._visit(target.slice))
            if isinstance(array, Place):
                self._check_bounds(index, array, len(self.heap[array.key]), target)
                return array, index
        raise NotModelled("an assignment to anything but a variable, a field or an array's cell")

    def _write(self, place: Place, index: Value | None, change: Callable[[Any], Any]) -> None:
        old = self.heap[place.key]
        if index is None:
            new = place.fitted(change(old))
        else:
            new = memory.updated(old, index, lambda cell: place.fitted(change(cell)))
        self.heap = self.heap | {place.key: new}

    # Expressions

    def _constant(self, node: ast.Constant) -> Any:
        return scalar(node.value)

    def _name(self, node: ast.Name) -> Any:
        frame = self._frames[-1]
        return frame.names[node.id] if node.id in frame.names else frame.source.outer_value(node.id)

    def _attribute(self, node: ast.Attribute) -> Any:
        owner = self._visit(node.value)
        if isinstance(owner, Struct):
            place = owner.place(node.attr)
            return place if place.field.indexed_by else self.heap[place.key]
        if isinstance(owner, ModuleType) and hasattr(owner, node.attr):
            return getattr(owner, node.attr)
        raise NotModelled(f"`{ast.unparse(node)}`")

    def _subscript(self, node: ast.Subscript) -> Value:
        array, index = self._visit(node.value), scalar(self._visit(node.slice))
        cells = self._cells(array)
        self._check_bounds(index, array, len(cells), node)
        return memory.select(cells, index)

    def _cells(self, array: Any) -> Sequence[Value]:
        if isinstance(array, Place) and not array.field.is_log:
            return self.heap[array.key]  # type: ignore[no-any-return]
        if type(array) is tuple and array:
            return [scalar(each) for each in array]
        raise NotModelled("reading a cell of this value")

    def _size_of(self, array: Any) -> Size | None:
        """None if the array has all its cells."""
        return self._size if isinstance(array, Place) and array.field.fixed_length is None else None

    def _check_bounds(self, index: Value, array: Any, cells: int, node: ast.expr) -> None:
        size = self._size_of(array)
        if isinstance(index, Term):
            is_inside = within(0, index, size.term if size else cells)
        else:
            is_inside = 0 <= index < cells and (not size or size.has(index))
        if is_inside is False:
            self.strays.append(f"{self._frames[-1].source.file}:{node.lineno}")
        if is_inside is not True:
            self.heap = self.heap | {IN_BOUNDS: and_(self.heap[IN_BOUNDS], is_inside)}

    def _boolean(self, node: ast.BoolOp, start: int = 0) -> Any:
        value = self._visit(node.values[start])
        if start + 1 == len(node.values):
            return value
        is_and = isinstance(node.op, ast.And)
        # Where a boolean cuts `and` short it is False, and where it cuts `or` short it is True.
        cut_short = not is_and if isinstance(value, Term) and value.is_bool else value
        sides = (lambda: self._boolean(node, start + 1), lambda: cut_short)
        return self._branch(value, *(sides if is_and else sides[::-1]))

    def _conditional(self, node: ast.IfExp) -> Any:
        test = self._visit(node.test)
        return self._branch(test, lambda: self._visit(node.body), lambda: self._visit(node.orelse))

    def _compare(self, node: ast.Compare) -> Any:
        def chain(left: Any, position: int) -> Any:
            right = self._visit(node.comparators[position])
            holds = self._comparison(node.ops[position], left, right)
            if position + 1 == len(node.ops):
                return holds
            return self._branch(holds, lambda: chain(right, position + 1), lambda: False)

        return chain(self._visit(node.left), 0)

    def _comparison(self, op: ast.cmpop, a: Any, b: Any) -> Value:
        if isinstance(op, ast.Eq | ast.NotEq):
            holds = memory.same(self.heap, a, b, self._size)
        elif isinstance(op, ast.In | ast.NotIn):
            holds = self._contains(b, scalar(a))
        else:
            return _binary(op, a, b)
        return holds if isinstance(op, ast.Eq | ast.In) else not_(holds)

    def _contains(self, array: Any, value: Value) -> Value:
        if isinstance(array, Place) and array.field.is_log:
            keys = enumerate(self.heap[array.key])
            return any_of(and_(equal(value, key), is_in) for key, is_in in keys)
        size, cells = self._size_of(array), enumerate(self._cells(array) if array != () else ())
        return any_of(and_(not size or size.has(n), equal(value, cell)) for n, cell in cells)

    def _call(self, node: ast.Call, is_last_act: bool = False) -> Any:
        function = self._visit(node.func)
        if node.keywords:
            raise NotModelled("a keyword argument")
        arguments = [self._visit(each) for each in node.args]
        if function is range:
            return _range(arguments, self._size)
        if function is min or function is max:
            return _min_or_max(function, arguments)
        if function is layout.clone and [type(each) for each in arguments] == [Struct]:
            return self.copy(arguments[0], f"copy{next(self._numbers)}")
        if is_last_act:
            return self._finish_with(function, arguments)
        return self._invoke(function, arguments)


_HANDLERS: dict[type, Callable[[Executor, Any], Any]] = {
    ast.Expr: Executor._expression,
    ast.Pass: lambda executor, node: None,
    ast.If: Executor._if,
    ast.For: Executor._for,
    ast.Return: Executor._return,
    ast.Assign: Executor._assign,
    ast.AugAssign: Executor._augmented_assign,
    ast.Constant: Executor._constant,
    ast.Name: Executor._name,
    ast.Attribute: Executor._attribute,
    ast.Subscript: Executor._subscript,
    ast.Tuple: lambda executor, node: tuple(scalar(executor._visit(each)) for each in node.elts),
    ast.BoolOp: Executor._boolean,
    ast.IfExp: Executor._conditional,
    ast.Compare: Executor._compare,
    ast.UnaryOp: lambda executor, node: _unary(node.op, executor._visit(node.operand)),
    ast.BinOp: lambda executor, node: _binary(
        node.op, executor._visit(node.left), executor._visit(node.right)
    ),
    ast.Call: Executor._call,
}


def _range(arguments: list[Any], size: Size | None) -> range | _RangeToSize:
    if size and len(arguments) in (1, 2) and type(arguments[-1]) is Term:
        start, beyond = [0, *arguments][-2], add(arguments[-1], size.term, -1)
        if type(start) is int and type(beyond) is int:
            _range([start, size.most + beyond], None)  # it may be too long
            return _RangeToSize(start, beyond)
    if not 1 <= len(arguments) <= 3 or any(type(each) is not int for each in arguments):
        raise NotModelled("a `range` whose length varies")
    if arguments[2:] == [0] or range(*arguments)[_LONGEST_LOOP:]:
        raise NotModelled(f"a loop of more than {_LONGEST_LOOP:,} passes")
    return range(*arguments)


def _refusal(error: NotModelled, file: str, line: int) -> InputError:
    return InputError(f"the prover does not model {error}. {SUBSET}", file, line)


# Python's operators, on terms.


def _multiply(a: Value, b: Value) -> Value:
    if not isinstance(a, Term):
        return add(0, b, int(a))
    if not isinstance(b, Term):
        return add(0, a, int(b))
    raise NotModelled("a product of two values that both vary")


def _divide(op: str, a: Value, b: Value) -> Value:
    if isinstance(b, Term) or b <= 0:
        raise NotModelled("a division by anything but a fixed number above 0")
    return divided(op, a, int(b))


# Each operator on terms, and on constants where that is quicker.
_BINARY: dict[type, tuple[Callable[[Value, Value], Value], Callable[[int, int], int] | None]] = {
    ast.Add: (add, operator.add),
    ast.Sub: (lambda a, b: add(a, b, -1), operator.sub),
    ast.Mult: (_multiply, operator.mul),
    ast.Mod: (lambda a, b: _divide("mod", a, b), None),
    ast.FloorDiv: (lambda a, b: _divide("div", a, b), None),
    ast.Lt: (less, operator.lt),
    ast.LtE: (at_most, operator.le),
    ast.Gt: (lambda a, b: less(b, a), operator.gt),
    ast.GtE: (lambda a, b: at_most(b, a), operator.ge),
}


def _binary(op: ast.operator | ast.cmpop, a: Any, b: Any) -> Value:
    if type(op) not in _BINARY:
        raise NotModelled("this operator")
    on_terms, on_constants = _BINARY[type(op)]
    if on_constants and type(a) is int and type(b) is int:
        return on_constants(a, b)
    return on_terms(scalar(a), scalar(b))


def _unary(op: ast.unaryop, a: Any) -> Value:
    if isinstance(op, ast.Not):
        return not_(truth(scalar(a)))
    if isinstance(op, ast.USub):
        return add(0, scalar(a), -1)
    raise NotModelled("this operator")


def _min_or_max(function: Any, arguments: list[Any]) -> Value:
    if len(arguments) < 2:
        raise NotModelled(f"`{function.__name__}` of anything but two or more numbers")
    values = [scalar(each) for each in arguments]
    if all(map(is_bool, values)):
        return all_of(values) if function is min else any_of(values)
    return extreme(function.__name__, values)
