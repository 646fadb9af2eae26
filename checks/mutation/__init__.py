"""Mutation testing: plant each small fault in the rules, and see which method notices."""
