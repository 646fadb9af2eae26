"""`zadan rulebook --sheet`: one page, for players."""

import re

import pytest
from click.testing import CliRunner

from zadan.catalog import QUESTIONS
from zadan.cli.rulebook import command
from zadan.game.profile import RECOMMENDED, Profile
from zadan.game.words import CARDS
from zadan.report.rulebook import LANGUAGES
from zadan.report.sheet import write_sheet


def wordiest(language):
    """A deck of every kind that can run out, and then the longest reading of each question."""
    profile = Profile(deck=dict.fromkeys(CARDS, 1), guess_penalty=3)
    for question in QUESTIONS.values():
        rivals = (profile.with_readings({question.id: each}) for each in question.reading_ids)
        profile = max(rivals, key=lambda each: len(write_sheet(each, language).markdown))
    return profile


@pytest.mark.needs("chromium")
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_wordiest_sheet_is_one_page_with_room_for_another_font(visit, language):
    page = visit(write_sheet(wordiest(language), language).html, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for paper, scale in (("A4", 1.04), ("Letter", 1.04)):
        pdf = page.pdf(format=paper, scale=scale)
        assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == 1, (paper, scale)


@pytest.mark.parametrize(
    "words",
    ["5 to 8 players", "before or after", "draw lots", "spare", "make change", "current proposal"],
)
def test_it_takes_in_the_editorial_fixes(words):
    assert words in write_sheet(RECOMMENDED).markdown


def test_it_gives_the_house_s_numbers_and_says_how_far_a_small_deck_goes():
    profile = Profile(target=7, guess_reward=3, guess_penalty=2, deck={"duck": 9, "rainbow": 2})
    text = write_sheet(profile).markdown
    # Each player may wear one egg and swap away another, so eleven cards serve five.
    for words in ("target: 7 points", "exactly 3 points", "Lose 2 points", "more than 5 this"):
        assert words in text
    assert "Duck × 9." in text and "Rotten" not in text


def test_the_name_of_the_file_chooses_the_format_and_no_other_kind_is_replaced(tmp_path):
    def write(name):
        return CliRunner().invoke(command, ["--sheet", "--out", str(tmp_path / name)]).exit_code

    (tmp_path / "log.html").write_text('{"zadan": 1, "players": 2}\n')
    assert [write(name) for name in ("a.HTML", "a.HTML", "a.md", "a.md")] == [0] * 4
    assert (tmp_path / "a.HTML").read_text().lstrip().startswith("<!doctype html>")
    assert "\n# Egg Smash\n" in (tmp_path / "a.md").read_text()
    assert write("log.html") != 0 and (tmp_path / "log.html").read_text().startswith('{"zadan"')
