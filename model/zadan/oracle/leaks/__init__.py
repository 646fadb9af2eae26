"""Whether what a seat is shown gives away a card that it has not been shown.

Where we pick the cards, `twin_games` compares games that differ in one of them. Where the engine
deals, `watching` looks at many. Both leave it to `bets` to tell a leak from noise.
"""

CLAUSE = "hidden-egg"
