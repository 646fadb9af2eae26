"""Explicit-state model checking: every state that a game can reach, by the compiled rules.

Each module uses only those before it:

- `results`: what a search is asked, and what it answers.
- `encoding`, `state_set`: a state as a packed key, and the set of the keys that have been seen.
- `abstraction`, `successors`: the compiled step, and the reduction of the state that it leads to.
- `relations`, `facts`: what each reduction assumes of the rules, and Z3's proof of it.
- `space`: one game under a choice of reductions. `bfs` searches it, and `reductions` chooses them.
- `distances`, `traces`: from a state of the graph back to a shortest real game.
- `analyses`, `claim_space`: deadlocks, loops, coverage and claims.
- `exploration`, `network`: `explore` from end to end, and the graph in NetworkX.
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
