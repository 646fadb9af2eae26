"""Running Python functions on unknowns, and asking a solver about the result.

The `executor` runs a function's `syntax` on `terms`, with records and arrays in its `memory`.
`smtlib` writes terms as text, which the `solvers` read. Nothing here knows of the game.
"""
