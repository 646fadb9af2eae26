"""Verdicts and games, against what can be worked out from the rules."""

import pytest

from zadan.game.profile import RECOMMENDED, Profile
from zadan.game.profile_file import load_overrides
from zadan.graphs.analyses import find_deadlock, find_scoreless_loops, find_unwinnable
from zadan.graphs.exploration import explore
from zadan.graphs.facts import facts_about
from zadan.graphs.results import Arrow, Limits, Stop, Unreachable
from zadan.graphs.traces import walk_to
from zadan.layout import clone
from zadan.rules.pieces import RAINBOW, STUCK
from zadan.verdict import Verdict

AS_PRINTED = load_overrides("as-printed", ()).over(RECOMMENDED)


@pytest.fixture(scope="module")
def recommended():
    return explore(2)


@pytest.fixture(scope="module")
def as_printed():
    return explore(2, AS_PRINTED)


def test_the_recommended_game_is_sound_with_overtime_and_all(recommended):
    assert recommended.ok and recommended.complete and recommended.merged_scores
    assert "deck-conservation" in recommended.skipped_claims
    assert recommended.skipped_clauses == ("reshuffle",)
    # Of two players both are tied, and the holder cannot lose a point, so the top stays at 10.
    outcomes = ("shared-win", "untied-seat-wins", "win-below-target")
    assert recommended.unreachable == Unreachable(("stuck",), ("guess unlucky",), (), outcomes)


def test_as_printed_sticks_at_the_first_wrong_guess(as_printed):
    moves = as_printed.deadlocks.game.moves
    assert [played.move.kind for played in moves] == ["deal", "propose", "guess"]
    assert moves[-1].after.phase == STUCK
    assert Arrow("respond", "wrong guess", "stuck") in as_printed.arrows
    assert as_printed.unwinnable.verdict == Verdict.PROVED


def test_a_game_is_shortest_for_the_real_deck_and_not_for_the_graph(as_printed):
    """A round gives 2 points, or 3 with a rainbow. Seven would need six rainbows to make 20."""
    breach = as_printed.claims["tie-continuation"]
    assert len(breach.game.moves) == 8 * 3 and breach.game.shortest
    assert breach.game.moves[-1].after.scores == [10, 10]
    assert breach.part == "a_shared_top_score_never_ends_the_game"


def test_where_the_shortest_game_is_too_hard_to_find_another_is_given(
    monkeypatch, graph_of, examine
):
    monkeypatch.setattr("zadan.graphs.traces._MOST_BATCHES", 0)
    graph = graph_of(2, Profile({"tie": "shared-win"}, target=20), "pile seats eggs guesses")
    game = examine(graph).claims["tie-continuation"].game
    assert min(game.moves[-1].after.scores) >= 20 and not game.shortest


@pytest.mark.parametrize("number", range(3))
def test_every_reading_allows_the_reductions_and_only_two_have_a_fault(number, mix):
    profile = mix(number, target=4, guess_reward=1 + 2 * number, guess_penalty=(0, 3, 2)[number])
    result = explore(2, profile)
    assert result.complete and Verdict.UNKNOWN not in {
        each.verdict for each in (result.deadlocks, result.unwinnable, *result.claims.values())
    }
    assert result.without == (("seats",) if "from-seat-0" in profile.readings.values() else ())
    assert result.ok == {"stuck", "shared-win"}.isdisjoint(profile.readings.values())
    assert result.scoreless_loops.verdict == Verdict.REFUTED


@pytest.mark.parametrize(("reward", "penalty", "swing"), [(1, 0, 1), (5, 1, 5), (2, 3, 4)])
def test_the_largest_swing_follows_the_house_rules(reward, penalty, swing):
    """A penalty may be paid in the very step in which another seat's egg hatches."""
    profile = Profile(target=6, guess_reward=reward, guess_penalty=penalty)
    assert facts_about(2, profile).largest_swing == swing


@pytest.mark.parametrize("name", ["recommended", "as_printed"])
def test_a_loop_comes_back_to_the_very_same_state_with_no_score(name, request):
    game = request.getfixturevalue(name).scoreless_loops.game
    loop = game.moves[-game.loop :]
    first, last = clone(loop[0].before), clone(loop[-1].after)
    first.cited = last.cited = {}
    assert game.loop > 0 and first == last
    assert all(played.after.scores == first.scores for played in loop)


@pytest.mark.parametrize("number", [8, 15])
def test_a_loop_is_found_where_each_rainbow_must_be_swapped_away(number, mix, graph_of):
    profile = mix(number, target=2)
    assert profile.readings["unopposed"] == "stuck"
    assert (
        find_scoreless_loops(graph_of(2, profile, "pile scores seats eggs")).verdict
        == Verdict.REFUTED
    )


