"""One case of the induction as text, and what a solver makes of it. This is a worker's task."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from zadan.catalog import QUESTIONS, reading_number
from zadan.prover.scope import Readings
from zadan.symbolic.solvers import Answer, Solver, SolverChoice, Values, assertions

_MOST_EXCEPTIONS = 6  # for one goal. Past that it is given up under every reading.


@dataclass(frozen=True)
class Query:
    definitions: str
    premises: tuple[str, ...]
    sums: tuple[str, ...]  # premises that slow a solver down, and that few goals need
    goals: Mapping[str, str]
    counting_goals: frozenset[str]  # those that are known to need the long sums
    open_readings: Readings  # each open question, with the reading that a counterexample prefers
    solver: SolverChoice
    checks_premises: bool


@dataclass(frozen=True)
class Gap:
    """Under these readings the goal does not follow. With no `values`, the solver gave up."""

    goal: str
    readings: Readings
    values: Values | None


@dataclass(frozen=True)
class Reply:
    premises: Answer  # whether they can all be true
    gaps: tuple[Gap, ...]


def agreeing(readings: Readings) -> str:
    """The formula that says that the rules have these readings."""
    tests = [
        f"(= rules.{QUESTIONS[question].field} {reading_number(question, reading)})"
        for question, reading in readings.items()
    ]
    return f"(and {' '.join(tests)})" if tests[1:] else "".join(tests) or "true"


def answer(query: Query) -> Reply:
    """Each goal is tried without the long sums, and again with them if it does not follow."""
    if not query.goals and not query.checks_premises:
        return Reply("unknown", ())
    solver = query.solver.open()
    solver.add(query.definitions + assertions(query.premises))
    first = {
        name: "sat" if name in query.counting_goals else _check(solver, f"(not {goal})")
        for name, goal in query.goals.items()
    }
    gaps = [Gap(name, {}, None) for name, found in first.items() if found == "unknown"]
    if "sat" not in first.values() and not query.checks_premises:
        return Reply("unknown", tuple(gaps))

    solver = query.solver.open()  # a fresh one is quicker
    solver.add(query.definitions + assertions(query.premises + query.sums))
    premises = solver.check() if query.checks_premises else "unknown"
    for name, goal in query.goals.items():
        if first[name] == "sat":
            found = list(_gaps(solver, name, goal, query.open_readings))
            gaps += found
            if not found:
                solver.add(assertions([goal]))  # it follows, so the goals after it may use it
    return Reply(premises, tuple(gaps))


def _check(solver: Solver, *formulas: str) -> Answer:
    solver.push()
    solver.add(assertions(formulas))
    found = solver.check()
    solver.pop()
    return found


def _gaps(solver: Solver, name: str, goal: str, preferred: Readings) -> Iterator[Gap]:
    """Sets of readings, such that the goal follows under all others."""
    solver.push()
    solver.add(assertions([f"(not {goal})"]))
    for attempt in range(_MOST_EXCEPTIONS + 1):
        found = solver.check()
        if found == "unknown":
            yield Gap(name, {}, None)
        if found != "sat":
            break
        values = _plainest_counterexample(solver, preferred)
        readings = (
            _readings_to_blame(solver, values, preferred) if attempt < _MOST_EXCEPTIONS else {}
        )
        yield Gap(name, readings, values)
        solver.add(assertions([f"(not {agreeing(readings)})"]))
        if not readings:
            break
    solver.pop()


def _plainest_counterexample(solver: Solver, preferred: Readings) -> Values:
    """One that keeps as many of the preferred readings as it can."""
    values = solver.values()
    kept: dict[str, str] = {}
    for question, reading in preferred.items():
        if readings_in(values, preferred)[question] != reading:
            solver.push()
            solver.add(assertions([agreeing(kept | {question: reading})]))
            if solver.check() == "sat":
                values = solver.values()
            solver.pop()
        kept[question] = readings_in(values, preferred)[question]
    return values


def _readings_to_blame(solver: Solver, values: Values, preferred: Readings) -> Readings:
    """The counterexample's readings for which some other reading would leave none.

    Blaming too few is sound: it only excepts more profiles from the proof.
    """
    found = readings_in(values, preferred)
    return {
        question: reading
        for question, reading in found.items()
        if reading != preferred[question]
        or any(
            _check(solver, agreeing(found | {question: other})) == "unsat"
            for other in QUESTIONS[question].reading_ids
            if other != reading
        )
    }


def readings_in(values: Values, questions: Iterable[str]) -> dict[str, str]:
    asked = [QUESTIONS[question] for question in questions]
    return {each.id: each.reading_ids[values.get(f"rules.{each.field}", 0)] for each in asked}
