"""What is fixed for a whole game, and what changes during it."""

from dataclasses import dataclass
from typing import Annotated, TypeAlias, TypeVar

# The annotation tells Z3 and Numba how long each array is.
T = TypeVar("T")
BySeat: TypeAlias = Annotated[list[T], "seat"]
ByKind: TypeAlias = Annotated[list[T], "kind"]
ByClause: TypeAlias = Annotated[dict[int, T], "clause"]


@dataclass(slots=True)
class Rules:
    """The table, the house rules, and one reading of each open question."""

    players: int
    house_target: int  # 0 if there is none
    deck: ByKind[int]
    payout: int
    unopposed: int
    unopposed_hammer: int
    proposer_ban: int
    swap_limit: int
    unlucky_egg: int
    reshuffle_time: int
    reshuffle_cards: int
    deal_order: int
    tie: int
    uneven_finish: int
    guess_finish: int
    overtime_winner: int
    overtime_target: int
    lead_check: int


@dataclass(slots=True)
class State:
    phase: int
    scores: BySeat[int]
    hammer: int
    turn: int  # the seat to move or to draw, or NOBODY

    # This round.
    proposal: int
    opener: int
    last_agreer: int  # to this proposal
    earlier_agreer: int  # to any proposal of this round
    out: BySeat[bool]
    swapped: BySeat[bool]
    cards_owed: int  # by the deal or the swap that is under way

    # Every card is in one of these places.
    pile: ByKind[int]
    used: ByKind[int]
    eggs: BySeat[int]
    face_down: BySeat[int]
    revealed: BySeat[int]  # wrongly guessed, and not yet used
    unlucky: int  # the seat that the unlucky egg lies in front of, or NOBODY

    # The finish.
    overtime: bool
    tied: BySeat[bool]
    winners: BySeat[bool]

    # The clauses that have been applied, for the tools. No rule reads it.
    cited: ByClause[bool]


def cite(game: State, clause: int) -> None:
    """Name the clause that the rule at hand carries out."""
    game.cited[clause] = True
