"""The claims that the tools check."""

from zadan.claims.deck import DECK_CONSERVATION
from zadan.claims.hammer import HAMMER_OWNERSHIP
from zadan.claims.swaps import ONE_SWAP_PER_ROUND
from zadan.claims.ties import TIE_CONTINUATION

CENTRAL = (DECK_CONSERVATION, ONE_SWAP_PER_ROUND, HAMMER_OWNERSHIP, TIE_CONTINUATION)
CLAIMS = CENTRAL
