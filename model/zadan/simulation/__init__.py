"""Many games at compiled speed: `simulate` describes them, and `impact` compares readings.

Compiled: `chance`, `dealer`, `policies`, `tactics`, `fingerprint` and `play`, which `batch` calls.
"""
