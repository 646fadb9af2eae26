"""Terms over integers and booleans. A constant is a plain `int` or `bool`.

The constructors fold constants and share equal terms, so `is` compares them, and most of what a
step leaves alone never reaches a solver. As in Python, a boolean counts as 0 or 1 where a number
is needed, and a number is true unless it is 0.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from hashlib import blake2b
from typing import Any, TypeAlias
from weakref import WeakValueDictionary
from zlib import crc32


class Term:
    """`op` and its `args` are one of these:

    var (name), not (a), and (a, b), or (a, b), ite (condition, a, b), = and <= (term, constant),
    mod and div (term, constant), + (constant, (term, factor), ...), min and max (a, b, ...).

    Its `repr` is a digest of all that it is made of, and is the same in every process.
    """

    __slots__ = ("__weakref__", "_digest", "args", "is_bool", "op")

    def __init__(self, op: str, is_bool: bool, args: tuple[Any, ...]) -> None:
        self.op = op
        self.is_bool = is_bool
        self.args = args
        self._digest = blake2b(f"{op}{is_bool}{args}".encode(), digest_size=16).hexdigest()

    def __repr__(self) -> str:
        return f"<{self._digest}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """One that comes from another process is shared here too."""
        return _term, (self.op, self.is_bool, *self.args)


Value: TypeAlias = Term | int
Factors: TypeAlias = dict[Term, int]

_shared: WeakValueDictionary[tuple[str, bool, tuple[Any, ...]], Term] = WeakValueDictionary()


def _term(op: str, is_bool: bool, *args: Any) -> Term:
    key = (op, is_bool, args)
    term = _shared.get(key)
    if term is None:
        term = _shared[key] = Term(op, is_bool, args)
    return term


def variable(name: str, kind: type[int] | type[bool]) -> Term:
    return _term("var", kind is bool, name)


def is_bool(value: Value) -> bool:
    return value.is_bool if isinstance(value, Term) else isinstance(value, bool)


def truth(value: Value) -> Value:
    return value if is_bool(value) else not_(equal(value, 0))


def number(value: Value) -> Value:
    return ite(value, 1, 0) if is_bool(value) else value


def not_(a: Value) -> Value:
    if not isinstance(a, Term):
        return not a
    return a.args[0] if a.op == "not" else _term("not", True, a)


def and_(a: Value, b: Value) -> Value:
    if a is False or b is False:
        return False
    return b if a is True or a is b else a if b is True else _term("and", True, a, b)


def or_(a: Value, b: Value) -> Value:
    if a is True or b is True:
        return True
    return b if a is False or a is b else a if b is False else _term("or", True, a, b)


def implies(a: Value, b: Value) -> Value:
    return or_(not_(a), b)


def all_of(values: Iterable[Value]) -> Value:
    return reduce(and_, [True, *values])


def any_of(values: Iterable[Value]) -> Value:
    return reduce(or_, [False, *values])


def ite(condition: Value, a: Value, b: Value) -> Value:
    """`a if condition else b`"""
    if a is b or not isinstance(condition, Term):
        return a if condition else b
    if condition.op == "not":
        return ite(condition.args[0], b, a)
    if is_bool(a) and is_bool(b):
        return _boolean_ite(condition, a, b)
    a, b = number(a), number(b)
    if a == b or _covers(condition, a, b):
        return b

    # `if c: x += 1` becomes `x + ite(c, 1, 0)`, which keeps a count linear.
    (start_a, in_a), (start_b, in_b) = linear(a), linear(b)
    common = {term: factor for term, factor in in_b.items() if in_a.get(term) == factor}
    if not common:
        return _term("ite", False, condition, a, b)
    rest_a = sum_of(start_a - start_b, {t: f for t, f in in_a.items() if t not in common})
    rest_b = sum_of(0, {t: f for t, f in in_b.items() if t not in common})
    return add(sum_of(start_b, common), ite(condition, rest_a, rest_b))


def _boolean_ite(condition: Term, a: Value, b: Value) -> Value:
    if not isinstance(a, Term):
        return or_(condition, b) if a else and_(not_(condition), b)
    if not isinstance(b, Term):
        return or_(not_(condition), a) if b else and_(condition, a)
    return _term("ite", True, condition, a, b)


def _covers(condition: Term, a: Value, b: Value) -> bool:
    """Whether `b` is `a` anyway when the condition holds: `ite(x = 1, a, ite(x = 2, _, a))`."""
    if condition.op != "=" or not isinstance(b, Term) or b.op != "ite":
        return False
    inner, _, otherwise = b.args
    is_other_case = inner.op == "=" and inner.args[0] is condition.args[0]
    return bool(is_other_case and inner is not condition and otherwise == a)


def linear(value: Value) -> tuple[int, Factors]:
    """The value as a constant plus multiples of terms."""
    if not isinstance(value, Term):
        return int(value), {}
    if value.is_bool:
        return linear(number(value))
    return (value.args[0], dict(value.args[1:])) if value.op == "+" else (0, {value: 1})


def sum_of(constant: int, factors: Factors) -> Value:
    if not factors:
        return constant
    if constant == 0 and list(factors.values()) == [1]:
        return next(iter(factors))
    return _term("+", False, constant, *factors.items())


def _combined(a: Value, b: Value, times: int) -> tuple[int, Factors]:
    (start_a, factors), (start_b, in_b) = linear(a), linear(b)
    for term, factor in in_b.items():
        factors[term] = factors.get(term, 0) + times * factor
        if factors[term] == 0:
            del factors[term]
    return start_a + times * start_b, factors


def add(a: Value, b: Value, times: int = 1) -> Value:
    """`a + times * b`"""
    return sum_of(*_combined(a, b, times))


def divided(op: str, a: Value, divisor: int) -> Value:
    """`mod` or `div`. For a divisor above 0, SMT-LIB rounds as Python does."""
    if isinstance(a, Term):
        return _term(op, False, number(a), divisor)
    return a % divisor if op == "mod" else a // divisor


def total(values: Iterable[Value]) -> Value:
    return reduce(add, [0, *values])


def extreme(op: str, values: Iterable[Value]) -> Value:
    """`min` or `max` of some numbers."""
    flat: list[Value] = []
    for value in map(number, values):
        flat += value.args if isinstance(value, Term) and value.op == op else [value]
    args: list[Value] = [each for each in dict.fromkeys(flat) if isinstance(each, Term)]
    if constants := [each for each in flat if not isinstance(each, Term)]:
        args.insert(0, min(constants) if op == "min" else max(constants))
    return _term(op, False, *args) if args[1:] else args[0]


def _is_plain_test(a: Value, b: Value) -> bool:
    """Most tests are of one term against a number, and need no rearranging."""
    return type(b) is int and isinstance(a, Term) and not a.is_bool and a.op != "+"


def equal(a: Value, b: Value) -> Value:
    if _is_plain_test(a, b):
        return _term("=", True, a, b)
    if is_bool(a) and is_bool(b):
        return a is b or ite(a, b, not_(b))
    constant, factors = _combined(a, b, -1)
    if not factors:
        return constant == 0
    if next(iter(factors.values())) < 0:
        constant, factors = _combined(b, a, -1)
    return _term("=", True, sum_of(0, factors), -constant)


def all_equal(ours: Iterable[Value], theirs: Iterable[Value]) -> Value:
    return all_of(equal(a, b) for a, b in zip(ours, theirs, strict=True) if a is not b)


def at_most(a: Value, b: Value) -> Value:
    if _is_plain_test(a, b):
        return _term("<=", True, a, b)
    if isinstance(a, int) and _is_plain_test(b, a):
        return not_(_term("<=", True, b, a - 1))
    constant, factors = _combined(a, b, -1)
    if not factors:
        return constant <= 0
    if next(iter(factors.values())) < 0:
        negated = {term: -factor for term, factor in factors.items()}
        return not_(_term("<=", True, sum_of(0, negated), constant - 1))
    return _term("<=", True, sum_of(0, factors), -constant)


def less(a: Value, b: Value) -> Value:
    return not_(at_most(b, a))


def within(low: int, value: Value, end: Value) -> Value:
    """`low <= value < end`"""
    return and_(at_most(low, value), less(value, end))


# Walking over terms: to put other values in them, or to turn them back into Python.

_LONGEST_TEXT = 120
_CONSTRUCTORS: dict[str, Callable[..., Value]] = {
    "not": not_,
    "and": and_,
    "or": or_,
    "ite": ite,
    "=": equal,
    "<=": at_most,
}
_PYTHON = {
    "not": "not {}",
    "and": "{} and {}",
    "or": "{} or {}",
    "ite": "{1} if {0} else {2}",
    "=": "{} == {}",
    "<=": "{} <= {}",
    "mod": "{} % {}",
    "div": "{} // {}",
}


def operands(term: Term) -> Sequence[Value]:
    if term.op == "+":
        return [each for each, _ in term.args[1:]]
    return () if term.op == "var" else term.args


def subterms(values: Iterable[Value]) -> list[Term]:
    """Each once, and after its operands. There is no recursion, since terms can be very deep."""
    done: dict[Term, None] = {}
    stack = [(value, False) for value in values][::-1]
    while stack:
        term, is_ready = stack.pop()
        if is_ready:
            done[term] = None  # type: ignore[index]
        elif isinstance(term, Term) and term not in done:
            stack += [(term, True), *((each, False) for each in reversed(operands(term)))]
    return list(done)


def variables_in(*values: Value) -> list[str]:
    return [term.args[0] for term in subterms(values) if term.op == "var"]


def substitute(value: Value, new: Mapping[Value, Value]) -> Value:
    """The value with each variable that `new` has replaced."""
    done: dict[Value, Value] = {}
    for term in subterms([value]):
        parts = [done.get(each, each) for each in operands(term)]
        done[term] = new.get(term, term) if term.op == "var" else _rebuilt(term, parts)
    return done.get(value, value)


def _rebuilt(term: Term, parts: list[Value]) -> Value:
    if term.op == "+":
        products = zip(parts, term.args[1:], strict=True)
        return total([term.args[0], *(add(0, x, times) for x, (_, times) in products)])
    if term.op in ("min", "max"):
        return extreme(term.op, parts)
    if term.op in ("mod", "div"):
        return divided(term.op, parts[0], term.args[1])
    return _CONSTRUCTORS[term.op](*parts)


def expression(term: Term, parts: Sequence[str]) -> str:
    """The term in Python, given the text of its operands."""
    if term.op in ("min", "max"):
        return f"{term.op}({', '.join(parts)})"
    if term.op != "+":
        return _PYTHON[term.op].format(*parts)
    pairs = zip(parts, term.args[1:], strict=True)
    summands = [part if times == 1 else f"{times} * {part}" for part, (_, times) in pairs]
    summands += [str(term.args[0])] if term.args[0] else []
    return " + ".join(summands).replace("+ -1 * ", "- ").replace("+ -", "- ")


def as_function(
    values: Sequence[Value], parameters: Sequence[str], sources: Mapping[Value, str]
) -> Callable[..., tuple[int, ...]]:
    """A function that works the values out. `sources` has a Python expression for each variable."""
    names: dict[Value, str] = {}
    lines = [f"def evaluate({', '.join(parameters)}):"]
    for term in subterms(values):
        parts = [names.get(each) or str(each) for each in operands(term)]
        names[term] = f"t{len(names)}"
        source = sources[term] if term.op == "var" else expression(term, parts)
        lines.append(f"    {names[term]} = {source}")
    lines.append(f"    return ({''.join(f'{names.get(each, each)}, ' for each in values)})")
    made: dict[str, Any] = {}
    exec("\n".join(lines), made)
    return made["evaluate"]  # type: ignore[no-any-return]


def as_text(value: Value, sources: Mapping[Value, str]) -> str:
    """For people. A long one is cut short, and then ends in a digest that keeps it distinct."""
    texts: dict[Value, str] = {}
    for term in subterms([value]):
        parts = [
            f"({texts[each]})" if _needs_brackets(each, term) else texts.get(each, str(each))
            for each in operands(term)
        ]
        text = sources[term] if term.op == "var" else expression(term, parts)
        is_long = len(text) > _LONGEST_TEXT
        texts[term] = f"{text[:60]}...{crc32(text.encode()):x}" if is_long else text
    return texts.get(value, str(value))


def _needs_brackets(part: Value, whole: Term) -> bool:
    if not isinstance(part, Term) or part.op in ("var", "min", "max"):
        return False
    return part.op != "+" or whole.op not in ("=", "<=", "min", "max")
