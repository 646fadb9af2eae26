"""Logs as servers write them: interleaved games, many files, and every fault."""

import json
import subprocess
import sys
from random import Random

import pytest

from zadan import Game, Profile, limits, read_records
from zadan.game.profile import NO_OVERRIDES
from zadan.records.games import Games
from zadan.records.replay import Judgement, judge
from zadan.records.source import SourceLine

HEADER = {"zadan": 1, "players": 2}
DEAL = {"move": "deal", "draws": ["duck", "quail"]}
PROPOSE = {"move": "propose", "seat": 0, "egg": "duck"}
AGREE = {"move": "agree", "seat": 1}
SHORT_GAME = [HEADER | {"house": {"target": 1}}, DEAL, PROPOSE, AGREE]  # seat 1 wins


def at(game, line):
    return {"game": game, **line}


def interleaved(records, seed=0):
    order = [name for name, record in enumerate(records) for _ in record]
    Random(seed).shuffle(order)
    lines = [iter(record) for record in records]
    return [at(name, next(lines[name])) for name in order]


def places(done):
    return [(error["game"], error["line"], error["clause"]) for error in done.json["errors"]]


def test_interleaved_games_are_judged_and_read_apart(replay, random_record, tmp_path):
    records = [random_record(2 + seed, seed=seed, moves=20) for seed in range(5)]
    done = replay(interleaved(records), options="--json")
    assert (done.status, done.json["games"], done.json["moves"]) == (0, 5, 100)
    read = {record[0]["game"]: record for record in read_records(tmp_path / "1")}
    assert read == {n: [at(n, line) for line in record] for n, record in enumerate(records)}


@pytest.mark.parametrize(
    ("lines", "errors"),
    [
        ([at("a", HEADER), at("b", HEADER), at("a", DEAL), at("b", PROPOSE)], [("b", 4, "deal")]),
        ([at("a", HEADER), at("b", HEADER), DEAL, at("b", PROPOSE)], []),
        ([at("a", HEADER), HEADER, DEAL, at("a", DEAL)], []),
        ([HEADER, at("a", DEAL), at("b", PROPOSE)], []),
        ([at("a", HEADER), at("a", DEAL), at("a", HEADER), at("a", DEAL)], []),
        ([at([1], HEADER), at(True, HEADER), at(1, HEADER), at([1], DEAL), at(True, DEAL)], []),
        ([at("a", HEADER), at("b", DEAL), at("b", PROPOSE), at("a", DEAL)], [("b", 2, None)]),
        ([*(at("a", x) for x in SHORT_GAME), HEADER, at("a", DEAL)], [("a", 6, "game-over")]),
        ([DEAL, PROPOSE, HEADER, AGREE], [(None, 1, None), (1, 4, "deal")]),
    ],
)
def test_which_game_a_line_belongs_to(replay, lines, errors):
    assert places(replay(lines, options="--keep-going --json")) == errors


def test_a_game_that_was_dropped_at_the_limit_gets_no_verdict(monkeypatch, replay):
    monkeypatch.setattr(limits, "OPEN_GAMES", 3)
    headers = [at(name, HEADER) for name in "abcd"]
    assert replay([*headers, at("b", DEAL)]).status == 0
    done = replay([*headers, at("a", DEAL)])
    assert done.status == 3
    assert "over 3 games were open" in done.err


def test_games_that_have_ended_take_no_memory(monkeypatch, growth):
    monkeypatch.setattr(limits, "ENDED_GAMES", 20)
    lines = (
        SourceLine(1, at(f"{batch}-{table}", line))
        for batch in range(50)
        for line in SHORT_GAME
        for table in range(10)
    )
    assert growth(judge(Games("log").sort(lines), NO_OVERRIDES, Judgement()), 200) < 10_000


def test_every_faulty_game_of_every_file_is_listed_and_tallied(replay):
    files = [HEADER, AGREE, AGREE, HEADER, DEAL], "players 2\n0 agree\nplayers 2\ndeal duck"
    done = replay(*files, options="--keep-going --json")
    assert [error["file"] for error in done.json["errors"]] == ["1", "2", "2"]
    assert places(done) == [(1, 2, "deal"), (1, 2, "deal"), (2, 4, "draw")]
    assert (done.status, done.json["games"], done.json["explained_by"]) == (1, 4, None)
    out = replay(*files, options="--keep-going --quiet").out
    assert "2 files: 4 games and 1 move: 3 faulty.\n    2  deal (" in out


