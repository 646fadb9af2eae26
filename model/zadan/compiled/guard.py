"""The one guard on every use of Numba's internals.

With a release that they were not tried on, only its public interface is used. That gives the same
results, more slowly. `ZADAN_PUBLIC_NUMBA=1` asks for it with any release.
"""

import os

import numba

_TRIED_ON = ("0.68.",)
USES_INTERNALS = numba.__version__.startswith(_TRIED_ON) and not os.getenv("ZADAN_PUBLIC_NUMBA")
