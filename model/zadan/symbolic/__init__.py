"""Python functions as terms, and the solvers that decide them. It knows nothing of the game."""
