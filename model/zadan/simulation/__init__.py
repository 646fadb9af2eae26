"""Playing many games, and measuring them. Read it in this order:

- `policies` names the players, and `strategies` is how the built-in ones think.
- `play` is the compiled loop, with its random numbers from `chance`. `agents` has the players that
  are Python objects.
- `measures` says what is measured, and `statistics` how sure a figure is.
- `summary` does the work of `zadan simulate`, and `monitoring` follows claims through its games.
- `sweep` does that of `zadan sweep`, over a `grid` of variants, whose `dead_ends` it settles.
"""
