"""`explore`: choose the reductions, search, and ask the graph every question."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from zadan.claims.registry import CLAIMS
from zadan.game.profile import RECOMMENDED, Profile
from zadan.graphs.abstraction import WIDE_GAP
from zadan.graphs.breadth_first import Graph, Watch, breadth_first, find_dead_ends, search
from zadan.graphs.cells import Keys
from zadan.graphs.coverage import find_arrows, find_unreachable, skipped_clauses
from zadan.graphs.faults import confirm, find_breach, find_unwinnable
from zadan.graphs.loops import find_scoreless_loops
from zadan.graphs.reductions import choose_space
from zadan.graphs.results import Conclusion, Exploration, Limits, Pile, Verdict
from zadan.graphs.space import Space
from zadan.graphs.state_set import StateSet
from zadan.progress import Progress, silent
from zadan.rules import reading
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
    questions: dict[str, Callable[[], Any]] = {
        "deadlocks": lambda: confirm(graph, graph.dead_ends),
        "unwinnable": lambda: find_unwinnable(graph),
        "scoreless_loops": lambda: find_scoreless_loops(graph),
        "claims": lambda: {claim.id: find_breach(graph, claim) for claim in checked},
        "unreachable": lambda: find_unreachable(graph),
        "arrows": lambda: find_arrows(graph),
    }
    answers: dict[str, Any] = {}
    for name, answer in questions.items():
        progress("questions answered", len(answers), len(questions))
        answers[name] = answer()
    return _exploration(
        space,
        graph.keys,
        transitions=len(graph.targets),
        stopped_by=graph.stopped_by,
        skipped_claims=tuple(claim.id for claim in CLAIMS if claim not in checked),
        skipped_clauses=skipped_clauses(space),
        **answers,
    )


def find_deadlocks(space: Space, limits: Limits, progress: Progress = silent) -> Exploration:
    """Keeps no edges and checks no claims, so it goes several times as far in the same memory."""
    space = replace(space, audits=False)
    states, watch = StateSet(space.words), Watch(limits)
    searched = transitions = dead_ends = enough_for_a_game = 0
    for edges, _ in breadth_first(space, states):
        dead_ends += len(find_dead_ends(space, states.keys[searched:], edges.ends))
        if dead_ends and not enough_for_a_game:
            enough_for_a_game = len(states)
        searched += len(edges.ends)
        transitions += len(edges.labels)
        progress("states searched", searched)
        if stopped_by := watch.reason_to_stop(len(states), searched, states.bytes_to_grow):
            break

    deadlocks = Conclusion(Verdict.UNKNOWN if stopped_by else Verdict.NONE)
    keys = states.keys[: watch.most_states]
    result = _exploration(
        space, keys, transitions=transitions, stopped_by=stopped_by, deadlocks=deadlocks
    )
    if not dead_ends:
        return result
    del states, keys  # a game needs edges, so search again, as far as the first dead end
    graph = search(space, limits._replace(states=enough_for_a_game))
    return replace(result, deadlocks=replace(confirm(graph, graph.dead_ends), count=dead_ends))


def _exploration(space: Space, keys: Keys, **answers: Any) -> Exploration:
    symmetries = {
        "seats": space.symmetry and space.seats_are_alike,
        "eggs": len(set(space.families)) < len(space.families),
    }
    return Exploration(
        players=space.players,
        profile=space.profile,
        exact_pile=space.exact_pile,
        merged_scores=_has_wide_gap(space, keys),
        symmetries=tuple(name for name, used in symmetries.items() if used),
        states=len(keys),
        **answers,
    )


def _has_wide_gap(space: Space, keys: Keys) -> bool:
    if space.rules.tie == reading.SHARED_WIN:
        return False
    scores = space.field(keys[space.field(keys, "overtime") == 1], "scores")
    levels = np.sort(np.maximum(scores, target(space.rules)))
    return bool((np.diff(levels, prepend=target(space.rules)) >= WIDE_GAP).any())
