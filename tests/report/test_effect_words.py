"""Figures, and effects in a designer's words."""

import pytest

from zadan.report import prose
from zadan.report.effect_words import effects_in_words


def change(measure, sensible, counter, disagree=False):
    by_policy = [
        {"policy": policy, "a": a, "b": b, "direction": (b > a) - (b < a)}
        for policy, (a, b) in {"sensible": sensible, "counter": counter}.items()
    ]
    return {"measure": measure, "disagree": disagree, "by_policy": by_policy}


def words(*changes):
    return [text.en for text in effects_in_words(changes)]


@pytest.mark.parametrize(
    ("measure", "sensible", "counter", "gist"),
    [
        ("rounds", (10, 24), (5, 12), "Games take 2.4 times as long."),
        ("rounds", (10, 24), (10, 20), "Games take 2.0 to 2.4 times as long."),
        ("rounds", (20, 18), (10, 9), "Games are 10% shorter."),
        ("moves", (200, 201), (200, 200), "Games take 0.5% more moves."),
        ("skill_edge", (0.45, 0.32), (0.9, 0.8), "Skill pays less."),
        ("stuck", (0, 0.3), (0, 0.2), "More games get stuck."),
        ("overtime", (0.1, 0.2), (0.2, 0.1), "Overtime gets commoner or rarer."),
    ],
)
def test_the_gist(measure, sensible, counter, gist):
    (sentence,) = words(change(measure, sensible, counter))
    assert sentence.startswith(gist)


def test_where_policies_disagree_each_is_named():
    assert words(change("stuck", (0, 0.04), (0, 0), disagree=True)) == [
        "More games get stuck. The two kinds of player disagree on how much."
        " Sensible players: 4.0% of games get stuck, up from 0%. Card counters: no clear change."
    ]


def test_moves_are_mentioned_only_if_they_say_more_than_the_rounds():
    rounds = change("rounds", (10, 20), (10, 20))
    assert len(words(rounds, change("moves", (100, 205), (100, 195)))) == 1
    assert len(words(rounds, change("moves", (100, 150), (100, 200)))) == 2


def test_games_that_are_shorter_for_getting_stuck_say_so():
    _, length = words(change("stuck", (0, 0.5), (0, 0.5)), change("rounds", (20, 10), (20, 10)))
    assert length.endswith("A stuck game counts as far as it got.")


def test_a_small_change_is_not_rounded_away():
    (sentence,) = words(change("first_seat_wins", (0.171, 0.174), (0.2, 0.2)))
    assert "17.4% of games, up from 17.1%" in sentence


@pytest.mark.parametrize(
    ("share", "shown"),
    [(0, "0%"), (0.0002, "<0.1%"), (0.034, "3.4%"), (0.5, "50%"), (0.9999, "99.9%"), (1, "100%")],
)
def test_a_share_is_never_rounded_to_never_or_always(share, shown):
    assert prose.percent(share) == shown


def test_a_range_has_two_different_ends_or_is_one_figure():
    assert prose.span([0.988, 0.992], prose.percent).en == "99%"
    assert prose.effect_range({"value": 0.99, "low": 0.989, "high": 0.991}).en == (
        "0.99 (0.98 to 1.00)"
    )
    assert prose.effect_range({"value": 0, "low": 0, "high": 0}).en == "0.00"


@pytest.mark.parametrize(
    ("players", "scope"), [([5], "5"), ([5, 6, 7, 8], "5 to 8"), ([2, 5, 6], "2, 5 and 6")]
)
def test_a_scope_claims_no_table_that_was_left_out(players, scope):
    assert prose.table_sizes(players).en == scope
