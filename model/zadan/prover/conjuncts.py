"""Claims, cut into the pieces that are proved and refuted one at a time.

A claim is the conjunction of its parts, each of which is a Python function. The induction works on
`Conjunct`s, so that one which fails takes no other with it. The search for games works on
`Conjecture`s, each of which one game can disprove.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from zadan.claims.claim import Claim, Condition
from zadan.symbolic.terms import Value

Kind = Literal["always", "each_step", "sometimes"]
_KINDS: tuple[Kind, ...] = ("always", "each_step", "sometimes")


@dataclass(frozen=True)
class Conjunct:
    """One part of a claim. What is put to the solver of a `sometimes` is that it never is."""

    claim: Claim
    function: Callable[..., Any]
    name: str  # in SMT-LIB
    kind: Kind
    # For an invariant that was inferred, and has no source: its formula, by number of players.
    formulas: Mapping[int, Value] | None = field(default=None, compare=False)

    @property
    def is_invariant(self) -> bool:
        return self.kind != "each_step"

    @property
    def statement(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]


def _the_rules_index_in_bounds() -> None:
    """The rules index no array out of bounds, and allow no move or card that is not listed."""


BOUNDS = Conjunct(
    Claim("indices-in-bounds"), _the_rules_index_in_bounds, "indices-in-bounds.1", "each_step"
)


def conjuncts_of(claims: Iterable[Claim]) -> list[Conjunct]:
    parts = []
    for claim in claims:
        listed = [(kind, function) for kind in _KINDS for function in getattr(claim, kind)]
        for number, (kind, function) in enumerate(listed, 1):
            parts.append(Conjunct(claim, function, f"{claim.id}.{number}", kind))
    return parts


def as_invariants(*conditions: Condition) -> list[Conjunct]:
    """Each as a claim of its own."""
    return conjuncts_of(Claim(each.__name__, always=(each,)) for each in dict.fromkeys(conditions))


class Conjecture(NamedTuple):
    """What one game can disprove: that a claim always holds, or that a `sometimes` never does."""

    claim: Claim  # with these parts alone
    parts: tuple[Conjunct, ...]


def conjectures_of(claims: Iterable[Claim]) -> list[Conjecture]:
    found = []
    for claim in claims:
        parts = conjuncts_of([claim])
        if safety := tuple(part for part in parts if part.kind != "sometimes"):
            found.append(Conjecture(replace(claim, sometimes=()), safety))
        for part in parts[len(safety) :]:
            alone = replace(claim, always=(), each_step=(), sometimes=(part.function,))
            found.append(Conjecture(alone, (part,)))
    return found


def with_foundations(claims: Iterable[Claim]) -> list[Claim]:
    """The claims, and all that they rest on."""
    found = (each for claim in claims for each in (claim, *with_foundations(claim.rests_on)))
    return list(dict.fromkeys(found))
