"""The claims that the tools check."""

from zadan.claims.bookkeeping import BOOKKEEPING
from zadan.claims.cards import CARD_MOVES, RESHUFFLES
from zadan.claims.citations import RIGHT_CLAUSE
from zadan.claims.dealing import DEAL_ORDER
from zadan.claims.deck import DECK_CONSERVATION
from zadan.claims.draws import CARD_TO_DRAW
from zadan.claims.fresh_table import SET_UP
from zadan.claims.hammer import HAMMER_OWNERSHIP
from zadan.claims.rounds import ROUND_ENDS
from zadan.claims.scores import OUT_SEATS, SCORING
from zadan.claims.swaps import ONE_SWAP_PER_ROUND
from zadan.claims.ties import TIE_CONTINUATION
from zadan.claims.turns import LEGAL_MOVE, TURN_ORDER
from zadan.claims.views import HIDDEN_CARDS
from zadan.claims.winners import WINNER_LEADS
from zadan.claims.winning import WIN_STAYS_REACHABLE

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
