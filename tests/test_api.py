import copy
import pickle
from collections import Counter
from random import Random

import numpy as np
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
from zadan.catalog import QUESTIONS
from zadan.game.memo import remembered
from zadan.game.opening import Opening
from zadan.game.table import Table, fair_dealer
from zadan.game.views import _legal_moves
from zadan.game.words import CARDS
from zadan.rules.pieces import STANDARD_DECK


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


def play_at_random(game, moves, seed=0):
    random = Random(seed)
    for _ in range(moves):
        if legal := game.legal_moves():
            game.play(random.choice(legal))
    return game


def test_a_copy_with_a_seed_draws_afresh():
    game = Game(5, seed=1)
    deals = [play_at_random(game.copy(seed=seed), 1).record()[1] for seed in (None, None, 2, 2, 3)]
    assert deals[0] == deals[1] != deals[2] == deals[3] != deals[4]
    assert len(game.record()) == 1


def test_numpy_integers_are_seeds():
    plain, numpy = (play_at_random(Game(5, seed=seed), 30) for seed in (2, np.int64(2)))
    assert plain.record() == numpy.record()
    assert plain.imagine(np.int8(1), seed=np.uint32(4)).state() == plain.imagine(1, seed=4).state()
    with pytest.raises(InputError, match="a seed is a whole number"):
        Game(5, seed=[2])


def test_a_seed_deals_what_the_standard_library_would_draw():
    game, pile, random, cards = Game(10, seed=5), list(STANDARD_DECK), Random(5), []
    game.play("deal")
    for _ in game.record()[1]["draws"]:
        (kind,) = random.choices(range(len(pile)), pile)
        pile[kind] -= 1
        cards.append(CARDS[kind])
    assert game.record()[1]["draws"] == cards


@pytest.mark.parametrize("seed", range(40))
def test_an_imagined_game_looks_the_same_to_its_seat_and_replays(seed):
    random = Random(seed)
    readings = {each.id: random.choice(each.reading_ids) for each in QUESTIONS.values()}
    game = Game(4, Profile(readings, deck=dict.fromkeys(CARDS, 2) | {"unlucky": 1}), seed=seed)
    before = play_at_random(game, random.randrange(40), seed).record()
    for seat in range(4):
        imagined = game.imagine(seat, seed=seed)
        assert imagined.view(seat) == game.view(seat)
        assert Game.from_record(imagined.record()).state() == imagined.state()
    assert game.record() == before


def imagined_eggs(game, seat):
    return Counter(game.imagine(seat, seed=seed).state()["eggs"][seat] for seed in range(600))


def test_an_imagined_egg_is_any_unseen_card_whichever_is_really_worn():
    counts = []
    for worn in ("duck", "rotten"):
        game = Game(2, Profile(deck={"duck": 3, "quail": 1, "rotten": 1, "unlucky": 1}))
        game.play("deal", draws=[worn, "quail"])
        counts.append(imagined_eggs(game, 0))
    assert counts[0] == counts[1]
    # Three ducks and a rotten egg are unseen. The unlucky egg cannot be worn.
    assert set(counts[0]) == {"duck", "rotten"} and 410 < counts[0]["duck"] < 490


def test_an_egg_drawn_before_a_reshuffle_is_not_imagined_from_the_new_pile():
    game = Game(2, Profile(deck={"duck": 2, "rotten": 1}))
    for move in ("deal duck duck", "0 propose duck", "1 agree", "deal rotten duck"):
        game.play(move)
    assert set(imagined_eggs(game, 1)) == {"rotten"}


@pytest.mark.parametrize("seed", range(10))
def test_remembered_legal_moves_are_those_of_the_rules(seed):
    random = Random(seed)
    readings = {each.id: random.choice(each.reading_ids) for each in QUESTIONS.values()}
    table = Table(Opening(random.randint(2, 10), Profile(readings)))
    for _ in range(300):
        legal = table.legal_moves()
        assert legal == list(_legal_moves.__wrapped__(table.state, table.rules))
        if legal:
            table.play(random.choice(legal), fair_dealer(random))


def test_a_refusal_can_be_said_in_chinese_and_with_names():
    game = Game(2)
    game.play("deal duck duck")
    with pytest.raises(IllegalMove) as raised:
        game.play("1 propose duck")
    assert raised.value.reason("zh", None) == "1号不能提议鸭蛋：0号拿着锤子，必须先提议"
    assert raised.value.reason("en", ["{A}", "Bo"]).startswith("Bo cannot propose duck: {A} holds")


def test_a_game_keeps_the_names_of_its_record_and_fills_in_unnoted_cards():
    header = {"zadan": 1, "players": 2, "first": 0, "game": "a", "names": ["Ann", "Bo"]}
    moves = [
        {"move": "deal", "draws": ["duck", "?"]},
        {"move": "propose", "seat": "Ann", "egg": "duck"},
        {"move": "guess", "seat": "Bo", "egg": "rotten", "state": {"scores": [0, 2]}},
    ]
    with pytest.warns(UserWarning, match="filled in"):
        record = Game.from_record([header, *moves]).copy().record()
    assert record[:2] == [header, {"move": "deal", "draws": ["duck", "rotten"]}]


def test_one_remembered_function_may_call_another():
    inner = remembered(lambda state, rules: state.scores[state.hammer])
    outer = remembered(lambda state, rules: inner(state, rules) + rules.players)
    for scores in ((1, 2), (3, 2), (1, 5)):
        opening = Opening(2, scores=scores)
        assert outer(opening.state(), opening.rules) == scores[0] + 2
        assert inner(opening.state(), opening.rules) == scores[0]
