"""What is fixed for a whole game, and what changes during it."""

from dataclasses import dataclass
from typing import Annotated, TypeAlias, TypeVar

from zadan.catalog import CLAUSE_IDS
from zadan.layout import Holds, IndexedBy
from zadan.rules.pieces import KINDS

# The annotations tell the tools what each number stands for, and how long each array is.
T = TypeVar("T")
Seat: TypeAlias = Annotated[int, Holds("seat")]  # or NOBODY
Card: TypeAlias = Annotated[int, Holds("card")]  # or NO_CARD
BySeat: TypeAlias = Annotated[list[T], IndexedBy("seat")]
ByKind: TypeAlias = Annotated[list[T], IndexedBy("kind", KINDS)]
ByClause: TypeAlias = Annotated[dict[int, T], IndexedBy("clause", len(CLAUSE_IDS))]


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
    used_cards: int
    guess_reward: int
    guess_penalty: int


@dataclass(slots=True)
class State:
    phase: Annotated[int, Holds("phase")]
    scores: BySeat[int]
    hammer: Seat
    turn: Seat  # to move or to draw

    # This round.
    proposal: Card
    opener: Seat
    last_agreer: Seat  # to this proposal
    earlier_agreer: Seat  # to any proposal of this round
    out: BySeat[bool]
    swapped: BySeat[bool]
    cards_owed: int  # by the deal or the swap that is under way

    # Every card is in one of these places.
    pile: ByKind[int]
    used: ByKind[int]
    eggs: BySeat[Card]
    face_down: BySeat[Card]
    revealed: BySeat[Card]  # wrongly guessed, and not yet used
    unlucky: Seat  # that the unlucky egg lies in front of

    # Of the used cards, the swapped eggs that nobody has turned over.
    used_unseen: ByKind[int]

    # The finish.
    overtime: bool
    tied: BySeat[bool]
    winners: BySeat[bool]

    # The clauses that have been applied, for the tools. No rule reads it.
    cited: ByClause[bool]


def cite(game: State, clause: int) -> None:
    """Name the clause that the rule at hand carries out."""
    game.cited[clause] = True
