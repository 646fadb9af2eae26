"""Candidate invariants: under a guard, a linear form is at most a bound.

Each bound is the least that fits all the states seen so far, so one table holds every candidate.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from zadan.prover.inference.forms import Form, constant_forms, splits, usual_forms, with_negations
from zadan.prover.observing import Row
from zadan.prover.state_measures import Measure
from zadan.prover.vocabulary import PHASES, Vocabulary
from zadan.symbolic.terms import Value, add, all_of, at_most, not_, or_, total

Guard = tuple[tuple[str, bool], ...]  # conditions by name, each as true or as false

_LEAST_SUPPORT = 3  # games that meet a bound. With fewer it is probably chance.


class Candidate(NamedTuple):
    """With no `form`, the guard is never true."""

    guard: Guard
    form: Form
    bound: int

    @property
    def names(self) -> list[str]:
        return [name for name, _ in (*self.guard, *self.form)]

    def formula(self, term: Callable[[str], Value]) -> Value:
        applies = all_of(term(name) if sign else not_(term(name)) for name, sign in self.guard)
        value = total(add(0, term(name), factor) for name, factor in self.form)
        return or_(not_(applies), at_most(value, self.bound))

    def __str__(self) -> str:
        guard = " and ".join(name if sign else f"not ({name})" for name, sign in self.guard)
        if not self.form:
            return f"never: {guard}"
        sign = 1 if self.form[0][1] > 0 else -1
        products = " + ".join(f"{sign * factor} * {name}" for name, factor in self.form)
        value = f" {products}".replace("+ -", "- ").replace(" 1 * ", " ")
        return f"if {guard}:{value} {'<=' if sign > 0 else '>='} {sign * self.bound}"


class Templates:
    """Over these measures. A row has a value for each of the `names`: the conditions first."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        names: Sequence[str],
        measures: Sequence[Measure],
        games: Sequence[Collection[Row]],
    ) -> None:
        self._split = len(vocabulary.conditions)
        self._columns = [names.index(measure.name) for measure in measures]
        self._guards = list(
            _guards(vocabulary, any(each.role in ("count", "label") for each in measures))
        )
        signs = [
            [dict(guard).get(name) for name in vocabulary.conditions] for guard in self._guards
        ]
        self._wanted = np.array([[each is True for each in row] for row in signs])
        self._matters = np.array([[each is not None for each in row] for row in signs])
        pairs = enumerate(self._guards)
        self._wider = np.array([(n, self._guards.index(w)) for n, g in pairs for w in _wider(g)])

        forms = list(usual_forms(measures, vocabulary.players))
        seen = np.array(sorted({row for rows in games for row in rows}), float)
        for guard, wanted, matters in zip(self._guards, self._wanted, self._matters, strict=True):
            rows = seen[((seen[:, : self._split] == wanted) | ~matters).all(axis=1)]
            if len(guard) <= 2 and len(rows) > 5 * len(measures):
                forms += constant_forms(measures, rows[:, self._columns])
        self._forms = with_negations(forms)
        self._splits = splits(self._forms)
        factors = list(map(dict, self._forms))
        self._factors = np.array(
            [[f.get(each.name, 0) for f in factors] for each in measures], float
        )

        allowed = np.array([_relaxations(form, measures) for form in self._forms])
        self._bounds, support = self._fitted(games)
        is_chance = (support < _LEAST_SUPPORT) & (allowed == 1) & np.isfinite(self._bounds)
        self._bounds[is_chance] = np.inf
        self._relaxations_left = np.tile(allowed, (len(self._guards), 1))

    def candidates(self) -> list[Candidate]:
        """The simplest first, and without those that plainly follow from others."""
        bounds = self._bounds
        is_kept = np.isfinite(bounds)
        is_kept[:, 0] = bounds[:, 0] == -np.inf
        narrow, wide = self._wider.T
        guards, forms = np.nonzero(bounds[wide] <= bounds[narrow])
        is_kept[narrow[guards], forms] = False

        f, a, b, k = self._splits.T
        minus_b = ((b - 1) ^ 1) + 1  # after the empty form, each is next to its negation
        for guard in np.flatnonzero(is_kept[:, 1:].any(axis=1)):
            bound = bounds[guard]
            # Two forms that differ by a constant would each follow from the other.
            is_constant = bound[b] + bound[minus_b] <= 0
            follows = (bound[a] + k * bound[b] <= bound[f]) & ((a < f) | ~is_constant)
            is_kept[guard, f[follows]] = False
        return [
            Candidate(
                self._guards[guard], self._forms[form], int(bounds[guard, form]) if form else -1
            )
            for form, guard in np.argwhere(is_kept.T).tolist()
        ]

    def admit(self, rows: Collection[Row]) -> None:
        """Weaken every candidate until it is true of these rows."""
        for guard, highest in self._highest(rows).items():
            is_broken = highest > self._bounds[guard]
            self._relaxations_left[guard] -= is_broken & np.isfinite(self._bounds[guard])
            weaker = np.where(self._relaxations_left[guard] < 0, np.inf, highest)
            self._bounds[guard] = np.where(is_broken, weaker, self._bounds[guard])

    def _fitted(self, games: Sequence[Collection[Row]]) -> tuple[np.ndarray, np.ndarray]:
        """The bounds, and how many of the games meet each."""
        shape = (len(self._guards), len(self._forms))
        bounds, support = np.full(shape, -np.inf), np.zeros(shape)
        for rows in games:
            for guard, highest in self._highest(rows).items():
                so_far = np.where(highest > bounds[guard], 0, support[guard])
                support[guard] = so_far + (highest >= bounds[guard])
                bounds[guard] = np.maximum(bounds[guard], highest)
        return bounds, support

    def _highest(self, rows: Collection[Row]) -> dict[int, np.ndarray]:
        """For each guard that some row meets, the greatest value of each form."""
        alike = defaultdict(list)
        for row in rows:
            alike[row[: self._split]].append(row)
        found: dict[int, np.ndarray] = {}
        for conditions, group in alike.items():
            highest = (np.array(group, float)[:, self._columns] @ self._factors).max(axis=0)
            agrees = (np.array(conditions, bool) == self._wanted) | ~self._matters
            for guard in np.flatnonzero(agrees.all(axis=1)).tolist():
                found[guard] = np.maximum(found.get(guard, highest), highest)
        return found


def _relaxations(form: Form, measures: Sequence[Measure]) -> int:
    """After so many a bound is given up. This is widening: it makes the search end."""
    roles = {each.name: each.role for each in measures}
    if [roles[name] for name, _ in form] == ["subject"]:
        return 6
    is_simple = len(form) <= 1 or all(roles[name] == "score" for name, _ in form)
    return 3 if is_simple else 1


def _guards(vocabulary: Vocabulary, by_stage: bool) -> Iterator[Guard]:
    """A phase, and perhaps whether it is overtime, and perhaps a condition of the claim's."""

    def options(names: Collection[str]) -> list[Guard]:
        return [(), *(((name, sign),) for name in names for sign in (True, False))]

    phases = [name for name, wider in PHASES.items() if by_stage or wider != "in a round"]
    own = [name for name in vocabulary.conditions if name not in (*PHASES, "overtime")]
    for other, overtime, phase in product(options(own), options(["overtime"]), phases):
        yield (phase, True), *overtime, *other


def _wider(guard: Guard) -> Iterator[Guard]:
    if wider := PHASES[guard[0][0]]:
        yield (wider, True), *guard[1:]
    yield from (guard[:n] + guard[n + 1 :] for n in range(1, len(guard)))
