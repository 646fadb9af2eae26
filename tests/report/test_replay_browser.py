"""The replay page and its stepper, in real Chromium."""

import re

import pytest

from zadan import Game

pytestmark = pytest.mark.needs("chromium")

ROUND = ["deal duck rainbow chicken", "Ann proposes duck", "Bo agrees", "Cy agrees"]
GAME = ["players Ann, Bo, Cy", *ROUND]


def played_out(players, moves):
    game = Game(players, seed=0)
    for _ in range(moves):
        game.play(game.legal_moves()[0])
    return game.record()


def test_steps_are_numbered_by_the_lines_that_faults_cite(visit, replay_html):
    lines = ["# Tuesday", "", "players Ann, Bo, Cy", "", *ROUND[:2], "# a pause", "Cy agrees"]
    page = visit(replay_html(lines))
    assert "Line 8 does not follow" in page.inner_text(".fault")
    drawn = "all => all.map((each) => getComputedStyle(each, '::before').content)"
    assert page.eval_on_selector_all(".steps li", drawn) == ['"3"', '"5"', '"6"', '"8"']
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".place") == "Line 5 / 8"


IS_IN_SIGHT = """(line) => {
  const { left, top, bottom } = line.getBoundingClientRect();
  return [top + 9, bottom - 2].every((y) => line.contains(document.elementFromPoint(left + 60, y)));
}"""


def test_the_selected_line_stays_in_sight(visit, replay_html):
    page = visit(replay_html([*played_out(10, 40), {"move": "deal"}]))
    for width, height in ((1280, 600), (390, 500)):
        page.set_viewport_size({"width": width, "height": height})
        for key in ("End", "ArrowLeft", "Home"):
            page.evaluate("scrollTo(0, 0)")
            page.keyboard.press(key)
            assert page.eval_on_selector("[aria-current]", IS_IN_SIGHT), (width, key)
        page.get_by_role("link", name="Show that move").click()
        page.wait_for_function(f"({IS_IN_SIGHT})(document.querySelector('[aria-current]'))")


@pytest.mark.parametrize(
    "names",
    [
        ["Alexander Smith", "Alexander Stone", "Alexander Smithson", "Bo"],
        ["欧阳娜娜的小号一", "欧阳娜娜的小号二", "WWWWWWWW1", "WWWWWWWW2"],
        ["Annabella North", "Annabella South", "Abigailina North", "Abigailina South"],
    ],
)
def test_long_names_are_drawn_apart(visit, replay_html, names):
    page = visit(replay_html([{"zadan": 1, "players": 4, "names": names}]))
    labels = page.locator(".seat .name")
    assert [label.get_attribute("title") for label in labels.all()] == names
    visible = """all => all.map((label) => {
      const [range, text] = [new Range(), label.firstChild];
      const isCut = label.scrollWidth > label.clientWidth;
      const edge = label.getBoundingClientRect().right - (isCut ? label.offsetHeight : -1);
      range.selectNodeContents(text);
      while (range.getBoundingClientRect().right > edge) range.setEnd(text, range.endOffset - 1);
      return range.toString();
    })"""
    assert len(set(labels.evaluate_all(visible))) == len(names)


def test_keep_going_is_advised_only_if_another_game_follows(visit, replay_html):
    faulty = [*GAME[:3], "Cy agrees", "Bo agrees", "Cy agrees"]
    text = visit(replay_html(faulty)).inner_text("main")
    assert "--keep-going" not in text and "were not judged: 2." in text
    assert "--keep-going" in visit(replay_html([*faulty, *GAME])).inner_text("main")


def test_it_says_what_was_skipped_unfinished_and_repeated(visit, replay_html):
    page = visit(replay_html(["Club night &amp; friends", *GAME, *GAME], "--fairness"), width=360)
    assert "game.txt:1: Club night &amp; friends" in page.inner_text("#skipped")
    assert "Games that stop before their end: 2." in page.inner_text(".opening")
    assert "logged twice: 1." in (shuffle := page.inner_text("#shuffle"))
    assert "game.txt:7 repeats game.txt:2" in shuffle
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.get_by_role("button", name="中文").click()
    assert not re.search("[a-z]+ [a-z]+", page.inner_text(".opening").replace("Club night", ""))


@pytest.mark.parametrize("rest", [[], ["Cy agrees"]])
def test_noted_eggs_stay_when_the_wearer_of_an_unknown_one_guesses(visit, replay_html, rest):
    lines = [GAME[0], "deal duck ? chicken", "Ann proposes duck", "Bo guesses rainbow", *rest]
    page = visit(replay_html(lines))
    page.locator('.steps li[value="4"]').click()
    worn, says = ("no egg", "out") if rest else ("not noted", "guesses")
    assert page.locator(".seat .card").all_inner_texts() == ["duck", worn, "chicken"]
    assert page.locator(".seat .says").nth(1).inner_text() == says
    page.keyboard.press("End")
    assert page.locator(".seat .crack").first.is_visible() == bool(rest)


def test_a_faulty_record_can_be_stepped_through(visit, replay_html):
    name, player = "<img src=x>.txt", "<i>{bo}</i>"
    header = {"zadan": 1, "players": 3, "names": ["Ann", player, "小明"]}
    moves = [
        {"move": "deal", "draws": ["duck", "rainbow", "chicken"]},
        {"move": "propose", "seat": 0, "egg": "duck"},
        {"move": "agree", "seat": 2, "refused": True},
        {"move": "guess", "seat": 1, "egg": "duck"},
        {"move": "agree", "seat": 1},
    ]
    page = visit(replay_html([header, *moves], name=name), width=390)
    assert page.inner_text("h1") == name
    for key, line in (("End", 6), ("ArrowRight", 6), ("Home", 1), ("ArrowRight", 2)):
        page.keyboard.press(key)
        assert page.inner_text(".count") == f"{line} / 6"
    assert page.locator(".seat .card").all_inner_texts() == ["duck", "rainbow", "chicken"]
    page.get_by_text("Line 4 is refused").click()
    assert page.locator(".seat .says").all_inner_texts() == ["proposes", "to move", "refused"]
    page.get_by_role("link", name="Show that move").click()
    assert "Line 6 does not follow the rules" in page.inner_text("[aria-current]")
    assert page.inner_text(".seat[data-says=fault] .name") == player

    page.get_by_role("button", name="中文").click()
    for place in (".fault > p", "[aria-current]"):
        assert player in (reason := page.inner_text(place))
        assert not re.search("[a-z]", reason.replace(player, ""))


def test_a_right_guess_cracks_every_other_egg_but_a_rainbow(visit, replay_html):
    lines = ["players 4", "deal duck quail rainbow rotten", "0 propose chicken", "1 guess quail"]
    page = visit(replay_html(lines))
    page.keyboard.press("End")
    cracks = [each.is_visible() for each in page.locator(".seat .crack").all()]
    assert cracks == [True, False, False, True]


def test_the_card_that_cannot_be_drawn_is_said_to_be_the_unlucky_egg(visit, replay_html):
    deck = "deck duck=2 unlucky=1"
    page = visit(replay_html(["players 2", deck, "deal duck duck", "0 propose duck", "1 swap"]))
    assert not page.is_visible(".pile-note")
    page.keyboard.press("End")
    assert page.inner_text(".pile b") == "1" and "unlucky egg" in page.inner_text(".pile-note")
    assert page.is_visible(".pile-note")
    assert re.search("No card is left.*is the unlucky egg", page.inner_text("[aria-current]"))
