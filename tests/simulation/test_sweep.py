"""`zadan sweep`: the grid, the figures, the files and the page."""

import csv
import re
import shutil

import pytest

from zadan import Game, InputError, Profile
from zadan.game.profile import RECOMMENDED
from zadan.simulation import dead_ends
from zadan.simulation.grid import read_axes, variants_of
from zadan.simulation.measures import MEASURES
from zadan.verdict import Verdict

BOT = "=<b>&蛋.py"
GAMES = ("--players", 2, "--games", 60, "--seed", 4, "--reading", "tie=shared-win")


@pytest.fixture(scope="module")
def swept(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    (folder / BOT).write_text(
        "class Policy:\n"
        "    def __init__(self, seat, random): self.pick = random.choice\n"
        "    def choose(self, view): return self.pick(view['legal'])\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        status, document = run(
            "sweep",
            *("--vary", "target=2-3", "unopposed=smash,stuck", "--policy", f"counter,{BOT}"),
            *(*GAMES, "--no-check", "--json", "--csv", "out.csv", "--html", "out.html"),
        )
    assert status == 0
    return document["variants"], folder


def test_every_mix_is_played_by_every_policy(swept):
    assert [(row["house"], row["readings"], row["policy"]) for row in swept[0]] == [
        ({"target": target}, {"unopposed": reading, "tie": "shared-win"}, policy)
        for target in (2, 3)
        for reading in ("smash", "stuck")
        for policy in ("counter", BOT)
    ]
    assert all(list(row["measures"]) == list(MEASURES) for row in swept[0])


def test_a_row_has_the_figures_of_simulate(swept, run):
    row = swept[0][-2]
    variant = ("--house", "target=3", "--reading", "unopposed=stuck", "--policy", "counter")
    _, alone = run("simulate", *GAMES, *variant, "--json", "--no-check")
    assert alone["quantiles"] == row["quantiles"]
    assert alone["measures"].items() < row["measures"].items()
    assert all(alone["intervals"][name] == row["intervals"][name] for name in alone["measures"])


def test_a_variant_that_can_get_stuck_is_marked_and_has_its_game(swept):
    for row in swept[0]:
        assert row["can_get_stuck"] is (row["readings"]["unopposed"] == "stuck")
        if row["can_get_stuck"]:
            assert Game.from_record(row["record"]).state()["phase"] == "stuck"


def test_a_dead_end_that_ordinary_players_never_meet_is_found(run):
    """Ten seats need twenty eggs if all of them swap, and no more."""
    _, found = run(
        "sweep",
        "--vary",
        "deck.duck=19",
        "--house",
        "deck=duck:1",
        "--players",
        10,
        "--games",
        2,
        "--no-check",
        "--json",
    )
    [row] = found["variants"]
    assert row["measures"]["stuck"] == 0 and row["can_get_stuck"] is True
    assert Game.from_record(row["record"]).state()["phase"] == "stuck"


def test_a_dead_end_that_the_search_misses_is_never_proved_away(monkeypatch):
    monkeypatch.setattr(dead_ends, "_GAMES", 0)
    monkeypatch.setattr(dead_ends, "_MOST_PROOFS", 1)
    enough, too_few = (Profile(deck={"duck": count}) for count in (4, 3))
    assert dead_ends.never_stuck([too_few, enough], 2)[too_few].verdict == Verdict.UNKNOWN


def test_the_table_marks_what_can_get_stuck(run):
    _, text = run("sweep", "--vary", "target=1,2", *GAMES, "--profile", "as-printed", "--no-check")
    assert "(sensible)" in text.splitlines()[0]
    assert len(re.findall(r"^[12] .* CAN GET STUCK$", text, re.MULTILINE)) == 2


def test_the_csv_has_every_figure_and_no_formula(swept):
    with (swept[1] / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert {cells["policy"] for cells in table} == {"counter", f"./{BOT}"}
    for cells, row in zip(table, swept[0], strict=True):
        assert int(cells["target"]) == row["house"]["target"]
        assert cells["unopposed_reading"] == row["readings"]["unopposed"]
        assert int(cells["moves_p90"]) == row["quantiles"]["moves"]["90"]
        assert float(cells["minutes"]) == row["mean_minutes"]
        for name, value in row["measures"].items():
            saved = [float(cells[name + end]) for end in ("", "_low", "_high")]
            assert saved == [value, *row["intervals"][name]]


def test_the_csv_replaces_only_its_own_kind(swept, run, tmp_path):
    quick = ("sweep", "--vary", "unopposed=stuck", *GAMES, "--no-check", "--csv")
    (log := tmp_path / "log.csv").write_text("seat,move,egg\n")
    with pytest.raises(InputError):
        run(*quick, log)
    assert log.read_text() == "seat,move,egg\n"
    run(*quick, shutil.copy(swept[1] / "out.csv", tmp_path))
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("typed", "axes"),
    [
        ("Target ＝ 6–8，10, 7", {"target": (6, 7, 8, 10)}),
        ("guess_penalty=0..1", {"guess-penalty": (0, 1)}),
        ("tie=all", {"tie": ("play-on", "shared-win")}),
        ("deck.彩蛋=0,5", {"deck.rainbow": (0, 5)}),
    ],
)
def test_values_are_read_as_people_type_them(typed, axes):
    assert read_axes([typed]) == axes


def test_one_kind_of_card_varies_in_the_profile_s_own_deck():
    axes = read_axes(["deck.rainbow=0", "deck.duck=3"])
    [box], [house] = (
        variants_of(each, axes, 1) for each in (RECOMMENDED, Profile(deck={"quail": 9}))
    )
    assert sum(box.profile.deck.values()) == 51 - 5 - 7
    assert house.profile.deck == {"duck": 3, "quail": 9}


@pytest.mark.parametrize(
    ("axes", "message"),
    [
        (["target=1-1000", "deck.duck=0-900", "deck.quail=0-900"], "811,801,000 variants"),
        (["target=1-251"], "1,004 rows"),
        (["target=1-999999999"], "target must be from 1 to 1,000"),
        (["target=10-6"], "no value for target"),
        (["target"], "lacks a value"),
        (["target=6", "target=7"], "varied twice"),
        (["taget=6"], 'did you mean "target"'),
        (["tie=shared"], 'did you mean "shared-win"'),
        (["players=5-8"], "--players 5-8"),
        (["deck=duck:4"], "deck.rainbow=0-5"),
        (["deck.unlucky=1-2"], "unlucky cards"),
    ],
)
def test_a_bad_grid_is_refused_before_any_game(run, axes, message):
    with pytest.raises(InputError, match=message):
        run("sweep", "--vary", *axes)


@pytest.fixture(scope="module")
def page(browser, swept):
    """It may log no error, and ask for nothing but itself."""
    page, events = browser.new_page(locale="en-GB", offline=True), []
    for event in ("pageerror", "console", "request"):
        page.on(event, lambda what: events.append(what))
    page.goto((swept[1] / "out.html").as_uri())
    yield page
    assert len(events) == 1


@pytest.mark.needs("chromium")
def test_the_page_draws_each_measure_against_each_axis_to_scale(swept, page):
    for name in MEASURES:
        assert page.locator(f"#{name} figure").count() == 3
    plot = page.locator("#moves figure").first
    assert plot.locator(".labels span").all_inner_texts() == ["2", "3"]
    assert plot.locator("circle.stuck").count() == 4

    ticks = plot.locator("text").evaluate_all(
        "all => all.map(t => [+t.textContent, +t.getAttribute('y')])"
    )
    (low, bottom), (high, top) = ticks[0], ticks[-1]

    def moves_at(heights):
        return sorted(low + (high - low) * (bottom - float(y)) / (bottom - top) for y in heights)

    dots = plot.locator("circle").evaluate_all("all => all.map(dot => dot.getAttribute('cy'))")
    bars = re.findall(
        r"[ V]([\d.]+)", "".join(bar.get_attribute("d") for bar in plot.locator(".interval").all())
    )
    assert moves_at(dots) == pytest.approx(
        sorted(r["measures"]["moves"] for r in swept[0]), abs=0.1
    )
    ends = sorted(end for row in swept[0] for end in row["intervals"]["moves"])
    assert moves_at(bars) == pytest.approx(ends, abs=0.1)


@pytest.mark.needs("chromium")
def test_the_page_sorts_its_rows_and_keeps_a_name_as_text(page):
    assert BOT in page.inner_text("#rows") and not page.locator("main b").count()
    heading = page.get_by_role("button", name="Minutes in a game")
    column = heading.evaluate("button => button.parentElement.cellIndex") + 1
    for falling in (False, True):
        heading.click()
        cells = page.locator(f"#rows tbody tr > :nth-child({column})").all_inner_texts()
        minutes = [float(cell.split()[0]) for cell in cells]
        assert minutes == sorted(minutes, reverse=falling)


@pytest.mark.needs("chromium")
def test_the_page_fits_a_chinese_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("button", name="中文").click()
    assert not re.findall(r"[A-Za-z]+ [A-Za-z]+ [A-Za-z]+ [A-Za-z]+", page.inner_text("main"))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="English").click()
