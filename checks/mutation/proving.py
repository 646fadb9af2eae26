"""What `zadan prove` says of the rules that this process imports: a line of JSON for each verdict.

It calls what the command calls, with the same budgets and the same cache. The only saving is the
reader's: it may stop this process as soon as it has seen enough.
"""

import json
import sys
from functools import partial

from zadan.catalog import QUESTIONS
from zadan.claims.registry import EVERY_CLAIM
from zadan.errors import InputError
from zadan.game.profile import RECOMMENDED
from zadan.game.profile_file import load_overrides
from zadan.prover.prove import prove
from zadan.prover.results import Outcome
from zadan.prover.scope import Scope


def _print(run: str, outcome: Outcome) -> None:
    line = {
        "run": run,
        "claim": outcome.id,
        "refuted_under": [dict(game.readings) for game in outcome.refutations],
        "games_under": [dict(game.opening.profile.readings) for game in outcome.refutations],
        "unknown_under": [dict(each.readings) for each in outcome.doubts],
    }
    print(json.dumps(line), flush=True)


def main(runs: list[str]) -> None:
    """Each run is some options of `zadan prove`, as `--players=2,3 --all-readings`."""
    for run in runs:
        options = [word.partition("=")[::2] for word in run.split()]
        players, house, only = (
            [value for name, value in options if name == wanted]
            for wanted in ("--players", "--house", "--only")
        )
        scope = Scope(
            tuple(map(int, players[0].split(","))),
            load_overrides(None, (), house).over(RECOMMENDED),
            tuple(QUESTIONS) if "--all-readings" in run else (),
        )
        claims = [claim for claim in EVERY_CLAIM if claim.id in only or not only]
        prove(scope, claims, on_verdict=partial(_print, run))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
