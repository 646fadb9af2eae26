"""A search of its own for one claim: a user's, or a built-in one that sees through a reduction.

Its space has the claim's notes beside each state, and only the reductions that the claim is proved
to respect. The rules are compiled, as ever. The claim is not, so that a new one costs no
compilation: it is turned into terms, which NumPy works out for a batch of edges at a time.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import product
from typing import Any, ClassVar, Self

import numpy as np

from zadan.claims.claim import Claim, Condition
from zadan.claims.monitor import Monitor
from zadan.errors import InputError
from zadan.game.opening import Opening
from zadan.graphs.analyses import find_breach, follow, walk_to_breach
from zadan.graphs.bfs import Graph, search
from zadan.graphs.encoding import Array, Keys
from zadan.graphs.facts import about_state, about_step, citations_read
from zadan.graphs.reductions import vouched_for
from zadan.graphs.results import Conclusion, Limits, RealGame, Reduction, Stop
from zadan.graphs.space import Edges, Space
from zadan.progress import Progress
from zadan.prover.scope import Scope
from zadan.prover.system import BEFORE, FROM_ZERO, STEP, TransitionSystem, notes_of
from zadan.rules.finish import target
from zadan.rules.state import State
from zadan.symbolic.terms import Term, Value, and_, is_bool, not_, subterms
from zadan.verdict import Verdict

# The values of terms, worked out by NumPy for many values of their variables at once.

_OPERATORS: dict[str, Callable[..., Any]] = {
    "not": np.logical_not,
    "and": np.logical_and,
    "or": np.logical_or,
    "ite": np.where,
    "=": np.equal,
    "<=": np.less_equal,
    "mod": np.mod,
    "div": np.floor_divide,
    "min": lambda *rows: reduce(np.minimum, rows),
    "max": lambda *rows: reduce(np.maximum, rows),
}


class _Evaluator:
    def __init__(self, results: Sequence[Value]) -> None:
        self._results = results
        self._order = subterms(results)

    def evaluate(self, value_of: Callable[[str], Array], length: int) -> Array:
        """A row of `int64` for each result. `value_of` gives a variable's row, by its name."""
        known: dict[Term, Array] = {}

        def row(value: Value) -> Any:
            return known[value] if isinstance(value, Term) else np.int64(value)

        for term in self._order:
            if term.op == "var":
                values = value_of(term.args[0])
            elif term.op == "+":
                values = sum((known[part] * times for part, times in term.args[1:]), term.args[0])
            else:
                values = _OPERATORS[term.op](*map(row, term.args))
            known[term] = values.astype(np.bool_ if term.is_bool else np.int64, copy=False)
        return np.array([np.broadcast_to(row(each), length) for each in self._results], np.int64)


# The space.

_BREAKS = 1  # in `Edges.broken`. The bits above it say which `sometimes` parts are true.
_MOST_SOMETIMES = 62
_MOST_OPENINGS = 20_000
_WIDENINGS = (1, 2, 4, 8)
# Where the records of the terms are in a trace.
_RECORDS = {
    "before": ("before", "game"),
    "game": ("after", "game"),
    "history": ("after", "history"),
    "step": ("step",),
}


@dataclass(frozen=True, kw_only=True)
class _ClaimSpace(Space):
    """A key has one more word for each note, and for each citation that a later step asks about."""

    batch: ClassVar[int] = 1024
    claim: Claim

    @property
    def claims(self) -> list[Claim]:
        return []

    @property
    def has_every_opening(self) -> bool:
        return self.claim.from_zero or target(self.rules) ** self.players <= _MOST_OPENINGS

    @cached_property
    def every_opening(self) -> list[Opening]:
        """A claim is also about games that open with points, unless it says otherwise."""
        if self.claim.from_zero or not self.has_every_opening:
            return super().every_opening
        every = sorted(product(range(target(self.rules)), repeat=self.players), key=sum)
        return [
            Opening(self.players, self.profile, first, scores if any(scores) else None)
            for scores, first in product(every, range(self.players))
        ]

    @cached_property
    def ceilings(self) -> dict[str, int]:
        is_asked = self.claim.notes and Reduction.NOTES in self.reductions
        return self.facts.note_ceilings(self.claim) if is_asked else {}

    @property
    def may_be_endless(self) -> bool:
        remembered, _ = self._terms
        return any(not is_bool(x) and key not in self.ceilings for key, x in remembered.items())

    @property
    def words(self) -> int:
        return super().words + len(self._terms[0])

    def keys_of(self, states: Sequence[State]) -> Keys:
        cited = [{f"before.cited.{number}" for number in state.cited} for state in states]
        memory = [np.array([key in each for each in cited], np.int64) for key in self._terms[0]]
        return self._with_memory(super().keys_of(states), memory)

    def keys_from(self, finer: Self, keys: Keys) -> tuple[Keys, Array]:
        classes, fits = super().keys_from(finer, keys)
        return self._with_memory(classes, keys[:, finer.slots[-1].word + 1 :].T), fits

    def expand(self, keys: Keys, traced: bool = False) -> Edges:
        edges = super().expand(keys, traced=True)
        columns = keys[edges.sources, super().words :].T
        memory: dict[str, Array] = dict(zip(self._terms[0], columns, strict=True))

        def value_of(variable: str) -> Array:
            record, name, *index = variable.split(".")
            if variable in memory:
                return memory[variable]
            values = edges.traces
            for field in (*_RECORDS[record], name):
                values = values[field]
            return values[:, int(index[0])] if index else values

        values = self._evaluator.evaluate(value_of, len(edges.labels))
        edges.broken[:] = sum(row << bit for bit, row in enumerate(values[len(memory) :]))
        edges.tally["broken"] = np.bitwise_or.reduce(edges.broken)
        return edges._replace(keys=self._with_memory(edges.keys, values[: len(memory)]))

    def _with_memory(self, keys: Keys, memory: Iterable[Array]) -> Keys:
        ceilings = (self.ceilings.get(key, np.iinfo(np.int64).max) for key in self._terms[0])
        return np.column_stack([keys, *map(np.minimum, memory, ceilings)])

    @cached_property
    def _terms(self) -> tuple[dict[str, Value], list[Value]]:
        """After a step: the value of each variable that is remembered, and each bit of `broken`."""
        system, claim = (
            TransitionSystem(Scope((self.players,), self.profile), self.players),
            self.claim,
        )
        heap = system.before(claim) | system.unknowns(BEFORE, STEP) | {FROM_ZERO: True}
        heap = system.take_notes(heap, claim)
        always, *never = about_state(system, claim, heap)
        bits = [not_(each) for each in (and_(always, about_step(system, claim, heap)), *never)]
        remembered = {at.key: heap[at.key] for notes in notes_of(claim) for at in notes.places()}
        for number in citations_read([*bits, *remembered.values()], BEFORE.name):
            remembered[f"before.cited.{number}"] = heap["game.cited"][number]
        return remembered, bits

    @cached_property
    def _evaluator(self) -> _Evaluator:
        remembered, bits = self._terms
        return _Evaluator([*remembered.values(), *bits])


