"""What a designer asks about a game, as one number from each game played."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zadan.game.profile import Profile
from zadan.simulation.play import Outcomes, Series, play_batch

LENGTHS = ("rounds", "moves")
SHARES_OF_GAMES = ("first_seat_wins", "skill_edge", "overtime", "shared_wins", "stuck", "cut_off")
SHARES_OF_ROUNDS = ("right_guesses", "unopposed")
MEASURES = (*LENGTHS, *SHARES_OF_GAMES, *SHARES_OF_ROUNDS)

# The policies that are measured, each with the one against which its skill is tried.
WEAKER = {"sensible": "casual", "counter": "sensible"}

Measured = NDArray[np.float64]  # the last three axes: policy, measure and game


class Batch(NamedTuple):
    profile: Profile
    players: int
    seed: int
    games: int  # for each policy


def measure(batch: Batch) -> Measured:
    return np.array([_measure(batch, policy)[0] for policy in WEAKER], np.float64)


def moves_a_game(batches: Sequence[Batch]) -> int:
    """What one more game in each of the batches would cost, going by these."""
    return sum(_measure(batch, policy)[1] // batch.games for batch in batches for policy in WEAKER)


def _measure(batch: Batch, policy: str) -> tuple[list[NDArray[np.generic]], int]:
    """A row for each measure, and the moves that were played for them."""
    games = play_batch(
        Series(batch.profile, (policy,) * batch.players, batch.seed), range(batch.games)
    )
    skill_edge, mixed_moves = _skill_edge(batch, policy)
    rows = {name: games[name] for name in (*LENGTHS, "overtime", "stuck", "cut_off")}
    rows |= {name: games[name] / games["rounds"] for name in SHARES_OF_ROUNDS}
    rows |= {
        "first_seat_wins": _part_of_the_win(games, 0),
        "skill_edge": skill_edge,
        "shared_wins": _winners(games) > 1,
    }
    return [rows[name] for name in MEASURES], int(games["moves"].sum()) + mixed_moves


def _skill_edge(batch: Batch, policy: str) -> tuple[NDArray[np.float64], int]:
    """One player has the policy, among weaker ones. It sits in each seat in turn."""
    wins, moves = np.zeros(batch.games, np.float64), 0
    for seat in range(batch.players):
        policies = [WEAKER[policy]] * batch.players
        policies[seat] = policy
        numbers = range(seat, batch.games, batch.players)
        games = play_batch(Series(batch.profile, tuple(policies), batch.seed), numbers)
        wins[seat :: batch.players] = _part_of_the_win(games, seat)
        moves += int(games["moves"].sum())
    return wins, moves


def _winners(games: Outcomes) -> NDArray[np.int64]:
    return np.asarray(games["winners"].sum(axis=1, dtype=np.int64))


def _part_of_the_win(games: Outcomes, seat: int) -> NDArray[np.float64]:
    return np.asarray(games["winners"][:, seat] / np.maximum(_winners(games), 1), np.float64)
