"""What steers a search: how far a game is from disproving a conjecture.

The measure is Korel's branch distance, taken from the claim's own formula. A comparison is as far
from true as its two sides are apart, a conjunction as far as all its operands together, and a
disjunction as near as its nearest. A flag gives no such slope, so two more kinds of objective stand
beside the distance: the distance to each condition on which a note changes, and plain features,
such as the top score, that may be worth raising or lowering.

A poor objective can cost a verdict. It cannot give a wrong one.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from zadan.claims.claim import Claim
from zadan.claims.history import Step, points_to_win
from zadan.game.opening import Opening
from zadan.prover.compiled_claims import ClaimTerms
from zadan.prover.measures import cone_of_influence, second_highest
from zadan.prover.system import RULES, notes_of
from zadan.rules.pieces import DRAW, GUESS, OVER
from zadan.rules.state import Rules, State
from zadan.symbolic.executor import Executor
from zadan.symbolic.memory import cells_of
from zadan.symbolic.terms import (
    Term,
    Value,
    add,
    any_of,
    equal,
    extreme,
    is_bool,
    ite,
    linear,
    operands,
    subterms,
    total,
)

_WRONG_LABEL = 50  # a wrong flag, card or phase, against a number that is out by 1
_WRONG_STAGE = 1_000  # a game that has reached a lasting stage is nearer than any that has not
_MOST_CONDITIONS = 8


@dataclass
class _Tally:
    draws: int
    guesses: int


def _tally(before: State, step: Step, after: State, rules: Rules, notes: _Tally) -> None:
    notes.draws += step.move == DRAW
    notes.guesses += step.move == GUESS


# It claims nothing. Its notes are features that the state alone does not show.
_TALLY = Claim("search-tally", notes=_Tally, take_notes=_tally)


class Objectives(NamedTuple):
    terms: ClaimTerms  # that the rest are written in
    distance: Value  # 0 just where the conjecture is disproved
    subgoals: list[Value]  # distances, to be lowered
    features: list[Value]


def objectives_of(claim: Claim, opening: Opening, scores_hinted: Sequence[int]) -> Objectives:
    """`scores_hinted` are those of a counterexample to induction."""
    terms = ClaimTerms([claim, _TALLY], opening)
    heap, scores = terms.heap, terms.heap["game.scores"]
    stages = {note for note, update in terms.updates.items() if _is_a_stage(note, update)}
    distances = _Distances(terms.labels, {*stages, heap["game.overtime"]}, _ways_to_finish(terms))

    events = [terms.event(claim, kind, part) for kind, part in claim.parts]
    notes = cone_of_influence(events, terms.updates)
    conditions = [each for note in notes for each in _conditions_of(terms.updates[note])]
    goals = [*(events if events[1:] else []), *list(dict.fromkeys(conditions))[:_MOST_CONDITIONS]]
    goals.append(heap["game.overtime"])
    to_the_hint = total(_absolute(add(a, -b)) for a, b in zip(scores, scores_hinted, strict=True))
    features = [extreme("max", scores), second_highest(scores), total(scores)]
    features += [total(heap["game.pile"]), *cells_of(heap, *notes_of(_TALLY)), *notes]
    subgoals = [*map(distances.to_true, goals), to_the_hint]
    return Objectives(terms, distances.to_true(any_of(events)), subgoals, features)


class _Distances:
    """A test of a label or a stage is never nearly true. A false test may be `further` off."""

    def __init__(
        self, labels: Collection[Value], stages: Collection[Value], further: Mapping[Value, Value]
    ) -> None:
        self._labels, self._stages, self._further = labels, stages, further

    def to_true(self, formula: Value) -> Value:
        known: dict[Value, tuple[Value, Value]] = {
            False: (0, _WRONG_STAGE),
            True: (_WRONG_STAGE, 0),
        }
        for term in subterms([formula]):
            if term.is_bool:
                known[term] = self._both_ways(term, known)
        return known[formula][1]

    def _both_ways(
        self, term: Term, known: Mapping[Value, tuple[Value, Value]]
    ) -> tuple[Value, Value]:
        """The distances to false and to true."""
        if term.op == "not":
            return known[term.args[0]][::-1]
        if term.op in ("and", "or"):
            falses, trues = zip(*map(known.__getitem__, term.args), strict=True)
            if term.op == "and":
                return extreme("min", falses), total(trues)
            return total(falses), extreme("min", trues)
        if term.op == "ite":
            (to_else, to_then), then, otherwise = map(known.__getitem__, term.args)
            to_false, to_true = (
                extreme("min", [add(to_then, a), add(to_else, b)])
                for a, b in zip(then, otherwise, strict=True)
            )
            return to_false, to_true
        return self._of_a_test(term)

    def _of_a_test(self, test: Term) -> tuple[Value, Value]:
        tested = [test] if test.op == "var" else list(linear(test.args[0])[1])
        is_of_a_stage = any(each in self._stages for each in tested)
        if is_of_a_stage or test.op == "var" or any(each in self._labels for each in tested):
            far = _WRONG_STAGE if is_of_a_stage else _WRONG_LABEL
            return ite(test, far, 0), ite(test, 0, add(far, self._further.get(test, 0)))
        excess = add(test.args[0], test.args[1], -1)
        if test.op == "<=":
            return _shortfall(excess, 1), _shortfall(0, excess)
        return ite(test, 1, 0), _absolute(excess)


def _ways_to_finish(terms: ClaimTerms) -> dict[Value, Value]:
    """For the flags of the finish, the points that are lacking before each can be set."""
    heap, scores = terms.heap, terms.heap["game.scores"]
    target = Executor(heap).run(points_to_win, RULES)

    def lacks(score: Value) -> Value:
        return ite(heap["game.overtime"], 0, _shortfall(score, target))

    to_the_end = lacks(extreme("max", scores))
    to_a_tie = add(to_the_end, lacks(second_highest(scores)))
    ways = {equal(heap["game.phase"], OVER): to_the_end}
    ways |= dict.fromkeys((heap["game.overtime"], heap["history.overtime"]), to_a_tie)
    for seat, score in enumerate(scores):
        best_rival = extreme("max", scores[:seat] + scores[seat + 1 :])
        ways[heap["game.winners"][seat]] = add(lacks(score), _shortfall(score, add(best_rival, 1)))
        ways[heap["game.tied"][seat]] = ways[heap["history.tied"][seat]] = lacks(score)
    return ways


def _is_a_stage(note: Value, update: Value) -> bool:
    """A flag, or a number that is only ever set to constants."""
    choices = [update]
    for choice in choices:
        if isinstance(choice, Term) and choice.op == "ite":
            choices += choice.args[1:]
        elif isinstance(choice, Term) and choice is not note:
            return is_bool(note)
    return True


def _conditions_of(update: Value) -> list[Value]:
    """Those on which a note takes a new value."""
    if not isinstance(update, Term):
        return []
    if update.op == "ite":
        return [update.args[0], *_conditions_of(update.args[1]), *_conditions_of(update.args[2])]
    if update.op in ("+", "or"):
        return [each for operand in operands(update) for each in _conditions_of(operand)]
    return [update] if update.is_bool and update.op != "var" else []


def _shortfall(value: Value, wanted: Value) -> Value:
    return extreme("max", [0, add(wanted, value, -1)])


def _absolute(value: Value) -> Value:
    return extreme("max", [value, add(0, value, -1)])
