"""Proofs by induction, generated from the source of the rules and the claims.

`executor` turns that source into `terms`, `obligations` says what must hold of them, `induction`
has a solver check it, `search` looks for a game where that fails, and `proof` gives the verdicts.
"""
