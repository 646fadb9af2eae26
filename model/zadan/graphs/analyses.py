"""The questions that are asked of a graph: deadlocks, claims, a win in reach, loops and coverage.

A reduced graph has all that real games have, and may have more, such as six rainbows in a row. So
what a complete graph lacks is proved not to happen, but what it has is only `unknown` until
`traces` finds a real game that shows it, and CPython replays that.

For the same reason, a path to a win proves nothing. A win is in reach if, from every state, the
players together can *force* one, however wide each merged gap is and whatever a forgotten pile
gives. Such a pile could give the one unlucky egg for ever, which the real one cannot. So it is also
enough to force a win without drawing it: if a draw of it changes nothing else, or if the win takes
no more draws than a new pile has eggs, so that it can lie beneath them all.
"""

import traceback
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from zadan.catalog import CLAUSE_IDS
from zadan.claims.claim import Claim
from zadan.claims.monitor import Monitor
from zadan.claims.reachability import OUTCOMES, Kind, names_of
from zadan.compiled.intrinsics import prefetch
from zadan.compiled.jit import kernel
from zadan.errors import InputError
from zadan.game.table import Table, cited_clauses
from zadan.game.words import CARDS, PHASES
from zadan.graphs.bfs import Graph
from zadan.graphs.distances import BARRED, FAR, ByLabel, count_moves, distances
from zadan.graphs.encoding import (
    CHANGES_SCORE,
    LABELS,
    RIGHT_GUESS,
    STEP_BITS,
    STEPS,
    Array,
    bits_at,
    cells_of,
    move_name,
    step_name,
    step_of,
)
from zadan.graphs.relations import spare_eggs
from zadan.graphs.results import Arrow, Conclusion, RealGame, Unreachable
from zadan.graphs.space import Edges, Space
from zadan.graphs.traces import Walk, walk_to
from zadan.rules.pieces import DRAW, DRAWING, OVER, UNLUCKY
from zadan.verdict import Verdict

# Deadlocks, broken claims, and states from which nobody can win.

_UNLUCKY_DRAW = STEPS.index((DRAW, UNLUCKY))


def none_found(graph: Graph) -> Conclusion:
    return Conclusion(Verdict.UNKNOWN if graph.stopped_by else Verdict.PROVED)


def shown_by(game: RealGame | None, count: int) -> Conclusion:
    """So many states of the graph have something. Only a real game shows that it can happen."""
    return Conclusion(Verdict.REFUTED if game else Verdict.UNKNOWN, count, game)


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
            return Conclusion(Verdict.REFUTED, 1, game, breach.part)
    count, found = walk_to_breach(graph, bit)
    if found and (breach := follow(claim, found).breaches.get(claim.id)):
        return Conclusion(Verdict.REFUTED, count, found, breach.part)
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
        return Conclusion(Verdict.PROVED)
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
    return is_forced and graph.space.facts.unlucky_egg_can_wait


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


# Loops in which nobody scores.

_MOST_STEPS = 20_000
_ON_A_CYCLE, _ON_NO_CYCLE = 2**31, 2**31 + 1


def find_scoreless_loops(graph: Graph) -> Conclusion:
    if graph.stopped_by:
        return Conclusion(Verdict.UNKNOWN)
    looping = looping_states(graph)
    if not looping.any():
        return Conclusion(Verdict.PROVED)
    walk = walk_to(graph, looping & (graph.phases != DRAWING))
    game = _close_loop(graph, walk) if walk else None
    return shown_by(game, int(looping.sum()))


def looping_states(graph: Graph) -> Array:
    """By state: it lies on a cycle that changes no score.

    A real loop has a deal and a proposal in it, so an edge from a state to itself is none.
    """
    low = np.zeros(graph.size, np.uint32)
    stacks = (np.empty(graph.size, np.uint32) for _ in range(3))
    _find_components(graph.ends, graph.targets, graph.labels, low, *stacks)
    looping: Array = low == _ON_A_CYCLE
    return looping


@kernel
def _find_components(
    ends: Any, targets: Any, labels: Any, low: Any, unplaced: Any, path: Any, next_edge: Any
) -> None:
    """Tarjan's algorithm. SciPy's would need a second copy of the edges, and twice the memory.

    `low` is 0 until a state is met. It is then a height in the stack `unplaced`, and at last says
    whether the state's component has others.
    """
    for root in range(len(ends)):
        state, depth, height = np.uint32(root), 0, 0
        while low[root] < _ON_A_CYCLE:
            if low[state] == 0:
                unplaced[height], path[depth] = state, state
                height += 1
                low[state] = height
                next_edge[depth] = ends[state - 1] if state else np.uint32(0)
                for ahead in range(next_edge[depth], ends[state]):
                    prefetch(low, targets[ahead])
            edge, least = next_edge[depth], low[state]
            while edge < ends[state]:
                if not labels[edge] & CHANGES_SCORE:
                    if low[targets[edge]] == 0:
                        break
                    least = least if least < low[targets[edge]] else low[targets[edge]]
                edge = np.uint32(edge + 1)
            next_edge[depth], low[state] = edge, least
            if edge < ends[state]:
                state, depth = targets[edge], depth + 1
                continue
            if unplaced[least - 1] == state:
                for place in range(least - 1, height):
                    low[unplaced[place]] = _ON_A_CYCLE if height > least else _ON_NO_CYCLE
                height = least - 1
            depth -= 1
            state = path[max(depth, 0)]


