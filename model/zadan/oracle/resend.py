"""Sending a transcript's games to an engine again, to see whether they fail."""

from collections.abc import Iterator
from itertools import groupby

from zadan.oracle.discrepancies import Discrepancy
from zadan.oracle.leaks.twin_games import TwinJudge
from zadan.oracle.plan.twins import secret_between
from zadan.oracle.schedule import Schedule
from zadan.oracle.session import Session
from zadan.oracle.transcript import Transcript


def resend(session: Session, transcript: Transcript, twins: TwinJudge) -> Iterator[Discrepancy]:
    """The last two games may be twins. A breakdown ends them all."""
    games = transcript.games
    has_twins = len(games) > 1 and not session.features.deals
    secret = secret_between(games[-2], games[-1]) if has_twins else None
    if secret and transcript.only((len(games) - 2, len(games) - 1)).is_interleaved:
        secret = None
    sittings = [session.sitting(game) for game in games]
    order = [at for at in transcript.order if not secret or at < len(games) - 2]
    turns = [(at, len([*requests])) for at, requests in groupby(order)]
    last_turns = {at: turn for turn, (at, _) in enumerate(turns)}
    for turn, (at, requests) in enumerate(turns):
        # With other cards a game may take more requests, so its last turn has all that are left.
        found = session.play(sittings[at], None if turn == last_turns[at] else requests)
        if found:
            yield found
            if found.broke_down:
                return
    if secret:
        trial = twins.trial(sittings[-2], [(sittings[-1], secret)])
        yield from Schedule(session, iter([trial])).play()
