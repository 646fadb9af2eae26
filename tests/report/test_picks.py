"""“Your table's rules”, in real Chromium."""

import random
import re

import pytest

from zadan import load_profile
from zadan.catalog import QUESTIONS
from zadan.game.profile import Profile, from_tables
from zadan.report.files import report_files
from zadan.report.rulebook import write_rulebook

pytestmark = pytest.mark.needs("chromium")

PICKS = {
    "payout": "smashed",
    "unopposed": "void",
    "swap-limit": "per-table",
    "tie": "shared-win",
    "lead-check": "after-penalty",
}
PICK_AND_READ = """(picks) => {
  for (const [name, value] of Object.entries(picks)) {
    document.querySelector(`[name=${name}][value=${value}]`).checked = true;
  }
  document.dispatchEvent(new Event("change"));
  const shown = (selector) => [...document.querySelectorAll(`#choices ${selector}:not([hidden])`)];
  const english = (element) => element.querySelector("[lang=en]").textContent;
  return [
    Object.fromEntries(
      shown("[data-chosen]").map((row) => [row.dataset.chosen, english(row.lastChild)]),
    ),
    shown(".warning").map(english),
  ];
}"""


def saved_profile(page, folder):
    with page.expect_download() as download:
        page.click("#save-profile")
    download.value.save_as(folder / "saved.toml")
    return load_profile(folder / "saved.toml")


def test_the_address_keeps_the_picks_the_language_and_the_question(visit, files, tmp_path):
    page = visit(files["report.html"])
    page.locator("#tie").get_by_role("link", name="Link to this question").click()
    for question, reading in PICKS.items():
        page.check(f"[name={question}][value={reading}]")
    page.get_by_role("button", name="中文").click()
    assert page.url.endswith("#tie")

    shared = visit(files["report.html"], query=page.url[page.url.index("?") :])
    assert 0 <= shared.locator("#tie").bounding_box()["y"] < 200
    page.go_back()
    page.reload()
    for each in (page, shared):
        assert each.get_attribute("html", "lang") == "zh"
        assert saved_profile(each, tmp_path) == Profile(PICKS)

    page.click("#reset-profile")
    assert page.url.endswith("?lang=zh")
    assert saved_profile(page, tmp_path) == Profile()


def test_a_link_to_a_question_keeps_a_language_that_came_from_the_browser(visit, files):
    page = visit(files["report.html"], locale="zh-CN")
    link = page.locator("#tie").get_by_role("link", name="本题链接")
    copied = link.evaluate("link => link.href")
    link.click()
    assert page.url == copied
    abroad = visit(files["report.html"], query=copied[copied.index("?") :], locale="en-GB")
    assert abroad.get_attribute("html", "lang") == "zh"
    assert 0 <= abroad.locator("#tie").bounding_box()["y"] < 200


def test_the_picks_are_printed_alone_on_one_page(visit, files):
    page = visit(files["report.html"], query="?tie=shared-win&unopposed=stuck")
    page.evaluate("() => { window.print = () => (window.printed = true); }")
    page.get_by_role("button", name="Print them for the box").click()
    assert page.evaluate("window.printed")
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 1
    page.emulate_media(media="print")
    slip = page.inner_text("main")
    assert slip.startswith("Your table's rules") and "can get stuck" in slip
    assert QUESTIONS["tie"].readings[1].label.en in slip

    page.keyboard.press("Control")  # as for Ctrl+P, which prints the whole report
    assert page.is_visible("#ranking")


def test_a_link_with_a_reading_that_does_not_exist_says_so(visit, files):
    page = visit(files["report.html"], query="?tie=<i>&payout=smashed&utm_source=chat")
    assert page.inner_text("#unknown-picks code") == "tie=<i>"
    assert page.is_checked("[name=payout][value=smashed]")


@pytest.mark.parametrize(
    "house", [{}, {"guess-reward": 1, "deck": {"duck": 14, "rainbow": 4, "unlucky": 1}}]
)
def test_the_table_s_rules_are_those_of_the_rulebook(visit, document, tmp_path, house):
    document["profile"]["house"] = house
    # The games were played without these house rules, and are not what is tested here.
    for question in document["questions"]:
        question["witnesses"] = []
    page = visit(report_files(document)["report.html"])
    chance, warned = random.Random(0), set()
    for _ in range(40):
        picks = {key: chance.choice(each.reading_ids) for key, each in QUESTIONS.items()}
        book = write_rulebook(from_tables(picks, house))
        answers = {key.id: each.label.en for rule in book.rules for key, each in rule.readings}
        assert page.evaluate(PICK_AND_READ, picks) == [answers, list(book.warnings)]
        warned.add(book.warnings)
    assert len(warned) == (4 if house else 2)
    assert saved_profile(page, tmp_path) == from_tables(picks, house)


def test_a_mix_that_gets_stuck_is_warned_of_and_has_no_overtime_rules(visit, files):
    page = visit(files["report.html"], query="?unopposed=stuck&tie=shared-win")
    assert "These rules can get stuck" in page.inner_text("#choices")
    assert "overtime" not in page.inner_text("#choices")
    assert "never comes up" in page.inner_text("#lead-check")
