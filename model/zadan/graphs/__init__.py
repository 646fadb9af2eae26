"""State graphs: every state that a game can reach, searched with the compiled rules.

A `space` is a game seen through some `reductions`, each of which rests on one of the `facts`. Its
states are `cells`, stepped by `successors` and reduced by `abstraction`. `breadth_first` makes the
graph, and `exploration` asks it about `faults`, `loops`, `coverage` and `own_claims`. `real_games`
turns each finding into a game that replays.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from zadan.graphs.results import Exploration, Limits

if TYPE_CHECKING:
    from zadan.graphs.exploration import explore
    from zadan.graphs.network import state_graph

__all__ = ["Exploration", "Limits", "explore", "state_graph"]

_HEAVY = {"explore": "exploration", "state_graph": "network"}


def __getattr__(name: str) -> Any:
    """Numba and NetworkX load at first use, so that `zadan --help` stays quick."""
    if name not in _HEAVY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HEAVY[name]}"), name)
