"""Settling what an induction has left open, by the cheapest means that will do.

Games that are already known come first. Each conjecture that is still open then goes through some
*stages*: a search for a game that disproves it, or the inference of invariants that prove it. Every
conjecture has a budget of its own, and its stage is a worker's task. So no finding depends on how
many workers there are, and each is handed on as soon as it is made.
"""

import linecache
import marshal
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from types import CodeType
from typing import NamedTuple

import cloudpickle

from zadan.prover.conjuncts import BOUNDS, Conjecture
from zadan.prover.counterexamples import Counterexample
from zadan.prover.game_search import Effort, GameSearch, confirmed
from zadan.prover.induction import Induction, InductionFailure
from zadan.prover.inference import Invariants, as_conjunct, infer
from zadan.prover.obligations import remembered
from zadan.prover.results import FoundGame, UnprovedObligation
from zadan.prover.scope import Scope, includes, widest
from zadan.prover.system import START
from zadan.search.traces import Draft
from zadan.workers import InProcess

SAMPLE = Effort(sampling=2_000)
QUICK = Effort(sampling=2_000, beam=1_000_000_000)
DEEP = Effort(beam=10_000_000_000)


class Stage(NamedTuple):
    effort: Effort  # of its search for a game
    infers: bool = False  # whether it first tries to infer invariants


@dataclass(frozen=True)
class Finding:
    """A conjecture with nothing `unproved` is proved, and one with `games` is disproved."""

    unproved: tuple[UnprovedObligation, ...] = ()
    games: tuple[FoundGame, ...] = ()
    invariants: Invariants = field(default_factory=dict)  # that were inferred to prove it
    is_new: bool = False  # some stage had to be run for it, and was not in the cache

    @property
    def is_settled(self) -> bool:
        return bool(self.games) or not self.unproved


class _Attempt(NamedTuple):
    """What one stage has found. An `obstacle` is a better counterexample to induction."""

    games: tuple[FoundGame, ...] = ()
    invariants: Invariants | None = None
    obstacle: UnprovedObligation | None = None


def settle(
    induction: Induction,
    conjectures: Iterable[Conjecture],
    stages: Sequence[Stage],
    known_games: Callable[[Conjecture], Iterable[Draft]] = lambda _: (),
) -> Iterator[tuple[Conjecture, Finding]]:
    """Each conjecture once, in the order in which they are settled or given up."""
    unsettled: dict[Conjecture, Finding] = {}
    for conjecture in conjectures:
        failures = failures_of(conjecture, induction)
        games = _disproofs_among(known_games(conjecture), conjecture, failures)
        finding = Finding(unproved_obligations(induction.context.scope, failures), games)
        if finding.is_settled or not stages:
            yield conjecture, finding
        else:
            unsettled[conjecture] = finding

    for stage in stages:
        for conjecture, (attempt, is_new) in _run_each(stage, induction, list(unsettled)):
            finding = unsettled[conjecture] = _updated(unsettled[conjecture], attempt, is_new)
            if finding.is_settled or stage is stages[-1]:
                yield conjecture, unsettled.pop(conjecture)


def _disproofs_among(
    games: Iterable[Draft], conjecture: Conjecture, failures: Sequence[InductionFailure]
) -> tuple[FoundGame, ...]:
    """One for each set of readings under which the induction failed."""
    found, sets = [], widest(each.readings for each in failures)
    for game in games:
        readings = next((x for x in sets if includes(x, game.opening.profile.readings)), None)
        if readings is not None and (disproof := confirmed(conjecture, game, readings)):
            found.append(disproof)
            sets.remove(readings)
    return tuple(found)


def _updated(finding: Finding, attempt: _Attempt, is_new: bool) -> Finding:
    finding = replace(finding, games=attempt.games, is_new=finding.is_new or is_new)
    if attempt.invariants is not None:
        return replace(finding, unproved=(), invariants=attempt.invariants)
    if attempt.obstacle and not all(each.readings for each in finding.unproved):
        return replace(finding, unproved=(attempt.obstacle,))
    return finding


# The stages.


def _search(effort: Effort, induction: Induction, conjecture: Conjecture) -> _Attempt:
    """For a game under each set of readings for which the induction failed."""
    games: list[FoundGame] = []
    for hint in _hints(induction.context.scope, failures_of(conjecture, induction)):
        if games and conjecture.claim.sometimes:
            break
        # One game settles the verdict. Further ones only say more about the readings.
        game = GameSearch(conjecture, hint, SAMPLE if games else _safe(effort, induction)).game()
        readings = game.opening.profile.readings if game else {}
        if game and not any(includes(each.readings, readings) for each in games):
            games.append(game)
    return _Attempt(tuple(games))