def _space_for(claim: Claim, space: Space) -> _ClaimSpace:
    """With those reductions of `space` that the claim is proved not to see through."""
    reductions = space.reductions | {Reduction.NOTES}
    own = _ClaimSpace(space.players, space.profile, reductions, space.one_start, claim=claim)

    def is_blind_to(reduction: Reduction, tried: _ClaimSpace) -> bool:
        return not tried.claims_against(reduction, [claim])

    if own.one_start and not is_blind_to(Reduction.SEATS, own):
        own = replace(own.without(Reduction.SEATS), one_start=False)
    for reduction in (Reduction.PILE, Reduction.EGGS, Reduction.GUESSES):
        if reduction in own.reductions and not is_blind_to(reduction, own):
            own = own.without(reduction)
    if "game.overtime" in own.facts.fixed_fields:
        return own
    widened: Iterator[_ClaimSpace] = (replace(own, widening=each) for each in _WIDENINGS)
    exact = own.without(Reduction.SCORES)
    return next((each for each in widened if is_blind_to(Reduction.SCORES, each)), exact)


# The search, and its verdict.

_FIRST_LOOK = 100_000  # states. Most false claims, and most witnesses, are met by then.
_UNLESS_ASKED = 500_000  # states, of a graph that may well have no end


def check_apart(
    claim: Claim, space: Space, limits: Limits, jobs: int, progress: Progress
) -> Conclusion:
    if len(claim.sometimes) > _MOST_SOMETIMES:
        raise InputError(f"{claim.id} has over {_MOST_SOMETIMES} `sometimes` parts. Split it")
    own = _space_for(claim, space)
    lost = {*space.reductions - own.reductions}
    lost |= {Reduction.SEATS} if space.one_start and not own.one_start else set()
    lost |= {Reduction.NOTES} if own.may_be_endless else set()
    if limits.states is None and lost & {Reduction.PILE, Reduction.SCORES, Reduction.NOTES}:
        limits = limits._replace(states=_UNLESS_ASKED)

    def show(_task: str, done: int, total: int | None = None, /) -> None:
        progress(f"states searched for {claim.id}", done, total)

    first_look = limits._replace(states=min(limits.states or _FIRST_LOOK, _FIRST_LOOK))
    for allowance in dict.fromkeys((first_look, limits)):
        graph, _ = vouched_for(search(own, allowance, show, jobs))
        if Reduction.SCORES in lost and graph.stopped_by == Stop.OUT_OF_BOUNDS:
            graph = replace(graph, stopped_by=Stop.STATES)  # exact scores outgrow any key
        if not own.has_every_opening:
            graph = replace(graph, stopped_by=graph.stopped_by or Stop.OPENINGS)
        conclusion = _judge(graph, claim)
        if conclusion.verdict != Verdict.UNKNOWN or graph.stopped_by != Stop.STATES:
            break
    without = tuple(each for each in Reduction if each in lost)
    return replace(conclusion, without=without, stopped_by=graph.stopped_by)


def _judge(graph: Graph, claim: Claim) -> Conclusion:
    can_break = claim.always or claim.each_step
    conclusion = find_breach(graph, claim, _BREAKS) if can_break else Conclusion(Verdict.PROVED)
    witnesses = []
    for place, part in enumerate(claim.sometimes, 1):
        bit = _BREAKS << place
        if game := _witness(graph, claim, part, bit):
            witnesses.append((part.__name__, game))
        elif conclusion.verdict != Verdict.REFUTED:
            is_never = not graph.stopped_by and not graph.tally["broken"] & bit
            verdict = Verdict.REFUTED if is_never else Verdict.UNKNOWN
            conclusion = Conclusion(verdict, part=part.__name__)
    return replace(conclusion, witnesses=tuple(witnesses))


def _witness(graph: Graph, claim: Claim, part: Condition, bit: int) -> RealGame | None:
    def shows(monitor: Monitor) -> bool:
        return (claim.id, part) in monitor.witnessed

    for opening in graph.space.every_opening:
        if shows(follow(claim, game := RealGame(opening, [], shortest=True))):
            return game
    _, found = walk_to_breach(graph, bit)
    return found if found and shows(follow(claim, found)) else None
