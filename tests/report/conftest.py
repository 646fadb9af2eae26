"""The committed report.json stands in for the tools, which take minutes to run."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from zadan.cli.replay import command as replay_command
from zadan.report.files import report_files

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def committed_text():
    return (ROOT / "reports" / "report.json").read_text(encoding="utf-8")


@pytest.fixture
def document(committed_text):
    return json.loads(committed_text)


@pytest.fixture(scope="session")
def files(committed_text):
    return report_files(json.loads(committed_text))


@pytest.fixture
def comparison(document):
    """What `zadan compare` says of the other payout, put together from the report."""
    (payout,) = (each for each in document["questions"] if each["id"] == "payout")
    a = document["profile"] | {"name": "recommended with payout=smashed"}
    a["readings"] = a["readings"] | {"payout": "smashed"}
    holds = {"verdict": "proved", "record": None}
    fails = {"verdict": "refuted", "record": document["answer"]["record"]}
    return payout["contrasts"][0] | {
        "a": a,
        "b": document["profile"],
        "differences": [{"kind": "reading", "id": "payout", "a": "smashed", "b": "survivors"}],
        "players": document["method"]["players"],
        "same": False,
        "proof": None,
        "witness": payout["witnesses"][0]["record"],
        "parting": {"because": ["payout"]},
        "tournaments": {"a": document["tournament"], "b": document["tournament"]},
        "claims": [{"id": "legal-move", "a": holds, "b": fails}],
        "placebo": document["placebo"],
        "method": document["method"],
    }


@pytest.fixture
def replay_html(tmp_path, monkeypatch):
    """The page that `zadan replay --html` writes for these lines."""
    monkeypatch.chdir(tmp_path)

    def replay(lines, *options, name="game.txt"):
        text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        Path(name).write_text(text, encoding="utf-8")
        arguments = [name, *options, "--quiet", "--html", "out.html"]
        CliRunner().invoke(replay_command, arguments, catch_exceptions=False)
        return Path("out.html").read_text(encoding="utf-8")

    return replay


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page from a file. It may log no error and ask for nothing but itself."""
    contexts, trouble = [], []
    path = tmp_path / "page.html"

    def is_the_page(url):
        return re.split("[?#]", url)[0] == path.as_uri()

    def open_page(html, width=1280, query="", **options):
        path.write_text(html, encoding="utf-8")
        options = {"locale": "en-GB", "viewport": {"width": width, "height": 900}} | options
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", trouble.append)
        page.on("console", trouble.append)
        page.on("request", lambda request: is_the_page(request.url) or trouble.append(request))
        page.goto(path.as_uri() + query)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not trouble
