"""Each reduction, against the graph that it reduces."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from zadan.catalog import QUESTIONS
from zadan.errors import InputError
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.graphs.breadth_first import search
from zadan.graphs.exploration import examine, explore, find_deadlocks
from zadan.graphs.results import Limits
from zadan.graphs.space import Space
from zadan.rules.pieces import DRAWING, STUCK

TINY = {"chicken": 1, "duck": 1, "rainbow": 1, "unlucky": 1}
SMALL = {"chicken": 1, "duck": 1, "quail": 2, "rainbow": 1, "unlucky": 1}
FOR_THREE = {"chicken": 2, "duck": 2}
NO_OVERTIME = {"tie": "shared-win"}


def edges_of(graph, number=None):
    """As a set, with each state renamed by `number`."""
    number = np.arange(graph.size) if number is None else number
    pairs = [number[sources] << 32 | number[targets] for sources, _, targets in graph.edge_chunks()]
    return set(np.concatenate(pairs).tolist())


def image_in(coarse, fine):
    numbers = coarse.numbers_of(fine.space, fine.keys)
    assert (numbers >= 0).all(), "the reduced graph lacks a state"
    return set(numbers.tolist()), edges_of(fine, numbers)


def test_the_mixes_have_every_reading(mix):
    assert {choice for number in range(3) for choice in mix(number).readings.items()} == {
        (question.id, reading)
        for question in QUESTIONS.values()
        for reading in question.reading_ids
    }


@pytest.mark.parametrize("number", range(3))
def test_the_unreduced_graph_is_that_of_the_interpreted_rules(number, mix, plain_search):
    profile = mix(number, target=1, deck=TINY).with_readings(NO_OVERTIME)
    found, steps = plain_search(2, profile)
    graph = search(Space(2, profile), Limits())
    assert (graph.size, len(graph.targets)) == (len(found), steps)
    assert graph.dead_ends.sum() == sum(state.phase == STUCK for state, _ in found)


@pytest.mark.parametrize("number", range(3))
@pytest.mark.parametrize(("players", "deck"), [(2, SMALL), (3, FOR_THREE)])
def test_symmetry_gives_just_the_quotient_and_the_same_answers(players, deck, number, mix):
    space = Space(players, mix(number, target=1, deck=deck))
    full, reduced = (search(replace(space, symmetry=each), Limits()) for each in (False, True))
    assert reduced.size < full.size
    assert image_in(reduced, full) == (set(range(reduced.size)), edges_of(reduced))

    def answers(result):
        findings = [result.deadlocks, result.unwinnable, *result.claims.values()]
        games = [(each.verdict, each.game and len(each.game.moves)) for each in findings]
        return games, result.scoreless_loops.verdict, result.unreachable, result.arrows

    assert answers(examine(reduced)) == answers(examine(full))


@pytest.mark.parametrize("number", range(3))
def test_forgetting_the_pile_loses_no_state_and_no_step(number, mix):
    space = Space(2, mix(number, target=2, deck=SMALL), symmetry=True)
    full, reduced = (search(replace(space, exact_pile=each), Limits()) for each in (True, False))
    assert reduced.size < full.size
    assert image_in(reduced, full)[1] <= edges_of(reduced)
    ruled_out, truly = examine(reduced).unreachable, examine(full).unreachable
    for kind in ("phases", "moves", "clauses", "outcomes"):
        assert set(getattr(ruled_out, kind)) <= set(getattr(truly, kind))


@pytest.mark.parametrize("readings", [{}, {"overtime-winner": "tied-only"}])
def test_merging_wide_gaps_loses_no_state_and_no_step(readings):
    space = Space(3, Profile(readings, 1, {"rainbow": 6}), exact_pile=False, symmetry=True)
    reduced = search(space, Limits())
    part = search(replace(space, exact_scores=True), Limits(states=4 * reduced.size))
    assert not reduced.stopped_by and part.stopped_by
    assert part.space.field(part.keys, "scores").max() > space.field(reduced.keys, "scores").max()
    assert image_in(reduced, part)[1] <= edges_of(reduced)


@pytest.mark.parametrize("number", range(18))
def test_each_real_step_of_overtime_is_an_edge(number, mix, successors):
    """At tables of every size, with the real deck, and with gaps of every width."""
    random, players = Random(number), 2 + number % 9
    opening = Opening(players, mix(number).with_readings({"tie": "play-on"}))
    space = Space(players, opening.profile, exact_pile=False, symmetry=True, audits=False)
    for _ in range(6):
        state, floor = opening.state(), random.choice([0, 7, 9, 12, 500])
        levels = [floor + random.randrange(9) for _ in range(3)]
        state.scores = [random.choice(levels) for _ in range(players)]
        state.overtime, state.tied[:2] = True, [True, True]
        while after := [each for _, each in successors(state, opening.rules)]:
            edges = space.expand(space.keys_of([state]))
            assert set(map(bytes, space.keys_of(after))) <= set(map(bytes, edges.keys))
            state = random.choice(after)
            if state.phase != DRAWING and random.random() < 0.03:
                break


def test_a_deck_that_may_run_dry_keeps_its_pile():
    profile = Profile(target=1, deck={"chicken": 11})
    assert explore(6, profile, limits=Limits(states=10)).exact_pile
    assert not explore(5, profile, limits=Limits(states=10)).exact_pile
    with pytest.raises(InputError, match="may run dry"):
        explore(6, profile, pile="forgotten")


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("number", range(3))
def test_two_eggs_a_seat_never_run_dry(players, number, mix):
    """The count on which forgetting the pile rests."""
    deck = {"chicken": 2 * players, "unlucky": 1}
    profile = mix(number, target=1, deck=deck).with_readings({"unopposed": "smash"})
    assert find_deadlocks(Space(players, profile, symmetry=True), Limits()).ok


@pytest.mark.parametrize("number", range(3))
def test_the_search_for_deadlocks_alone_meets_the_same_states(number, mix):
    space = Space(2, mix(number, target=2, deck=TINY).with_readings(NO_OVERTIME))
    lean, full = find_deadlocks(space, Limits()), examine(search(space, Limits()))
    assert (lean.states, lean.deadlocks.count) == (full.states, full.deadlocks.count)
    assert lean.deadlocks.verdict == full.deadlocks.verdict
