"""Whether a variant can get stuck: by its rules, and not by the luck of a sample.

A dead end lies where the whole table does one thing, such as swap until no card is left. Ordinary
players may never get there, so it is sought by swarm testing: short games in which everyone makes
one kind of move whenever they may.

One induction then proves `legal-move` for all the other variants together. If it fails they are
halved, and tried again. That work is bounded by a count of proofs, and what is left is unknown.
"""

from collections import deque
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from zadan.claims.invariants import LEMMAS
from zadan.claims.liveness import WIN_STAYS_REACHABLE
from zadan.claims.registry import EVERY_CLAIM
from zadan.claims.turns import LEGAL_MOVE
from zadan.game.lines import Record, record_of
from zadan.game.opening import Opening
from zadan.game.profile import Profile, to_rules
from zadan.game.table import Played, Table, fair_dealer
from zadan.game.words import MOVES
from zadan.prover.conjuncts import BOUNDS, conjuncts_of, with_foundations
from zadan.prover.induction import Induction, ProofContext
from zadan.prover.scope import Scope
from zadan.rules.pieces import STUCK
from zadan.simulation.strategies import RESPONSES
from zadan.verdict import Verdict

_FAVOURITES = tuple(dict.fromkeys(MOVES[move] for move, _ in RESPONSES))
_GAMES, _MOVES_A_SEAT = 40, 6  # for each favourite move
_MOST_PROOFS = 7  # for one size of table


class NeverStuck(NamedTuple):
    verdict: Verdict
    record: Record | None = None  # of a game that gets stuck


def never_stuck(profiles: Sequence[Profile], players: int) -> dict[Profile, NeverStuck]:
    found = {
        profile: NeverStuck(Verdict.REFUTED, record)
        for profile in profiles
        if (record := _stuck_game(Opening(players, profile)))
    }
    # A small deck is the likeliest to fail, so halving should soon set those apart.
    rest = [profile for profile in profiles if profile not in found]
    groups = deque([sorted(rest, key=lambda each: -sum(to_rules(each, players).deck))])
    for _ in range(_MOST_PROOFS):
        group = groups.popleft() if groups else []
        if group and _is_proved(group, players):
            found |= dict.fromkeys(group, NeverStuck(Verdict.PROVED))
        elif half := len(group) // 2:
            groups += [group[:half], group[half:]]
    return {profile: found.get(profile, NeverStuck(Verdict.UNKNOWN)) for profile in profiles}


def _stuck_game(opening: Opening) -> Record | None:
    random = Random(0)
    for favourite in _FAVOURITES * _GAMES:
        table, moves = Table(opening), list[Played]()
        while len(moves) < _MOVES_A_SEAT * opening.players and (legal := table.legal_moves()):
            move = random.choice([each for each in legal if each.kind == favourite] or legal)
            moves.append(table.play(move, fair_dealer(random)))
        if table.state.phase == STUCK:
            return record_of(opening, moves)
    return None


def _is_proved(profiles: Sequence[Profile], players: int) -> bool:
    context = ProofContext(Scope((players,), profiles[0], variants=tuple(profiles[1:])))
    # The other claims are there to lean on. One of them is slow, and no help.
    claims = with_foundations(
        each for each in (*LEMMAS, *EVERY_CLAIM) if each != WIN_STAYS_REACHABLE
    )
    failures = Induction(context, [BOUNDS, *conjuncts_of(claims)], explains=False).run().failures
    return all(each.part.claim not in (LEGAL_MOVE, BOUNDS.claim) for each in failures)
