"""Playing many games, and measuring them.

`policies` names the players and `strategies` is how the built-in ones think. `play` is the compiled
loop, with its random numbers from `chance`; `agents` seats players written in Python at it.
`measures` says what is measured and `statistics` how sure the figure is. `summary` and `sweep` do
the work of the two verbs, and `monitoring` follows claims through the games.
"""
