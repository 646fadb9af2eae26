"""Notes as people type them: decorated lines, names, and hints in the language of the line."""

import pytest

from zadan import InputError

MOVES = ["deal duck rainbow chicken", "0 propose duck", "1 agree", "2 guess chicken"]
DEALT = "players 3\ndeal duck rainbow chicken\n"


def decorated(pattern):
    return "\n".join(pattern.format(n=n, line=line) for n, line in enumerate(MOVES, 1))


def as_rows(pattern, separator):
    rows = [["players", "3"], *(line.split() for line in MOVES)]
    return "\n".join(pattern.format(separator.join(row)) for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "players 3\n" + decorated(pattern)
            for pattern in (
                "{n}. {line}",
                "{n}) {line}",
                "({n}) {line}",
                "{n}、{line}",
                "{n}\t{line}",
                "- {line}",
                "* **{line}**",
                "• {line}",
                "> {line}",
                "[20:1{n}] {line}",
                "2025-03-01T20:00:0{n}Z {line}",
                "2025-03-01 20:00:0{n},123 {line}",
                "{line}  20:1{n}",
                "Round 1: {line}",
                "- [x] {line}",
                "\x1b[32m{line}\x1b[0m",
            )
        ),
        *(
            f"{header}\n" + "\n".join(MOVES)
            for header in (
                "3 players",
                "3人",
                "三人局",
                "人数：3人",
                "Game 1: 3 players",
                "3 players\nplayers 3",
                "Friday night, 3 players\n2025-03-01\nplayers 3\n== Round one ==",
                "First game\nplayers 3\n第一轮",
                "players,3,,\nseat,move,egg",
            )
        ),
        as_rows('"{}"', '","'),
        as_rows("{};;", ";"),
        as_rows("| {} |", " | "),
        DEALT + "seat 0 proposes duck\nSeat 1: agrees\nseat2 guessed chicken",
        DEALT + "propose,0,duck\nagree,1,\nguess,2,chicken",
        DEALT + "0.0,propose,duck\n1 - agree\n'2','guess','chicken'",
        DEALT + "2.0号提议鸭蛋\n3.1同意\n4.2号猜鸡蛋\nexpect scores 0:01:02",
        DEALT + "0号提议砸鸭蛋\n一号同意\n玩家2猜鸡蛋",
    ],
)
def test_the_same_game_however_it_is_typed(judged, text):
    last = judged(text)
    assert (last.fault, last.game.number) == (None, 1)
    assert last.state()["scores"] == [0, 1, 2]


def test_two_seats_are_not_taken_for_a_row_and_a_seat(judged):
    with pytest.raises(InputError, match='cannot read "1" here'):
        judged(DEALT + "0 propose duck\n2 1 agree")


def test_a_heading_with_no_header_starts_a_game_with_the_same_rules(replay):
    game = "\n".join(MOVES)
    done = replay(f"players 3\ntarget 2\nGame 1\n{game}\nGame 2\n{game}", options="--json")
    assert (done.status, done.json["games"], done.json["state"]["winners"]) == (0, 2, [2])


@pytest.mark.parametrize(
    "names",
    [
        ("Ann", "J.R.", "Big C (host)"),
        ("小明", "小鸡蛋", "王五（东）"),
        ("Ann", "Ann Lee", "ANN-2"),
        ("Deal", "Round 1", "first"),
        ("1", "2", "3"),
        ("[x]Bo", "*star*", "Zoë#12"),
        ("Seat 1", "Seat 2", "{who}"),
    ],
)
@pytest.mark.parametrize("form", ["typed", "numbered", "json"])
def test_names_are_read_and_told_as_written(replay, names, form):
    a, b, c = names
    moves = [MOVES[0], f"{a} propose duck", f"{b}: agree", f"refused {b} agree", f"{c}猜蛋鸡蛋"]
    text = f"players {a}, {b}, {c}\n"
    text += "\n".join(f"{n}. {m}" if form == "numbered" else m for n, m in enumerate(moves, 1))
    lines = [
        {"zadan": 1, "players": 3, "names": names},
        {"move": "deal", "draws": ["duck", "rainbow", "chicken"]},
        {"move": "propose", "seat": a, "egg": "duck"},
        {"move": "agree", "seat": 1},
        {"move": "agree", "seat": b, "refused": True},
        {"move": "guess", "seat": c, "egg": "chicken"},
    ]
    done = replay(lines if form == "json" else text)
    assert (done.status, done.err) == (0, "")
    assert f"{b} cannot agree: it is {c}'s turn" in done.out
    assert f"Scores: {a} 0, {b} 1, {c} 2. {c} has the hammer." in done.out


