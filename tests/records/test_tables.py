"""Tables are read by their headings."""

import datetime
import gzip
import io

import openpyxl
import pytest

ROWS = [
    ["seat", "round", "move", "egg", "scores", "notes"],
    [None, None, "players", 2, None, None],
    [None, None, "first", 1, None, None],
    [None, 1, "deal", "duck, rainbow", None, "well shuffled"],
    [1, 1, "propose", "duck", None, None],
    [0, 1, "agree", None, "1:0", None],
]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def with_scores(value):
    return [*ROWS[:-1], [0, 1, "agree", None, value, None]]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_spreadsheet(replay, pack):
    done = replay(pack(workbook(Friday=ROWS)), options="--json")
    assert (done.status, done.json["state"]["scores"]) == (0, [1, 0])
    assert done.json["skipped"] == [{"file": "1[Friday]", "line": 1, "text": "notes"}]


@pytest.mark.parametrize(
    ("scores", "status"),
    [("0:1", 1), ('=A1&":"&B1', 2), (datetime.date(2001, 1, 1), 2), (datetime.time(9, 9), 1)],
)
def test_no_kind_of_cell_passes_as_empty(replay, scores, status):
    done = replay(workbook(one=ROWS, two=with_scores(scores)), options="--json")
    assert (done.status, done.json["error"]["file"], done.json["error"]["line"]) == (
        status,
        "1[two]",
        6,
    )


@pytest.mark.parametrize(
    "damaged",
    [workbook(one=ROWS)[:-100], workbook(), gzip.compress(b"players 2\n" * 99)[:-12]],
    ids=["xlsx", "empty", "gzip"],
)
def test_a_damaged_file_is_refused(replay, damaged):
    assert replay(damaged).status == 2


@pytest.mark.parametrize(
    ("table", "status", "line"),
    [
        ("seat,round,move,egg\n,1,deal,duck duck\n1,0,propose,duck", 1, 4),
        ("seat,round,what,egg\n,1,deal,duck duck\n1,0,propose,duck", 2, 3),
        ("动作;蛋;玩家;比分\n发牌;鸭蛋、鸡蛋;;\n提议;鸭蛋;Ann;\n同意;;Bo;1：1", 1, 5),
        ("move,Ann,Bo\ndeal,duck,quail\nAnn proposes duck,0,0\nall agree,1,1", 1, 5),
        ("player,move,card\nBo,deal,quail\nAnn,deal,duck\nAnn,propose,duck", 0, None),
        ('player,move,card,note\n,deal,duck duck,"two\nlines"\nAnn,propose,duck,Bo wins', 1, 5),
        ("time,player,move,card\n19:00,,deal,duck duck\nFinal score: Ann 1, Bo 0", 1, 4),
        ("step,seat,move,egg\nfirst,Bo,,\n1,,deal,duck duck\n2,Bo,propose,duck", 0, None),
        ("| move | cards | winner |\n|---|---|---|\n| deal | duck duck | Bo |", 1, 4),
        ("seat,move,egg,refused\n,deal,duck duck,no\n1,agree,,yes", 0, None),
        ("seat,player,move,egg\n,,deal,duck duck\n0,Bo,propose,duck", 2, 4),
        ("seat,move,egg,scroes\n,deal,duck duck,1 1", 2, 3),
        ('seat,move,egg,note\n,deal,duck duck,"open\n1,agree,,', 2, 3),
    ],
)
def test_each_column_counts(replay, table, status, line):
    done = replay(f"players Ann, Bo\n{table}", options="--json")
    assert (done.status, done.json["error"] and done.json["error"]["line"]) == (status, line)


def test_a_column_tells_games_that_run_side_by_side_apart(replay):
    rows = ["game,seat,move,egg", 'a,,players,"Ann, Bo"', "b,,players,3", "a,,deal,duck quail"]
    rows += ["b,,deal,duck duck duck", "a,Ann,propose,duck", "b,1,agree,", "a,Bo,agree,"]
    done = replay("\n".join(rows), options="--json --keep-going")
    assert [(each["game"], each["line"]) for each in done.json["errors"]] == [("b", 7)]
    assert (done.json["games"], done.json["moves"]) == (2, 4)


def test_a_sheet_of_prose_is_a_title_and_one_of_results_is_not(replay):
    done = replay(workbook(about=[["Kept by the club"]], games=ROWS), options="--json")
    assert (done.status, done.json["skipped"][0]["file"]) == (0, "1[about]")
    assert replay(workbook(totals=[["Ann", 9]], games=ROWS)).status == 2


def test_a_short_row_keeps_its_game(replay):
    rows = ["game,move,egg,notes", "1,players,2", "2,players,2", "1,deal,duck duck", "2,scores,1 1"]
    done = replay("\n".join(rows), options="--json")
    assert (done.json["games"], done.json["error"]["game"]) == (2, 2)
