"""Deadlocks, broken claims, and states from which nobody can win."""

import traceback

import numpy as np

from zadan.claims.claim import Claim
from zadan.claims.monitor import Monitor
from zadan.errors import InputError
from zadan.game.table import Table
from zadan.graphs import facts
from zadan.graphs.breadth_first import Graph
from zadan.graphs.cells import Array
from zadan.graphs.distances import BARRED, FAR, ByLabel, count_moves, distances
from zadan.graphs.fields import spare_eggs
from zadan.graphs.labels import STEP_BITS, STEPS, step_of
from zadan.graphs.real_games import walk_to
from zadan.graphs.results import Conclusion, RealGame, Verdict
from zadan.rules.pieces import DRAW, DRAWING, OVER, UNLUCKY

_UNLUCKY_DRAW = STEPS.index((DRAW, UNLUCKY))


def none_found(graph: Graph) -> Conclusion:
    return Conclusion(Verdict.UNKNOWN if graph.stopped_by else Verdict.NONE)


def shown_by(game: RealGame | None, count: int) -> Conclusion:
    """So many states of the graph have something. Only a real game shows that it can happen."""
    return Conclusion(Verdict.FOUND if game else Verdict.UNKNOWN, count, game)


def find_deadlock(graph: Graph) -> Conclusion:
    if not len(graph.dead_ends):
        return none_found(graph)
    walk = walk_to(graph, graph.marked(graph.dead_ends))
    game = walk.finish() if walk else None
    return shown_by(game if game and _is_stuck(game) else None, len(graph.dead_ends))


def _is_stuck(game: RealGame) -> bool:
    table = Table(game.opening, game.moves[-1].after if game.moves else None)
    return table.state.phase != OVER and not table.legal_moves()


def find_breach(graph: Graph, claim: Claim, bit: int) -> Conclusion:
    """`bit` stands for the claim in the graph's `breaches`."""
    for opening in graph.space.every_opening:
        game = RealGame(opening, [], shortest=True)
        if breach := follow(claim, game).breaches.get(claim.id):
            return Conclusion(Verdict.FOUND, 1, game, breach.part)
    count, found = walk_to_breach(graph, bit)
    if found and (breach := follow(claim, found).breaches.get(claim.id)):
        return Conclusion(Verdict.FOUND, count, found, breach.part)
    return Conclusion(Verdict.UNKNOWN, count) if count else none_found(graph)


def walk_to_breach(graph: Graph, bit: int) -> tuple[int, RealGame | None]:
    """The number of states with this bit in `breaches`, and a game with a step that sets it."""
    if not graph.tally["broken"] & bit:
        return 0, None
    by_a_step, in_it = (
        graph.breaches["state"][graph.breaches[where] & bit != 0]
        for where in ("by_a_step", "in_it")
    )
    moves_left = np.full(graph.size, FAR, np.int32)
    moves_left[by_a_step] = graph.phases[by_a_step] != DRAWING
    moves_left[in_it] = 0
    count, walk = int((moves_left < FAR).sum()), walk_to(graph, moves_left, bit)
    return count, walk.finish() if walk else None


def follow(claim: Claim, game: RealGame) -> Monitor:
    """CPython has the last word on what a game shows."""
    try:
        monitor = Monitor(game.opening, [claim])
        for played in game.moves:
            monitor.follow(played)
    except IndexError as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        message = f"in a game of {game.opening.players} players, an index here is out of bounds"
        raise InputError(message, frame.filename, frame.lineno) from error
    return monitor


def find_unwinnable(graph: Graph) -> Conclusion:
    """A path to a win may be one that the reductions added, so it does not settle this."""
    if graph.stopped_by:
        return Conclusion(Verdict.UNKNOWN)
    won, live = graph.phases == OVER, ~graph.marked(graph.dead_ends)
    if _players_can_force_a_win(graph, won, live):
        return Conclusion(Verdict.NONE)
    hopeless = (distances(graph, won, _free)[:-1] == FAR) & live
    walk = walk_to(graph, hopeless) if hopeless.any() else None
    return shown_by(walk.finish() if walk else None, int(hopeless.sum()))


def _players_can_force_a_win(graph: Graph, won: Array, live: Array) -> bool:
    """From every live state, however wide each wide gap is and whatever a forgotten pile holds."""

    def most(cost: ByLabel, bundle: ByLabel = _step_or_any_draw) -> int:
        return int(distances(graph, won, cost, bundle)[:-1].max(initial=0, where=live))

    if graph.space.exact_pile:
        return most(_free, _step) < FAR
    # A forgotten pile could give the one unlucky egg for ever, which the real one cannot.
    if _unlucky_draws_change_nothing(graph):
        is_forced = most(lambda label: BARRED if _step(label) == _UNLUCKY_DRAW else 0) < FAR
    elif most(_free) < FAR:
        return True
    else:  # it can lie at the bottom of the next pile, if the eggs above it are enough for a win
        is_forced = most(_count_lucky_draws) <= spare_eggs(graph.space.rules)
    return is_forced and facts.unlucky_egg_can_wait(graph.space.rules)


def _unlucky_draws_change_nothing(graph: Graph) -> bool:
    return all(
        (sources == targets)[labels & STEP_BITS == _UNLUCKY_DRAW].all()
        for sources, labels, targets in graph.edge_chunks()
    )


def _free(label: int) -> int:
    return 0


def _count_lucky_draws(label: int) -> int:
    return BARRED if _step(label) == _UNLUCKY_DRAW else 1 - count_moves(label)


def _step(label: int) -> int:
    """One step has several edges where a wide gap may or may not narrow."""
    return label & STEP_BITS


def _step_or_any_draw(label: int) -> int:
    return STEP_BITS if step_of(label)[0] == DRAW else _step(label)
