"""No file of the user's is destroyed."""

import os
import stat
import sys
from functools import partial
from pathlib import Path

import pytest

from zadan import InputError
from zadan.output import (
    PAGE,
    keep_ledger,
    note_input,
    open_output,
    prepare_file,
    prepare_folder,
    write_files,
    write_into,
)

ROOT = Path(__file__).parents[1]
PROFILE = '# my own\n[readings]\ntie = "shared-win"\n'
SERVE = ("--", sys.executable, "-m", "zadan", "serve")
# Each verb's outputs that the user names, and those that zadan names in the folder `out`.
FILES = [
    ("rulebook", "--out", ()),
    ("check", "--junit", ()),
    ("replay", "--html", (ROOT / "examples/game.txt",)),
    ("explore", "--graphml", ("--players", 2)),
    ("explore", "--dot", ("--players", 2)),
    ("explore", "--diagram", ("--players", 2)),
    ("compare", "--html", ("recommended", "as-printed")),
    ("conform", "--junit", SERVE),
]
FOLDERS = [
    (("report", "--out", "out"), "report.md"),
    (("vectors", "--out", "out"), "index.json"),
    (("vectors", "--out", "out"), "players-03.jsonl"),
    (("conform", "--out", "out", *SERVE), "engine-profile.toml"),
    (("prove", "--smtlib", "out"), "deck-conservation.2-players.deal.smt2"),
]


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(PROFILE)
    return Path("mine.toml")


@pytest.mark.parametrize(("verb", "option", "rest"), FILES)
def test_no_verb_writes_over_its_profile(zadan, mine, verb, option, rest):
    done = zadan(verb, "--profile", mine, option, f"./{mine}", *rest)
    assert (done.returncode, done.stdout, mine.read_text()) == (2, "", PROFILE)
    assert "also an input" in done.stderr


@pytest.mark.parametrize(("words", "name"), FOLDERS)
def test_no_verb_replaces_a_file_that_it_did_not_write(zadan, mine, words, name):
    Path("out").mkdir()
    theirs = mine.rename(Path("out", name))
    done = zadan(*words)
    assert (done.returncode, theirs.read_text()) == (2, PROFILE)
    assert f"{theirs}: this is not a file that zadan wrote" in done.stderr
    assert list(Path("out").iterdir()) == [theirs]


@pytest.mark.parametrize(
    "words",
    [
        ("vectors", "--out", "out", "--players", 10, "--profile", "mine.toml"),
        ("prove", "--smtlib", "out", "--players", 2, "--jobs", 1),
        ("conform", "--out", "out", "--requests", 300, *SERVE, "--reading", "payout=smashed"),
    ],
)
def test_each_verb_will_know_its_own_files(zadan, mine, words):
    zadan(*words)
    written = list(Path("out").iterdir())
    assert written
    prepare_folder(Path("out"), "*")  # raises for any file that it would not replace


def test_a_file_on_standard_input_is_an_input(zadan, mine):
    mine.write_text("players 2\n")
    with mine.open() as game:
        assert zadan("replay", "-", "--html", mine, stdin=game).returncode == 2
    assert mine.read_text() == "players 2\n"


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "ci.log"])
def test_standard_output_is_added_to(zadan, mine, name):
    Path("ci.log").write_text("earlier\n")
    with Path("ci.log").open("a") as log:
        assert zadan("rulebook", "--out", name, capture_output=False, stdout=log).returncode == 0
    assert (
        Path("ci.log")
        .read_text("utf-8")
        .startswith("earlier\n<!-- generator: zadan -->\n# Egg Smash")
    )


