"""`explore`: choose the reductions, search, and ask the graph every question."""

import numpy as np

from zadan.claims.registry import CLAIMS
from zadan.game.profile import RECOMMENDED, Profile
from zadan.graphs.abstraction import WIDE_GAP
from zadan.graphs.coverage import find_arrows, find_unreachable, skipped_clauses
from zadan.graphs.faults import confirm, find_breach, find_unwinnable
from zadan.graphs.loops import find_scoreless_loops
from zadan.graphs.reductions import choose_space
from zadan.graphs.results import Exploration, Limits, Pile
from zadan.graphs.search import Graph, search
from zadan.progress import Progress, silent
from zadan.rules.finish import target

USUAL_LIMITS = Limits()


def explore(
    players: int,
    profile: Profile = RECOMMENDED,
    *,
    pile: Pile = "auto",
    symmetry: bool = True,
    limits: Limits = USUAL_LIMITS,
    progress: Progress = silent,
) -> Exploration:
    """Search the state graph of a game, and report what can and cannot happen in it."""
    graph = search(choose_space(players, profile, pile, symmetry), limits, progress)
    return examine(graph, progress)


def examine(graph: Graph, progress: Progress = silent) -> Exploration:
    space = graph.space
    checked = [claim for claim in CLAIMS if space.exact_pile or not claim.counts_cards]
    questions = {
        "deadlocks": lambda: confirm(graph, graph.dead_ends),
        "unwinnable": lambda: find_unwinnable(graph),
        "scoreless_loops": lambda: find_scoreless_loops(graph),
        "claims": lambda: {claim.id: find_breach(graph, claim) for claim in checked},
        "unreachable": lambda: find_unreachable(graph),
        "arrows": lambda: find_arrows(graph),
    }
    answers = {}
    for name, answer in questions.items():
        progress("questions answered", len(answers), len(questions))
        answers[name] = answer()
    symmetries = {
        "seats": space.symmetry and space.seats_are_alike,
        "eggs": len(set(space.families)) < len(space.families),
    }
    return Exploration(
        players=space.players,
        profile=space.profile,
        exact_pile=space.exact_pile,
        merged_scores=_has_wide_gap(graph),
        symmetries=tuple(name for name, used in symmetries.items() if used),
        states=graph.size,
        transitions=len(graph.targets),
        stopped_by=graph.stopped_by,
        skipped_claims=tuple(claim.id for claim in CLAIMS if claim not in checked),
        skipped_clauses=skipped_clauses(space),
        **answers,  # type: ignore[arg-type]
    )


def _has_wide_gap(graph: Graph) -> bool:
    space = graph.space
    scores = space.field(graph.keys[space.field(graph.keys, "overtime") == 1], "scores")
    levels = np.sort(np.maximum(scores, target(space.rules)))
    return bool((np.diff(levels, prepend=target(space.rules)) >= WIDE_GAP).any())