def test_without_the_flag_it_says_that_the_rest_was_not_judged(replay):
    assert "rest was not judged" in replay([HEADER, AGREE, HEADER]).out
    assert "rest was not judged" in replay([HEADER, AGREE], [HEADER]).out
    assert "rest was not judged" not in replay([HEADER, AGREE]).out


@pytest.mark.parametrize(
    "broken",
    ['{"game": "a", "move": "de', '{"game": "a", "move":', '{"game": "a", "move": deal}', "oops"],
)
def test_a_broken_line_ends_only_its_own_game(replay, broken):
    before = [at("a", HEADER), at("a", DEAL)]
    after = [at("b", HEADER), at("b", DEAL), at("b", AGREE)]
    text = "\n".join([*map(json.dumps, before), broken, *map(json.dumps, after)])
    done = replay(text, options="--keep-going --json")
    assert places(done) == [("a" if "game" in broken else None, 3, None), ("b", 6, "propose")]
    assert done.status == 2


@pytest.mark.parametrize("broken", ["playres 2\ndeal duck duck", "players 2\n0 agre\n1 agre"])
def test_typed_games_go_on_after_one_that_is_unreadable(replay, broken):
    done = replay(f"players 2\n{broken}\nplayers 2\n0 agree", options="--keep-going --json")
    assert [(game, clause) for game, _, clause in places(done)] == [(2, None), (3, "deal")]


def test_a_missing_file_does_not_hide_the_others(replay):
    done = replay([HEADER, AGREE], options="missing --keep-going --json")
    assert (done.status, [error["file"] for error in done.json["errors"]]) == (2, ["1", "missing"])


def without_readings(record):
    return [{key: value for key, value in line.items() if key != "readings"} for line in record]


def test_the_readings_that_a_group_has_been_playing_are_named(replay, random_record):
    readings = {"payout": "smashed", "deal-order": "from-seat-0"}
    records = [random_record(3, Profile(readings), seed, 60, states=True) for seed in range(3)]
    done = replay(interleaved(list(map(without_readings, records))), options="--keep-going --json")
    assert (done.status, done.json["explained_by"]) == (1, readings)


def test_a_reading_must_also_fit_the_games_that_had_no_fault(replay):
    survivors = "players 2\ndeal quail quail\n0 propose duck\n1 agree\nexpect scores 1 1\n"
    smashed = "players 2\ndeal duck duck\n0 propose duck\n1 agree\nexpect scores 1 1\n"
    assert replay(smashed, options="--keep-going --json").json["explained_by"]
    assert replay(survivors, smashed, options="--keep-going --json").json["explained_by"] is None


def test_headers_that_differ_keep_their_readings_unless_that_is_the_fault(replay):
    smashed = "deal duck duck\n0 propose duck\n1 agree\nexpect scores 1 1\n"
    first = f"players 2\nreading payout=smashed\n{smashed}"
    done = replay(first, f"players 2\n{smashed}", options="--keep-going --json")
    assert done.json["explained_by"] == {"payout": "smashed"}
    tied = "players 2\nscores 9 9\ndeal duck duck\n0 propose quail\n1 agree\nexpect winners 0 1"
    done = replay(first, tied, options="--keep-going --json")
    assert done.json["explained_by"] == {"tie": "shared-win"}


def test_standard_input_with_an_unnoted_card_is_explained(zadan):
    text = "players 2\ndeal duck ?\n0 propose duck\n1 agree\nexpect scores 1 1\n"
    done = zadan("replay", "-", "--keep-going", "--quiet", input=text)
    assert "--reading payout=smashed" in done.stdout


