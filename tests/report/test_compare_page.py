import re

import pytest

from zadan.game.profile import RECOMMENDED, Profile
from zadan.report.comparison import compare_page, effects_on_play
from zadan.report.stories import story_of_witness


def english(page):
    return " ".join(re.findall(r'<span lang="en">(.*?)</span>', page))


def test_two_games_that_differ(comparison):
    text = english(compare_page(comparison))
    for words in (
        "No.",
        "The smashed eggs score",
        "times as many moves",
        "Placebo",
        "A game under B",
    ):
        assert words in text
    assert "A game under A" not in text


@pytest.mark.parametrize(
    ("same", "said", "unsaid"),
    [(True, "for 5 to 6 players", "Unknown"), (None, "only for these numbers", "Yes")],
)
def test_a_proof_is_told_apart_from_unknown(comparison, same, said, unsaid):
    comparison |= {"same": same, "witness": None, "proof": {"players": [5, 6]}}
    comparison["players"] = [5, 6] if same else [5, 6, 7]
    text = english(compare_page(comparison))
    assert said in text and unsaid not in text


def test_a_house_rule_is_set_against_the_box(comparison):
    comparison["players"] = [7, 8, 9]
    comparison["differences"] = [
        {"kind": "house", "id": "target", "a": None, "b": 7},
        {"kind": "house", "id": "deck", "a": None, "b": {"duck": 9}},
        {"kind": "house", "id": "guess-penalty", "a": 0, "b": None},
    ]
    text = english(compare_page(comparison))
    assert "Target 10 for 7 to 8 players and 8 for 9 players, as in the box 7" in text
    assert "rainbow × 5, rotten × 5, unlucky × 1, as in the box duck × 9" in text
    assert "Guess penalty 0 1, as in the box" in text


def test_a_change_that_both_have_is_said(comparison):
    for side in "ab":
        comparison[side] = comparison[side] | {"house": {"target": 7}}
    assert "Both also have: Target: 7" in english(compare_page(comparison))


def test_that_b_can_get_stuck_comes_first_however_rare_it_is(comparison):
    assert all(change["measure"] != "stuck" for change in comparison["changes"])
    assert effects_on_play(comparison)[0].gist.en == "Games can get stuck"
    comparison["claims"][0]["a"] = comparison["claims"][0]["b"]
    assert "stuck" not in effects_on_play(comparison)[0].gist.en


def endings(moves, other):
    story = story_of_witness([{"zadan": 1, "players": 2}, *moves], [RECOMMENDED, other])
    alone = [[text.en for text, differs in side.ending if differs] for side in story.sides]
    return story.steps[-1][0].en, *alone


DEAL = {"move": "deal", "draws": ["duck", "quail"]}


def test_a_guess_that_pays_differently_is_told_without_its_reward():
    moves = [
        DEAL,
        {"move": "propose", "seat": 0, "egg": "duck"},
        {"move": "guess", "seat": 1, "egg": "quail"},
    ]
    action, ours, theirs = endings(moves, Profile(guess_reward=4))
    assert action == "Seat 1 guesses quail."
    assert "Scores: 0, 2." in ours and "Scores: 0, 4." in theirs


def test_decks_of_one_size_are_told_apart_by_their_cards():
    _, _, theirs = endings([DEAL], Profile(deck={"duck": 50, "quail": 1}))
    assert theirs == ["The pile holds duck × 49."]
