"""Playing the rules in CPython, with names in place of numbers."""
