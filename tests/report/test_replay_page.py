import json
import re

from zadan.records.replay import judge
from zadan.records.source import SourceLine
from zadan.report import replay_page

HEADER = {"zadan": 1, "players": 2}
ROUND = [
    {"move": "deal", "draws": ["duck", "rainbow"]},
    {"move": "propose", "seat": 0, "egg": "duck"},
    {"move": "agree", "seat": 1},
]


def page_of(lines):
    numbered = (SourceLine(number, line) for number, line in enumerate(lines, 1))
    return replay_page.replay_page(judge(numbered, "game"), "game")


def frames_in(page):
    return json.loads(re.search(r'<script type="application/json">(.*?)</script>', page)[1])[
        "frames"
    ]


def test_the_end_of_a_round_shows_the_eggs_that_were_paid():
    seats, proposal, pile, _ = frames_in(page_of([HEADER, *ROUND]))[-1]
    assert seats == [["duck", 0, "", "propose", "smashed"], ["rainbow", 1, "+1", "agree", "hammer"]]
    assert (proposal, pile) == ("duck", 49)


def test_the_faulty_game_is_shown_first_however_full_the_page(monkeypatch):
    monkeypatch.setattr(replay_page, "MOST_GAMES", 2)
    page = page_of([*[HEADER, *ROUND] * 4, HEADER, ROUND[2]])
    assert re.findall(r'id="game-(\d+)"', page) == ["5", "1", "2"]
    assert "Games shown: 3 of 5" in page


def test_of_a_game_that_is_too_long_the_end_is_shown(monkeypatch):
    monkeypatch.setattr(replay_page, "MOST_LINES", 2)
    page = page_of([HEADER, *ROUND])
    assert "taken up at line 3" in page
    assert [frame[1] for frame in frames_in(page)] == ["no-egg", "duck", "duck"]


def test_a_wrong_state_is_shown_after_its_move():
    page = page_of([HEADER, ROUND[0] | {"state": {"scores": [5, 5]}}])
    assert len(frames_in(page)) == 3
    assert "Line 2 does not follow the rules" in page
