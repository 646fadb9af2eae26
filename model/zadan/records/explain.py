"""Would other readings explain the faults in a log?

The search goes by counterexample. It starts with every profile, and plays a faulty game under all
of them at once, which leaves those that the game fits. The nearest of these is tried on the whole
log. Either it has no fault there, or the game that it fails on rules out more profiles.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from zadan.catalog import QUESTIONS
from zadan.errors import InputError
from zadan.game.profile import Overrides
from zadan.progress import Progress, silent
from zadan.records.games import Sorted
from zadan.records.open_readings import (
    EVERY_PROFILE,
    FittingProfiles,
    ProfileSet,
    by_reading,
    nearest,
)
from zadan.records.reader import LogFile
from zadan.records.referee import Judged, Referee
from zadan.records.replay import Judgement, judge
from zadan.records.source import GameLabel, PastLimit, SourceLine
from zadan.rules.state import Rules

Changes = dict[str, str]
_Log = Callable[[], Iterable[Sorted]]  # reads it anew

# The commonest slip in notes, a deal that is listed by seat, comes to the same as this reading.
BY_SEAT: Changes = {"deal-order": "from-seat-0"}
_MOST_EXPLANATIONS = 4  # that are equally near


def explain_faults(
    files: Sequence[LogFile],
    overrides: Overrides,
    judgement: Judgement,
    progress: Progress = silent,
) -> list[Changes]:
    """The fewest changes of reading under which no game has a fault, in each way that was found."""
    return _explain(partial(_lines, files), overrides, judgement, (), None, progress)


def explain_first_fault(
    files: Sequence[LogFile],
    overrides: Overrides,
    judgement: Judgement,
    progress: Progress = silent,
) -> list[Changes]:
    """As `explain_faults`, for the lines up to the first fault, and if it can be, for its game."""
    faulty = judgement.last
    assert faulty and faulty.fault

    def so_far() -> Iterator[Sorted]:
        return islice(_lines(files), judgement.lines)

    def with_the_rest_of_its_game() -> Iterator[Sorted]:
        yield from islice(lines := _lines(files), judgement.lines)
        yield from _of_game(faulty.game, lines)

    # With unnoted cards each try is slow, so only the deal and the clause at fault are questioned.
    likely = ("deal", faulty.fault.clause)
    fixed = [id for id, each in QUESTIONS.items() if faulty.possible and each.clause not in likely]
    for log in [with_the_rest_of_its_game] * bool(judgement.not_judged) + [so_far]:
        if found := _explain(log, overrides, judgement, fixed, faulty, progress):
            return found
    return []


def _lines(files: Sequence[LogFile]) -> Iterator[Sorted]:
    return chain.from_iterable(file.lines() for file in files)


def _of_game(wanted: GameLabel, lines: Iterable[Sorted]) -> Iterator[Sorted]:
    """Its lines, up to the one that cannot be read."""
    found = None
    for game, source in lines:
        if (game.file, game.number) == (wanted.file, wanted.number):
            if source.error:
                return
            yield (found := game), source
        elif found and found.is_closed:
            return


def _explain(
    log: _Log,
    overrides: Overrides,
    judgement: Judgement,
    fixed: Collection[str],
    faulty: Judged | None,
    progress: Progress,
) -> list[Changes]:
    """Of the questions on which the headers differ, it tries to override none, one, or all."""
    taken = {id: {each.readings[id] for each in judgement.profiles} for id in QUESTIONS}
    varied = tuple(id for id in QUESTIONS if len(taken[id]) > 1)
    found: list[Changes] = []
    for overridden in dict.fromkeys([(), *((id,) for id in varied), varied]):
        readings = {id: min(each) for id, each in taken.items() if id not in overridden}
        search = _Search(log, overrides, {*varied, *fixed}.difference(overridden), progress)
        if faulty:
            search.rule_out_by(faulty)
        found += islice(search.explanations(readings), _MOST_EXPLANATIONS)
    fewest = [each for each in found if len(each) == min(map(len, found))]
    return sorted(fewest, key=lambda changes: not BY_SEAT.items() <= changes.items())


class _Search:
    def __init__(
        self, log: _Log, overrides: Overrides, fixed: Collection[str], progress: Progress
    ) -> None:
        self.log, self.overrides, self.fixed, self.progress = log, overrides, fixed, progress
        self.profiles = EVERY_PROFILE  # that no game has ruled out

    def explanations(self, readings: Mapping[str, str]) -> Iterator[Changes]:
        """Those that take the fewest changes, each confirmed by judging the log again."""
        fewest = len(QUESTIONS)
        while (changes := nearest(self.profiles, readings)) is not None and len(changes) <= fewest:
            trial = self._judged_under(changes)
            if trial.last and trial.last.fault:
                before = self.profiles
                self.rule_out_by(trial.last)
                assert self.profiles != before, "a fault rules out the profile it was found under"
            elif not changes or any(error.is_past_limit for error in trial.errors):
                return
            else:
                yield changes
                fewest = len(changes)
                self.profiles &= ~_profiles_with(changes)

    def _judged_under(self, changes: Changes) -> Judgement:
        tried = replace(self.overrides, readings={**self.overrides.readings, **changes})
        for judged in judge(self.log(), tried, trial := Judgement(), keep_going=True):
            self.progress("lines judged under other readings", trial.lines)
            if judged.fault:
                break
        return trial

    def rule_out_by(self, faulty: Judged) -> None:
        """Leaves the profiles under which this game has no fault, as far as it can be read."""
        opening = faulty.table.opening
        start = Referee(opening)
        fitting = FittingProfiles(self.profiles, opening.rules, start, Referee.position, self.fixed)
        for game, source in _of_game(faulty.game, self.log()):
            fitting.keep(partial(_after_line, game, source))
            self.progress("lines judged under other readings", source.number)
            if not fitting.profiles:
                break
        self.profiles = fitting.profiles


def _profiles_with(readings: Changes) -> ProfileSet:
    profiles = EVERY_PROFILE
    for id, reading in readings.items():
        profiles &= by_reading()[id][QUESTIONS[id].reading_ids.index(reading)]
    return profiles


def _after_line(
    game: GameLabel, source: SourceLine, before: Referee, rules: Rules
) -> Referee | None:
    after = before.under(rules)
    try:
        return None if after.judge(game, source)[-1].fault else after
    except PastLimit:
        return None
    except InputError:
        after.is_abandoned = True
        return after
