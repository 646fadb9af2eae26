"""What the search takes the fields of a state to be. Each is then checked, or proved."""

from zadan.layout import Field
from zadan.rules.pieces import DRAWING, KINDS, NO_CARD, NOBODY, UNLUCKY
from zadan.rules.state import Rules

# The cards that matter only because they will be drawn some day.
PILE_FIELDS = ("pile", "used", "face_down", "revealed", "unlucky")


def range_of(field: Field, index: int, rules: Rules) -> tuple[int, int]:
    """The least and the most that a cell is given room for. Scores need more."""
    if field.type is bool:
        return 0, 1
    if field.holds is None:
        return 0, rules.deck[index] if field.indexed_by == "kind" else rules.players
    named = {"seat": (NOBODY, rules.players - 1), "card": (NO_CARD, KINDS - 1)}
    return named.get(field.holds, (0, DRAWING))  # a phase or a move


def spare_eggs(rules: Rules) -> int:
    """The fewest eggs in a new pile: a seat holds at most one worn and one face down.

    If this is not negative, a seat that must draw, and so wears none, always finds an egg.
    """
    return sum(rules.deck[:UNLUCKY]) - 2 * rules.players
