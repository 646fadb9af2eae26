"""A claim that needs a search of its own: a user's, or one that sees through a reduction."""

from dataclasses import replace

from zadan.claims.claim import Claim, Condition
from zadan.claims.monitor import Monitor
from zadan.errors import InputError
from zadan.graphs.breadth_first import Graph, search
from zadan.graphs.claim_space import BREAKS, MOST_SOMETIMES, space_for
from zadan.graphs.faults import find_breach, follow, walk_to_breach
from zadan.graphs.reductions import vouched_for
from zadan.graphs.results import Conclusion, Limits, RealGame, Reduction, Stop, Verdict
from zadan.graphs.space import Space
from zadan.progress import Progress

_FIRST_LOOK = 100_000  # states. Most false claims, and most witnesses, are met by then.
_UNLESS_ASKED = 500_000  # states, of a graph that may well have no end


def check_apart(
    claim: Claim, space: Space, limits: Limits, jobs: int, progress: Progress
) -> Conclusion:
    if len(claim.sometimes) > MOST_SOMETIMES:
        raise InputError(f"{claim.id} has over {MOST_SOMETIMES} `sometimes` parts. Split it")
    own = space_for(claim, space)
    lost = {*space.reductions - own.reductions}
    lost |= {Reduction.SEATS} if space.one_start and not own.one_start else set()
    lost |= {Reduction.NOTES} if own.may_be_endless else set()
    if limits.states is None and lost & {Reduction.PILE, Reduction.SCORES, Reduction.NOTES}:
        limits = limits._replace(states=_UNLESS_ASKED)

    def show(_task: str, done: int, total: int | None = None, /) -> None:
        progress(f"states searched for {claim.id}", done, total)

    first_look = limits._replace(states=min(limits.states or _FIRST_LOOK, _FIRST_LOOK))
    for allowance in dict.fromkeys((first_look, limits)):
        graph, _ = vouched_for(search(own, allowance, show, jobs))
        if Reduction.SCORES in lost and graph.stopped_by == Stop.OUT_OF_BOUNDS:
            graph = replace(graph, stopped_by=Stop.STATES)  # exact scores outgrow any key
        if not own.has_every_opening:
            graph = replace(graph, stopped_by=graph.stopped_by or Stop.OPENINGS)
        conclusion = _judge(graph, claim)
        if conclusion.verdict != Verdict.UNKNOWN or graph.stopped_by != Stop.STATES:
            break
    without = tuple(each for each in Reduction if each in lost)
    return replace(conclusion, without=without, stopped_by=graph.stopped_by)


def _judge(graph: Graph, claim: Claim) -> Conclusion:
    can_break = claim.always or claim.each_step
    conclusion = find_breach(graph, claim, BREAKS) if can_break else Conclusion(Verdict.NONE)
    witnesses = []
    for place, part in enumerate(claim.sometimes, 1):
        bit = BREAKS << place
        if game := _witness(graph, claim, part, bit):
            witnesses.append((part.__name__, game))
        elif conclusion.verdict != Verdict.FOUND:
            is_never = not graph.stopped_by and not graph.tally["broken"] & bit
            verdict = Verdict.FOUND if is_never else Verdict.UNKNOWN
            conclusion = Conclusion(verdict, part=part.__name__)
    return replace(conclusion, witnesses=tuple(witnesses))


def _witness(graph: Graph, claim: Claim, part: Condition, bit: int) -> RealGame | None:
    def shows(monitor: Monitor) -> bool:
        return (claim.id, part) in monitor.witnessed

    for opening in graph.space.every_opening:
        if shows(follow(claim, game := RealGame(opening, [], shortest=True))):
            return game
    _, found = walk_to_breach(graph, bit)
    return found if found and shows(follow(claim, found)) else None
