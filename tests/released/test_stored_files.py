"""Files that users stored with format 1 open whole. Never edit the files to make this pass."""

from pathlib import Path

import pytest

from zadan import Game, Profile, load_profile, policy, read_records
from zadan.oracle.known import read_known_failures
from zadan.prover.claim_file import load_claims

STORED = Path(__file__).with_name("format-1")


@pytest.mark.parametrize("name", ["game.jsonl", "game.txt"])
def test_records(name):
    game, abandoned = map(Game.from_record, read_records(STORED / name))
    # Seat 2 loses a point. The rainbow and the duck hatch, which takes seat 0 to the target of 3.
    assert (game.state()["scores"], game.state()["winners"]) == ([3, 2, 1], [0])
    assert game.record()[0]["readings"] == {"tie": "shared-win"}
    assert len(game.record()) == 8
    assert abandoned.record() == [{"zadan": 1, "players": 2, "first": 0}]


def test_a_vector():
    (record,) = read_records(STORED / "vector.jsonl")
    assert Game.from_record(record).state()["winners"] == record[-1]["state"]["winners"] != []


def test_a_profile():
    others = dict.fromkeys(["quail", "ostrich", "rainbow", "rotten", "unlucky"], 1)
    house = Profile({"tie": "shared-win"}, target=3, deck={"chicken": 2, "duck": 2, **others})
    assert load_profile(STORED / "profile.toml") == house


def test_known_failures():
    assert read_known_failures(STORED / "known-failures.txt") == ["first-hammer"]


def test_a_claim():
    assert [claim.id for claim in load_claims(str(STORED / "claims.py"))] == [
        "tokens-before-overtime"
    ]


@pytest.mark.filterwarnings("ignore:.*filled in")
def test_interleaved_games_with_names_house_rules_and_an_unnoted_card():
    a, b = map(Game.from_record, read_records(STORED / "added/tables.jsonl"))
    # Ann guesses wrong, for 2 of her 3 points, and the rotten egg gains nothing.
    assert (a.state()["scores"], a.record()[0]["names"]) == ([1, 0], ["Ann", "小波"])
    # As printed, the smashed duck is paid.
    assert b.state()["scores"] == [1, 0]


@pytest.mark.filterwarnings("ignore:.*filled in")
def test_typed_notes():
    (game,) = map(Game.from_record, read_records(STORED / "added/notes.txt"))
    # The wrong guess is free. The right one gains 5, and the rainbow 1.
    assert game.state()["scores"] == [1, 1, 5]


def test_house_rules_on_guesses():
    assert load_profile(STORED / "added/profile.toml") == Profile(guess_reward=5, guess_penalty=0)


def test_a_claim_with_notes():
    (claim,) = load_claims(str(STORED / "added/claims.py"))
    assert (claim.id, claim.from_zero, len(claim.sometimes)) == ("quick-win", True, 1)


@pytest.mark.parametrize(
    "name",
    [
        "notes.txt",
        "notes-zh.txt",
        "table.csv",
        "table.md",
        "table.xlsx",
        "log.jsonl",
        "log.jsonl.gz",
    ],
)
def test_one_game_in_each_form_that_people_write(name):
    (game,) = map(Game.from_record, read_records(STORED / "read-whole" / name))
    # The rainbow and the chicken hatch. Then seat 1 guesses right, for 2 more.
    assert (game.state()["scores"], game.state()["winners"]) == ([0, 3, 1], [1])


def test_a_vector_with_the_mark():
    (record,) = read_records(STORED / "read-whole/vector.jsonl")
    assert Game.from_record(record).state()["winners"] == record[-1]["state"]["winners"] != []


def test_a_profile_with_used_cards():
    assert load_profile(STORED / "read-whole/profile.toml") == Profile({"used-cards": "face-down"})


def test_a_policy():
    game = Game(2)
    game.play("deal duck duck")
    player = policy(str(STORED / "read-whole/policy.py"), 0)
    assert player.choose(game.view(0)) == "propose chicken"
