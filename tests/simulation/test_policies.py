from collections import Counter
from random import Random

import pytest
from scipy.stats import chisquare

from zadan.game.move import to_step
from zadan.game.profile import RECOMMENDED, Profile, to_rules
from zadan.game.profile_file import load_profile
from zadan.game.views import legal_moves
from zadan.layout import clone
from zadan.rules.pieces import CHICKEN, DUCK, NO_CARD, NOBODY, RAINBOW, ROTTEN, UNLUCKY
from zadan.simulation import play
from zadan.simulation.play import Series
from zadan.simulation.strategies import learn_stakes
from zadan.simulation.summary import simulate

SMASHED = Profile({"payout": "smashed"})


@pytest.fixture
def decisions(interpret):
    """States of real games in which a seat is to move."""

    def of(series, games=3):
        states = [played.after for game in range(games) for played in interpret(series, game)[1]]
        return [state for state in states if state.turn != NOBODY]

    return of


@pytest.mark.parametrize(
    ("readings", "sizes"),
    [({}, {4, 7, 8}), ({"unlucky-egg": "worn", "proposer-ban": "opener"}, {1, 4, 9})],
)
def test_random_picks_evenly_among_the_legal_moves(decisions, chooser, readings, sizes):
    series = Series(Profile(readings), ("random",) * 3, 0)
    rules, choose = to_rules(series.profile, 3), chooser(series)
    by_size = {len(legal_moves(state, rules)): state for state in decisions(series)}
    assert sizes <= set(by_size)
    for size, state in by_size.items():
        picks = Counter(choose(state, number) for number in range(2_000))
        assert set(picks) == {to_step(move)[::2] for move in legal_moves(state, rules)}
        assert size == 1 or chisquare(list(picks.values())).pvalue > 0.001


def twin_of(state, random):
    """The cards that the seat to move has not been shown change places with some from the pile."""
    twin = clone(state)
    for place in (twin.eggs, twin.face_down):
        kinds = [kind for kind in range(UNLUCKY) if twin.pile[kind]]
        if place[twin.turn] != NO_CARD and kinds:
            twin.pile[place[twin.turn]] += 1
            place[twin.turn] = random.choice(kinds)
            twin.pile[place[twin.turn]] -= 1
    return twin


@pytest.mark.parametrize("policy", ["casual", "sensible", "counter"])
@pytest.mark.parametrize("profile", [RECOMMENDED, Profile({"unlucky-egg": "worn"})])
def test_a_policy_goes_by_the_seat_s_view_alone(decisions, chooser, monkeypatch, policy, profile):
    series = Series(profile, (policy,) * 4, 1)
    choose, random = chooser(series), Random(0)
    twins = [(state, twin_of(state, random)) for state in decisions(series)]

    def told_apart():
        return sum(choose(one, key) != choose(other, key) for key, (one, other) in enumerate(twins))

    assert told_apart() == 0
    monkeypatch.setattr(play, "hide_from", lambda view, rules, seat: None)
    assert told_apart() > 0


@pytest.mark.parametrize("profile", [RECOMMENDED, SMASHED], ids=["survivors", "smashed"])
@pytest.mark.parametrize("players", [2, 5, 9])
@pytest.mark.parametrize(
    ("better", "worse"), [("casual", "random"), ("sensible", "casual"), ("counter", "sensible")]
)
def test_the_better_policy_wins_more_than_its_share(profile, players, better, worse):
    # From the last seat, which has no advantage.
    games = 15_000 if worse == "casual" else 1_000  # a hint is worth little under `smashed`
    summary = simulate(Series(profile, (worse,) * (players - 1) + (better,), 0), games)
    assert summary.win_shares[-1].low > (1.5 if worse == "random" else 1) / players


def test_the_stakes_follow_the_payout():
    for profile, named, other in ((RECOMMENDED, 0, 1), (load_profile("as-printed"), 1, 0)):
        [stakes] = learn_stakes(profile)
        pay = stakes["at_smash"][DUCK]
        assert list(pay[[DUCK, CHICKEN, RAINBOW, ROTTEN, UNLUCKY]]) == [named, other, 1, 0, 0]
        assert list(stakes["at_rivals_guess"]) == [0, 0, 0, 0, 1, 0, 0]
        assert (stakes["right_guess"], stakes["wrong_guess"]) == (2, -1)


@pytest.mark.parametrize(("reward", "penalty"), [(5, 0), (1, 3)])
def test_the_stakes_follow_the_house_rules(reward, penalty):
    [stakes] = learn_stakes(Profile(target=1, guess_reward=reward, guess_penalty=penalty))
    assert (stakes["right_guess"], stakes["wrong_guess"]) == (reward, -penalty)


def test_the_holder_proposes_against_its_rivals_under_either_payout(decisions, chooser):
    for profile, spites_by_naming in ((RECOMMENDED, True), (SMASHED, False)):
        series = Series(profile, ("sensible",) * 4, 0)
        state, choose = clone(decisions(series, games=1)[0]), chooser(series)
        state.eggs = [CHICKEN, DUCK, DUCK, DUCK]
        ranking = [
            egg for (_, egg), _ in Counter(choose(state, n) for n in range(400)).most_common()
        ]
        assert ranking[0 if spites_by_naming else -1] == DUCK
