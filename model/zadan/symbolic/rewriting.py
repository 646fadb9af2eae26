"""Equal terms, and evident facts, that make a solver's work easier. Speed is all they are for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial, reduce

from zadan.symbolic.terms import Term, Value, add, at_most, equal, ite, linear, not_, sum_of

Range = tuple[int, int]

_LONG_SUM = 8


def is_long_sum(term: Value) -> bool:
    """Whether the term, or its last conjunct, fixes the value of a long sum."""
    while isinstance(term, Term) and term.op == "and":
        term = term.args[1]
    if not isinstance(term, Term) or term.op != "=":
        return False
    return bool(term.args[0].op == "+" and len(term.args[0].args) > _LONG_SUM)


class Rewriter:
    def __init__(self) -> None:
        self._done: set[Value] = set()

    def easier(self, term: Term) -> Value:
        """An equal term, or `term` itself."""
        if term.op in ("min", "max"):
            return reduce(partial(_better, term.op), term.args)  # type: ignore[no-any-return]
        if term.op == "ite" and term.args[1:] in ((1, 0), (0, 1)):
            return _lifted(term)
        if term.op not in ("=", "<=") or term in self._done:
            return term
        value, constant = term.args
        test = equal if term.op == "=" else at_most
        if value.op == "ite":
            # A test of `ite(c, 3, 5)` then needs no arithmetic.
            condition, a, b = value.args
            return ite(condition, test(a, constant), test(b, constant))
        if is_long_sum(term):
            easier = equal(_cancelled(value), constant)
            self._done.add(easier)
            return easier
        return term


def _better(op: str, a: Value, b: Value) -> Value:
    return ite(at_most(a, b) if op == "min" else at_most(b, a), a, b)


def _lifted(count: Term) -> Value:
    """The count of a flag that may have been set or cleared: its count before, and the change.

    A sum of such counts is then the sum before and a few changes, and no flag need be tried.
    """
    flag, a, b = count.args
    if flag.op not in ("and", "or") or not _ends_in_a_variable(flag):
        return count
    test, old = flag.args[0], ite(flag.args[1], a, b)
    is_forced, forced = (test, a) if flag.op == "or" else (not_(test), b)
    return add(old, ite(is_forced, add(forced, old, -1), 0))


def _ends_in_a_variable(flag: Term) -> bool:
    return flag.op == "var" or (flag.op in ("and", "or") and _ends_in_a_variable(flag.args[1]))


def _cancelled(value: Value) -> Value:
    """A sum in which the choices that share a condition are one, so that their terms can cancel.

    A count after a step is then the count before it, plus the little that has moved. Without this
    a solver tries every case to see that two sums agree.
    """
    constant, factors = linear(value)
    total = sum_of(constant, {term: times for term, times in factors.items() if term.op != "ite"})
    branches: dict[Term, list[Value]] = defaultdict(lambda: [0, 0])
    for term, times in factors.items():
        if term.op == "ite":
            condition, *sides = _choice(term)
            pairs = zip(branches[condition], sides, strict=True)
            branches[condition] = [add(so_far, side, times) for so_far, side in pairs]
    for condition, sides in branches.items():
        a, b = map(_cancelled, sides)
        total = add(add(total, b), ite(condition, add(a, b, -1), 0))
    return total


def _choice(term: Term) -> tuple[Term, Value, Value]:
    """A count of `ite(c, x, y) = k` is a choice on `c` between two counts."""
    test, a, b = term.args
    if _counted(term) and test.args[0].op == "ite":
        (condition, x, y), constant = test.args[0].args, test.args[1]
        return condition, ite(equal(x, constant), a, b), ite(equal(y, constant), a, b)
    return test, a, b


def _counted(term: Term) -> Term | None:
    """The `x` of `ite(x = k, 1, 0)`."""
    is_count = term.op == "ite" and term.args[1:] == (1, 0) and term.args[0].op == "="
    return term.args[0].args[0] if is_count else None


def one_value_each(terms: Iterable[Term]) -> Iterator[Value]:
    """The counts of `x = 0`, `x = 1`, ... add up to 1 or less."""
    counts: dict[Term, list[Value]] = defaultdict(list)
    for term in terms:
        if (counted := _counted(term)) and counted.op == "var":
            counts[counted].append(term)
    return (at_most(reduce(add, each), 1) for each in counts.values() if len(each) > 1)


def range_of(term: Term, known: Mapping[Term, Range]) -> Range | None:
    """The least and greatest value of a term that is made of constants, from those of its parts."""
    if term.op == "ite":
        a, b = (known.get(x) if isinstance(x, Term) else (x, x) for x in term.args[1:])
        return (min(a[0], b[0]), max(a[1], b[1])) if a and b else None
    if term.op == "+" and all(each in known for each, _ in term.args[1:]):
        ends = [[times * end for end in known[each]] for each, times in term.args[1:]]
        return term.args[0] + sum(map(min, ends)), term.args[0] + sum(map(max, ends))
    return None
