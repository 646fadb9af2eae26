"""Each line and key that seems to be about the game is honoured, refused or warned of."""

import json
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zadan import InputError, Profile, load_profile
from zadan.text.spelling import InputWarning

TIED = "players 2\nscores 9 9\ndeal duck duck\n0 propose quail\n1 agree\n"
HEADER = {"zadan": 1, "players": 2}
DEAL = {"move": "deal", "draws": ["duck", "quail"]}


@pytest.mark.parametrize(
    "above",
    ["reading tie shared-win", "- tie: shared-win", 'tie = "shared-win"', "Friday\ntie shared-win"],
)
@pytest.mark.parametrize("before", ["", TIED], ids=["first game", "second game"])
def test_a_setting_above_the_header_counts(judged, before, above):
    assert judged(f"{before}{above}\n{TIED}").state()["winners"] == [0, 1]


@pytest.mark.parametrize(
    "title",
    [
        "Friday night",
        "2025-03-01 20:00",
        "周五的砸蛋",
        "Players of the club",
        "Duck night 2024",
        "Scores from the attic",
    ],
)
@pytest.mark.parametrize("record", [TIED, json.dumps(HEADER)], ids=["typed", "json"])
def test_a_title_is_harmless(replay, title, record):
    done = replay(f"{title}\n{record}")
    assert (done.status, done.err) == (0, "")


@pytest.mark.parametrize(
    "above",
    [
        "We play to a target of 3",
        "Ann agrees",
        "1号先手",
        "2 agre",
        "Rules: as-printed",
        "first Zed",
        "玩家名单",
        "Seat 1 starts",
    ],
)
@pytest.mark.parametrize("record", [TIED, json.dumps(HEADER)], ids=["typed", "json"])
def test_a_title_that_speaks_of_play_gets_a_warning(replay, above, record):
    done = replay(f"{above}\n{record}")
    assert done.status == 0
    assert done.err.startswith("1:1: warning: ")


def test_a_setting_at_the_top_of_several_games_gets_a_warning(replay):
    done = replay(f"reading tie shared-win\n{TIED}{TIED}")
    assert done.err == "1:1: warning: this setting counts for the first game only\n"


def test_a_title_that_gives_another_number_of_players_is_no_game(replay):
    done = replay(f"4 players\n{TIED}", options="--json")
    assert (done.json["games"], done.err[:13]) == (1, "1:1: warning:")


def test_scores_after_a_game_are_not_taken_for_the_start_of_the_next(judged):
    with pytest.raises(InputError, match="expect scores"):
        judged(f"{TIED}scores 1 1\nplayers 2")


def test_a_header_can_name_a_profile(judged):
    header = HEADER | {"profile": "as-printed", "readings": {"tie": "play-on"}}
    readings = judged(json.dumps(header)).table.opening.profile.readings
    assert (readings["payout"], readings["tie"]) == ("smashed", "play-on")


@pytest.mark.parametrize("key", ["moves", "events"])
def test_moves_inside_a_header_are_refused(replay, key):
    assert replay([HEADER | {key: [DEAL]}]).status == 2


@pytest.mark.parametrize(
    ("header", "move", "advice"),
    [
        ({}, {"scores": [9, 9]}, '"state"'),
        ({}, {"result": {"hammer": 1}}, '"state"'),
        ({}, {"readings": {"tie": "shared-win"}}, "the header"),
        ({}, {"target": 3}, '"house"'),
        ({}, {"egg": "duck"}, "names no egg"),
        ({}, {"illegal": True}, '"refused"'),
        ({}, {"face_down": "duck"}, "about the game"),
        ({"tie": "shared-win"}, {}, '"readings"'),
        ({"guess_reward": 3}, {}, '"house"'),
        ({"hammer": 1}, {}, '"state"'),
        ({"draws": ["duck"]}, {}, "a move"),
        ({"profile": "ours.toml"}, {}, "--profile"),
        ({"options": {"tie": "shared-win"}}, {}, "about the game"),
        ({"log": ["deal duck duck", "1 agree"]}, {}, "about the game"),
        ({"names": ["Ann"]}, {}, "1 names for 2 players"),
    ],
)
def test_a_key_in_the_wrong_place_gets_a_warning(replay, header, move, advice):
    done = replay([HEADER | header, DEAL, HEADER, DEAL | move], options="--quiet")
    (warning,) = done.err.splitlines()
    assert done.status == 0
    assert advice in warning


