"""Which reductions a search uses, and whether its graph can be trusted.

Each finding is confirmed by a real game, so a reduction needs its proof only to rule things out:
that is, once a search is complete. Those that a search can do without are also tried beforehand,
on a small table where proofs are quick, and left out if they fail there.
"""

from dataclasses import replace
from typing import get_args

from zadan.catalog import CLAUSE_IDS
from zadan.claims.registry import CLAIMS
from zadan.errors import InputError
from zadan.game.profile import Profile, to_rules
from zadan.graphs.bfs import Graph
from zadan.graphs.encoding import STEPS
from zadan.graphs.relations import spare_eggs
from zadan.graphs.results import PileChoice, Reduction, Stop
from zadan.graphs.space import Space
from zadan.text.spelling import spelled

SMALL_DECK = 10  # cards
_LARGEST_SET = 62  # the compiled code keeps a set in one word
SYMMETRIES = (Reduction.SEATS, Reduction.EGGS)


def can_forget_pile(players: int, profile: Profile) -> bool:
    return spare_eggs(to_rules(profile, players)) >= 0


def wanted_space(players: int, profile: Profile, pile: PileChoice, symmetry: bool) -> Space:
    """With the reductions that the options ask for, proved or not."""
    if max(len(STEPS), len(CLAUSE_IDS), len(CLAIMS)) > _LARGEST_SET:
        raise InputError(
            f"the graph search has room for {_LARGEST_SET} each of steps, clauses and built-in"
            " claims, and these rules have more. Use zadan prove"
        )
    rules = to_rules(profile, players)
    choice = spelled(pile, get_args(PileChoice), "kind of pile")
    may_run_dry = not can_forget_pile(players, profile)
    if choice == "forgotten" and may_run_dry:
        raise InputError(
            f"with {rules.players} players, a deck of fewer than {2 * rules.players} eggs may run"
            " dry, and forgetting its pile would hide that. Search it with an exact pile"
        )
    is_small = may_run_dry or sum(rules.deck) <= SMALL_DECK
    reductions = {Reduction.GUESSES, Reduction.SCORES, *(SYMMETRIES if symmetry else ())}
    if choice == "forgotten" or (choice == "auto" and not is_small):
        reductions.add(Reduction.PILE)
    return Space(rules.players, profile, frozenset(reductions))


def allowed(space: Space) -> Space:
    """Without the reductions that a search can spare, where the rules may not allow them."""
    wanted = space.reductions & {Reduction.EGGS, Reduction.GUESSES} | {Reduction.SEATS}
    failed = [each for each in sorted(wanted) if not space.small_table.rules_allow(each)]
    return replace(space.without(*failed), one_start=Reduction.SEATS not in failed)


def relied_on(graph: Graph) -> list[Reduction]:
    """The reductions that made a difference to the graph."""
    space = graph.space
    used = space.reductions | ({Reduction.SEATS} if space.one_start else set())
    if not graph.tally["has_wide_gap"]:
        used -= {Reduction.SCORES}
    return [each for each in Reduction if each in used and each != Reduction.NOTES]


def vouched_for(graph: Graph) -> tuple[Graph, tuple[Reduction, ...]]:
    """The graph, marked as stopped if it rests on reductions that are not proved, and those."""
    if graph.stopped_by:
        return graph, ()
    needed = [*relied_on(graph), *[Reduction.HISTORY] * graph.space.audits, Reduction.INDICES]
    unproved = tuple(each for each in needed if not graph.space.rules_allow(each))
    return replace(graph, stopped_by=Stop.UNPROVED) if unproved else graph, unproved
