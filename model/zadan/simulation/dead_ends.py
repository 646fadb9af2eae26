"""Whether a variant can get stuck: by its rules, and not by the luck of a sample.

Most dead ends are met in a few games, so games are tried first. One induction then proves
`legal-move` for all the other variants together. If it fails, they are halved until the one to
blame stands alone, and the prover searches for its game. That work is bounded by a count of proofs,
and what is left over is unknown.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zadan.claims.invariants import LEMMAS
from zadan.claims.liveness import WIN_STAYS_REACHABLE
from zadan.claims.registry import EVERY_CLAIM
from zadan.claims.turns import LEGAL_MOVE
from zadan.game.lines import Record, record_of
from zadan.game.profile import Profile, to_rules
from zadan.game.table import Table
from zadan.prover.conjuncts import BOUNDS, conjuncts_of, with_foundations
from zadan.prover.induction import Induction, ProofContext
from zadan.prover.prove import prove
from zadan.prover.scope import Scope
from zadan.rules.pieces import STUCK
from zadan.simulation.play import Series, moves_in, play_batch, play_game
from zadan.simulation.policies import BuiltIn
from zadan.verdict import Verdict

_SEEKERS = (BuiltIn("random"), BuiltIn("casual"))  # the one guesses most, and the other swaps
_GAMES, _MOVES = 500, 300
_MOST_PROOFS = 10  # for one size of table


class NeverStuck(NamedTuple):
    verdict: Verdict
    record: Record | None = None  # of a game that gets stuck


def never_stuck(profiles: Sequence[Profile], players: int) -> dict[Profile, NeverStuck]:
    found = {
        profile: NeverStuck(Verdict.REFUTED, record)
        for profile in profiles
        if (record := _stuck_game(profile, players))
    }
    # A small deck is the likeliest to fail, so halving should soon set those apart.
    rest = [profile for profile in profiles if profile not in found]
    groups = [sorted(rest, key=lambda each: -sum(to_rules(each, players).deck))] if rest else []
    for _ in range(_MOST_PROOFS):
        match groups.pop(0) if groups else []:
            case [profile]:
                [outcome] = prove(Scope((players,), profile), [LEGAL_MOVE]).claims
                record = next((each.record for each in outcome.refutations), None)
                found[profile] = NeverStuck(outcome.verdict, record)
            case [_, *_] as group if _is_proved(group, players):
                found |= dict.fromkeys(group, NeverStuck(Verdict.PROVED))
            case [_, *_] as group:
                groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    return {profile: found.get(profile, NeverStuck(Verdict.UNKNOWN)) for profile in profiles}


def _stuck_game(profile: Profile, players: int) -> Record | None:
    """The shortest that is met, once it has been replayed on the plain model."""
    for policy in _SEEKERS:
        series = Series(profile, (policy,) * players, 0, _MOVES)
        games = play_batch(series, range(_GAMES))
        if len(stuck := np.flatnonzero(games["stuck"])):
            steps = play_game(series, int(stuck[games["moves"][stuck].argmin()])).steps
            table = Table(series.opening)
            moves = [table.play(move, draws) for move, draws in moves_in(steps)]
            if table.state.phase == STUCK:
                return record_of(table.opening, moves)
    return None


def _is_proved(profiles: Sequence[Profile], players: int) -> bool:
    scope = Scope((players,), profiles[0], variants=tuple(profiles[1:]))
    # The other claims are there to lean on. That one is slow, and is no help.
    claims = with_foundations(
        each for each in (*LEMMAS, *EVERY_CLAIM) if each != WIN_STAYS_REACHABLE
    )
    induction = Induction(ProofContext(scope), [BOUNDS, *conjuncts_of(claims)], explains=False)
    return all(
        each.part.claim not in (LEGAL_MOVE, BOUNDS.claim) for each in induction.run().failures
    )
