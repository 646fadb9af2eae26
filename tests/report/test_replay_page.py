import json
import re

from zadan import Profile
from zadan.report import replay_page
from zadan.report.stories import story_of_witness

HEADER = {"zadan": 1, "players": 2}
ROUND = [
    {"move": "deal", "draws": ["duck", "rainbow"]},
    {"move": "propose", "seat": 0, "egg": "duck"},
    {"move": "agree", "seat": 1},
]
FAULTY = [HEADER, ROUND[2]]


def frames_in(page):
    (frames,) = json.loads(re.search(r'<script type="application/json">(.*?)</script>', page)[1])
    return frames


def games_in(page):
    return [int(number) for number in re.findall(r'id="game-(\d+)"', page)]


def badges_in(page):
    return [seat for seat, each in enumerate(frames_in(page)[-1][0]) if each[3] == "fault"]


def interleaved(**games):
    rows = zip(*([line | {"game": name} for line in games[name]] for name in games), strict=True)
    return [line for row in rows for line in row]


def test_the_end_of_a_round_shows_the_eggs_that_were_paid(replay_html):
    page = replay_html([HEADER, *ROUND])
    seats, proposal, pile, _ = frames_in(page)[-1]
    assert seats == [["duck", 0, "", "propose", "smashed"], ["rainbow", 1, "+1", "agree", "hammer"]]
    assert (proposal, pile) == ("duck", 49)
    assert "Every line follows" in page and "not judged" not in page


def test_the_faulty_game_is_shown_first_however_full_the_page(replay_html, monkeypatch):
    monkeypatch.setattr(replay_page, "MOST_GAMES", 3)
    page = replay_html([*[HEADER, *ROUND] * 4, *FAULTY])
    assert games_in(page) == [5, 1, 2]
    assert "Games shown: 3 of 5" in page


def test_a_late_fault_is_shown_whole_after_many_games_were_let_go(replay_html, monkeypatch):
    monkeypatch.setattr(replay_page, "MOST_LINES", 6)
    page = replay_html([*[HEADER, *ROUND] * 9, HEADER, *ROUND, ROUND[2]])
    assert games_in(page) == [10]
    assert len(frames_in(page)) == 5 and "taken up" not in page


def test_of_a_game_that_is_too_long_the_end_is_shown(replay_html, monkeypatch):
    monkeypatch.setattr(replay_page, "MOST_LINES", 2)
    page = replay_html([HEADER, *ROUND])
    assert "taken up at line 3" in page
    assert [frame[1] for frame in frames_in(page)] == ["no-egg", "duck", "duck"]


def test_it_says_when_the_rest_was_not_judged(replay_html):
    lines = [*FAULTY, HEADER, *ROUND, *FAULTY]
    assert "the rest was not judged" in replay_html(lines)
    page = replay_html(lines, "--keep-going")
    assert "not judged" not in page
    assert games_in(page) == [1, 3, 2] and "Faults: 2." in page


def test_interleaved_games_are_told_apart_and_none_is_passed_unjudged(replay_html):
    lines = interleaved(north=[HEADER, *ROUND], south=[HEADER, ROUND[0], ROUND[2], ROUND[2]])
    page = replay_html(lines)
    assert re.findall(r"Game \d: \w+", page) == ["Game 2: south", "Game 1: north"]
    assert "up to line 5 follow" in page and "Every line follows" not in page


def test_a_game_with_an_unreadable_line_is_not_called_legal(replay_html):
    page = replay_html([HEADER, ROUND[0], {"move": "<b>"}, HEADER, *ROUND], "--keep-going")
    assert "game.txt:3: unknown move &#34;&lt;b&gt;" in page
    assert "up to line 2 follow" in page and page.count("Every line follows") == 1


def test_games_from_several_files_say_which(replay_html, tmp_path):
    (tmp_path / "other.txt").write_text("players 3\n")
    page = replay_html([HEADER, *ROUND], "other.txt")
    assert games_in(page) == [1, 2]
    assert "<code>game.txt</code>" in page and "<code>other.txt</code>" in page


def test_it_names_the_readings_that_would_explain_the_faults(replay_html):
    game = [HEADER, {"move": "deal", "draws": ["duck", "quail"]}, ROUND[1]]
    page = replay_html([*game, ROUND[2] | {"state": {"scores": [1, 0]}}], "--keep-going")
    assert "payout=smashed" in page


def test_a_wrong_score_puts_the_badge_on_its_seat_and_not_on_the_mover(replay_html):
    page = replay_html([HEADER, *ROUND[:2], ROUND[2] | {"state": {"scores": [1, 1]}}])
    assert len(frames_in(page)) == 5
    assert badges_in(page) == [0]


def test_an_unnoted_card_is_not_made_up(replay_html):
    page = replay_html([HEADER, {"move": "deal", "draws": ["?", "rainbow"]}, *ROUND[1:]])
    seats = frames_in(page)[-1][0]
    assert [seat[:3] for seat in seats] == [["unnoted", "?", ""], ["rainbow", 1, "+1"]]
    assert "smashed" not in seats[0][4] and "was not noted" in page


def test_the_rule_that_was_broken_is_worded_for_the_game_s_house_rules(replay_html):
    guess = {"move": "guess", "seat": 1, "egg": "rainbow", "state": {"scores": [0, 2]}}
    page = replay_html([HEADER | {"house": {"guess-reward": 3}}, *ROUND[:2], guess])
    assert "gains you exactly 3 points" in page


def test_a_witness_for_the_used_cards_says_what_each_side_may_look_through():
    swap = [{"move": "swap", "seat": 1, "draws": ["quail"]}, ROUND[1] | {"seat": 1}]
    deal = {"move": "deal", "draws": ["rotten", "rotten"], "state": {"used_shown": {}}}
    header = HEADER | {"readings": {"used-cards": "face-down"}}
    record = [header, *ROUND[:2], *swap, ROUND[2] | {"seat": 0}, deal]
    profiles = [Profile({"used-cards": each}) for each in ("face-down", "swapped-unseen")]
    none, some = (side.ending[-1][0].en for side in story_of_witness(record, profiles).sides)
    assert "no used card" in none and some.endswith(": duck × 1, quail × 1.")
