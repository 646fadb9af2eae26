"""Testing other engines against the model, and being one.

`generate` makes the games, with `steering` and `probes`, and `coverage` says which situations they
must meet. The `runner` plays them over one of the `transports`, the `judge` checks each answer, and
`leaks` and `shuffle` test what no single answer shows. Of what a `run` finds, `explain` asks which
readings would fit, and `shrink` makes short records. `conformance` puts these together.
"""

from typing import TYPE_CHECKING, Any

from zadan.oracle.protocol import Engine
from zadan.oracle.results import Conformance, Failure

if TYPE_CHECKING:
    from zadan.oracle.conformance import conform

__all__ = ["Conformance", "Engine", "Failure", "conform"]


def __getattr__(name: str) -> Any:
    """`conform` is loaded on first use, so that `zadan serve` starts without it."""
    if name != "conform":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from zadan.oracle.conformance import conform

    return conform
