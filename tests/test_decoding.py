"""A file gives the same text however it was saved, or is refused."""

from io import BytesIO

import pytest

from zadan.errors import InputError
from zadan.text.decoding import read_lines

MOVES = "deal duck rainbow chicken\n0 propose duck\n1 agree\n"
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
TEXTS = {
    "目標 2": ("big5", "gb18030"),
    "目标 2": ("gb18030",),
    "players 小明, 小紅": ("big5", "gb18030"),
    "players 张三, 李四": ("gb18030",),
    '{"move":"propose","seat":1,"egg":"鸡蛋"}': ("gb18030",),
    "# 快速": ("gb18030", "big5"),
    "# café": ("cp1252",),
    "0 propose 雞蛋": ("big5",),
    "玩家 3\n發牌 鴨蛋 彩蛋 雞蛋": ("big5", "gb18030"),
    "players Renée, Jürgen": ("cp1252",),
    "players Zoë, Bo": ("cp1252",),
    "Ann’s game – Friday": ("cp1252",),
}


def lines_of(data):
    return [line for _, line in read_lines(BytesIO(data), "file")]


@pytest.mark.parametrize("text", TEXTS)
def test_a_few_letters_among_english_keywords(text):
    whole = f"{text}\n{MOVES}"
    for encoding in (*UNICODE, *TEXTS[text]):
        assert lines_of(whole.encode(encoding)) == whole.splitlines(), encoding


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "big5"])
@pytest.mark.parametrize("padding", [0, 2**16 - 1, 300_000])
def test_a_long_log_whose_first_chinese_comes_late(encoding, padding):
    for shift in range(3):  # so that some block ends inside a character
        text = "#" * padding + " " * shift + "小明 提議 鴨蛋\n" * 9_000
        assert lines_of(text.encode(encoding)) == text.splitlines()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_line_end_that_straddles_two_blocks(end):
    lines = ["#" * (2**16 - 1), "players 3", "", "deal"]
    assert lines_of(end.join(lines).encode()) == lines


def test_a_change_of_encoding_is_refused_at_its_line():
    data = ("小明 同意\n" * 20_000).encode() + "Renée agrees\n".encode("cp1252")
    with pytest.raises(InputError, match="file:20001: this is not text"):
        lines_of(data)


def test_a_picture_is_not_text():
    with pytest.raises(InputError, match="this is not text"):
        lines_of(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01")
