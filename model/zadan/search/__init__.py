"""Finding a game and shrinking it, for every tool. A tool brings only its goal and its size.

Searches are seeded, and count work and never time, so a result depends on the inputs alone.
"""
