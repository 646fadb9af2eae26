"""Is the engine right under other readings?"""

from collections.abc import Callable
from typing import NamedTuple

from zadan.game.profile import Profile
from zadan.oracle.discrepancies import length_of
from zadan.oracle.readings import consistent_with
from zadan.oracle.run import Run
from zadan.records.profile_sets import EVERY_PROFILE, nearest


class Explanation(NamedTuple):
    changes: dict[str, str]
    run: Run  # the one that confirms it


def explain(failed: Run, run_until_found: Callable[[Profile], Run]) -> Explanation | None:
    """Try the nearest profile that fits every failure so far, until one passes or none is left.

    A profile is ruled out only by an answer that it cannot give. So the one that passes has the
    fewest changes, and None means that no mix of readings explains the engine, or that the user's
    time limit was reached.
    """
    profiles, run, changes = EVERY_PROFILE, failed, dict[str, str]()
    while run.discrepancies:
        for found in sorted(run.discrepancies, key=length_of):
            if found.fault.symptom or len(found.games) > 1:
                return None  # no reading excuses a breakdown or a leak
            profiles = consistent_with(profiles, found.games[-1], found.answers)
        other = nearest(profiles, failed.profile.readings)
        if other is None or other == changes:
            return None
        changes, run = other, run_until_found(failed.profile.with_readings(other))
    return None if run.session.patience.ran_out else Explanation(changes, run)
