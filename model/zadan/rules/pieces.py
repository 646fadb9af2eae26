"""Names for the cards, the phases and the moves."""

FEWEST_SEATS = 2
MOST_SEATS = 10
NOBODY = -1

CHICKEN = 0
DUCK = 1
QUAIL = 2
OSTRICH = 3
RAINBOW = 4
ROTTEN = 5
UNLUCKY = 6
KINDS = 7
NO_CARD = -1
HIDDEN = -2  # only in a seat's view: a card is there, but that seat has not been shown it

# The box: how many cards there are of each kind.
STANDARD_DECK = (10, 10, 10, 10, 5, 5, 1)

# Phases. A record never stops in DRAWING: its `deal` and `swap` include their draws.
DEALING = 0
PROPOSING = 1
RESPONDING = 2
OVER = 3
STUCK = 4
DRAWING = 5

# Moves. DRAW is chance's: one card comes off the pile.
DEAL = 0
PROPOSE = 1
AGREE = 2
SWAP = 3
GUESS = 4
DRAW = 5


def is_ordinary(card: int) -> bool:
    """Chicken, duck, quail and ostrich eggs: those that can be smashed."""
    return CHICKEN <= card <= OSTRICH
