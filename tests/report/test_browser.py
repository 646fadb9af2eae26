"""The pages in real Chromium."""

import re

import pytest

from zadan.report.comparison import compare_page

pytestmark = pytest.mark.needs("chromium")

STUCK = "#unopposed--stuck"


@pytest.fixture
def page(visit, files):
    return visit(files["report.html"])


def scores(game):
    return [table.locator(".score").all_inner_texts() for table in game.locator(".table").all()]


def test_the_switch_leaves_no_english_prose(page):
    assert "one rule can fail" in page.inner_text("h1")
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
    assert "They part here" in game.locator("[aria-current]").inner_text()
    assert "Scores" in game.locator("[aria-live]").text_content()


def steps_after(page, game, *keys):
    seen = []
    for key in keys:
        page.keyboard.press(key)
        seen.append(int(page.inner_text(f"{game} .count").split()[0]))
    return seen


def test_the_keys_step_a_game_and_stop_at_its_ends(page):
    last = page.locator(f"{STUCK} .steps li").count() - 1
    page.focus(STUCK)
    keys = ["Home", "ArrowLeft", "ArrowRight", "End", "ArrowRight", "ArrowLeft"]
    assert steps_after(page, STUCK, *keys) == [0, 0, 1, last, last, last - 1]

    page.evaluate("document.activeElement.blur()")
    page.eval_on_selector(STUCK, "game => game.scrollIntoView({ block: 'center' })")
    page.keyboard.press("ArrowRight")
    assert page.is_visible(f"{STUCK} .other .is-stuck")
    assert not page.is_visible(f"{STUCK} .own .is-stuck")

    page.check("[name=payout][value=smashed]")
    assert steps_after(page, "#payout--smashed", "Home", "ArrowRight", "ArrowRight") == [0, 1, 2]
    assert page.is_checked("[name=payout][value=smashed]")
    page.keyboard.press("ArrowUp")
    assert page.is_checked("[name=payout][value=survivors]")


def test_without_scripts_each_game_is_drawn_as_the_script_would(visit, files, page):
    plain = visit(files["report.html"], java_script_enabled=False)
    assert plain.locator(".table").all_inner_texts() == page.locator(".table").all_inner_texts()


SPILLS = """() => [...document.querySelectorAll(".seat")].filter((seat) => {
  const inner = seat.getBoundingClientRect();
  const outer = seat.closest(".side, .exhibit").getBoundingClientRect();
  const overlaps = [...seat.parentElement.children].some((other) => {
    const box = other.getBoundingClientRect();
    return other !== seat && box.left < inner.right && inner.left < box.right
      && box.top < inner.bottom && inner.top < box.bottom;
  });
  return overlaps || inner.left < outer.left || inner.right > outer.right;
}).length"""
CUT_STEPS = """() => [...document.querySelectorAll(".steps")]
  .filter((list) => list.scrollHeight > list.clientHeight + 1).length"""
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("main *")]
  .filter((each) => each.checkVisibility())
  .filter((each) => [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
  .map((each) => parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1)))"""
A4_TEXT_WIDTH = 695


def assert_legible(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.evaluate(SPILLS) == 0, width
    assert page.evaluate(SMALLEST_TEXT) >= 12 or width < 360, width
    assert page.evaluate(CUT_STEPS) == 0 or width > 1100, width


@pytest.mark.parametrize("language", ["English", "中文"])
def test_the_report_is_legible_at_any_width(page, language):
    page.get_by_role("button", name=language).click()
    page.eval_on_selector_all("details", "all => all.forEach((each) => (each.open = true))")
    assert page.locator('.table[data-players="10"]').count()
    for width in (320, 375, 768, 1110):
        assert_legible(page, width)


def test_every_size_of_table_fits_a_phone(visit, replay_html):
    games = [[f"players {n}", "deal" + " ostrich" * n, "0 propose chicken"] for n in range(2, 11)]
    page = visit(replay_html([line for game in games for line in game]))
    page.eval_on_selector_all("[data-go=last]", "all => all.forEach((each) => each.click())")
    assert_legible(page, 360)


def test_paper_shows_every_game_to_its_end_at_9_points_or_more(page):
    page.locator(STUCK).get_by_role("button", name="Go to the start").click()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.is_visible(f"{STUCK} .other .parted")
    assert page.locator("button:visible").count() == 0
    counterexamples = page.locator("[id^=refuted-].game")
    assert counterexamples.count() == counterexamples.locator("visible=true").count() > 0
    assert_legible(page, A4_TEXT_WIDTH)


def test_a_comparison_can_be_stepped_through(visit, comparison):
    page = visit(compare_page(comparison))
    why = page.inner_text("#why")
    assert "Who scores when the eggs are smashed?" in why and "proposed kind gain nothing" in why
    assert steps_after(page, "#witness", "Home", "ArrowRight") == [0, 1]
    assert_legible(page, 375)


def test_the_chinese_comparison_has_no_english(visit, comparison):
    comparison["differences"].append({"kind": "house", "id": "deck", "a": None, "b": {"duck": 9}})
    page = visit(compare_page(comparison), locale="zh-CN")
    page.add_style_tag(content="pre, #methods p { display: none }")  # a record, and names to type
    assert not re.findall(
        "[A-Za-z]{2,}", re.sub("Home|End|zadan replay", "", page.inner_text("main"))
    )
    assert "倒霉蛋1张（同原规则）" in page.inner_text(".sides")


LINES_OF_ROW_LABELS = """() => [...document.querySelectorAll(".figures [scope=row]")]
.map((label) => {
  const range = document.createRange();
  range.selectNodeContents(label);
  const tops = [...range.getClientRects()].map((box) => Math.round(box.top));
  return [label.innerText.length, new Set(tops).size];
})"""


def test_row_labels_keep_several_characters_a_line_on_a_chinese_phone(visit, files, comparison):
    for html in (files["report.html"], compare_page(comparison)):
        page = visit(html, width=360, locale="zh-CN")
        page.eval_on_selector_all("details", "all => all.forEach((each) => (each.open = true))")
        labels = page.evaluate(LINES_OF_ROW_LABELS)
        assert labels and all(lines <= -(-characters // 4) for characters, lines in labels)