def test_there_is_no_loop_where_every_round_scores(graph_of):
    graph = graph_of(2, Profile({"tie": "shared-win"}, 3, {"rainbow": 4}))
    assert find_scoreless_loops(graph).verdict == Verdict.PROVED


@pytest.mark.parametrize("number", range(4))
def test_a_deadlock_has_the_fewest_moves(number, mix, plain_search, graph_of):
    deck = {"chicken": 2, "unlucky": 1} if number % 2 else {"duck": 1, "rotten": 2}
    profile = mix(number, target=2, deck=deck).with_readings({"tie": "shared-win"})
    found, _ = plain_search(2, profile)
    fewest = min((moves for state, moves in found if state.phase == STUCK), default=None)
    game = find_deadlock(graph_of(2, profile, "seats eggs guesses")).game
    assert (game and len(game.moves)) == fewest


def test_a_game_that_must_run_dry_cannot_be_won(graph_of, examine):
    result = examine(graph_of(3, Profile(deck={"chicken": 2})))
    assert result.unwinnable.verdict == Verdict.REFUTED and result.unwinnable.game.moves == []
    assert result.deadlocks.game.record[1:] == [{"move": "deal", "draws": ["chicken"] * 2}]
    assert result.arrows == (Arrow("deal", "deal", "stuck"),)
    assert result.unreachable.phases == ("propose", "respond", "over")
    assert result.claims["deck-conservation"].verdict == Verdict.PROVED
    assert result.claims["card-to-draw"].verdict == Verdict.REFUTED


def test_a_game_may_go_on_for_ever_with_no_way_to_win(graph_of, examine):
    """The only card gives no egg, so everyone can only agree, and nothing hatches."""
    graph = graph_of(2, Profile({"unlucky-egg": "no-egg"}, deck={"unlucky": 1}))
    result = examine(graph)
    assert (result.deadlocks.verdict, result.unwinnable.verdict) == (
        Verdict.PROVED,
        Verdict.REFUTED,
    )
    assert result.unwinnable.count == graph.size


def test_a_state_that_no_real_game_has_gets_no_game(graph_of):
    graph = graph_of(2, Profile(target=1, deck={"duck": 3, "rainbow": 1}), "pile scores")
    rainbows = (graph.space.field(graph.keys, "eggs") == RAINBOW).sum(axis=1)
    assert walk_to(graph, rainbows == 1) is not None
    assert (rainbows == 2).any() and walk_to(graph, rainbows == 2) is None


def test_a_win_that_a_forgotten_pile_cannot_promise_is_unknown(graph_of):
    """For all that the graph knows, so small a deck can force the unlucky egg in every round."""
    profile = Profile({"unlucky-egg": "no-egg"}, 3, {"rotten": 4, "unlucky": 1})
    assert find_unwinnable(graph_of(2, profile, "pile scores")).verdict == Verdict.UNKNOWN
    assert find_unwinnable(graph_of(2, profile, "scores")).verdict == Verdict.PROVED


def test_a_search_that_stops_rules_nothing_out():
    result = explore(2, limits=Limits(states=5000))
    assert (result.stopped_by, result.states, result.ok) == (Stop.STATES, 5000, False)
    assert {
        each.verdict for each in (result.deadlocks, result.unwinnable, *result.claims.values())
    } == {Verdict.UNKNOWN}
    assert result.unreachable == Unreachable()


def test_a_limit_that_is_just_enough_is_no_stop(recommended):
    assert explore(2, limits=Limits(states=recommended.states)).complete
    assert not explore(2, limits=Limits(states=recommended.states - 1)).complete


@pytest.mark.parametrize("states", [1, 2, 7, 100])
def test_any_limit_stops_cleanly(states):
    assert explore(3, limits=Limits(states=states)).states == states


@pytest.mark.parametrize("deadlocks_only", [False, True])
@pytest.mark.parametrize("limits", [Limits(), Limits(states=7777), Limits(mebibytes=2)])
def test_any_number_of_threads_gives_the_same_result(limits, deadlocks_only, monkeypatch):
    monkeypatch.setattr("zadan.graphs.space.Space.batch", 50)
    monkeypatch.setattr("zadan.graphs.bfs._PROCESS", 2**21 - 2**17)
    options = {"limits": limits, "deadlocks_only": deadlocks_only}
    one, *more = (explore(2, AS_PRINTED, jobs=jobs, **options) for jobs in (1, 2, 5))
    assert one.complete == (limits == Limits()) and more == [one, one]