def test_a_servers_own_keys_are_harmless(replay):
    own = {"time": "2025-03-01T20:00:00Z", "id": 7, "seed": 1, "name": "x", "client": {"os": "ios"}}
    done = replay([HEADER | own, DEAL | own | {"seat": None, "egg": None, "refused": False}])
    assert (done.status, done.err) == (0, "")


@pytest.mark.parametrize(
    "above",
    [
        "deck: duck 2, quail 2",
        "reading tie shared-win",
        "- target 3 points",
        "目标：3",
        "猜对奖励3",
    ],
)
def test_a_setting_above_a_profiles_tables_is_refused(tmp_path, above):
    (tmp_path / "ours.toml").write_text(f"{above}\n[house]\n", encoding="utf-8")
    with pytest.raises(InputError) as raised:
        load_profile(tmp_path / "ours.toml")
    assert raised.value.line == 1


def test_a_profiles_title_gets_a_warning_only_if_it_mentions_a_rule(tmp_path):
    path = tmp_path / "ours.toml"
    path.write_text("Our rules of 2024, for 3 players\nWe like shared-win\n[house]\ntarget = 3\n")
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
        assert load_profile(path) == Profile(target=3)
    assert [str(each.message).split(":")[-3] for each in caught] == ["2"]


# Each is at fault because of one line, which has no other place in the record.
FAULTY = [
    ["players 3", "deal duck rainbow chicken", "0 propose duck", "2 guess duck", "players 2"],
    ["players 2", "deal duck duck", "0 propose quail", "1 agree", "expect scores 5 5"],
    ["players 2", "first 1", "deal duck duck", "0 propose quail"],
    ["players 2", "deck quail=2", "deal duck duck"],
    ["players Ann, Bo", "deal duck duck", "Bo propose rainbow", "players 2", "deal duck duck"],
    ["人数2", "先手1", "发牌鸭蛋鸭蛋", "0提议鸡蛋"],
    [json.dumps(line) for line in (HEADER, DEAL, {"move": "agree", "seat": 1}, HEADER)],
]
DECORATIONS = [
    *(
        "{n}. {}",
        "{n}) {}",
        "{n} {}",
        "{n}、{}",
        "- {}",
        "* {}",
        "> {}",
        "**{}**",
        '"{}"',
        "| {} |",
    ),
    *("[12:0{n}] {}", "2025-03-01 {}", "{} 12:0{n}", "Round {n}: {}", "Game {n} - {}", "({})"),
    *("Note: {}", "then {}", "{} (I think)", "{}!", "<li>{}</li>", "`{}`", "INFO {}", "a) {}"),
    *("Title\n{}", "Game {n}\n{}", "Round {n}\n{}", "{}\n---", "第{n}局 {}", "_{}_"),
    *("#N/A,{}", '"#DIV/0!","{}"', "#REF!\t{}"),
]


@st.composite
def edited_faulty_records(draw):
    """Lines are decorated, and one may go to the top of the file."""
    lines = list(draw(st.sampled_from(FAULTY)))
    places = st.integers(0, len(lines) - 1)
    for place in draw(st.sets(places)):
        pattern = draw(st.sampled_from(DECORATIONS))
        lines[place] = pattern.format(lines[place], n=draw(st.integers(1, 9)))
    if draw(st.booleans()):
        lines.insert(0, lines.pop(draw(places)))
    return "\n".join(lines)


@settings(max_examples=800)
@given(edited_faulty_records())
def test_no_edit_turns_a_faulty_record_into_a_silent_pass(judged, text):
    warned = []
    try:
        assert judged(text, warned.append).fault or warned
    except InputError as error:
        assert error.line