def test_any_descriptor_is_written_through(mine):
    with mine.open("a") as log:
        write_files({Path(f"/dev/fd/{log.fileno()}"): "more"})
    assert mine.read_text() == PROFILE + "more"
    with mine.open() as source, pytest.raises(InputError, match="cannot write here"):
        prepare_file(Path(f"/dev/fd/{source.fileno()}"), PAGE)


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize("order", [1, -1])
def test_a_link_to_an_input_is_that_input_whichever_comes_first(mine, link, order):
    mine.write_text("<!doctype html>")
    link(mine, "other")
    with keep_ledger(), pytest.raises(InputError, match="also an input"):
        for step, path in [(note_input, mine), (partial(prepare_file, kind=PAGE), Path("other"))][
            ::order
        ]:
            step(path)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "other",
    [
        lambda: prepare_file(Path("out/../out/a.json"), PAGE),
        lambda: prepare_folder(Path("out"), "*.json"),
    ],
)
def test_two_outputs_need_two_files(mine, other, order):
    with keep_ledger(), pytest.raises(InputError, match="a file of its own"):
        for step in [lambda: prepare_file(Path("out/a.json"), PAGE), other][::order]:
            step()


def test_a_program_may_write_what_it_has_read(mine):
    note_input(mine)
    write_files({mine: "new"})
    assert mine.read_text() == "new"


def test_a_read_only_file_stays_even_for_root(mine):
    mine.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_files({Path("first"): "new", mine: "new"})
    assert (list(Path().iterdir()), mine.read_text()) == ([mine], PROFILE)


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_mode_and_a_link_are_kept(mine, mode):
    mine.chmod(mode)
    Path("link").symlink_to(mine)
    write_files({Path("link"): iter(["in ", "pieces"])})
    assert (stat.S_IMODE(mine.stat().st_mode), mine.read_text()) == (mode, "in pieces")


def test_a_write_that_is_cut_short_leaves_the_old_file_and_no_other(mine):
    with pytest.raises(KeyboardInterrupt), open_output(mine) as file:
        file.write("half" * 100_000)
        raise KeyboardInterrupt
    assert (list(Path().iterdir()), mine.read_text()) == ([mine], PROFILE)


def test_what_zadan_wrote_is_replaced(mine):
    for earlier in (ROOT / "reports").iterdir():
        name = earlier.name
        Path(name).write_bytes(earlier.read_bytes())
        assert [path.read_text() for path in write_into(Path(), {name: "new"})] == ["new"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("report.md", "# Egg Smash: my notes\n"),
        ("report.html", "<!doctype html><title>Coverage</title>"),
        ("report.json", '{"zadan": 1, "players": 3}\n'),
        ("index.json", '{"profile": "mine", "files": []}'),
        ("players-03.jsonl", '{"zadan":1,"players":3,"first":0}\n'),
        ("1-deal.jsonl", '{"zadan": 1, "players": 3, "first": 0}\n'),
        ("engine-profile.toml", PROFILE),
    ],
)
def test_a_user_s_file_that_looks_alike_is_not_ours(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match="not a file that zadan wrote"):
        write_into(tmp_path, {name: "new"})
    assert (tmp_path / name).read_text() == text


@pytest.mark.parametrize(
    "words",
    [
        ("replay", ROOT / "examples/game.txt", "--html"),
        ("compare", "recommended", "as-printed", "--html"),
        ("rulebook", "--out"),
        ("check", "--junit"),
        ("explore", "--players", 2, "--diagram"),
        ("explore", "--players", 2, "--graphml"),
        ("explore", "--players", 2, "--dot"),
    ],
)
def test_an_output_never_replaces_a_log(zadan, mine, words):
    log = (ROOT / "examples/game.jsonl").read_text("utf-8")
    mine.write_text(log)
    done = zadan(*words, mine)
    assert (done.returncode, mine.read_text()) == (2, log)
    assert "zadan will not replace it" in done.stderr


@pytest.mark.parametrize(
    "words", [("replay", ROOT / "examples/game.txt", "--html"), ("rulebook", "--out")]
)
def test_an_output_replaces_one_of_its_own_kind(zadan, mine, words):
    zadan(*words, "output", "--house", "target=7")
    first = Path("output").read_text("utf-8")
    assert zadan(*words, "output").returncode == 0
    assert Path("output").read_text("utf-8") != first
