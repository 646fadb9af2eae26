"""Each reduction, against the graph that it reduces."""

from random import Random

import numpy as np
import pytest

from zadan.catalog import QUESTIONS
from zadan.errors import InputError
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.graphs.exploration import explore
from zadan.graphs.network import kept_fields
from zadan.graphs.reductions import wanted_space
from zadan.graphs.results import Limits, Reduction
from zadan.graphs.space import Space
from zadan.rules.pieces import DRAWING, STUCK

TINY = {"chicken": 1, "duck": 1, "rainbow": 1, "unlucky": 1}
SMALL = {"chicken": 1, "duck": 1, "quail": 2, "rainbow": 1, "unlucky": 1}
FOR_THREE = {"chicken": 2, "duck": 2}
NO_OVERTIME = {"tie": "shared-win"}


def edges_of(graph, number=None):
    """As a set, with each state renamed by `number`."""
    number = np.arange(graph.size, dtype=np.int64) if number is None else number
    pairs = [number[sources] << 32 | number[targets] for sources, _, targets in graph.edge_chunks()]
    return set(np.unique(np.concatenate(pairs)).tolist())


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
def test_the_unreduced_graph_is_that_of_the_interpreted_rules(number, mix, plain_search, graph_of):
    profile = mix(number, target=1, deck=TINY).with_readings(NO_OVERTIME)
    found, steps = plain_search(2, profile)
    graph = graph_of(2, profile)
    assert (graph.size, len(graph.targets)) == (len(found), steps)
    assert len(graph.dead_ends) == sum(state.phase == STUCK for state, _ in found)


@pytest.mark.parametrize(
    ("players", "deck", "number"), [(2, SMALL, 0), (2, SMALL, 1), (2, SMALL, 2), (3, FOR_THREE, 0)]
)
def test_symmetry_gives_just_the_quotient_and_the_same_answers(
    players, deck, number, mix, graph_of, examine
):
    profile = mix(number, target=1, deck=deck)
    full, reduced = (graph_of(players, profile, x) for x in ("scores", "scores seats eggs guesses"))
    assert reduced.size < full.size
    assert image_in(reduced, full) == (set(range(reduced.size)), edges_of(reduced))

    def answers(result):
        findings = [result.deadlocks, result.unwinnable, *result.claims.values()]
        games = [(each.verdict, each.game and len(each.game.moves)) for each in findings]
        return games, result.scoreless_loops.verdict, result.unreachable, result.arrows

    assert answers(examine(reduced)) == answers(examine(full))


@pytest.mark.parametrize("number", range(3))
def test_forgetting_the_pile_loses_no_state_and_no_step(number, mix, graph_of, examine):
    profile = mix(number, target=2, deck=SMALL)
    full, reduced = (graph_of(2, profile, f"scores seats eggs {x}") for x in ("", "pile"))
    assert reduced.size < full.size
    assert image_in(reduced, full)[1] <= edges_of(reduced)
    ruled_out, truly = examine(reduced).unreachable, examine(full).unreachable
    for kind in ("phases", "moves", "clauses", "outcomes"):
        assert set(getattr(ruled_out, kind)) <= set(getattr(truly, kind))


@pytest.mark.parametrize("readings", [{}, {"overtime-winner": "tied-only"}])
def test_merging_wide_gaps_loses_no_state_and_no_step(readings, graph_of):
    profile = Profile(readings, 1, {"rainbow": 6})
    reduced = graph_of(3, profile, "pile seats scores")
    part, space = graph_of(3, profile, "pile seats", Limits(states=4 * reduced.size)), reduced.space
    assert not reduced.stopped_by and part.stopped_by
    assert part.space.field(part.keys, "scores").max() > space.field(reduced.keys, "scores").max()
    assert image_in(reduced, part)[1] <= edges_of(reduced)


@pytest.mark.parametrize(("number", "players"), list(enumerate([2, 3, 5, 10])))
def test_each_real_step_of_overtime_is_an_edge(number, players, mix, successors):
    """At larger tables too, with the real deck, and with gaps of every width."""
    random, house = Random(number), {"guess_reward": 1 + number % 5, "guess_penalty": number % 4}
    opening = Opening(players, mix(number, **house).with_readings({"tie": "play-on"}))
    reductions = frozenset({Reduction.PILE, Reduction.SCORES, Reduction.EGGS})
    space = Space(players, opening.profile, reductions, audits=False)
    for _ in range(10):
        state, floor = opening.state(), random.choice([0, 7, 9, 12, 500])
        levels = [floor + random.randrange(15) for _ in range(3)]
        state.scores = [random.choice(levels) for _ in range(players)]
        state.overtime, state.tied[:2] = True, [True, True]
        while after := [each for _, each in successors(state, opening.rules)]:
            edges = space.expand(space.keys_of([state]))
            assert set(map(bytes, space.keys_of(after))) <= set(map(bytes, edges.keys))
            state = random.choice(after)
            if state.phase != DRAWING and random.random() < 0.03:
                break


@pytest.mark.parametrize("reading", QUESTIONS["used-cards"].reading_ids[1:])
def test_what_a_seat_may_see_changes_no_game(reading, graph_of):
    """Only `swapped-unseen` keeps a count of its own, which a forgotten pile drops too."""
    usual = Profile(NO_OVERTIME, 2, TINY)
    full, other = (graph_of(2, x) for x in (usual, usual.with_readings({"used-cards": reading})))
    assert (other.size > full.size) == (reading == "swapped-unseen")
    forgetful = Space(2, Profile({"used-cards": reading}))
    assert forgetful.rules_allow(Reduction.PILE)

    def without_the_count(graph):
        names = [field.name for field in kept_fields(graph) if field.name != "used_unseen"]
        return set(map(bytes, np.column_stack([graph.space.field(graph.keys, x) for x in names])))

    assert without_the_count(other) == without_the_count(full)


@pytest.mark.parametrize("number", range(3))
def test_the_pile_is_every_place_from_which_a_card_can_only_be_drawn_again(number, mix):
    places = {"pile", "used", "used_unseen", "face_down", "revealed", "unlucky"}
    assert set(Space(2, mix(number)).facts.pile_fields) == {f"game.{name}" for name in places}


def test_a_deck_that_may_run_dry_keeps_its_pile():
    profile = Profile(target=1, deck={"chicken": 11})
    assert wanted_space(6, profile, "auto", symmetry=True).exact_pile
    assert not wanted_space(5, profile, "auto", symmetry=True).exact_pile
    with pytest.raises(InputError, match="may run dry"):
        explore(6, profile, pile="forgotten")


@pytest.mark.parametrize(("eggs", "is_proved"), [(4, True), (3, False)])
def test_the_proof_that_the_pile_may_be_forgotten_needs_two_eggs_a_seat(eggs, is_proved):
    space = Space(2, Profile(deck={"chicken": eggs, "unlucky": 1}))
    assert space.rules_allow(Reduction.PILE) == is_proved


def test_the_unlucky_egg_is_proved_to_wait_for_three_players_too():
    """Without this, the largest graph that can be searched would not show that a win is left."""
    assert Space(3, Profile()).facts.unlucky_egg_can_wait


@pytest.mark.parametrize("number", range(3))
def test_the_search_for_deadlocks_alone_meets_the_same_states(number, mix, graph_of):
    profile = mix(number, target=1, deck=TINY).with_readings(NO_OVERTIME)
    lean, full = graph_of(2, profile, "guesses", audits=False), graph_of(2, profile)
    assert (lean.size, lean.dead_ends.tolist()) == (full.size, full.dead_ends.tolist())
