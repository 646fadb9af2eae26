"""A file gives the same result however it was typed or saved."""

import json

import pytest

from zadan import Profile, load_profile

TYPED = """\
players 3
first 0
deal duck rainbow chicken
0 propose duck
1 换蛋 unlucky quail
1 提议 鸡蛋
2 agree
0 guess duck
"""
LINES = [
    {"zadan": 1, "players": 3, "first": 0},
    {"move": "deal", "draws": ["duck", "rainbow", "chicken"]},
    {"move": "propose", "seat": 0, "egg": "duck"},
    {"move": "换蛋", "seat": 1, "draws": ["unlucky", "quail"]},
    {"move": "propose", "seat": 1, "egg": "鸡蛋"},
    {"move": "agree", "seat": 2},
    {"move": "guess", "seat": 0, "egg": "duck", "state": {"scores": [2, 0, 0]}},
]
JSON_LINES = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in LINES)
PROFILE = """\
[readings]
tie = "shared-win"  # 平局
[house]
target = 3
deck = { 鸡蛋 = 2, duck = 10 }
"""


def full_width(text):
    wide = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
    return text.translate(wide)


def in_english(text):
    for word in ("换蛋 swap", "提议 propose", "鸡蛋 chicken", "平局 ties"):
        text = text.replace(*word.split())
    return text


def curly(text):
    return "".join(part + "“”"[index % 2] for index, part in enumerate(text.split('"')))[:-1]


SAVED = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "GB18030": lambda text: text.encode("gb18030"),
    "GB18030 with a mark": lambda text: ("\ufeff" + text).encode("gb18030"),
    "Windows-1252": lambda text: f"# café, thé\n{in_english(text)}".encode("cp1252"),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\u3000\n").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "capitals": lambda text: text.upper().encode(),
    "full width": lambda text: full_width(text).encode(),
    "full width in GB18030": lambda text: full_width(text).encode("gb18030"),
    "curly quotes": lambda text: curly(text).encode(),
    "traditional": lambda text: text.translate(str.maketrans("鸡换议", "雞換議")).encode(),
    "a title": lambda text: ("House rules, 3 players\n=====\n周五的砸蛋\n" + text).encode(),
    "a Markdown fence": lambda text: f"```text\n{text}```\n".encode(),
    "no final newline": lambda text: text.rstrip().encode(),
}


def assert_seat_0_guessed_right(last):
    state = last.table.snapshot()
    assert last.fault is None
    assert (state["phase"], state["scores"], state["hammer"]) == ("deal", [2, 0, 0], 0)


@pytest.mark.parametrize("text", [TYPED, JSON_LINES], ids=["typed", "json"])
@pytest.mark.parametrize("way", SAVED)
def test_records(judged, text, way):
    assert_seat_0_guessed_right(judged(SAVED[way](text)))


@pytest.mark.parametrize("way", SAVED)
def test_profiles(tmp_path, way):
    path = tmp_path / "profile.toml"
    path.write_bytes(SAVED[way](PROFILE))
    assert load_profile(path) == Profile({"tie": "shared-win"}, 3, {"chicken": 2, "duck": 10})


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(LINES),
        json.dumps(LINES, indent=2),
        json.dumps(LINES, indent=0),
        json.dumps([LINES, LINES], indent=1),
        "\n".join(json.dumps(line, indent=4) for line in LINES),
        JSON_LINES.replace("\n", ""),
        JSON_LINES.replace('"seat": 1', '"seat": 1.0, "note": "} ] \\" {"'),
        JSON_LINES + "\ufeff" + JSON_LINES,
        TYPED.replace("duck rainbow chicken", "duck, rainbow,chicken"),
        TYPED.replace("duck rainbow chicken", "鸭蛋、彩蛋，鸡蛋。"),
        TYPED.replace("1 提议 鸡蛋", "1：建议鸡蛋"),
        TYPED.replace("players 3", "Players: 3"),
        TYPED.replace("players 3\nfirst 0", "人数3\n先手0"),
    ],
)
def test_other_layouts(judged, text):
    assert_seat_0_guessed_right(judged(text))
