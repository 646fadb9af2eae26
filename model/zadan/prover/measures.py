"""What inferred invariants speak of: the measures and conditions that suit one claim.

A *measure* is a number that sums a state up whatever the table's size, such as the top score or
the cards left to deal. Some are always on offer, and the rest are read off the claim: its notes,
and the numbers that it compares. A *condition* is a phase, or one of the claim's own tests. The
solver slows down quickly as measures are added, so they come in small sets, the likeliest first.

A poor choice can cost a verdict. It cannot give a wrong one.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from zadan.claims.cards import must_draw_again
from zadan.claims.claim import Claim
from zadan.claims.history import is_in_a_round
from zadan.game.words import CARDS
from zadan.game.words import PHASES as PHASE_NAMES
from zadan.prover.conjuncts import Conjecture
from zadan.prover.system import (
    BEFORE,
    DEALT,
    FROM_ZERO,
    GAME,
    HISTORY,
    RULES,
    STEP,
    STEPS,
    TransitionSystem,
    notes_of,
)
from zadan.rules.pieces import (
    DEAL,
    DEALING,
    DRAW,
    DRAWING,
    KINDS,
    NO_CARD,
    NOBODY,
    OVER,
    PROPOSING,
    RESPONDING,
    UNLUCKY,
)
from zadan.symbolic.executor import Executor
from zadan.symbolic.memory import Heap, Place, cells_of, select
from zadan.symbolic.terms import (
    Term,
    Value,
    add,
    all_of,
    and_,
    as_function,
    as_text,
    equal,
    extreme,
    is_bool,
    ite,
    linear,
    not_,
    number,
    or_,
    substitute,
    subterms,
    total,
    variables_in,
)

Row = tuple[int, ...]  # the values of some terms in one state

# A subject is a note, or a number that the claim tests. A label is a seat, a card or a flag.
Role = Literal["subject", "score", "loss", "count", "cards", "label"]


class Measure(NamedTuple):
    name: str
    role: Role
    term: Value
    needs_sums: bool = False  # nothing can be proved of it without counting the cards


def _score_measures(heap: Heap) -> Iterator[Measure]:
    for key in ("game.scores", "dealt.scores"):
        yield Measure(f"max({key})", "score", extreme("max", heap[key]))
        yield Measure(f"second({key})", "score", second_highest(heap[key]))
        yield Measure(f"min({key})", "score", extreme("min", heap[key]))
        yield Measure(f"sum({key})", "score", total(heap[key]))

    pairs = zip(heap["dealt.scores"], heap["game.scores"], strict=True)
    losses = [add(dealt, score, -1) for dealt, score in pairs]
    if_in = [ite(is_out, 0, loss) for is_out, loss in zip(heap["game.out"], losses, strict=True)]
    yield Measure("min(loss since the deal)", "loss", extreme("min", losses))
    yield Measure("max(loss since the deal)", "loss", extreme("max", losses))
    yield Measure("max(loss of a seat that is in)", "loss", extreme("max", if_in))


def _hammer_measures(heap: Heap) -> Iterator[Measure]:
    """The holder cannot guess, so what a seat can gain next depends on where the hammer is."""
    scores, hammer = heap["game.scores"], heap["game.hammer"]
    others = [ite(equal(hammer, seat), 0, score) for seat, score in enumerate(scores)]
    yield Measure("2 * game.scores[game.hammer]", "score", add(0, select(scores, hammer), 2))
    yield Measure("2 * max(other scores)", "score", add(0, extreme("max", others), 2))


def _round_measures(heap: Heap) -> Iterator[Measure]:
    """How far a round has come."""
    fields = _field_measures(heap)
    yield from (fields[key] for key in ("game.swapped", "history.agreed", "game.out"))
    answers = add(fields["history.agreed"].term, fields["game.out"].term)
    yield Measure("(seats that have answered)", "count", answers)
    yield from (fields[key] for key in ("game.cards_owed", "game.hammer"))


def _pile_measures(heap: Heap) -> list[Measure]:
    """These count cards against rounds.

    A deal takes its eggs from the second at once, so that falls by at least the number of players
    in each round. The third rises by at most twice that number.
    """
    phase, pile = heap["game.phase"], heap["game.pile"]
    owed = ite(equal(phase, DRAWING), heap["game.cards_owed"], 0)
    drawing_it = Executor(heap | {"step.card": UNLUCKY})
    is_redrawn = drawing_it.run(must_draw_again, STEP, RULES)
    spare = add(add(total(pile), ite(is_redrawn, pile[UNLUCKY], 0), -1), owed, -1)
    swaps_left = ite(equal(phase, DEALING), 0, total(map(not_, heap["game.swapped"])))
    return [
        Measure("(cards in the pile)", "cards", total(pile), needs_sums=True),
        Measure("(eggs in the pile - eggs owed)", "cards", spare, needs_sums=True),
        Measure("(swaps left + eggs owed - eggs in the pile)", "cards", add(swaps_left, spare, -1)),
    ]


def _score_of(heap: Heap, seat: int) -> Measure:
    return Measure(f"game.scores[{seat}]", "score", heap["game.scores"][seat])


def _kind_measure(heap: Heap, kind: int) -> Measure:
    return Measure(f"game.pile[{CARDS[kind].upper()}]", "count", heap["game.pile"][kind], True)


def _field_measures(heap: Heap) -> dict[str, Measure]:
    """One for each other field, under its key."""
    found = {}
    for place in (*GAME.places(), *HISTORY.places()):
        key, field, held = place.key, place.field, heap[place.key]
        if field.is_log or key in ("game.scores", "game.phase"):
            continue
        if not field.indexed_by:
            name = f"int({key})" if field.type is bool else key
            role: Role = "label" if field.holds or field.type is bool else "count"
            found[key] = Measure(name, role, number(held))
        elif field.holds == "card":
            cards = total(not_(equal(each, NO_CARD)) for each in held)
            found[key] = Measure(f"cards({key})", "count", cards)
        else:
            found[key] = Measure(f"sum({key})", "count", total(held))
    return found


def second_highest(values: Sequence[Value]) -> Value:
    seats = range(1, len(values))
    return extreme("max", (extreme("min", [extreme("max", values[:n]), values[n]]) for n in seats))


# What suits one claim.

_PARAMETERS = ("before", "step", "game", "rules", "history", "dealt", "notes")


class Variables:
    """What the variables of a heap stand for in a game."""

    def __init__(self, heap: Heap, claim: Claim) -> None:
        self._sources: dict[Value, str] = {}
        self.labels: set[Value] = set()  # those that name something, and count nothing
        records = (BEFORE, STEP, GAME, RULES, HISTORY, DEALT, *notes_of(claim))
        for parameter, record in zip(_PARAMETERS, records, strict=False):
            for place in record.places():
                self._learn(parameter, place, heap)

    def text(self, value: Value) -> str:
        return as_text(value, self._sources)

    def reader(self, values: Sequence[Value]) -> Callable[..., Row]:
        return as_function(values, _PARAMETERS, self._sources)

    def _learn(self, parameter: str, place: Place, heap: Heap) -> None:
        field, held = place.field, heap[place.key]
        name = f"{parameter}.{field.name}"
        for index, cell in enumerate(held) if field.indexed_by else [(None, held)]:
            if isinstance(cell, Term):
                source = name if index is None else f"{name}[{index}]"
                self._sources[cell] = f"({index} in {name})" if field.is_log else source
                self.labels |= {cell} if field.holds or parameter == "rules" else set()


# Each with the wider one that it is part of.
PHASES = {
    "the game goes on": None,
    "between rounds": "the game goes on",
    "in a round": "the game goes on",
    "after a round's first proposal": "in a round",
    "drawing": "in a round",
    "proposing": "in a round",
    "responding": "in a round",
}

_MOST_NUMBERS = 4
_MOST_NAMED = 2  # seats, or kinds of card
_MOST_CONDITIONS = 3


class Vocabulary:
    """Its terms are about `system.before(claim)`. Only `claim_holds` is about a step as well."""

    def __init__(self, system: TransitionSystem, conjecture: Conjecture) -> None:
        claim, self.players = conjecture.claim, system.players
        heap = self.heap = system.before(claim) | system.unknowns(BEFORE, STEP)
        heap[FROM_ZERO] = True
        self.claim_holds = all_of(system.holds(part, heap) for part in conjecture.parts)

        self.variables = Variables(heap, claim)
        noted, updates = system.take_notes(heap, claim), {}
        for record in notes_of(claim):
            updates = dict(zip(cells_of(heap, record), cells_of(noted, record), strict=True))
        notes = cone_of_influence([self.claim_holds], updates)
        texts = [self.claim_holds, *(updates[note] for note in notes)]
        self.read_by_the_parts, self.read = _fields_in(texts[:1]), _fields_in(texts)

        self.notes = [
            Measure(self.variables.text(x), "subject", x) for x in notes if not is_bool(x)
        ]
        self.flags = [self.variables.text(each) for each in notes if is_bool(each)]
        self.scores = {each.name: each for each in _score_measures(heap)}
        self.fields, self.round = _field_measures(heap), list(_round_measures(heap))
        read = [self.fields[key] for key in sorted(self.read) if key in self.fields]
        self.fields_read = [each for each in read if each not in self.round]
        self.numbers, self.aggregates = self._numbers(texts, notes)
        mentioned = set(subterms(texts))
        self.seats_named, self.kinds_named = self._seats_in(mentioned), self._kinds_in(mentioned)
        self.moves_named = [
            n for n in range(len(STEPS)) if equal(heap["step.move"], n) in mentioned
        ]
        self.in_other_phases = list(self._in_other_phases(system, conjecture))
        self.conditions = self._phases(system) | self._conditions(texts, notes)
        self.choices = _choices_of_measures(self)
        self.measures = {each.name: each for choice in self.choices for each in choice}
        self.terms = self.conditions | {name: each.term for name, each in self.measures.items()}

    def _seats_in(self, mentioned: Container[Value]) -> list[int]:
        """Those whose score or win the claim singles out."""
        keys = ("before.scores", "game.scores", "game.winners")
        named = {seat for key in keys for seat in _singled_out(self.heap[key], mentioned)}
        return sorted(named)[:_MOST_NAMED]

    def _kinds_in(self, mentioned: Container[Value]) -> list[int]:
        """Those that the claim singles out, as the card of a step or in the pile."""
        is_drawn = [equal(self.heap["step.card"], kind) for kind in range(KINDS)]
        by_kind = (is_drawn, self.heap["game.pile"])
        named = {kind for terms in by_kind for kind in _singled_out(terms, mentioned)}
        return sorted(named)[:_MOST_NAMED]

    def _in_other_phases(
        self, system: TransitionSystem, conjecture: Conjecture
    ) -> Iterator[Measure]:
        """What a part says of one phase is often true already in those that lead to it."""
        for part in (each for each in conjecture.parts if each.is_invariant):
            phases = (DEALING, RESPONDING, OVER)
            said = [system.holds(part, self.heap | {"game.phase": phase}) for phase in phases]
            for phase, formula in zip(phases, said, strict=True):
                if len(set(said)) > 1 and isinstance(formula, Term):
                    name = f"[{part.name} if the phase were {PHASE_NAMES[phase]}]"
                    yield Measure(name, "label", number(formula))

    def _families(self, values: Iterable[Value]) -> dict[str, list[Value]]:
        """Those that are about one state. A loop over the seats gives many that are alike."""
        now = dict(zip(cells_of(self.heap, BEFORE), cells_of(self.heap, GAME), strict=True))
        families: dict[str, dict[Value, None]] = defaultdict(dict)
        for value in dict.fromkeys(values):
            owners = {name.partition(".")[0] for name in variables_in(value)}
            if owners and STEP.name not in owners and not {BEFORE.name, GAME.name} <= owners:
                moved = substitute(value, now)
                families[re.sub(r"\[\d+\]", "[i]", self.variables.text(moved))][moved] = None
        return {name: list(family) for name, family in families.items()}

    def _numbers(
        self, texts: Sequence[Value], notes: Sequence[Value]
    ) -> tuple[list[Measure], list[Measure]]:
        """What the claim compares or notes down: single numbers, and extremes over the seats."""
        known = {
            *notes,
            *self.variables.labels,
            *(x.term for x in (*self.scores.values(), *self.fields.values())),
        }
        singles, aggregates = [], []
        for name, family in self._families(_numbers_in(texts)).items():
            if len(family) >= self.players:
                aggregates += [
                    Measure(f"{op}({name})", "subject", extreme(op, family))
                    for op in ("max", "min")
                    if family[0] not in self.variables.labels
                ]
            elif not any(each.op in ("min", "max") for each in subterms(family)):
                singles += [Measure(self.variables.text(each), "subject", each) for each in family]
        return (
            [each for each in singles if each.term not in known][:_MOST_NUMBERS],
            [each for each in aggregates if each.term not in known][:_MOST_NUMBERS],
        )

    def _phases(self, system: TransitionSystem) -> dict[str, Value]:
        in_a_round = system.executor(self.heap).run(is_in_a_round, GAME)
        between, *stages = (
            equal(self.heap["game.phase"], phase)
            for phase in (DEALING, DRAWING, PROPOSING, RESPONDING)
        )
        is_opened = not_(equal(self.heap["game.opener"], NOBODY))
        phases = (
            or_(between, in_a_round),
            between,
            in_a_round,
            and_(in_a_round, is_opened),
            *stages,
        )
        return dict(zip(PHASES, phases, strict=True)) | {"overtime": self.heap["game.overtime"]}

    def _conditions(self, texts: Sequence[Value], notes: Sequence[Value]) -> dict[str, Value]:
        """The claim's own tests. Those on the notes come first."""
        usual = {self.heap["game.phase"], self.heap["game.overtime"]}
        families = self._families(_tests_in(texts)).values()
        tests = [each for family in families if len(family) < self.players for each in family]
        tests = [each for each in tests if each is not False and usual.isdisjoint(subterms([each]))]
        tests = [
            each for each in tests if not any(x.op in ("min", "max") for x in subterms([each]))
        ]
        tests.sort(key=lambda each: (each not in notes, set(notes).isdisjoint(subterms([each]))))
        return {self.variables.text(each): each for each in tests[:_MOST_CONDITIONS]}


