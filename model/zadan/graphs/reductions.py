"""Which reductions a game allows."""

from typing import get_args

from zadan.errors import InputError
from zadan.game.profile import Profile, to_rules
from zadan.graphs.results import Pile
from zadan.graphs.space import Space
from zadan.rules.pieces import UNLUCKY
from zadan.rules.state import Rules
from zadan.text.spelling import spelled

SMALL_DECK = 10  # cards


def spare_eggs(rules: Rules) -> int:
    """The fewest eggs in a new pile: a seat holds at most one worn and one face down.

    If this is not negative, a seat that must draw, and so wears none, always finds an egg.
    """
    return sum(rules.deck[:UNLUCKY]) - 2 * rules.players


def choose_space(players: int, profile: Profile, pile: Pile, symmetry: bool) -> Space:
    rules = to_rules(profile, players)
    choice = spelled(pile, get_args(Pile), "kind of pile")
    may_run_dry = spare_eggs(rules) < 0
    if choice == "forgotten" and may_run_dry:
        raise InputError(
            f"with {rules.players} players, a deck of fewer than {2 * rules.players} eggs may run"
            " dry, and forgetting its pile would hide that. Search it with an exact pile"
        )
    is_small = may_run_dry or sum(rules.deck) <= SMALL_DECK
    exact_pile = is_small if choice == "auto" else choice == "exact"
    return Space(rules.players, profile, exact_pile, symmetry)


def smallest_space(players: int, profile: Profile) -> Space:
    """With every reduction that is sound for the game."""
    return Space(players, profile, spare_eggs(to_rules(profile, players)) < 0, symmetry=True)
