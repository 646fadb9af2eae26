"""Searching seeded random games for a short, plain one on which two profiles part ways."""

from itertools import cycle, islice
from random import Random

from zadan.ambiguity.divergence import Parting, Twins
from zadan.ambiguity.simplifying import NATURAL_TABLE, effort_of, simplified
from zadan.ambiguity.wandering import random_opening, wander
from zadan.game.profile import Profile
from zadan.rules.pieces import MOST_SEATS

MOST_GAMES = 10_000
_FURTHER_GAMES_A_MOVE = 50  # the longer the first find, the more there is to gain
_MOST_MOVES = 24
_TABLES = (3, 3, 4, 4, MOST_SEATS)  # the full table empties the pile soonest


def search_parting(profile: Profile, other: Profile) -> Parting | None:
    """None if `MOST_GAMES` random games show no difference, which is no proof that none exists."""
    random = Random(0)

    def new_game(players: int) -> Twins:
        return Twins(random_opening(profile, players, random), other)

    tables = islice(cycle(_TABLES), MOST_GAMES)
    games = (wander(new_game(players), random, _MOST_MOVES) for players in tables)
    best = next(filter(None, games), None)
    if best is None:
        return None
    best = simplified(best, other)
    for attempt in range(_FURTHER_GAMES_A_MOVE * len(best.moves)):
        players = MOST_SEATS if best.opening.players == MOST_SEATS else NATURAL_TABLE
        twins = new_game(players) if attempt % 3 else _start_of(best, other, random)
        found = wander(twins, random, len(best.moves) + 1)
        # Only a gain in length or in plain moves is worth simplifying anew.
        if found and effort_of(found)[:2] < effort_of(best)[:2]:
            best = simplified(found, other)
    return best


def _start_of(parting: Parting, other: Profile, random: Random) -> Twins:
    """Some of the game's first moves, so that another ending can be tried."""
    twins = Twins(parting.opening, other)
    for played in parting.moves[: random.randrange(len(parting.moves))]:
        twins.play(played.move, played.draws)
    return twins
