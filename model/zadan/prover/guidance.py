"""Steering a search by a claim's own formula: how far a state is from disproving it."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from itertools import chain

from zadan.claims.claim import Claim
from zadan.game.opening import Opening
from zadan.prover.obligations import Cases
from zadan.prover.observing import Observer, Row
from zadan.prover.parts import Conjecture
from zadan.prover.state_measures import lead
from zadan.prover.vocabulary import PHASES, Vocabulary
from zadan.search.climbing import Bearings
from zadan.symbolic.terms import Term, Value, add, extreme, ite, linear
from zadan.symbolic.traversal import subterms

_FAR = 50  # a wrong flag or card, against a number that is out by 1


class Guide(Observer):
    """A row has the distance, then so many conditions, and then the features."""

    def __init__(
        self, claim: Claim, read: Callable[..., Row], conditions: int, opening: Opening
    ) -> None:
        super().__init__(claim, read, opening)
        self._end = 1 + conditions

    def bearings(self) -> Bearings:
        row = self.row()
        return Bearings((self.state.phase, *row[1 : self._end]), row[0], row[self._end :])


def guide_for(cases: Cases, conjecture: Conjecture) -> Callable[[Opening], Guide]:
    """Its first feature is the top score, on which the end of a game turns."""
    vocabulary = Vocabulary(cases, conjecture)
    conditions = [term for name, term in vocabulary.conditions.items() if name not in PHASES]
    scores = [each for name, each in vocabulary.scores.items() if "(game." in name]
    features = [each.term for each in chain(scores, vocabulary.notes, vocabulary.numbers)]
    features += [lead(cases.anywhere, seat) for seat in vocabulary.seats_named]
    heap = cases.anywhere
    # A seat that has not won is nearer to it the less it trails.
    trails = {
        has_won: extreme("max", [0, add(1, lead(heap, seat), -1)])
        for seat, has_won in enumerate(heap["game.winners"])
    }
    distance = distance_to_false(vocabulary.claim_holds, vocabulary.variables.labels, trails)
    read = vocabulary.variables.reader([distance, *conditions, *features])
    return partial(Guide, conjecture.claim, read, len(conditions))


def distance_to_false(
    formula: Value, labels: Collection[Value], further: Mapping[Value, Value]
) -> Value:
    """Korel's branch distance: 0 just where the formula is false.

    A test of one of the `labels` is never nearly true. A false flag may be `further` from true.
    """
    # For each formula, the distances to false and to true.
    known: dict[Value, tuple[Value, Value]] = {False: (0, _FAR), True: (_FAR, 0)}
    for term in (each for each in subterms([formula]) if each.is_bool):
        if term.op == "not":
            known[term] = known[term.args[0]][::-1]
        elif term.op in ("and", "or"):
            (a_false, a_true), (b_false, b_true) = map(known.__getitem__, term.args)
            if term.op == "and":
                known[term] = extreme("min", [a_false, b_false]), add(a_true, b_true)
            else:
                known[term] = add(a_false, b_false), extreme("min", [a_true, b_true])
        elif term.op == "ite":
            (c_false, c_true), a, b = map(known.__getitem__, term.args)
            to_false, to_true = (
                extreme("min", [add(c_true, a[side]), add(c_false, b[side])]) for side in (0, 1)
            )
            known[term] = to_false, to_true
        elif term in further:
            known[term] = ite(term, _FAR, 0), ite(term, 0, add(_FAR, further[term]))
        else:
            known[term] = _distances_of_a_test(term, labels)
    return known[formula][0]


def _distances_of_a_test(test: Term, labels: Collection[Value]) -> tuple[Value, Value]:
    if test.op == "var" or any(each in labels for each in linear(test.args[0])[1]):
        return ite(test, _FAR, 0), ite(test, 0, _FAR)
    excess = add(test.args[0], test.args[1], -1)
    if test.op == "<=":
        return extreme("max", [0, add(1, excess, -1)]), extreme("max", [0, excess])
    return ite(test, 1, 0), extreme("max", [excess, add(0, excess, -1)])
