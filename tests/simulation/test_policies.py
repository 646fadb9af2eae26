"""The built-in policies, compiled and as Python objects."""

from collections import Counter, defaultdict
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import chisquare

import zadan
from zadan.game.move import choice_of
from zadan.game.profile import RECOMMENDED, Profile
from zadan.game.profile_file import load_profile
from zadan.game.table import Table
from zadan.rules.pieces import CHICKEN, DUCK, MOST_SEATS, RAINBOW, ROTTEN, UNLUCKY
from zadan.simulation.chance import branch, root_key
from zadan.simulation.measures import Experiment, wins_among
from zadan.simulation.play import Series, moves_in, play_game
from zadan.simulation.policies import BuiltIn, read_policies, read_policy, weaker
from zadan.simulation.strategies import make_mind
from zadan.simulation.summary import simulate

SMASHED = Profile({"payout": "smashed"})
USED_CARDS = ("face-up", "swapped-unseen", "face-down")


def decisions(series, games):
    """Each choice in some compiled games: the table before it, the move, and its random number."""
    for number in range(games):
        table, rounds, turns = Table(series.opening), 0, Counter()
        for move, draws in moves_in(play_game(series, number).steps):
            if move.kind == "deal":
                rounds, turns = rounds + 1, Counter()
            else:
                turns[move.seat] += 1
                key = root_key(series.seed, series.players)
                with np.errstate(over="ignore"):
                    for index in (number, rounds - 1, 1, turns[move.seat] * MOST_SEATS + move.seat):
                        key = branch(key, index)
                yield table, move, int(key)
            table.play(move, draws)


def choice_in_python(series, view, key):
    player = zadan.policy(series.policies[view["seat"]], view["seat"], profile=series.profile)
    player._random = SimpleNamespace(getrandbits=lambda bits: key)
    return player.choose(view)


@pytest.mark.parametrize("used_cards", USED_CARDS)
@pytest.mark.parametrize(
    "more", [{}, {"unlucky-egg": "worn", "reshuffle-cards": "earlier-rounds", "payout": "smashed"}]
)
def test_a_compiled_policy_chooses_as_its_python_twin_does_from_the_view_alone(used_cards, more):
    profile = Profile({"used-cards": used_cards, "overtime-winner": "tied-only", **more}, target=6)
    series = Series(profile, ("counter", "casual", "counter:spite=4", "sensible:mean"), 1)
    for table, move, key in decisions(series, 4):
        assert choice_in_python(series, table.view(move.seat), key) == move


@pytest.mark.parametrize("used_cards", USED_CARDS[1:])
def test_a_counter_that_saw_every_used_card_would_choose_otherwise(used_cards):
    """The control of the test above."""
    series = Series(Profile({"used-cards": used_cards}), ("counter",) * 4, 1)
    face_up = Series(RECOMMENDED, series.policies, 1).opening
    for table, move, key in decisions(series, 2):
        state = replace(table.state, used_unseen=[0] * len(table.state.used))
        if choice_in_python(series, Table(face_up, state).view(move.seat), key) != move:
            return
    pytest.fail("the used cards changed no choice")


def test_the_less_a_counter_may_see_the_less_it_wins():
    up, unseen, down = (
        wins_among(
            Experiment(Profile({"used-cards": reading}), 6, BuiltIn("counter"), 0, 3_000),
            BuiltIn("sensible"),
        ).value
        for reading in USED_CARDS
    )
    assert up - 0.1 > unseen > down + 0.02 and down > 1 / 6 - 0.02


@pytest.mark.parametrize(
    ("readings", "sizes"),
    [({}, {4, 7, 8}), ({"unlucky-egg": "worn", "proposer-ban": "opener"}, {1, 4, 9})],
)
def test_random_picks_evenly_among_the_legal_moves(readings, sizes):
    picks = defaultdict(Counter)
    for table, move, _ in decisions(Series(Profile(readings), ("random",) * 3, 0), 25):
        picks[tuple(table.view(move.seat)["legal"])][choice_of(move)] += 1
    assert sizes <= set(map(len, picks))
    for legal, counts in picks.items():
        assert len(legal) == 1 or chisquare([counts[each] for each in legal]).pvalue > 0.001


