"""Figures, and effects in a designer's words."""

import pytest

from zadan.report import prose
from zadan.report.effect_words import best_temperaments, effects_of

POLICIES = ("sensible", "counter:spite=10", "mine.py")


def change(measure, *means, disagree=False):
    """A change of under 1 in 20 is too small to matter."""
    by_policy = [
        {"policy": policy, "a": a, "b": b, "direction": (b > a * 1.05) - (b < a * 0.95)}
        for policy, (a, b) in zip(POLICIES, means, strict=False)
    ]
    return {"measure": measure, "disagree": disagree, "by_policy": by_policy}


def words(*changes):
    return [
        f"{effect.gist.en}. " + " ".join(each.en for each in effect.details)
        for effect in effects_of(changes)
    ]


@pytest.mark.parametrize(
    ("measure", "means", "gist"),
    [
        ("rounds", [(10, 24), (5, 12)], "Games take 2.4 times as many rounds."),
        ("moves", [(10, 24), (10, 20)], "Games take 2.0 to 2.4 times as many moves."),
        ("moves", [(200, 124), (100, 96)], "Games take 4% to 38% fewer moves."),
        ("moves", [(200, 220), (200, 199)], "Games take up to 10% more moves."),
        ("skill_edge", [(0.45, 0.32), (0.9, 0.8)], "Skill pays less."),
        ("stuck", [(0, 0.3), (0, 0)], "Games can get stuck."),
        ("stuck", [(0.1, 0.3), (0, 0.2)], "More games get stuck."),
        ("stuck", [(0.1, 0), (0.2, 0)], "None of the games played gets stuck."),
        ("overtime", [(0.1, 0.2), (0.2, 0.1)], "Overtime gets commoner or rarer."),
    ],
)
def test_the_gist(measure, means, gist):
    (sentence,) = words(change(measure, *means))
    assert sentence.startswith(gist)


def test_the_players_at_the_two_ends_of_the_range_are_named():
    assert words(change("moves", (150, 120), (100, 98), (200, 120), disagree=True)) == [
        "Games take 2% to 40% fewer moves. How much depends on who is playing."
        " Players of “mine.py”: 120 moves a game, down from 200."
        " Card counters (mean): 98.0 moves a game, against 100 before."
    ]


def test_rounds_are_mentioned_only_if_they_say_more_than_the_moves():
    moves = change("moves", (150, 100), (150, 100))
    [only] = words(change("rounds", (15, 10), (15, 10.5)), moves)
    assert only.startswith("Games take 33% fewer moves.")
    assert len(words(moves, change("rounds", (15, 10), (15, 13)))) == 2


def test_figures_that_fall_because_games_get_stuck_say_so():
    stuck, wins = change("stuck", (0, 0.5)), change("first_seat_wins", (0.2, 0.1))
    _, length, first_seat = words(stuck, change("rounds", (20, 10)), wins)
    assert length.startswith("Games take 50% fewer rounds (a stuck game ends early).")
    assert "nobody wins a stuck game" in first_seat and "stuck" not in words(wins)[0]


def test_a_small_change_is_not_rounded_away():
    assert prose.told_apart(0.171, 0.174, are_shares=True) == ("17.1%", "17.4%")


@pytest.mark.parametrize(
    ("best", "said"),
    [
        (["mean", "mean sharp", "mean"], "It pays to be mean: no other"),
        (["mild sharp mean"] * 3, "No temperament does clearly better"),
        (["mean", "mild sharp", "mild"], "Among sharp players it pays to be mild or sharp."),
    ],
)
def test_the_best_temperament_is_named_only_if_it_is_best_at_every_table(best, said):
    temperaments = ("mild", "sharp", "mean")
    matches = [
        {"temperament": one, "among": among, "is_best": one in replies}
        for one in temperaments
        for among, replies in zip(temperaments, best, strict=True)
    ]
    assert said in " ".join(each.en for each in best_temperaments({"matches": matches}))


@pytest.mark.parametrize(
    ("share", "shown"),
    [(0, "0%"), (0.0002, "<0.1%"), (0.034, "3.4%"), (0.5, "50%"), (0.9999, "99.9%"), (1, "100%")],
)
def test_a_share_is_never_rounded_to_never_or_always(share, shown):
    assert prose.percent(share) == shown


def test_a_range_has_two_different_ends_or_is_one_figure():
    assert prose.span([0.988, 0.992], prose.percent).en == "99%"
    assert prose.effect_with_interval({"value": 0.99, "low": 0.989, "high": 0.991}).en == (
        "0.99 (0.98 to 1.00)"
    )
    assert prose.effect_with_interval({"value": 0, "low": 0, "high": 0}).en == "0.00"


@pytest.mark.parametrize(
    ("players", "scope"), [([5], "5"), ([5, 6, 7, 8], "5 to 8"), ([2, 5, 6], "2, 5 and 6")]
)
def test_a_scope_claims_no_table_that_was_left_out(players, scope):
    assert prose.table_sizes(players).en == scope