def test_the_same_deck_each_time_is_a_finding_and_a_fair_shuffle_is_none(replay, random_record):
    fair = [line for seed in range(40) for line in random_record(5, seed=seed, moves=60)]
    done = replay(fair, options="--fairness --json")
    draws = sum(len(line.get("draws", ())) for line in fair)
    assert (done.status, done.json["fairness"]["draws"]) == (0, draws)
    done = replay(random_record(5, moves=60) * 40, options="--fairness --json")
    assert (done.status, done.json["ok"], done.json["fairness"]["biased"]) == (1, False, True)


def test_draws_after_an_unnoted_card_are_left_out_of_the_test(replay):
    text = "players 2\ndeal duck duck\n0 propose duck\n1 swap ?\n1 propose duck\n0 swap quail"
    assert replay(text, options="--fairness --json").json["fairness"]["draws"] == 2


def test_a_named_record_opens_as_a_game():
    record = [HEADER | {"names": ["Ann", "Bo"]}, DEAL, PROPOSE | {"seat": "Ann"}]
    assert Game.from_record(record).state()["turn"] == 1
    assert record[2]["seat"] == "Ann"


def test_the_verdict_counts_what_is_unfinished_and_what_was_not_judged(replay):
    lines = [at("a", HEADER), at("a", DEAL), *SHORT_GAME, at("b", HEADER), at("b", AGREE)]
    lines += [at("c", HEADER), at("b", DEAL), at("b", PROPOSE)]
    done = replay(lines, options="--json --keep-going")
    assert (done.json["unfinished"], done.json["not_judged"]) == (2, 2)
    assert replay(lines, options="--json").json["not_judged"] == 2
    out = replay(lines, options="--quiet --keep-going").out
    assert "2 games stop before their end.\n2 moves after a fault were not judged." in out


def test_a_file_of_one_game_is_not_advised_to_keep_going(replay):
    assert "keep-going" not in replay([HEADER, AGREE, DEAL]).out


BY_SEAT = "players Ann, Bo, Cy\nfirst Bo\ndeal duck quail rotten\nBo proposes duck\nall agree\n"


def test_a_first_fault_is_explained_by_a_deal_in_seat_order(replay):
    text = BY_SEAT + "Scores: Ann 0, Bo 1, Cy 0\n"
    assert replay(text, options="--json").json["explained_by"] == {"deal-order": "from-seat-0"}
    # Under payout=smashed, Bo's duck from the hammer would be paid just so.
    assert all(each in replay(text).out for each in ("by seat", "payout=smashed"))


def test_the_rest_of_its_game_decides_between_explanations(replay):
    rest = "deal duck duck duck\nAnn proposes duck\nall agree\nscores 1 2 1"
    done = replay(BY_SEAT + f"scores 0 1 0\n{rest}", options="--json")
    assert done.json["explained_by"] == {"payout": "smashed"}


def test_a_fault_in_a_pipe_is_told_while_its_writer_waits():
    command = [sys.executable, "-m", "zadan", "replay", "-", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write((BY_SEAT + "scores 0 1 0\ndeal duck duck duck\n").encode())
        process.stdin.flush()
        result = json.load(process.stdout)
    assert (result["error"]["line"], result["explained_by"] is None) == (6, False)


def test_a_thousand_games_on_one_line(replay, monkeypatch):
    monkeypatch.setattr(limits, "LINE_LENGTH", 100_000)
    done = replay(json.dumps([SHORT_GAME] * 1000), options="--json")
    assert (done.status, done.json["games"], done.json["unfinished"]) == (0, 1000, 0)


def test_it_says_so_when_no_page_is_written(replay, tmp_path):
    assert replay(SHORT_GAME, options="--html page.html").status == 0
    page = (tmp_path / "page.html").read_bytes()
    done = replay("players 2\ngibberish", options="--html page.html")
    assert "No page was written" in done.err
    assert "from an earlier run" in done.err
    assert (tmp_path / "page.html").read_bytes() == page


def test_chinese_notes_are_told_in_chinese(replay):
    done = replay("玩家：小明、小红\n发牌：鸭蛋、彩蛋\n小明提议鸭蛋\n小明同意\n小红同意")
    assert "小明提议砸鸭蛋。" in done.out
    assert "1:4: 小明不能同意：现在轮到小红" in done.out
    assert "现在可以：同意、换蛋、猜蛋（小红）" in done.out
