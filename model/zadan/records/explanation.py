"""Would other readings explain every fault in a log?"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from zadan.errors import InputError
from zadan.game.profile import Overrides
from zadan.progress import Progress, silent
from zadan.records.games import sort_lines
from zadan.records.judged import Judged
from zadan.records.logs import LogFile, judge_logs
from zadan.records.open_readings import FittingProfiles
from zadan.records.profile_sets import EVERY_PROFILE, ProfileSet, nearest
from zadan.records.referee import Referee
from zadan.records.results import Judgement
from zadan.records.source import GameLabel, PastLimit, SourceLine
from zadan.rules.state import Rules


def explain_faults(
    files: Sequence[LogFile],
    overrides: Overrides,
    judgement: Judgement,
    progress: Progress = silent,
) -> dict[str, str] | None:
    """The fewest changes of reading under which no game has a fault.

    Of the questions on which the headers differ, it tries to override none, one, or all.
    """
    varied = tuple(question for question, each in judgement.readings.items() if len(each) > 1)
    found = []
    for overridden in dict.fromkeys([(), *((question,) for question in varied), varied]):
        readings = {q: min(each) for q, each in judgement.readings.items() if q not in overridden}
        fixed = set(varied).difference(overridden)
        if changes := _search(files, overrides, readings, fixed, progress):
            found.append(changes)
    return min(found, key=len, default=None)


def _search(
    files: Sequence[LogFile],
    overrides: Overrides,
    readings: Mapping[str, str],
    fixed: Collection[str],
    progress: Progress,
) -> dict[str, str] | None:
    """Only a game that it cannot give rules a profile out. The nearest left is tried on all."""
    profiles = EVERY_PROFILE
    while (changes := nearest(profiles, readings)) is not None:
        tried = replace(overrides, readings={**overrides.readings, **changes})
        for file in files:
            trial = Judgement()
            for judged in judge_logs([file], tried, trial, keep_going=True, verdicts_only=True):
                progress("lines judged under other readings", judged.number)
                if judged.fault:
                    break
            if trial.last and trial.last.fault:
                before, profiles = profiles, _fitting(profiles, file, trial.last, fixed)
                assert profiles != before, "a fault rules out the profile that it was found under"
                break
            if changes and any(error.is_past_limit for error in trial.errors):
                return None
        else:
            return changes
    return None


def _fitting(
    profiles: ProfileSet, file: LogFile, faulty: Judged, fixed: Collection[str]
) -> ProfileSet:
    """Those under which this game has no fault, as far as it can be read."""
    opening = faulty.table.opening
    fitting = FittingProfiles(profiles, opening.rules, Referee(opening), Referee.position, fixed)
    for source in _lines_of(file, faulty.game.number):
        fitting.keep(partial(_after_line, faulty.game, source))
        if not fitting.profiles:
            break
    return fitting.profiles


def _after_line(
    game: GameLabel, source: SourceLine, referee: Referee, rules: Rules
) -> Referee | None:
    after = referee.under(rules)
    try:
        return None if after.judge(game, source).fault else after
    except PastLimit:
        return None
    except InputError:
        after.is_abandoned = True
        return after


def _lines_of(file: LogFile, number: int) -> Iterator[SourceLine]:
    wanted = None
    for game, source in sort_lines(file.lines(), file.name):
        if game.number == number:
            if source.error:
                return
            wanted = game
            yield source
        elif wanted and wanted.is_closed:
            return
