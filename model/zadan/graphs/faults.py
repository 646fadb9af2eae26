"""Deadlocks, broken claims, and states from which nobody can win."""

from dataclasses import replace

import numpy as np

from zadan.claims.claim import Claim
from zadan.claims.monitor import Monitor
from zadan.claims.registry import CLAIMS
from zadan.graphs.breadth_first import Graph
from zadan.graphs.cells import Array
from zadan.graphs.distances import BARRED, FAR, count_moves, distances
from zadan.graphs.labels import STEP_BITS, step_of
from zadan.graphs.real_games import walk_to
from zadan.graphs.reductions import spare_eggs
from zadan.graphs.results import Conclusion, RealGame, Verdict
from zadan.rules import reading
from zadan.rules.pieces import DRAW, OVER, UNLUCKY


def confirm(graph: Graph, states: Array, breaking: int = 0) -> Conclusion:
    """Whether a real game reaches any of the marked states."""
    if not states.any():
        return Conclusion(Verdict.UNKNOWN if graph.stopped_by else Verdict.NONE)
    walk = walk_to(graph, states, breaking)
    if walk is None:
        return Conclusion(Verdict.UNKNOWN, int(states.sum()))
    return Conclusion(Verdict.FOUND, int(states.sum()), walk.finish())


def find_breach(graph: Graph, claim: Claim) -> Conclusion:
    for opening in graph.space.openings:  # the search checks a state as it steps into it
        if part := _failed_part(claim, RealGame(opening, [])):
            return Conclusion(Verdict.FOUND, 1, RealGame(opening, [], shortest=True), part)
    bit = 1 << CLAIMS.index(claim)
    states = np.zeros(graph.size, bool)
    states[graph.breaches[graph.breaches[:, 1] & bit != 0, 0]] = True
    finding = confirm(graph, states, bit)
    if finding.game is None:
        return finding
    part = _failed_part(claim, finding.game)
    return replace(finding, part=part) if part else Conclusion(Verdict.UNKNOWN, finding.count)


def _failed_part(claim: Claim, game: RealGame) -> str | None:
    monitor = Monitor(game.opening, [claim])
    for played in game.moves:
        monitor.follow(played)
    return monitor.breaches[claim.id].part if monitor.breaches else None


def find_unwinnable(graph: Graph) -> Conclusion:
    """A path to a win may be one that the reductions added, so it does not settle this."""
    if graph.stopped_by:
        return Conclusion(Verdict.UNKNOWN)
    if _players_can_force_a_win(graph):
        return Conclusion(Verdict.NONE)
    hopeless = (distances(graph, graph.phases == OVER)[:-1] == FAR) & ~graph.dead_ends
    return confirm(graph, hopeless) if hopeless.any() else Conclusion(Verdict.UNKNOWN)


def _players_can_force_a_win(graph: Graph) -> bool:
    """From every live state, however wide each wide gap is and whatever a forgotten pile holds."""
    rules, won, live = graph.space.rules, graph.phases == OVER, ~graph.dead_ends
    if graph.space.exact_pile:
        return bool((distances(graph, won, bundle=_step)[:-1][live] < FAR).all())

    # A forgotten pile could give the one unlucky egg for ever, so leave those draws out.
    def count_draws(label: int) -> int:
        if step_of(label) == (DRAW, UNLUCKY) and rules.unlucky_egg != reading.WORN:
            return BARRED
        return 1 - count_moves(label)

    most_draws = distances(graph, won, count_draws, _step_or_any_draw)[:-1][live].max()
    # Under `redraw` such a draw changes nothing. Under `no-egg` it can spoil the plan, but it can
    # then lie at the bottom of the next pile, and the eggs above it must be enough for a win.
    if rules.unlucky_egg == reading.NO_EGG and rules.deck[UNLUCKY]:
        return bool(most_draws <= spare_eggs(rules))
    return bool(most_draws < FAR)


def _step(label: int) -> int:
    """One step has several edges where a wide gap may or may not narrow."""
    return label & STEP_BITS


def _step_or_any_draw(label: int) -> int:
    return STEP_BITS if step_of(label)[0] == DRAW else _step(label)
