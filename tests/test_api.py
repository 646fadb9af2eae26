import copy
import pickle

import pytest

from zadan import (
    Game,
    IllegalMove,
    InputError,
    Misdeal,
    Mismatch,
    Move,
    Profile,
    read_records,
    write_records,
)


def play_out(game, moves=60):
    for count in range(moves):
        if legal := game.legal_moves():
            game.play(legal[count % len(legal)])
    return game.record()


def proposed(*eggs, profile="recommended"):
    game = Game(len(eggs), profile, seed=1)
    game.play("deal", eggs)
    game.play("0 propose duck")
    return game


def test_the_seed_decides_the_cards():
    assert play_out(Game(4, seed=7)) == play_out(Game(4, seed=7)) != play_out(Game(4, seed=8))


@pytest.mark.parametrize("duplicate", [Game.copy, copy.copy, copy.deepcopy])
def test_a_copy_goes_on_alone_with_the_same_cards(duplicate):
    game = proposed("duck", "quail")
    before, twin = game.state(), duplicate(game)
    record = play_out(twin)
    assert game.state() == before
    assert play_out(game) == record


def test_legal_moves():
    eggs = ["chicken", "duck", "quail", "ostrich", "rainbow", "rotten"]
    assert Game(2).legal_moves() == [Move("deal")]
    assert proposed("duck", "duck").legal_moves() == [
        Move("agree", 1),
        Move("swap", 1),
        *(Move("guess", 1, egg) for egg in eggs),
    ]


@pytest.mark.parametrize(
    ("move", "draws", "error"),
    [
        ("0 agree", None, IllegalMove),
        ("0 swap", ["duck"], IllegalMove),
        ("1 swap", [], Misdeal),
        ("1 swap", ["unlucky", "unlucky"], Misdeal),
        ("1 agree", ["duck"], Misdeal),
        ("1 swap", ["goose"], InputError),
        ("1 swap", "duck", InputError),
        ("1 swap duck", ["duck"], InputError),
        ("1 dance", None, InputError),
        ("", None, InputError),
        (("agree", 1), None, InputError),
    ],
)
def test_a_move_that_fails_changes_nothing(move, draws, error):
    game, untouched = proposed("duck", "quail"), proposed("duck", "quail")
    with pytest.raises(error):
        game.play(move, draws)
    assert game.state() == untouched.state()
    assert play_out(game) == play_out(untouched)


def test_an_illegal_move_names_its_clause_also_across_processes():
    with pytest.raises(IllegalMove, match="clause turn-order") as raised:
        proposed("duck", "quail", "rotten").play("2 agree")
    assert pickle.loads(pickle.dumps(raised.value)).clause == "turn-order"


def test_a_view_hides_what_the_seat_has_not_been_shown():
    one, other = proposed("duck", "quail"), proposed("duck", "rotten")
    one.play("1 swap rainbow")
    other.play("1 swap ostrich")
    assert one.view(1) == other.view(1)
    assert (one.view(1)["eggs"], one.view(1)["face_down"]) == (["duck", "hidden"], [None, "hidden"])
    assert (one.view(0)["eggs"], one.view(0)["face_down"]) == (
        ["hidden", "rainbow"],
        [None, "quail"],
    )
    with pytest.raises(InputError):
        one.view(-1)


def test_changing_a_state_does_not_change_the_game():
    game = Game(2)
    game.state()["scores"][0] = 9
    game.view(0)["scores"][0] = 9
    assert game.state()["scores"] == [0, 0]


def test_records_survive_a_file(tmp_path):
    house = Profile({"tie": "shared-win"}, target=3, deck={"duck": 9, "unlucky": 1})
    games = [Game(3, seed=1), Game(2, house, seed=2, first=1, scores=[2, 1])]
    write_records(tmp_path / "new" / "games.jsonl", map(play_out, games))
    for game, record in zip(games, read_records(tmp_path / "new" / "games.jsonl"), strict=True):
        again = Game.from_record(record)
        assert (again.state(), again.record()) == (game.state(), game.record())


def test_a_record_with_a_false_claim_is_no_game():
    with pytest.raises(Mismatch):
        Game.from_record([{"zadan": 1, "players": 2, "state": {"scores": [1, 0]}}])


@pytest.mark.parametrize(
    "arguments",
    [{"players": 1}, {"players": True}, {"players": 2, "first": 2}, {"players": 2, "scores": [0]}],
)
def test_an_impossible_table_is_refused(arguments):
    with pytest.raises(InputError):
        Game(**arguments)
