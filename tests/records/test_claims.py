"""Results as people write them: each is judged, or else named in the verdict, or refused."""

import json

import pytest

from zadan import Game, InputError, Profile, load_profile, read_records
from zadan.errors import Mismatch

PLAYERS = "players Ann, Bo, Cy\n"
PROPOSED = PLAYERS + "target 2\ndeal duck rainbow chicken\nAnn proposes duck\n"
SMASHED = PROPOSED + "all agree\n"  # the rainbow and the chicken gain a point
WON = PROPOSED + "Bo guesses rainbow\n"
NEXT = PLAYERS + "deal duck duck duck\n"
HEADER = {"zadan": 1, "players": 2}
DEAL = {"move": "deal", "draws": ["duck", "quail"]}


def outcome(done):
    return done.status, done.json["error"] and done.json["error"]["line"]


@pytest.mark.parametrize(
    ("between", "status", "opening"),
    [
        ("scores 0 1 1\nGame 2\n", 0, [0, 0, 0]),
        ("scores 1 1 1\n\nGame 2\n", 1, None),
        ("Game 2\nscores 1 1 1\n", 0, [1, 1, 1]),
        ("Game 2 (scores 1 1 1)\n", 0, [1, 1, 1]),
        ("\nscores 1 1 1\n", 0, [1, 1, 1]),
        ("scores 0 1 1\n", 2, None),
        ("Scores: Ann 0, Bo 1, Cy 1\n", 2, None),
        ("Scores: Ann 1, Bo 1, Cy 1\n\n", 1, None),
        ("\nFinal score: 1-1-1\n", 1, None),
        ("\nRound 1: scores 1 1 1\n", 1, None),
        ("Game 2\nWinner: Ann\n", 2, None),
    ],
)
def test_whose_scores_stand_between_two_games(replay, between, status, opening):
    done = replay(SMASHED + between + NEXT, options="--json")
    assert done.status == status
    assert opening is None or done.json["state"]["scores"] == opening


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("Bo guesses rainbow, correct", 0),
        ("Bo guesses rainbow (wrong)", 1),
        ("Bo correctly guesses duck", 1),
        ("Bo guesses duck, not correct; Bo is out", 0),
        ("Bo guesses duck\nCy is out", 2),
        ("Bo猜彩蛋，猜对了", 0),
        ("Bo猜彩蛋，没猜对", 1),
        ("Bo swaps rainbow for quail, and proposes duck", 0),
        ("Bo swaps duck for quail", 1),
        ("Bo swaps unlucky, draws quail", 0),
        ("Bo把鸭蛋换成鹌鹑蛋", 1),
        ("Cy and Bo agree", 1),
        ("all agree\nall agree", 1),
        ("Bo does not agree", 2),
        ("~~Bo agrees~~", 2),
        ("Bo agrees?", 2),
        ("Bo agrees #3", 2),
        ("#3 Cy agrees", 1),
        ("| # | Cy | agree |", 2),
        ("| #N/A | Cy | agree |", 2),
        ("all agree\n10:10:10", 2),
        ("all agree\n20:15", 0),
        ("all agree\nScores: Bo 1, Cy 1", 2),
        ("all agree\nexpect out none", 2),
        ("expect used_shown none", 0),
        ("Bo guesses duck\nexpect used_shown duck=1", 1),
    ],
)
def test_a_line_is_judged_to_its_last_word(replay, line, status):
    assert replay(PROPOSED + line).status == status


def test_all_agree_passes_over_a_seat_that_is_out(judged):
    text = "players 4\ndeal duck quail quail quail\n0 propose duck\n1 guess duck\n都同意"
    assert judged(text).state()["scores"] == [0, 0, 1, 1]