@pytest.mark.parametrize("profile", [RECOMMENDED, SMASHED], ids=["survivors", "smashed"])
@pytest.mark.parametrize("players", [2, 7])
@pytest.mark.parametrize("better", ["casual", "sensible", "counter"])
def test_the_better_policy_wins_more_than_its_share(profile, players, better):
    # From the last seat, which has no advantage.
    games = 15_000 if better == "sensible" else 1_000  # a hint is worth little under `smashed`
    worse = weaker(BuiltIn(better))
    summary = simulate(Series(profile, (worse,) * (players - 1) + (better,), 0), games)
    assert summary.win_shares[-1].low > (1.5 if worse.name == "random" else 1) / players


def test_spite_tells_rivals_their_eggs_and_so_shortens_the_game():
    mild, sharp, mean = (
        simulate(Series(RECOMMENDED, (f"sensible:{name}",) * 6, 0), 300).measures
        for name in ("mild", "sharp", "mean")
    )
    assert mild["moves"].low > sharp["moves"].high > sharp["moves"].low > mean["moves"].high
    assert mild["right_guesses"].high < mean["right_guesses"].low


def test_the_stakes_follow_the_payout():
    for profile, named, other in ((RECOMMENDED, 0, 1), (load_profile("as-printed"), 1, 0)):
        [stakes] = make_mind(BuiltIn("casual"), profile)
        pay = stakes["at_smash"][DUCK]
        assert list(pay[[DUCK, CHICKEN, RAINBOW, ROTTEN, UNLUCKY]]) == [named, other, 1, 0, 0]
        assert list(stakes["at_rivals_guess"]) == [0, 0, 0, 0, 1, 0, 0]
        assert (stakes["right_guess"], stakes["wrong_guess"]) == (2, -1)


@pytest.mark.parametrize(("reward", "penalty"), [(5, 0), (1, 3)])
def test_the_stakes_follow_the_house_rules(reward, penalty):
    profile = Profile(target=1, guess_reward=reward, guess_penalty=penalty)
    [stakes] = make_mind(BuiltIn("casual"), profile)
    assert (stakes["right_guess"], stakes["wrong_guess"]) == (reward, -penalty)


@pytest.mark.parametrize(("profile", "place"), [(RECOMMENDED, 0), (SMASHED, -1)])
def test_the_holder_proposes_against_its_rivals_under_either_payout(profile, place):
    game, player = zadan.Game(4, profile), zadan.policy("sensible", 0, 0, profile=profile)
    game.play("deal chicken duck duck duck")
    ranking = Counter(player.choose(game.view(0)).egg for _ in range(400)).most_common()
    assert ranking[place][0] == "duck"


@pytest.mark.parametrize("name", ["random", "casual", "counter:spite=3"])
def test_a_policy_plays_a_whole_game_under_rules_that_it_was_not_told_of(name):
    def play(seed):
        game = zadan.Game(3, Profile({"swap-limit": "per-table", "unlucky-egg": "worn"}), seed=1)
        players = [zadan.policy(name, seat, seed + seat) for seat in range(3)]
        while legal := game.legal_moves():
            seat = legal[0].seat
            game.play(legal[0] if seat is None else players[seat].choose(game.view(seat)))
        assert game.state()["winners"]
        return game.record()

    assert play(0) == play(0) != play(10)


def test_a_policy_refuses_another_seat_s_view():
    game = zadan.Game(2)
    game.play("deal")
    for seat, shown in ((1, 0), (1, 1)):
        with pytest.raises(zadan.InputError, match="when that seat is to move"):
            zadan.policy("sensible", seat).choose(game.view(shown))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Sensible：Spite = 3.0", "sensible:spite=3"),
        ("counter:mean", "counter:spite=10"),
        ("casual:spite=1.6", "casual"),
    ],
)
def test_a_temperament_is_read_as_people_type_it(typed, meant):
    assert list(map(str, read_policies([f"{typed}, random"]))) == [meant, "random"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        *((f"sensible:spite={bad}", "spite is a number") for bad in ("0", "nan", "1e9", "x", "")),
        ("sensible:spit=3", 'did you mean "spite"'),
        ("sensible:3", "as in sensible:spite=3"),
        ("random:spite=3", "random has no temperament"),
        ("my_bot", "FILE.py"),
    ],
)
def test_a_bad_temperament_is_explained(typed, message):
    with pytest.raises(zadan.InputError, match=message):
        read_policy(typed)
