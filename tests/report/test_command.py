"""The command round the tools. CI runs the whole of it, and compares the result with reports/."""

import json

import pytest
from click.testing import CliRunner

from zadan.ambiguity import evidence
from zadan.cli.report import command
from zadan.report import document as document_module
from zadan.report import files

NAMES = ["report.html", "report.json", "report.md"]


@pytest.fixture
def run(monkeypatch, document, tmp_path):
    monkeypatch.setattr(evidence, "gather", lambda *_: None)
    monkeypatch.setattr(document_module, "report_document", lambda *_: document)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(command, ["--jobs", "1", *arguments])


def test_json_is_what_it_writes(run, tmp_path):
    printed = run("--json").stdout
    assert sorted(path.name for path in (tmp_path / "reports").iterdir()) == NAMES
    assert json.loads(printed) == json.loads((tmp_path / "reports/report.json").read_bytes())


def test_it_gives_the_answer(run):
    assert run().stdout.startswith("Can Egg Smash be played as printed? No")


def test_a_file_of_the_user_s_is_not_replaced(zadan, tmp_path):
    (tmp_path / "report.md").write_text("my notes")
    assert zadan("report", "--out", tmp_path).returncode == 2
    assert (tmp_path / "report.md").read_text() == "my notes"


@pytest.mark.parametrize(("module", "step"), [(evidence, "gather"), (files, "render")])
def test_a_failed_run_leaves_the_previous_report_whole(run, monkeypatch, tmp_path, module, step):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    run("--out", ".")
    old = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(module, step, interrupt)
    assert run("--out", ".").exit_code != 0
    assert sorted(old) == NAMES
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == old


@pytest.mark.parametrize(
    ("option", "name", "cause"),
    [
        ("--out", "file", "not a folder"),
        ("--rulebook", "file", "empty"),
        ("--rulebook", "x", "read"),
    ],
)
def test_bad_paths_are_refused_before_the_long_work(zadan, tmp_path, option, name, cause):
    (tmp_path / "file").touch()
    done = zadan("report", option, name, cwd=tmp_path)
    assert done.returncode == 2
    assert done.stderr.startswith(f"{name}: ") and cause in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
