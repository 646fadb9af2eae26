"""Would other readings explain every fault in a log?"""

from collections.abc import Collection, Iterator, Sequence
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

    A profile is ruled out only by a game that it cannot give, and the nearest one that is left is
    tried on the whole log. A question on which the headers differ is left as each has it.
    """
    fixed = [question for question, readings in judgement.readings.items() if len(readings) > 1]
    readings = {question: min(each) for question, each in judgement.readings.items()}
    profiles, changes = EVERY_PROFILE, dict[str, str]()
    while True:
        tried, left = replace(overrides, readings={**overrides.readings, **changes}), profiles
        for file in files:
            trial = Judgement()
            for judged in judge_logs([file], tried, trial, keep_going=True, verdicts_only=True):
                progress("lines judged under other readings", judged.number)
                if judged.fault:
                    break
            if trial.last and trial.last.fault:
                left = _fitting(profiles, file, trial.last, fixed)
                assert left != profiles, "a fault rules out the profile that it was found under"
                break
            if changes and any(error.is_past_limit for error in trial.errors):
                return None
        else:
            return changes or None
        if (nearer := nearest(left, readings)) is None:
            return None
        profiles, changes = left, nearer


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
