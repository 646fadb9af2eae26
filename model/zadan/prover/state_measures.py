"""Numbers that sum a state up whatever the table's size: what inferred invariants are about."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from zadan.prover.transitions import GAME, HISTORY
from zadan.rules.pieces import DEALING, DRAWING, NO_CARD, UNLUCKY
from zadan.symbolic.memory import Heap, select
from zadan.symbolic.terms import Value, add, equal, extreme, ite, not_, number, total

# A subject is a note, or a number that the claim tests. A label is a seat, a card or a flag.
Role = Literal["subject", "score", "loss", "count", "label"]


class Measure(NamedTuple):
    name: str
    role: Role
    term: Value
    needs_sums: bool = False  # nothing can be proved of it without counting the cards


def score_measures(heap: Heap) -> Iterator[Measure]:
    for key in ("game.scores", "dealt.scores"):
        yield Measure(f"max({key})", "score", extreme("max", heap[key]))
        yield Measure(f"second({key})", "score", _second_highest(heap[key]))
        yield Measure(f"min({key})", "score", extreme("min", heap[key]))
        yield Measure(f"sum({key})", "score", total(heap[key]))

    pairs = zip(heap["dealt.scores"], heap["game.scores"], strict=True)
    losses = [add(dealt, score, -1) for dealt, score in pairs]
    if_in = [ite(is_out, 0, loss) for is_out, loss in zip(heap["game.out"], losses, strict=True)]
    yield Measure("min(loss since the deal)", "loss", extreme("min", losses))
    yield Measure("max(loss since the deal)", "loss", extreme("max", losses))
    yield Measure("max(loss of a seat that is in)", "loss", extreme("max", if_in))


def hammer_measures(heap: Heap) -> Iterator[Measure]:
    """The holder cannot guess, so what a seat can gain next depends on where the hammer is."""
    scores, hammer = heap["game.scores"], heap["game.hammer"]
    others = [ite(equal(hammer, seat), 0, score) for seat, score in enumerate(scores)]
    yield Measure("2 * game.scores[game.hammer]", "score", add(0, select(scores, hammer), 2))
    yield Measure("2 * max(other scores)", "score", add(0, extreme("max", others), 2))


def round_measures(heap: Heap) -> Iterator[Measure]:
    """How far a round has come."""
    fields = field_measures(heap)
    yield from (fields[key] for key in ("game.swapped", "history.agreed", "game.out"))
    answers = add(fields["history.agreed"].term, fields["game.out"].term)
    yield Measure("(seats that have answered)", "count", answers)
    yield from (fields[key] for key in ("game.cards_owed", "game.hammer"))


def lead(heap: Heap, seat: int) -> Value:
    scores = heap["game.scores"]
    return add(scores[seat], extreme("max", scores[:seat] + scores[seat + 1 :]), -1)


def shortfall(heap: Heap) -> Measure:
    """The eggs that this round may still call for, less those that the pile has."""
    owed = ite(equal(heap["game.phase"], DRAWING), heap["game.cards_owed"], 0)
    swaps_left = total(map(not_, heap["game.swapped"]))
    to_come = ite(equal(heap["game.phase"], DEALING), 0, add(swaps_left, owed))
    eggs = total(heap["game.pile"][:UNLUCKY])
    return Measure(
        "(draws this round may need - eggs in the pile)", "score", add(to_come, eggs, -1)
    )


def unlucky_egg_drawn(heap: Heap) -> Measure:
    is_drawn = add(1, heap["game.pile"][UNLUCKY], -1)
    return Measure("(1 - game.pile[UNLUCKY])", "count", is_drawn, needs_sums=True)


def field_measures(heap: Heap) -> dict[str, Measure]:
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


def _second_highest(values: Sequence[Value]) -> Value:
    seats = range(1, len(values))
    return extreme("max", (extreme("min", [extreme("max", values[:n]), values[n]]) for n in seats))
