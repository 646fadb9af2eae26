"""The pages in real Chromium."""

import re

import pytest

from zadan import load_profile
from zadan.catalog import QUESTIONS
from zadan.game.profile import Profile
from zadan.report.files import report_files

pytestmark = pytest.mark.needs("chromium")

STUCK = "#unopposed--stuck"


@pytest.fixture
def page(visit, files):
    return visit(files["report.html"])


def scores(game):
    return [table.locator(".score").all_inner_texts() for table in game.locator(".table").all()]


def test_the_switch_leaves_no_english_prose(page):
    assert "No, not always." in page.inner_text("h1")
    page.get_by_role("button", name="中文").click()
    assert page.get_attribute("html", "lang") == "zh"
    assert "规则书" in page.title()
    page.add_style_tag(content="pre, code { display: none }")
    prose = page.inner_text("main").replace("zadan prove --all-readings", "")
    assert not re.findall(r"[A-Za-z]+ [A-Za-z]+ [A-Za-z]+", prose)


def test_a_chinese_browser_gets_chinese(visit, files):
    assert "玩得下去吗" in visit(files["report.html"], locale="zh-CN").inner_text("h1")


def test_the_mouse_steps_to_where_the_readings_part(page):
    game = page.locator("#payout--smashed")
    game.get_by_role("button", name="Play from the start").click()
    for _ in range(3):
        game.get_by_role("button", name="Next move").click()
        assert scores(game) == [["0", "0", "0"]] * 2
    assert not game.locator(".parted").first.is_visible()

    game.get_by_role("button", name="Next move").click()
    survivors, smashed = scores(game)
    assert sorted(zip(survivors, smashed, strict=True))[0] == ("0", "1")
    assert "The readings part here" in game.locator("[aria-current]").inner_text()
    assert "Scores" in game.locator("[aria-live]").text_content()


def test_the_keyboard_steps_too(page):
    page.focus(STUCK)
    seen = []
    for key in ("Home", "ArrowLeft", "ArrowRight", "End", "ArrowLeft"):
        page.keyboard.press(key)
        seen.append(page.inner_text(f"{STUCK} .count"))
    assert seen == ["0 / 4", "0 / 4", "1 / 4", "4 / 4", "3 / 4"]

    page.evaluate("document.activeElement.blur()")
    page.eval_on_selector(STUCK, "game => game.scrollIntoView({ block: 'center' })")
    page.keyboard.press("ArrowRight")
    assert page.is_visible(f"{STUCK} .other .is-stuck")
    assert not page.is_visible(f"{STUCK} .own .is-stuck")


def test_without_scripts_each_game_is_drawn_as_the_script_would(visit, files, page):
    plain = visit(files["report.html"], java_script_enabled=False)
    assert plain.locator(".table").all_inner_texts() == page.locator(".table").all_inner_texts()


def test_the_saved_profile_has_the_picks_and_the_house_rules(visit, document, tmp_path):
    house = {"target": 3, "deck": {"duck": 9}}
    document["profile"]["house"] = house
    page = visit(report_files(document)["report.html"])
    page.get_by_role("radio", name="The tied players all win").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the profile").click()
    download.value.save_as(tmp_path / "saved.toml")
    assert load_profile(tmp_path / "saved.toml") == Profile({"tie": "shared-win"}, **house)

    page.get_by_role("button", name="Undo my changes").click()
    assert page.inner_text("[data-chosen=tie] dd") == QUESTIONS["tie"].readings[0].label.en


SPILLS = """() => [...document.querySelectorAll(".game .seat")].filter((seat) => {
  const [inner, outer] = [seat, seat.closest(".side")].map((each) => each.getBoundingClientRect());
  return inner.left < outer.left || inner.right > outer.right;
}).length"""


@pytest.mark.parametrize("language", ["English", "中文"])
def test_nothing_spills_at_any_width(page, language):
    page.get_by_role("button", name=language).click()
    page.eval_on_selector_all("details", "all => all.forEach((each) => (each.open = true))")
    for width in (320, 390, 768, 1110):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.evaluate(SPILLS) == 0, width


def test_paper_shows_how_each_game_ends(page):
    page.locator(STUCK).get_by_role("button", name="Go to the start").click()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.is_visible(f"{STUCK} .other .parted")
    assert page.locator("button:visible").count() == 0


def test_a_faulty_record_can_be_stepped_through(zadan, visit, tmp_path):
    record = tmp_path / "<img src=x>.txt"
    moves = ["deal duck rainbow chicken", "0 propose duck", "refused 2 agree", "1 guess duck"]
    record.write_text("\n".join(["players 3", *moves, "1 agree"]), encoding="utf-8")
    assert zadan("replay", record, "--html", tmp_path / "game.html").returncode == 1

    page = visit((tmp_path / "game.html").read_text(encoding="utf-8"), width=390)
    assert page.inner_text("h1") == record.name
    page.keyboard.press("ArrowRight")
    assert page.locator(".seat .card").all_inner_texts() == ["duck", "rainbow", "chicken"]
    page.get_by_text("Line 4 is refused").click()
    assert page.locator(".seat .says").all_inner_texts() == ["proposes", "to move", "refused"]
    page.get_by_role("link", name="Show that move").click()
    assert "Line 6 does not follow the rules" in page.inner_text("[aria-current]")
    assert "Seat 1" in page.inner_text(".seat[data-says=fault]")
