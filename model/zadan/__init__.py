"""An executable reference model of the card game 砸蛋 (Egg Smash).

The public API is what `__all__` lists, here and in the subpackages that have one.
"""

from zadan.api import Game, read_records, write_records
from zadan.errors import IllegalMove, InputError, Misdeal, Mismatch, RuleError, ZadanError
from zadan.game.move import Move
from zadan.game.profile import Profile
from zadan.game.profile_file import load_profile
from zadan.game.snapshot import GameState, View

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
    "read_records",
    "write_records",
]
