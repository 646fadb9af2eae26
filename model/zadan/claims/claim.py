"""The form of a claim."""

from collections.abc import Callable
from dataclasses import dataclass

from zadan.claims.history import History, Step
from zadan.rules.state import Rules, State

# (game, rules, history)
StatePart = Callable[[State, Rules, History], bool]
# (before, step, after, rules, history), where the history includes the step
StepPart = Callable[[State, Step, State, Rules, History], bool]


@dataclass(frozen=True)
class Claim:
    """Each part is a function, whose name and docstring say what failed."""

    id: str
    always: tuple[StatePart, ...] = ()  # true in every state that a game reaches
    each_step: tuple[StepPart, ...] = ()  # true of every legal step from such a state
    counts_cards: bool = False  # so it means nothing in a graph that forgets the pile
