"""Proofs by induction, generated from the source of the rules and the claims."""
