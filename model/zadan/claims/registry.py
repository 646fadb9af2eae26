"""The built-in claims, and their plain words from `spec/claims.toml`."""

from dataclasses import dataclass

from zadan.catalog import Text, load
from zadan.claims.cards import CARD_MOVES, CARD_TO_DRAW, DEAL_ORDER, DECK_CONSERVATION, RESHUFFLES
from zadan.claims.citations import RIGHT_CLAUSE
from zadan.claims.fresh_table import SET_UP
from zadan.claims.liveness import ROUND_ENDS, WIN_STAYS_REACHABLE
from zadan.claims.scoring import OUT_SEATS, SCORING, TIE_CONTINUATION, WINNER_LEADS
from zadan.claims.turns import (
    BOOKKEEPING,
    HAMMER_OWNERSHIP,
    LEGAL_MOVE,
    ONE_SWAP_PER_ROUND,
    TURN_ORDER,
)
from zadan.claims.views import HIDDEN_CARDS


@dataclass(frozen=True)
class Prose:
    title: Text
    text: Text


def _by_id(table: str) -> dict[str, Prose]:
    return {
        entry["id"]: Prose(Text(**entry["title"]), Text(**entry["text"]))
        for entry in load("claims")[table]
    }


CLAIM_PROSE = _by_id("claim")
LIMIT_PROSE = _by_id("limit")

CENTRAL = (DECK_CONSERVATION, ONE_SWAP_PER_ROUND, HAMMER_OWNERSHIP, TIE_CONTINUATION)
# Numba compiles these.
CLAIMS = (
    *CENTRAL,
    SCORING,
    OUT_SEATS,
    TURN_ORDER,
    CARD_TO_DRAW,
    LEGAL_MOVE,
    ROUND_ENDS,
    WINNER_LEADS,
    BOOKKEEPING,
    DEAL_ORDER,
    CARD_MOVES,
    RESHUFFLES,
)
# These copy the state or read its citations, which Numba cannot do, or need a proof.
EVERY_CLAIM = (*CLAIMS, HIDDEN_CARDS, SET_UP, RIGHT_CLAUSE, WIN_STAYS_REACHABLE)
