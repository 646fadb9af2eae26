"""The policies' names. The compiled code knows each by its place in the list."""

from collections.abc import Sequence

from zadan.errors import InputError
from zadan.text.spelling import spelled

POLICIES = ("random", "sensible", "counter", "casual")
RANDOM, SENSIBLE, COUNTER, CASUAL = range(len(POLICIES))


def seat_policies(names: Sequence[str], players: int) -> tuple[str, ...]:
    """One policy for each seat, from one name for all or from one name a seat."""
    policies = tuple(spelled(name, POLICIES, "policy") for name in names)
    if len(policies) == 1:
        return policies * players
    if len(policies) != players:
        raise InputError(
            f"{len(policies)} policies do not fit {players} players:"
            " name one for all, or one for each seat"
        )
    return policies