@pytest.mark.parametrize("reading", ["from-hammer", "after-hammer", "from-seat-0"])
def test_a_deal_by_name_needs_no_order(judged, reading):
    text = f"{PLAYERS}first Bo\ndeal-order {reading}\nDeal: Cy unlucky duck, Ann quail, Bo rotten"
    state = judged(text).state()
    assert (state["eggs"], state["unlucky"]) == (["quail", "rotten", "duck"], 2)


def test_a_deal_by_name_when_an_unnoted_card_decides_who_deals(judged):
    unsure = PLAYERS + "deal duck duck ?\nAnn proposes duck\nBo agrees\nCy guesses quail\n"
    for hammer, scores in (("Bo", [0, 0, 0]), ("Cy", [0, 0, 2])):
        text = f"{unsure}Deal: Ann rotten, Bo duck, Cy quail\n{hammer} proposes duck"
        state = judged(text).state()
        assert (state["eggs"], state["scores"]) == (["rotten", "duck", "quail"], scores)


def test_an_outcome_tells_what_an_unnoted_card_was(judged):
    guess = "players 2\ndeal duck ?\n0 propose duck\n1 guess quail, "
    assert judged(guess + "correct").state()["scores"] == [0, 2]
    assert judged(guess + "wrong\nscores 0 2").fault


@pytest.mark.parametrize(
    "title",
    [
        "Friday night, 3 players",
        "Duck night 2024",
        "Scores from the attic",
        "Players of the club",
        "Table 3, 12 March, at Ann's place",
        "3月5日 第2桌 周五的砸蛋",
    ],
)
@pytest.mark.parametrize(
    "record", [NEXT, json.dumps(HEADER | {"players": 3})], ids=["typed", "json"]
)
def test_a_title_is_named_in_the_verdict(replay, title, record):
    done = replay(f"# A comment\n2025-03-01 20:00\n{title}\n\n{record}", options="--json")
    assert (done.status, done.err, done.json["skipped_count"]) == (0, "", 1)
    assert done.json["skipped"] == [{"file": "1", "line": 3, "text": title}]
    assert f"1:3: {title}" in replay(f"\n\n{title}\n{record}").out


@pytest.mark.parametrize(
    "title",
    [
        "We play to five",
        "Result 10-10-10",
        "ties are shared",
        "no swapping",
        "Congratulations, Bo",
        "Ann's game",
        "Friday night, 4 players",
        "五分制",
        "2 agre",
    ],
)
def test_what_could_state_something_is_no_title(replay, title):
    assert outcome(replay(f"{title}\n{NEXT}", options="--json")) == (2, 1)


@pytest.mark.parametrize("above", ["play to 2", "First to two wins", "打到2分", "target = 2"])
def test_a_rule_above_the_header_counts(judged, above):
    assert judged(f"{above}\n" + WON.replace("target 2\n", "")).state()["winners"] == [1]


def test_a_name_does_not_swallow_a_rule(replay):
    assert replay("players Ann, Bo (play to 5)\ndeal duck duck").status == 2


def test_only_a_hundred_things_are_listed_but_all_are_counted(replay):
    done = replay(f"Another evening\n{NEXT}\n" * 101, options="--json")
    assert (len(done.json["skipped"]), done.json["skipped_count"]) == (100, 101)