def _strengthen_or_search(effort: Effort, induction: Induction, conjecture: Conjecture) -> _Attempt:
    """Infer invariants and prove it with them, or else search at the table where that failed."""
    scope, failures = induction.context.scope, failures_of(conjecture, induction)
    hints = _hints(scope, failures)
    if not hints or any(each.case == START and not each.readings for each in failures):
        return _Attempt()  # no invariant mends an opening, and no long game leads to one
    invariants, failed_at, obstacle = infer(induction, conjecture)
    if invariants:
        parts = [*conjecture.parts, as_conjunct(induction.context, conjecture, invariants)]
        if not Induction(induction.context, parts, induction).run().failures:
            return _Attempt(invariants=invariants)
    failure = obstacle if obstacle and not all(x.readings for x in failures) else hints[0].failure
    hint = Counterexample(scope, failure._replace(players=failed_at or failure.players))
    game = GameSearch(conjecture, hint, _safe(effort, induction)).game()
    return _Attempt((game,) if game else (), obstacle=obstacle and _unproved(scope, obstacle))


def _safe(effort: Effort, induction: Induction) -> Effort:
    """Compiled rules check no index, so they are run only once they are proved to need no check."""
    exceptions = map(induction.exceptions, induction.context.scope.players)
    return effort._replace(beam=0) if any(each[BOUNDS] for each in exceptions) else effort


def _hints(scope: Scope, failures: Sequence[InductionFailure]) -> list[Counterexample]:
    """One for each set of readings, the nearest to the scope's own profile first."""
    failures = [each for each in failures if each.values is not None]
    sets = widest(each.readings for each in failures)
    chosen = [next(each for each in failures if each.readings == readings) for readings in sets]
    return sorted((Counterexample(scope, each) for each in chosen), key=lambda x: len(x.changes()))


# A stage as a worker's task.


def _run_each(
    stage: Stage, induction: Induction, conjectures: Sequence[Conjecture]
) -> Iterator[tuple[Conjecture, tuple[_Attempt, bool]]]:
    executor, show = induction.context.executor, induction.context.progress
    results: Iterator[tuple[Conjecture, tuple[_Attempt, bool]]]
    if executor is None or isinstance(executor, InProcess) or len(conjectures) < 2:
        results = ((each, _run(stage, induction, each)) for each in conjectures)
    else:
        # A user's functions cannot be imported by a worker, so they travel whole, with their text.
        task = partial(_run_pickled, _sources_in_memory())
        packed = {x: _pickled(stage, induction.portable(), x) for x in conjectures}
        tasks = {executor.submit(task, call): each for each, call in packed.items()}
        results = ((tasks[each], each.result()) for each in as_completed(tasks))
    for done in range(len(conjectures)):
        show("settling claims", done, len(conjectures))
        yield next(results)


def _run(stage: Stage, induction: Induction, conjecture: Conjecture) -> tuple[_Attempt, bool]:
    """And whether it had to be run, which an edit to another open claim does not call for."""
    runs = []

    def run() -> _Attempt:
        method = _strengthen_or_search if stage.infers else _search
        runs.append(method(stage.effort, induction, conjecture))
        return runs[0]

    scope = induction.context.scope
    assumed = [
        [(part, induction.exceptions(players)[part]) for part in induction.proved(players)]
        for players in scope.players
    ]
    attempt = remembered((stage, scope, conjecture, assumed), run, induction.context.solver)
    return attempt, bool(runs)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle drops the name of a function's file, by which the executor finds its text."""

    def reducer_override(self, value: object) -> object:
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def _pickled(*values: object) -> bytes:
    _Pickler(file := BytesIO()).dump(values)
    return file.getvalue()


def _run_pickled(sources: Mapping[str, list[str]], call: bytes) -> tuple[_Attempt, bool]:
    linecache.cache |= {file: (0, None, lines, file) for file, lines in sources.items()}
    return _run(*pickle.loads(call))


def _sources_in_memory() -> dict[str, list[str]]:
    """The text of each file that was run from memory, as a user's file of claims is."""
    pinned = [file for file, entry in linecache.cache.items() if entry[1:2] == (None,)]  # no mtime
    return {file: linecache.getlines(file) for file in pinned}


# Failures of induction, as results.


def failures_of(conjecture: Conjecture, induction: Induction) -> list[InductionFailure]:
    return [each for each in induction.failures if each.part in conjecture.parts]


def unproved_obligations(
    scope: Scope, failures: Sequence[InductionFailure]
) -> tuple[UnprovedObligation, ...]:
    """The first for each set of readings."""
    first: dict[object, InductionFailure] = {}
    for failure in failures:
        first.setdefault(tuple(failure.readings.items()), failure)
    return tuple(_unproved(scope, each) for each in first.values())


def _unproved(scope: Scope, failure: InductionFailure) -> UnprovedObligation:
    part = BOUNDS.claim.id if failure.part == BOUNDS else failure.part.function.__name__
    if failure.values is None:
        reason = f"the solver ran out of time or effort on case {failure.case}"
        return UnprovedObligation(failure.readings, part, reason, failure.players)

    counterexample = Counterexample(scope, failure)
    if place := counterexample.stray_index():
        reason = f"an index can be out of bounds at {place}"
    elif failure.part == BOUNDS:
        reason = "the rules allow a move or a card that the game does not list"
    elif failure.case == START:
        reason = "it does not hold at the start"
    else:
        value = "true" if failure.part.kind == "sometimes" else "false"
        reason = f"the step `{failure.case}` makes it {value}, from a position that may never arise"
    shown = counterexample.shown()
    return UnprovedObligation(failure.readings, part, reason, failure.players, shown)
