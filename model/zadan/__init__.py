"""An executable reference model of the card game 砸蛋 (Egg Smash).

The public API is what `__all__` lists, here and in the subpackages that have one.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from zadan.errors import IllegalMove, InputError, Misdeal, Mismatch, RuleError, ZadanError

if TYPE_CHECKING:
    from zadan.api import Game, read_records, write_records
    from zadan.game.move import Move
    from zadan.game.profile import Profile
    from zadan.game.profile_file import load_profile
    from zadan.game.views import GameState, View
    from zadan.simulation.agents import policy

__version__ = "0.1.0"
__all__ = [
    "Game",
    "GameState",
    "IllegalMove",
    "InputError",
    "Misdeal",
    "Mismatch",
    "Move",
    "Profile",
    "RuleError",
    "View",
    "ZadanError",
    "load_profile",
    "policy",
    "read_records",
    "write_records",
]


def __getattr__(name: str) -> Any:
    """The rules load at first use, so that the command can report a slip in one that was edited."""
    if name not in __all__:
        raise AttributeError(f"module 'zadan' has no attribute {name!r}")
    module = "zadan.simulation.agents" if name == "policy" else "zadan.api"  # that loads Numba
    globals()[name] = getattr(import_module(module), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
