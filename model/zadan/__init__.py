"""An executable reference model of the card game 砸蛋 (Egg Smash)."""

__version__ = "0.1.0"