def _close_loop(graph: Graph, walk: Walk) -> RealGame | None:
    """Play the quickest scoreless rounds, depth first, until the very same state comes back.

    That takes a pass through the whole pile, which a graph that forgets it cannot show.
    """
    entry = graph.marked(graph.numbers_of(walk.space, walk.keys[-1]))
    way_back = distances(graph, entry, lambda x: BARRED if x & CHANGES_SCORE else count_moves(x))
    stem, dead = len(walk.steps), set()
    on_path = {walk.keys[-1].tobytes(): stem}  # states between moves, with the steps to each
    untried = [_scoreless_options(graph, walk, way_back)]
    for _ in range(_MOST_STEPS):
        option = next((x for x in untried[-1] if x[0].keys[x[1]].tobytes() not in dead), None)
        if option is None:
            if len(walk.steps) == stem:
                return None
            dead.add(walk.keys[-1].tobytes())
            untried.pop()
            walk.undo()
            continue
        walk.take(*option)
        if walk.field("phase") != DRAWING:
            start = on_path.setdefault(walk.keys[-1].tobytes(), len(walk.steps))
            if start < len(walk.steps):
                moves = sum(move != DRAW for move, _, _ in walk.steps[start:])
                game = walk.finish()
                return game and replace(game, shortest=False, loop=moves)
        untried.append(_scoreless_options(graph, walk, way_back))
    return None


def _scoreless_options(graph: Graph, walk: Walk, way_back: Array) -> Iterator[tuple[Edges, int]]:
    """Best first. A forgotten pile is drawn evenly, lest it end in a run of rainbows."""
    options, pile = walk.options(), walk.field("pile")
    distance = way_back[graph.numbers_of(walk.space, options.keys)]
    ranked = []
    for edge, label in enumerate(options.labels.tolist()):
        move, card = step_of(label)
        is_blind_draw = move == DRAW and not graph.space.exact_pile
        share_left = pile[card] / graph.space.rules.deck[card] if is_blind_draw else 0
        if distance[edge] < FAR and not label & CHANGES_SCORE:
            ranked.append((-share_left, distance[edge], edge))
    return iter([(options, edge) for *_, edge in sorted(ranked)])


# What the graph never has: phases, moves, clauses and outcomes. And the phase diagram.


_PHASE_SET = np.min_scalar_type(1 << len(PHASES))  # a draw has a bit too


def members(mask: int, names: Sequence[str] = CLAUSE_IDS) -> tuple[str, ...]:
    return tuple(name for number, name in enumerate(names) if mask >> number & 1)


def _clauses_at_work(graph: Graph) -> int:
    cited = bits_at(graph.tally["changed"]) >> cells_of("game", "cited")[0]
    return cited | int(graph.tally["refusing"])


def skipped_clauses(graph: Graph) -> tuple[str, ...]:
    """Those that the graph lacks, perhaps only because its pile never runs out."""
    if graph.space.exact_pile or graph.stopped_by:
        return ()
    hidden = sum(1 << number for number in graph.space.facts.clauses_about_the_pile)
    return members(hidden & ~_clauses_at_work(graph))


def find_unreachable(graph: Graph) -> Unreachable:
    if graph.stopped_by:
        return Unreachable()
    tally = graph.tally
    return all_but(
        graph,
        phases=members(int(tally["phases"]), PHASES),
        moves=members(int(tally["choices"]), list(map(step_name, range(len(STEPS))))),
        clauses=members(_clauses_at_work(graph)),
    )


def all_but(
    graph: Graph, phases: Collection[str], moves: Collection[str], clauses: Collection[str]
) -> Unreachable:
    """What is unreachable, if this is all that a complete graph has."""
    space = graph.space
    at_set_up = cited_clauses(space.openings[0].state())
    return Unreachable(
        phases=_without("phase", phases),
        moves=_without("move", [twin for move in moves for twin in _renamings(space, move)]),
        clauses=_without("clause", [*clauses, *at_set_up, *skipped_clauses(graph)]),
        outcomes=_without("outcome", members(int(graph.tally["outcomes"]), list(OUTCOMES))),
    )


def _without(kind: Kind, reached: Collection[str]) -> tuple[str, ...]:
    return tuple(name for name in names_of(kind) if name not in reached)


def _renamings(space: Space, move: str) -> Iterable[str]:
    kind, _, egg = move.partition(" ")
    family = dict(zip(CARDS, space.families, strict=True))
    return [move, *(f"{kind} {twin}" for twin in family if family[twin] == family.get(egg))]


def find_arrows(graph: Graph) -> tuple[Arrow, ...]:
    # By state, a bit for each phase in which it can be once the draws that it waits for are made.
    settles_in = _PHASE_SET.type(1) << graph.phases
    seen = np.zeros((len(PHASES) + 1, max(LABELS) + 1), _PHASE_SET)
    while _settle(graph.ends, graph.targets, graph.labels, graph.phases, settles_in, seen):
        pass
    arrows = {
        Arrow(PHASES[source], _arrow_name(label), name)
        for source, label in np.argwhere(seen).tolist()
        for name in members(int(seen[source, label]), PHASES)
    }
    return tuple(sorted(arrows, key=lambda x: (PHASES.index(x.source), PHASES.index(x.target), x)))


@kernel
def _settle(ends: Any, targets: Any, labels: Any, phases: Any, settles_in: Any, seen: Any) -> bool:
    """Late states first, since most edges lead to later ones. False once nothing has changed."""
    changed = False
    for state in range(len(ends) - 1, -1, -1):
        phase, settled = phases[state], settles_in[state]
        for edge in range(ends[state - 1] if state else np.uint32(0), ends[state]):
            if phase == DRAWING:
                settled |= settles_in[targets[edge]]
            else:
                seen[phase, labels[edge]] |= settles_in[targets[edge]]
        changed |= settled != settles_in[state]
        settles_in[state] = settled
    return changed


def _arrow_name(label: int) -> str:
    if move_name(label) == "guess":
        return "right guess" if label & RIGHT_GUESS else "wrong guess"
    return move_name(label)
