"""The rules of 砸蛋, written once. CPython, Z3 and Numba all run this text.

Read it in this order: `pieces`, `state`, `setup`, `legal`, `round`, `smash`, `pile`, `finish`.

A rule function keeps to integers, booleans, fixed-length arrays, `if`, `for` over a fixed range,
early `return` and calls to other rule functions, and changes the state that it is handed.
"""
