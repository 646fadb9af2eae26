"""Strengthening a conjecture at every table, with invariants that Houdini finds."""

from dataclasses import dataclass, field

from zadan.prover.induction import Induction, InductionFailure
from zadan.prover.inference.houdini import Houdini
from zadan.prover.parts import Conjecture, Part
from zadan.search.drafts import Draft
from zadan.symbolic.terms import Value, all_of

_SMALL_TABLE = 4


def the_inferred_invariants() -> None:
    """What was found to make the claim inductive."""


@dataclass
class Strengthening:
    """It has a `part` to prove with the conjecture, unless it failed at some table."""

    part: Part | None = None
    invariants: dict[int, tuple[str, ...]] = field(default_factory=dict)  # by table, in words
    obstacle: InductionFailure | None = None
    disproof: Draft | None = None  # if a sample game happened on one


def strengthen(base: Induction, conjecture: Conjecture) -> Strengthening:
    result, found, counts = Strengthening(), None, sorted(base.context.scope.players)
    formulas: dict[int, Value] = {}
    first_large = next((players for players in counts if players >= _SMALL_TABLE), None)
    for done, players in enumerate(counts):
        base.context.progress(f"strengthening {conjecture.claim.id}", done, len(counts))
        if players == first_large != _SMALL_TABLE:
            # What serves there is far cheaper to find, and usually serves larger tables too.
            found = Houdini(base, conjecture, _SMALL_TABLE).invariants(found)
        houdini = Houdini(base, conjecture, players)
        found = houdini.invariants(found)
        if found is None:
            return Strengthening(obstacle=houdini.obstacle, disproof=houdini.sampler.disproof())
        term = houdini.terms.__getitem__
        formulas[players] = all_of(each.formula(term) for each in found)
        result.invariants[players] = tuple(map(str, found))
    first = conjecture.parts[0]
    name = f"{first.name}.inferred"
    result.part = Part(first.claim, the_inferred_invariants, name, "always", formulas)
    return result
