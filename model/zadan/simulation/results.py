"""What the simulations find."""

from dataclasses import dataclass

from zadan.simulation.estimates import Estimate


@dataclass(frozen=True)
class Summary:
    """Of a series of games. One that is stuck or cut off counts as far as it went."""

    games: int
    moves: int  # as records count them: a deal or a swap includes its draws
    mean_moves: Estimate
    mean_rounds: Estimate
    wins: tuple[int, ...]  # by seat; a shared win counts for each winner
    win_shares: tuple[Estimate, ...]
    overtime_share: Estimate
    unopposed_share: Estimate  # of rounds
    stuck: int
    stuck_share: Estimate
    cut_off: int
    cut_off_share: Estimate


@dataclass(frozen=True)
class TableImpact:
    """What one reading does at one table, in place of the profile's own. Shares are of games."""

    players: int
    comes_up: Estimate  # another move is made, or a move has another result
    changes_winner: Estimate  # the outcome differs, though every seat is dealt the same eggs
    with_luck: Estimate  # the outcome differs, when the cards may fall differently too
    extra_rounds: Estimate
    stuck: Estimate
    cut_off: int


@dataclass(frozen=True)
class ReadingImpact:
    reading: str
    weight: Estimate  # `changes_winner` over all the tables together
    tables: tuple[TableImpact, ...]


@dataclass(frozen=True)
class QuestionImpact:
    question: str
    weight: Estimate  # of its weightiest reading
    readings: tuple[ReadingImpact, ...]


@dataclass(frozen=True)
class Baseline:
    """The games under the profile itself."""

    players: int
    rounds: Estimate
    stuck: Estimate
    cut_off: int


@dataclass(frozen=True)
class Impact:
    policy: str
    games: int  # for each reading and table
    seed: int
    baselines: tuple[Baseline, ...]
    questions: tuple[QuestionImpact, ...]  # the weightiest first
