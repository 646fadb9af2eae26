"""The claims that the tools check."""

from zadan.claims.deck import DECK_CONSERVATION
from zadan.claims.draws import CARD_TO_DRAW
from zadan.claims.hammer import HAMMER_OWNERSHIP
from zadan.claims.rounds import ROUND_ENDS
from zadan.claims.scores import OUT_SEATS, SCORING
from zadan.claims.swaps import ONE_SWAP_PER_ROUND
from zadan.claims.ties import TIE_CONTINUATION
from zadan.claims.turns import LEGAL_MOVE, TURN_ORDER
from zadan.claims.views import HIDDEN_CARDS
from zadan.claims.winners import WINNER_LEADS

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
)
# `hidden-cards` copies the state, which Numba cannot do.
EVERY_CLAIM = (*CLAIMS, HIDDEN_CARDS)
