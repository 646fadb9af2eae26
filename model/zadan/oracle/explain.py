"""Is the engine right under other readings?"""

from collections.abc import Callable
from typing import NamedTuple

from zadan.game.profile import Profile
from zadan.oracle.readings import consistent_with
from zadan.oracle.run import Run, length_of
from zadan.records.profile_sets import EVERY_PROFILE, nearest


class Explanation(NamedTuple):
    changes: dict[str, str]
    run: Run  # the one that confirms it


def explain(failed: Run, run_until_found: Callable[[Profile], Run]) -> Explanation | None:
    """Try the nearest profile that fits every failure so far, until one passes or none is left.

    A profile is ruled out only by an answer that it cannot give. So the one that passes has the
    fewest changes, and None means that no mix of readings explains the engine.
    """
    profiles, run = EVERY_PROFILE, failed
    while True:
        before = profiles
        for finding in sorted(run.findings, key=length_of):
            profiles = consistent_with(profiles, finding.games[-1], finding.answers)
            if finding.fault.symptom or len(finding.games) > 1:
                return None  # no reading excuses a breakdown or a leak
            if not profiles:
                return None
        assert profiles != before, "a failure rules out the profile that it was found under"
        changes = nearest(profiles, failed.profile.readings)
        assert changes is not None
        run = run_until_found(failed.profile.with_readings(changes))
        if not run.findings:
            return Explanation(changes, run)