def _singled_out(terms: Sequence[Value], mentioned: Container[Value]) -> list[int]:
    """The places of those that are mentioned. A loop over all of them singles none out."""
    places = [place for place, term in enumerate(terms) if term in mentioned]
    return places if len(places) < len(terms) else []


def cone_of_influence(formulas: Sequence[Value], updates: dict[Value, Value]) -> list[Value]:
    """The notes that the formulas read, those that go into them, and so on."""
    notes: list[Value] = [each for each in subterms(formulas) if each in updates]
    for note in notes:
        notes += [
            each for each in subterms([updates[note]]) if each in updates and each not in notes
        ]
    return notes


def _fields_in(values: Sequence[Value]) -> set[str]:
    names = (name.replace(BEFORE.name, GAME.name, 1) for name in variables_in(*values))
    return {".".join(name.split(".")[:2]) for name in names}


def _tests_in(values: Sequence[Value]) -> list[Term]:
    return [each for each in subterms(values) if each.is_bool and each.op in ("var", "=", "<=")]


def _numbers_in(values: Sequence[Value]) -> Iterator[Value]:
    """What is compared or chosen from: each sum whole, and the summands of a short one."""
    sums = [each.args[0] for each in _tests_in(values) if each.op != "var"]
    sums += [
        x
        for each in subterms(values)
        if each.op == "ite" and not each.is_bool
        for x in each.args[1:]
    ]
    sums += [x for each in subterms(values) if each.op in ("min", "max") for x in each.args]
    for value in sums:
        summands = linear(value)[1]
        is_weighted = any(abs(factor) > 1 for factor in summands.values())
        yield from summands if len(summands) <= 3 else ()
        yield from [value] if is_weighted or len(summands) > 3 else ()


