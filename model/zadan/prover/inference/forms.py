"""Linear forms over measures: the left sides of candidate invariants."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product

import numpy as np

from zadan.prover.state_measures import Measure

Form = tuple[tuple[str, int], ...]  # measures by name, each with its factor


def usual_forms(measures: Sequence[Measure], players: int) -> Iterator[Form]:
    """Each measure, differences of scores, and each subject against one or two others."""
    subjects, scores, counts = (
        [each.name for each in measures if each.role == role]
        for role in ("subject", "score", "count")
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
    for subject, (a, b) in product(subjects[:2], permutations(counts[:4], 2)):
        yield from (((subject, 1), (a, -k), (b, -1)) for k in few_slopes)
    for (a, b), count in product(permutations(subjects[:3], 2), counts[:4]):
        yield from (((a, 1), (b, -k), (count, -1)) for k in few_slopes)
    for (a, b), score in product(combinations(subjects[:3], 2), scores):
        for j, k in product((-1, *few_slopes), repeat=2):
            yield (score, 1), (a, -j), (b, -k)


def constant_forms(measures: Sequence[Measure], rows: np.ndarray) -> Iterator[Form]:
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


def with_negations(forms: Sequence[Form]) -> list[Form]:
    """Each once, the simplest first. The very first is the empty form."""
    both = [each for form in forms for each in (form, tuple((name, -k) for name, k in form))]
    distinct: dict[frozenset[tuple[str, int]], Form] = {}
    for form in both:
        distinct.setdefault(frozenset(form), form)
    return [(), *sorted(distinct.values(), key=_size)]


def _size(form: Form) -> tuple[int, int]:
    return len(form), sum(abs(factor) for _, factor in form)


def splits(forms: Sequence[Form]) -> np.ndarray:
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
