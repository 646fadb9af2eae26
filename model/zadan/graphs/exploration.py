"""`explore`, from end to end.

It chooses the reductions, searches, has the reductions proved if the search was complete, and asks
the graph every question. The built-in claims are checked during that one search. A claim that may
see through a reduction, and each claim of the user's, gets a search of its own.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from zadan.claims.claim import Claim
from zadan.claims.registry import CLAIMS
from zadan.errors import InputError
from zadan.game.profile import RECOMMENDED, Profile
from zadan.graphs.analyses import (
    find_arrows,
    find_breach,
    find_deadlock,
    find_scoreless_loops,
    find_unreachable,
    find_unwinnable,
    none_found,
    shown_by,
    skipped_clauses,
)
from zadan.graphs.bfs import Graph, search
from zadan.graphs.encoding import fields_at
from zadan.graphs.reductions import SYMMETRIES, allowed, relied_on, vouched_for, wanted_space
from zadan.graphs.results import Conclusion, Exploration, Limits, PileChoice, Reduction
from zadan.graphs.space import Space
from zadan.progress import Progress, silent
from zadan.resources import default_jobs
from zadan.text.values import whole_number
from zadan.verdict import Verdict

USUAL_LIMITS = Limits()
_STATES_FOR_A_GAME = 20_000


def explore(
    players: int,
    profile: Profile = RECOMMENDED,
    *,
    pile: PileChoice = "auto",
    symmetry: bool = True,
    limits: Limits = USUAL_LIMITS,
    progress: Progress = silent,
    claims: Sequence[Claim] = (),
    deadlocks_only: bool = False,
    jobs: int | None = None,
) -> Exploration:
    """Search the state graph of a game, and report what can and cannot happen in it.

    `claims` are checked beside the built-in ones. `jobs` threads give the same result as one.
    """
    wanted = wanted_space(players, profile, pile, symmetry)
    return explore_space(wanted, limits, progress, claims, deadlocks_only, jobs)[0]


def explore_space(
    wanted: Space,
    limits: Limits = USUAL_LIMITS,
    progress: Progress = silent,
    claims: Sequence[Claim] = (),
    deadlocks_only: bool = False,
    jobs: int | None = None,
) -> tuple[Exploration, Graph]:
    """The same, with the graph that the answers are about."""
    jobs = default_jobs() if jobs is None else whole_number(jobs, "jobs", (1, 256))
    if claims and deadlocks_only:
        raise InputError("a search for deadlocks alone checks no claims. Leave out one of the two")
    progress("states searched", 0)  # a first run proves and compiles now, and should not seem dead
    space = replace(allowed(wanted), audits=not deadlocks_only)

    def check(claim: Claim) -> Conclusion:
        from zadan.graphs.claim_space import check_apart

        return check_apart(claim, space, limits, jobs, progress)

    own = {claim.id: check(claim) for claim in claims}  # first, while the memory is free
    graph, unproved = vouched_for(search(space, limits, progress, jobs, not deadlocks_only))
    answers: dict[str, Any]
    if deadlocks_only:
        answers = {"deadlocks": _deadlocks_without_edges(graph, limits, jobs)}
    else:
        answers = ask_everything(graph, jobs, progress)
        skipped, apart = _unsettled_claims(graph, answers["claims"])
        built_in = answers["claims"] | {claim.id: check(claim) for claim in apart}
        answers["claims"] = {x.id: built_in[x.id] for x in CLAIMS if x not in skipped} | own
        answers["skipped_claims"] = tuple(claim.id for claim in skipped)

    used = space.reductions - (set() if space.renames_eggs else {Reduction.EGGS})
    result = Exploration(
        players=space.players,
        profile=space.profile,
        exact_pile=space.exact_pile,
        merged_scores=bool(graph.tally["has_wide_gap"]),
        symmetries=tuple(each.value for each in SYMMETRIES if each in used),
        states=graph.size,
        transitions=int(graph.tally["steps"]),
        stopped_by=graph.stopped_by,
        without=tuple(each for each in Reduction if each in wanted.reductions - space.reductions),
        unproved=unproved,
        out_of_bounds=fields_at(graph.tally["strays"]),
        **answers,
    )
    return result, graph


def ask_everything(graph: Graph, jobs: int = 1, progress: Progress = silent) -> dict[str, Any]:
    """The answers, by their names in an `Exploration`."""
    checked = [(claim, 1 << CLAIMS.index(claim)) for claim in graph.space.claims]
    with ThreadPoolExecutor(1) as other_thread:
        # The loops take about as long as all the rest.
        loops = other_thread.submit(find_scoreless_loops, graph) if jobs > 1 else None
        questions: dict[str, Any] = {
            "deadlocks": lambda: find_deadlock(graph),
            "unwinnable": lambda: find_unwinnable(graph),
            "claims": lambda: {claim.id: find_breach(graph, claim, bit) for claim, bit in checked},
            "unreachable": lambda: find_unreachable(graph),
            "arrows": lambda: find_arrows(graph),
            "scoreless_loops": loops.result if loops else lambda: find_scoreless_loops(graph),
        }
        answers: dict[str, Any] = {}
        for name, answer in questions.items():
            progress("questions answered", len(answers), len(questions))
            answers[name] = answer()
    return answers | {"skipped_clauses": skipped_clauses(graph)}


def _unsettled_claims(
    graph: Graph, found: dict[str, Conclusion]
) -> tuple[list[Claim], list[Claim]]:
    """The built-in claims that read a forgotten pile, and those that need a search of their own."""
    space = graph.space
    holding = [claim for claim in space.claims if found[claim.id].verdict == Verdict.PROVED]
    unlike = {x: space.claims_against(x, holding) for x in relied_on(graph) if holding}
    skipped = [
        claim
        for claim in CLAIMS
        if not space.exact_pile and (claim.counts_cards or claim in unlike.get(Reduction.PILE, ()))
    ]
    settled = {*found} - {claim.id for claims in unlike.values() for claim in claims}
    return skipped, [claim for claim in CLAIMS if claim not in skipped and claim.id not in settled]


def _deadlocks_without_edges(graph: Graph, limits: Limits, jobs: int) -> Conclusion:
    """A game needs edges, so search again, to some way past the first dead end."""
    if not len(graph.dead_ends):
        return none_found(graph)
    enough = min(graph.size, _STATES_FOR_A_GAME + 8 * int(graph.dead_ends[0]))
    first_part = search(graph.space, limits._replace(states=enough), jobs=jobs)
    first_part = replace(first_part, stopped_by=first_part.stopped_by or graph.stopped_by)
    return shown_by(find_deadlock(first_part).game, len(graph.dead_ends))
