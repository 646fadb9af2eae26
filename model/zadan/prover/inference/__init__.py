"""Inferring the invariants that make a claim inductive. None of this needs to be trusted."""
