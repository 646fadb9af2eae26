"""The rules under Numba: the same functions, with their state in NumPy records."""
