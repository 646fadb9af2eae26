"""The games that an engine is put through.

They are no list of known bugs. `situations` names what a rule might depend on, and each game is
steered towards the situations that have been seen least.
"""
