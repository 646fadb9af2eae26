"""What is claimed of the rules, written once. Hypothesis, Z3 and the graph search check this text.

Claims keep to the same subset of Python as the rules. They judge by a `History` of their own, kept
from the moves, and not by the flags that the rules set.
"""

from zadan.claims.claim import Claim
from zadan.claims.history import History, Step
from zadan.rules.state import Rules, State

__all__ = ["Claim", "History", "Rules", "State", "Step"]