# Which measures to try together. One large set is far slower than several small ones.

_OF_THE_FINISH = {"game.scores", "game.winners", "game.tied", "game.overtime", "game.phase"}
_OF_THE_PILE = {"game.pile", "game.used", "game.used_unseen", "game.cited"}


def _choices_of_measures(vocabulary: Vocabulary) -> list[list[Measure]]:
    """The likeliest first."""
    notes, scores, fields = vocabulary.notes, vocabulary.scores, vocabulary.fields
    subjects = notes + vocabulary.numbers

    def named(*beginnings: str) -> list[Measure]:
        return [each for name, each in scores.items() if name.startswith(beginnings)]

    of_the_round = [subjects + vocabulary.round + vocabulary.fields_read]
    if vocabulary.read & _OF_THE_PILE or DRAW in vocabulary.moves_named:
        kinds = [_kind_measure(vocabulary.heap, kind) for kind in vocabulary.kinds_named]
        size, spare, shortfall = _pile_measures(vocabulary.heap)
        by_rounds = [[*subjects, *kinds, spare], [*subjects, shortfall]]
        by_draws = [[*subjects, *kinds, size]]
        of_the_round[:0] = (
            by_rounds + by_draws if DEAL in vocabulary.moves_named else by_draws + by_rounds
        )
    own_scores = [_score_of(vocabulary.heap, seat) for seat in vocabulary.seats_named]
    of_the_finish = [
        own_scores and [*notes, *own_scores, fields["game.tied"]],
        [*notes, *named("max(game.scores)"), fields["game.tied"]],
        subjects + named("sum(game.scores)"),
        notes + named("max(", "second(", "min(loss"),
        notes and [*notes, *_hammer_measures(vocabulary.heap)],
    ]
    tested = vocabulary.read_by_the_parts
    is_of_the_finish = tested & _OF_THE_FINISH and (
        notes or tested & _OF_THE_FINISH != {"game.phase"}
    )
    first = of_the_finish + of_the_round if is_of_the_finish else of_the_round + of_the_finish
    first = list(filter(None, first))
    everything = [*subjects, *vocabulary.aggregates, *scores.values()]
    return [*first[:1], vocabulary.in_other_phases, *first[1:], everything]