@pytest.mark.parametrize(
    "header",
    [
        "players Ann Bo Cy\nfirst Bo",
        "first Bo\nplayers 3: Ann, Bo, Cy",
        "3 players: Ann, Bo, Cy  # clockwise\nfirst bo",
        "players 3 (Ann, Bo and Cy)\nfirst Bo",
        "players 3\nnames Ann, Bo, Cy\nfirst 1",
        "Players: Ann, Bo, Cy\nplayers 3\nfirst Bo",
        '"players","Ann","Bo","Cy",""\n"first","Bo"',
        "玩家：Ann、Bo、Cy\n先手：Bo",
    ],
)
def test_ways_to_give_the_names(judged, header):
    last = judged(f"{header}\ndeal duck duck duck\nBo propose duck\nexpect turn Cy")
    assert (last.fault, last.game.number, last.game.names) == (None, 1, ("Ann", "Bo", "Cy"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("players Ann, Bo\nBob agree", 'no player is called "bob". The players are Ann, Bo'),
        ("players Ann, Bo\nBo agre", 'did you mean "agree"'),
        ("players Ann, ann", "two players are called"),
        ("players 3: Ann, Bo", "2 names for 3 players"),
        ("players 1, 2\n0 agree", "no player is called"),
        ("players 2\nBo agree", "To use names"),
        ('{"zadan":1,"players":2,"names":["A","B"]}\n{"move":"agree","seat":"C"}', "no player"),
        ('{"zadan":1,"players":2,"names":["A","A"]}\n{"move":"agree","seat":"A"}', "whole number"),
        (DEALT + "0号提议鸭旦", "是不是“鸭蛋”"),
        (DEALT + "0号放弃", "要写“发牌”或“提议”"),
        (DEALT + "0号提议", "要写哪种蛋"),
        (DEALT + "同意", "前面要写是谁"),
        ("人数 11", "2到10"),
        ("players 小明, 小红\n小明 agre", 'did you mean "agree"'),
    ],
)
def test_what_cannot_be_read_is_explained_in_the_language_of_its_line(judged, text, message):
    with pytest.raises(InputError, match=message):
        judged(text)


@pytest.mark.parametrize(
    ("rest", "hint"),
    [
        ("1 propose duck", "seats count from 0"),
        ("1号提议鸭蛋", "座位从0号数起"),
        ("0 propose duck\n3 agree", "seats count from 0"),
        ("2 propose duck", '"first 2"'),
        ("0 propose duck\n1 swap", "write ?"),
        ("0 propose duck\n1 换蛋 倒霉蛋", "每张写一个 ?"),
        ("0 propose duck\n1 swap duck duck", None),
        ("0 propose duck\n2 agree", None),
    ],
)
def test_a_fault_that_may_be_a_slip_of_the_pen_gets_a_hint(replay, rest, hint):
    done = replay(DEALT + rest, options="--json")
    given = done.json["error"]["hint"]
    assert done.status == 1
    assert hint in given if hint else given is None


def test_a_wrong_state_is_put_in_either_language_with_names(judged):
    last = judged("players Ann, Bo\ndeal duck duck\nexpect hammer Bo")
    assert last.reason() == "hammer should be Ann, not Bo"
    assert last.reason("zh") == "持锤者（hammer）应当是 Ann，而不是 Bo"
    assert last.seats == (0, 1)


@pytest.mark.parametrize(
    ("settings", "guess", "told"),
    [
        ("guess-reward 1", "rainbow", "right, for a point"),
        ("guess-reward 4", "rainbow", "right, for 4 points"),
        ("guess-penalty 3\nscores 0 5 0", "duck", "loses 3 points"),
        ("guess-penalty 3\nscores 0 2 0", "duck", "loses 2 points"),
        ("guess-penalty 3", "duck", "no point to lose"),
        ("guess-penalty 0\nscores 0 5 0", "duck", "at no cost"),
        ("guess-penalty 0", "duck", "at no cost"),
    ],
)
def test_the_account_and_the_blame_follow_the_house_rules(replay, settings, guess, told):
    text = f"players 3\n{settings}\n{MOVES[0]}\n{MOVES[1]}\n1 guess {guess}\nexpect scores 0 7 0"
    done = replay(text)
    assert told in done.out
    blamed = {
        "rainbow": "guess-right",
        "duck": "score-floor" if "no point" in told else "guess-pen",
    }
    assert f"clause {blamed[guess]}" in done.out
