"""Walking over terms: to put other values in them, or to turn them back into Python."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from zlib import crc32

from zadan.symbolic import terms
from zadan.symbolic.terms import Term, Value

_LONGEST_TEXT = 120
_CONSTRUCTORS: dict[str, Callable[..., Value]] = {
    "not": terms.not_,
    "and": terms.and_,
    "or": terms.or_,
    "ite": terms.ite,
    "=": terms.equal,
    "<=": terms.at_most,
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
        return terms.total([term.args[0], *(terms.add(0, x, times) for x, (_, times) in products)])
    if term.op in ("min", "max"):
        return terms.extreme(term.op, parts)
    if term.op in ("mod", "div"):
        return terms.divided(term.op, parts[0], term.args[1])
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
