"""Compiled games are real games: they replay on the plain model, and are dealt fairly."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy.stats import chisquare

from zadan.catalog import QUESTIONS
from zadan.game.profile import RECOMMENDED, Profile
from zadan.game.table import Table
from zadan.rules.pieces import DEAL, KINDS, OVER, STANDARD_DECK, STUCK
from zadan.simulation.chance import Key, branch
from zadan.simulation.monitoring import Auditor
from zadan.simulation.play import Series, moves_in, play_batch, play_game
from zadan.simulation.policies import POLICIES

UNLIKELY = 0.001
SMALL_DECK = {"chicken": 3, "duck": 2, "quail": 1, "rainbow": 2, "rotten": 1, "unlucky": 1}


def mixed_series(seed):
    random = Random(seed)
    readings = {each.id: random.choice(each.reading_ids) for each in QUESTIONS.values()}
    profile = Profile(readings, random.choice([None, 3]), random.choice([None, SMALL_DECK]))
    policies = tuple(random.choices(POLICIES, k=random.randint(2, 6 if profile.deck else 10)))
    return Series(profile, policies, seed, max_moves=150)


def test_a_compiled_game_replays_to_the_same_outcome_and_breaks_no_claim():
    endings = Counter()
    for seed in range(60):
        series = mixed_series(seed)
        [compiled], game = play_batch(series, [7]), play_game(series, 7)
        assert compiled == game.outcome[0]
        Auditor(series.opening).consider(game)

        table = Table(series.opening)
        moves, end = [table.play(*move) for move in moves_in(game.steps)], table.state
        assert compiled["moves"] == len(moves)
        assert compiled["rounds"] == sum(played.move.kind == "deal" for played in moves)
        assert compiled["unopposed"] == sum("unopposed" in played.clauses for played in moves)
        assert compiled["right_guesses"] == sum("guess-right" in each.clauses for each in moves)
        assert list(compiled["winners"][: series.players]) == end.winners
        assert compiled["overtime"] == end.overtime
        assert compiled["stuck"] == (end.phase == STUCK)
        assert compiled["cut_off"] == (end.phase not in (OVER, STUCK))
        assert not compiled["cut_off"] or len(moves) == series.max_moves
        endings.update(name for name in ("overtime", "stuck", "cut_off") if compiled[name])
        endings["won"] += end.phase == OVER
    assert all(endings[name] for name in ("overtime", "stuck", "cut_off", "won"))


def test_a_game_does_not_depend_on_the_games_played_before_it():
    series = Series(RECOMMENDED, ("counter", "random", "sensible:spite=5"), 0)
    assert (play_batch(series, range(60)) == play_batch(series, range(59, -1, -1))[::-1]).all()


def test_a_game_that_ends_on_the_last_move_allowed_is_not_cut_off():
    [whole] = play_batch(Series(RECOMMENDED, ("random",) * 3, 0), [0])
    for spare, cut_off in ((0, False), (-1, True)):
        [game] = play_batch(Series(RECOMMENDED, ("random",) * 3, 0, whole["moves"] + spare), [0])
        assert game["cut_off"] == cut_off


def test_the_generator_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    with np.errstate(over="ignore"):
        assert [int(branch(Key(1234567), index)) for index in range(3)] == published


@pytest.fixture(scope="module")
def dealt():
    """The cards of the first deals of many games, by game, round and order of drawing."""
    series = Series(Profile({"unlucky-egg": "worn"}), ("sensible",) * 3, 5, max_moves=60)
    logs = (play_game(series, number).steps for number in range(15_000))
    places = np.arange(1, 4)
    return np.array([log[np.flatnonzero(log[:, 0] == DEAL)[:3, None] + places, 2] for log in logs])


@pytest.mark.parametrize("places", [((0, 0), (0, 1)), ((0, 1), (0, 2)), ((0, 0), (2, 2))])
def test_any_two_cards_fall_as_they_do_from_a_shuffled_deck(dealt, places):
    first, second = (dealt[:, round_, place] for round_, place in places)
    seen = np.bincount(first * KINDS + second, minlength=KINDS**2)
    ways = (np.outer(STANDARD_DECK, STANDARD_DECK) - np.diag(STANDARD_DECK)).ravel()
    assert not seen[ways == 0].any()
    assert chisquare(seen[ways > 0], ways[ways > 0] / ways.sum() * len(dealt)).pvalue > UNLIKELY


def test_one_game_s_cards_say_nothing_of_the_next_game_s(dealt):
    seen = np.bincount(dealt[::2, 0, 0] * KINDS + dealt[1::2, 0, 0], minlength=KINDS**2)
    ways = np.outer(STANDARD_DECK, STANDARD_DECK).ravel()
    assert chisquare(seen, ways / ways.sum() * seen.sum()).pvalue > UNLIKELY
