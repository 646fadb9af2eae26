"""Compiled games are real games: the same as interpreted ones, and dealt fairly."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy.stats import chisquare

from zadan.catalog import QUESTIONS
from zadan.game.profile import RECOMMENDED, Profile
from zadan.game.words import CARDS
from zadan.rules.pieces import KINDS, OVER, STANDARD_DECK, STUCK
from zadan.simulation.chance import DRAWS_A_SEAT, Key, branch
from zadan.simulation.play import Series, blank_scripts, play_batch
from zadan.simulation.policies import POLICIES

UNLIKELY = 0.001
SMALL_DECK = {"chicken": 3, "duck": 2, "quail": 1, "rainbow": 2, "rotten": 1, "unlucky": 1}


def mixed_series(seed):
    random = Random(seed)
    readings = {each.id: random.choice(each.reading_ids) for each in QUESTIONS.values()}
    profile = Profile(readings, random.choice([None, 3]), random.choice([None, SMALL_DECK]))
    policies = tuple(random.choices(POLICIES, k=random.randint(2, 6 if profile.deck else 10)))
    return Series(profile, policies, seed, max_moves=150)


def test_compiled_and_interpreted_games_agree_move_for_move(interpret):
    endings = Counter()
    for seed in range(60):
        series = mixed_series(seed)
        [compiled] = play_batch(series, [7], fingerprints=True)
        interpreted, moves = interpret(series, 7)
        # The fingerprint takes in every move, and the state after it.
        assert compiled == interpreted

        end = moves[-1].after
        assert compiled["moves"] == len(moves)
        assert compiled["rounds"] == sum(played.move.kind == "deal" for played in moves)
        assert compiled["unopposed"] == sum("unopposed" in played.clauses for played in moves)
        assert list(compiled["winners"][: series.players]) == end.winners
        assert compiled["overtime"] == end.overtime
        assert compiled["stuck"] == (end.phase == STUCK)
        assert compiled["cut_off"] == (end.phase not in (OVER, STUCK))
        assert not compiled["cut_off"] or len(moves) == series.max_moves
        endings.update(name for name in ("overtime", "stuck", "cut_off") if compiled[name])
        endings["won"] += end.phase == OVER
    assert all(endings[name] for name in ("overtime", "stuck", "cut_off", "won"))


def test_a_game_that_ends_on_the_last_move_allowed_is_not_cut_off():
    [whole] = play_batch(Series(RECOMMENDED, ("random",) * 3, 0), [0])
    for spare, cut_off in ((0, False), (-1, True)):
        [game] = play_batch(Series(RECOMMENDED, ("random",) * 3, 0, whole["moves"] + spare), [0])
        assert game["cut_off"] == cut_off


def test_the_generator_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [int(branch(Key(1234567), index)) for index in range(3)] == published


@pytest.fixture(scope="module")
def dealt():
    """The cards of the first deals of many compiled games, by game, round and seat."""
    series = Series(Profile({"unlucky-egg": "worn"}), ("sensible",) * 3, 5, max_moves=60)
    scripts = blank_scripts(30_000, 3, series.players)
    play_batch(series, range(len(scripts)), scripts)
    return scripts[:, :, ::DRAWS_A_SEAT].astype(int)


@pytest.mark.parametrize("places", [((0, 0), (0, 1)), ((0, 1), (0, 2)), ((0, 0), (2, 2))])
def test_any_two_cards_fall_as_they_do_from_a_shuffled_deck(dealt, places):
    first, second = (dealt[:, round_, seat] for round_, seat in places)
    seen = np.bincount(first * KINDS + second, minlength=KINDS**2)
    ways = (np.outer(STANDARD_DECK, STANDARD_DECK) - np.diag(STANDARD_DECK)).ravel()
    assert not seen[ways == 0].any()
    assert chisquare(seen[ways > 0], ways[ways > 0] / ways.sum() * len(dealt)).pvalue > UNLIKELY


def test_one_game_s_cards_say_nothing_of_the_next_game_s(dealt):
    seen = np.bincount(dealt[::2, 0, 0] * KINDS + dealt[1::2, 0, 0], minlength=KINDS**2)
    ways = np.outer(STANDARD_DECK, STANDARD_DECK).ravel()
    assert chisquare(seen, ways / ways.sum() * seen.sum()).pvalue > UNLIKELY


def test_a_script_holds_every_card_that_was_drawn_even_with_two_misses_in_a_draw(interpret):
    series = Series(Profile(deck=SMALL_DECK), ("random",) * 3, 0, max_moves=100)
    met_twice = 0
    for number in range(10):
        scripts = blank_scripts(1, series.max_moves, series.players)
        play_batch(series, [number], scripts)
        _, moves = interpret(series, number)
        drawn = Counter(card for played in moves for card in played.draws)
        assert Counter(CARDS[card] for card in scripts[scripts >= 0]) == drawn
        met_twice += sum(played.draws[:2] == ("unlucky", "unlucky") for played in moves)
    assert met_twice
