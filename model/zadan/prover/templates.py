"""Candidate invariants: under a guard, a linear form over the measures is at most a bound.

Each bound is the least that fits all the states seen so far, so one table of guards by forms holds
every candidate, and a new state weakens them all at once. A bound that has had to move a few times
is given up, which is widening. Candidates that plainly follow from others never reach the solver.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations, permutations, product
from typing import NamedTuple

import numpy as np

from zadan.prover.measures import PHASES, Measure, Row, Vocabulary
from zadan.symbolic.terms import Value, add, all_of, at_most, not_, or_, total

# The forms.

Form = tuple[tuple[str, int], ...]  # measures by name, each with its factor


def _usual_forms(measures: Sequence[Measure], players: int) -> Iterator[Form]:
    """Each measure, differences of scores, and each subject against one or two others."""
    subjects, scores, counts, cards = (
        [each.name for each in measures if each.role == role]
        for role in ("subject", "score", "count", "cards")
    )
    # What one seat can gain at once, and what all of them can.
    slopes = sorted({*range(1, 6), *range(players - 1, players + 5), 2 * players})
    few_slopes = sorted({1, 2, players - 1, players, players + 1})
    yield from (((each.name, 1),) for each in measures)
    yield from (((a, 1), (b, -1)) for a, b in combinations(scores, 2))
    for subject in subjects:
        others = [each for each in (*subjects, *counts) if each != subject]
        labels = [each.name for each in measures if each.role == "label"]
        yield from (((subject, 1), (each, -1)) for each in labels)
        yield from (((subject, 1), (each, 1)) for each in (*scores, *others))
        yield from (((each, 1), (subject, -k)) for each, k in product(scores, slopes))
        yield from (((subject, 1), (each, -k)) for each, k in product(others, few_slopes))
    # A round uses a card for each seat at least, and two at most. A swap or a draw uses one.
    by_round = (players, 2 * players)
    rates = [sign * k for k in (1, *by_round) for sign in (1, -1)]
    for each in cards:
        yield from (((each, 1), (subject, k)) for subject, k in product(subjects, rates))
        for (a, b), j, k in product(combinations(subjects[:3], 2), rates, rates):
            yield from [((each, 1), (a, j), (b, k))] if 1 in (abs(j), abs(k)) else ()
    for subject, (a, b) in product(subjects[:2], permutations(counts[:4], 2)):
        yield from (((subject, 1), (a, -k), (b, -1)) for k in few_slopes)
    for (a, b), count in product(permutations(subjects[:3], 2), counts[:4]):
        yield from (((a, 1), (b, -k), (count, sign)) for k in few_slopes for sign in (1, -1))
    for (a, b), score in product(combinations(subjects[:3], 2), scores):
        for j, k in product((-1, *few_slopes), repeat=2):
            yield (score, 1), (a, -j), (b, -k)


def _constant_forms(measures: Sequence[Measure], rows: np.ndarray) -> Iterator[Form]:
    """Where a subject is the same sum of other measures in every row, however many they are."""
    rows = rows - rows[0]
    gram, basis = rows.T @ rows, list[int]()
    for column in sorted(range(len(measures)), key=lambda n: measures[n].role == "subject"):
        shares = np.linalg.solve(gram[np.ix_(basis, basis)], gram[basis, column])
        if gram[column, column] - gram[column, basis] @ shares > 1e-3:
            basis.append(column)
        elif measures[column].role == "subject":
            for times in range(1, 5):
                factors = np.rint(times * shares)
                if np.array_equal(rows[:, basis] @ factors, times * rows[:, column]):
                    pairs = zip(basis, factors.tolist(), strict=True)
                    rest = ((measures[other].name, -int(k)) for other, k in pairs if k)
                    yield (measures[column].name, times), *rest
                    break


def _with_negations(forms: Sequence[Form]) -> list[Form]:
    """Each once, the simplest first. The very first is the empty form."""
    both = [each for form in forms for each in (form, tuple((name, -k) for name, k in form))]
    distinct: dict[frozenset[tuple[str, int]], Form] = {}
    for form in both:
        distinct.setdefault(frozenset(form), form)
    return [(), *sorted(distinct.values(), key=_size)]


def _size(form: Form) -> tuple[int, int]:
    return len(form), sum(abs(factor) for _, factor in form)


def _splits(forms: Sequence[Form]) -> np.ndarray:
    """Rows (f, a, b, k), where form f is a + k * b, and b has one measure or a difference of two.

    Bounds on a and b then give a bound on f.
    """
    numbers = {frozenset(form): number for number, form in enumerate(forms)}
    differences = [form for form in forms if [abs(k) for _, k in form] == [1, 1]]
    alike: dict[tuple[str, frozenset[tuple[str, int]]], list[tuple[int, int]]] = {}
    for number, form in enumerate(forms):
        for name, factor in form:
            rest = frozenset(form) - {(name, factor)}
            start = [(numbers[rest], 0)] if rest in numbers else []
            alike.setdefault((name, rest), start).append((number, factor))

    found = []
    for (name, _), family in alike.items():
        for (f, own), (a, theirs) in permutations(family, 2):
            b = numbers[frozenset({(name, 1 if own > theirs else -1)})]
            found += [(f, a, b, abs(own - theirs))] if own and f != b else []
    for (f, form), difference in product(enumerate(forms), differences):
        factors = dict(form)
        for (name, sign), (other, other_sign) in permutations(difference):
            if (k := factors.get(name, 0) * sign) > 0:
                changed = factors | {name: 0, other: factors.get(other, 0) - k * other_sign}
                a = numbers.get(frozenset(pair for pair in changed.items() if pair[1]), f)
                b = numbers[frozenset(difference)]
                found += [(f, a, b, k)] if a < f and b < f else []
    return np.array(found, int).reshape(-1, 4)


# The guards and the bounds.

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

        forms = list(_usual_forms(measures, vocabulary.players))
        seen = np.array(sorted({row for rows in games for row in rows}), float)
        for guard, wanted, matters in zip(self._guards, self._wanted, self._matters, strict=True):
            rows = seen[((seen[:, : self._split] == wanted) | ~matters).all(axis=1)]
            if len(guard) <= 2 and len(rows) > 5 * len(measures):
                forms += _constant_forms(measures, rows[:, self._columns])
        self._forms = _with_negations(forms)
        self._splits = _splits(self._forms)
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
    """A phase, perhaps whether it is overtime, and perhaps a test or two flags of the claim's."""

    def options(names: Collection[str]) -> list[Guard]:
        return [(), *(((name, sign),) for name in names for sign in (True, False))]

    phases = [name for name, wider in PHASES.items() if by_stage or wider != "in a round"]
    own = [name for name in vocabulary.conditions if name not in (*PHASES, "overtime")]
    flags = [name for name in own if name in vocabulary.flags][:2]
    both = list(product(*(((x, True), (x, False)) for x in flags))) if len(flags) == 2 else []
    for other, overtime, phase in product(options(own) + both, options(["overtime"]), phases):
        yield (phase, True), *overtime, *other


def _wider(guard: Guard) -> Iterator[Guard]:
    if wider := PHASES[guard[0][0]]:
        yield (wider, True), *guard[1:]
    yield from (guard[:n] + guard[n + 1 :] for n in range(1, len(guard)))
