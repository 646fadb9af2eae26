"""The commands, outputs, examples and links in the README and the docs are true."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from zadan import Game, limits, load_profile, read_records

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A folder that looks like the project's root to an example, and may be written to."""
    for name in ("examples", "spec", "reports"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return tmp_path


def console_pages():
    for page in PAGES:
        if sessions := "".join(blocks(page, "console")):
            marks = [pytest.mark.needs("node")] if "node " in sessions else []
            yield pytest.param(sessions, id=page.name, marks=marks)


@pytest.mark.parametrize("sessions", list(console_pages()))
def test_commands_print_what_is_shown(clone, sessions):
    for session in re.split(r"^\$ ", sessions, flags=re.MULTILINE)[1:]:
        command, _, shown = session.partition("\n")
        shown, status = re.fullmatch(r"(.*?)(?:\[exit (\d+)\]\s*)?", shown, re.DOTALL).groups(0)
        done = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8")
        # Errors go to standard error. So does progress, which the docs leave out.
        printed = done.stderr if done.returncode == 2 else done.stdout
        matches = doctest.OutputChecker().check_output(
            shown.strip() + "\n", printed.strip() + "\n", doctest.ELLIPSIS
        )
        assert matches, f"$ {command}\n{printed}\n{done.stderr}"
        assert done.returncode == int(status), f"$ {command}"


@pages_with("pycon")
def test_python_sessions(clone, page):
    examples = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(examples, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("language", ["json", "text"])
def test_the_sample_records_replay(tmp_path, language):
    (sample,) = blocks(ROOT / "docs/records.md", language)
    (tmp_path / "sample").write_text(sample, encoding="utf-8")
    (record,) = read_records(tmp_path / "sample")
    assert Game.from_record(record).state()["hammer"] == 1


def test_the_sample_profile_loads(tmp_path):
    (sample,) = blocks(ROOT / "docs/rules.md", "toml")
    (tmp_path / "sample.toml").write_text(sample, encoding="utf-8")
    assert load_profile(tmp_path / "sample.toml") == load_profile(ROOT / "examples/house.toml")


def test_the_stated_limits_are_the_real_ones():
    stated = re.findall(r"\| ([\d,]+) \w+ \|", text_of(ROOT / "docs/records.md"))
    real = [f"{value:,}" for name, value in vars(limits).items() if name.isupper()]
    assert sorted(stated) == sorted(real)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{path}#{anchor}"
