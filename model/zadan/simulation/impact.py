"""What each open question does to play, and which matter most."""

from collections.abc import Sequence
from concurrent.futures import Executor

from zadan.catalog import QUESTIONS
from zadan.game.profile import Profile
from zadan.progress import Progress, silent
from zadan.simulation.batch import Series, batches
from zadan.simulation.estimates import Sample, add_samples, mean, share
from zadan.simulation.pairs import Change, Measure, changes_to, sample_twins
from zadan.simulation.results import Baseline, Impact, QuestionImpact, ReadingImpact, TableImpact
from zadan.workers import stream

# Not the counter: a scripted twin's pile is rigged, and would mislead it.
POLICY = "sensible"

# The work is bounded in moves, not in seconds, so that every machine gets the same figures.
_MOVES_IN_ALL = 125_000_000
_TRIAL_GAMES = 10
_MOST_GAMES = 10_000
_TASKS_A_TABLE = 20
_TASK = "paired games"

Sums = dict[Measure, Sample]


def measure_impact(
    profile: Profile,
    executor: Executor | None = None,
    progress: Progress = silent,
    *,
    games: int | None = None,
    seed: int = 0,
    player_counts: Sequence[int] = (3, 5, 9),
) -> Impact:
    """Compare each other reading with the profile's. The result does not depend on the executor."""
    tables = [Series(profile, (POLICY,) * players, seed) for players in player_counts]
    progress(_TASK, 0)
    games = games or _affordable_games(tables)
    size = min(games // _TASKS_A_TABLE + _TRIAL_GAMES, _MOST_GAMES // _TASKS_A_TABLE)
    tasks = [(series, numbers) for series in tables for numbers in batches(games, size)]

    sums: Sums = {}
    done = 0
    for (_, numbers), samples in zip(tasks, stream(executor, _sample, tasks), strict=True):
        add_samples(sums, samples)
        done += len(numbers)
        progress(_TASK, done, games * len(tables))

    questions = [_question_impact(sums, profile, each, player_counts) for each in QUESTIONS]
    return Impact(
        policy=POLICY,
        games=games,
        seed=seed,
        baselines=tuple(_baseline(sums, players) for players in player_counts),
        questions=tuple(sorted(questions, key=lambda question: -question.weight.value)),
    )


def _sample(task: tuple[Series, range]) -> Sums:
    return sample_twins(*task)


def _affordable_games(tables: Sequence[Series]) -> int:
    """House rules can make games a hundred times as long, so try a few first."""
    moves = sum(
        sample.total
        for series in tables
        for measure, sample in sample_twins(series, range(_TRIAL_GAMES)).items()
        if measure.name == "moves_played"
    )
    games = min(max(_MOVES_IN_ALL * _TRIAL_GAMES // moves, _TRIAL_GAMES), _MOST_GAMES)
    return round(games, 1 - len(str(games)))  # to one significant digit


def _baseline(sums: Sums, players: int) -> Baseline:
    def sample(name: str) -> Sample:
        return sums[Measure(players, None, name)]

    return Baseline(
        players, mean(sample("rounds")), share(sample("stuck")), sample("cut_off").total
    )


def _question_impact(
    sums: Sums, profile: Profile, question: str, player_counts: Sequence[int]
) -> QuestionImpact:
    readings = tuple(
        _reading_impact(sums, change, player_counts)
        for change in changes_to(profile)
        if change.question == question
    )
    weight = max((reading.weight for reading in readings), key=lambda weight: weight.value)
    return QuestionImpact(question, weight, readings)


def _reading_impact(sums: Sums, change: Change, player_counts: Sequence[int]) -> ReadingImpact:
    changed = [sums[Measure(players, change, "changes_winner")] for players in player_counts]
    tables = tuple(_table_impact(sums, change, players) for players in player_counts)
    return ReadingImpact(change.reading, share(sum(changed, Sample())), tables)


def _table_impact(sums: Sums, change: Change, players: int) -> TableImpact:
    def sample(name: str) -> Sample:
        return sums[Measure(players, change, name)]

    return TableImpact(
        players=players,
        comes_up=share(sample("comes_up")),
        changes_winner=share(sample("changes_winner")),
        with_luck=share(sample("with_luck")),
        extra_rounds=mean(sample("extra_rounds")),
        stuck=share(sample("stuck")),
        cut_off=sample("cut_off").total,
    )
