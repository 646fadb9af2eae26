"""The example that goes from a server's own log to a verdict."""

import subprocess
import sys
from pathlib import Path

LOGS = Path(__file__).parents[2] / "examples" / "logs"


def converted(path):
    command = [sys.executable, LOGS / "convert.py", path]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_the_fault_is_at_the_logs_own_line_and_a_reading_explains_it(replay):
    # Dee is out, so nobody agrees. Eli's quail should hatch, unless such a round is void.
    result = replay(converted(LOGS / "server.log").stdout, options="--keep-going --json").json
    assert [(error["game"], error["line"]) for error in result["errors"]] == [("t18", 9)]
    assert (result["games"], result["moves"]) == (2, 9)
    assert result["explained_by"] == {"unopposed": "void"}


def test_an_unknown_event_is_no_pass(replay, tmp_path):
    (tmp_path / "log").write_text("0 t1 START players=a,b starter=a\n1 t1 UNDO by=a\n")
    done = converted(tmp_path / "log")
    assert "log:2: cannot convert this line: unknown event UNDO" in done.stderr
    assert replay(done.stdout).status == 2