@pytest.mark.parametrize(
    ("header", "move", "status"),
    [
        ({}, {"scores": [0, 0], "hammer": 0}, 0),
        ({}, {"scores": [9, 9]}, 1),
        ({}, {"turn": None}, 1),
        ({"hammer": 1}, {}, 1),
        ({"deal-order": "after-hammer"}, {"eggs": ["quail", "duck"]}, 0),
        ({"deck": {"duck": 2}}, {}, 1),
        ({"names": ["A", "B"]}, {"state": {"turn": "A", "scores": {"B": 0, "A": 0}}}, 0),
        ({"names": ["A", "B"]}, {"state": {"hammer": "B"}}, 1),
        ({}, {"state": {"score": [0, 0]}}, 2),
        ({}, {"stat": {"scores": [0, 0]}}, 2),
        ({}, {"scores": [0, 0], "state": {"scores": [1, 1]}}, 2),
        ({}, {"winner": 0}, 2),
        ({}, {"illegal": True}, 2),
        ({}, {"meta": {"scores": [1, 1]}}, 2),
        ({}, {"target": 3}, 2),
        ({}, {"egg": "duck"}, 2),
        ({"profile": "as-printd"}, {}, 2),
        ({"frist": 1}, {}, 2),
        ({"options": {"tie": "shared-win"}}, {}, 2),
        ({"events": [DEAL]}, {}, 2),
    ],
)
def test_a_key_is_honoured_or_refused(replay, header, move, status):
    done = replay([HEADER | header, DEAL | move], options="--quiet")
    assert (done.status, "warning" in done.err) == (status, False)


def test_a_writers_own_keys_are_named_once(replay):
    own = {"time": "2025-03-01T20:00:00Z", "seed": 1, "client": {"os": "ios"}}
    empty = {"seat": None, "egg": None, "refused": False}
    lines = [HEADER | own | {"generator": "zadan"}, DEAL | own | empty]
    done = replay(lines * 2, options="--json")
    assert (done.status, [each["text"] for each in done.json["skipped"]]) == (0, [*own])


@pytest.mark.parametrize(
    "junk",
    [
        {"move": "pass", "seat": 0},
        {"move": "propose", "seat": 0, "egg": "dragon"},
        {"move": "propose", "seat": 0},
        {"move": "agree"},
    ],
)
def test_a_move_that_the_game_lacks_is_rightly_refused(replay, junk):
    assert replay([HEADER, DEAL, junk | {"refused": True}, {"state": {"turn": 0}}]).status == 0
    assert replay([HEADER, DEAL, junk | {"refused": True, "state": {"turn": 1}}]).status == 1
    assert replay([HEADER, DEAL, junk]).status == 2


@pytest.mark.parametrize(
    "claim", ["Winner: Ann", "scores 0 2 0\nscores 0 3 0", "Bo is wrong", "Ann and Bo win"]
)
def test_a_claim_survives_the_trip_through_python(tmp_path, claim):
    (tmp_path / "notes").write_text(WON + claim, encoding="utf-8")
    (record,) = read_records(tmp_path / "notes")
    with pytest.raises(Mismatch):
        Game.from_record(json.loads(json.dumps(record)))


def test_python_refuses_a_claim_that_checks_nothing(tmp_path):
    (tmp_path / "notes").write_text(SMASHED + "expect out Ann", encoding="utf-8")
    with pytest.raises(InputError, match="check nothing"):
        list(read_records(tmp_path / "notes"))


@pytest.mark.parametrize(
    "above", ["deck: duck 2, quail 2", "We like shared-win", "- target 3 points", "猜对奖励3"]
)
def test_a_rule_above_a_profiles_tables_is_refused(tmp_path, above):
    (tmp_path / "ours.toml").write_text(f"Our rules of 2024\n{above}\n[house]\n", encoding="utf-8")
    with pytest.raises(InputError) as raised:
        load_profile(tmp_path / "ours.toml")
    assert raised.value.line == 2


@pytest.mark.parametrize(
    "text",
    [
        'readings.tie = "shared-win"\nhouse.target = 3',
        "house = { target = 0x3 }\n[readings]\ntie = '''\nshared-win'''",
        'house.target = +3 # “three”\n["readings"]\n"tie" = "shared\\U0000002Dwin"',
        'readings = { tie = "shared-win" }' + " " * 3000 + "\n[ house ]\ntarget = 3",
    ],
)
def test_any_valid_toml_is_a_profile(tmp_path, text):
    (tmp_path / "ours.toml").write_text(text, encoding="utf-8")
    assert load_profile(tmp_path / "ours.toml") == Profile({"tie": "shared-win"}, target=3)
