"""`zadan prove`, its files and its second solver."""

import json
import os
import re
from pathlib import Path
from textwrap import dedent

import pytest
import z3

from zadan.claims.registry import CENTRAL, EVERY_CLAIM
from zadan.errors import InputError
from zadan.prover.claim_file import load_claims

EXAMPLES = Path(__file__).parents[2] / "examples/claims"
QUICK = ("prove", "--players", 2, "--jobs", 1)


def verdicts(done):
    return {claim["id"]: claim["verdict"] for claim in json.loads(done.stdout)["claims"]}


def test_the_obligations_are_written_and_each_holds_by_itself(zadan, tmp_path):
    done = zadan(*QUICK, "--json", "--smtlib", tmp_path, "--claims", EXAMPLES / "true_claim.py")
    document = json.loads(done.stdout)
    assert (done.returncode, document["ok"]) == (0, True)
    assert verdicts(done)["tokens-before-overtime"] == "proved"
    assert {limit["verdict"] for limit in document["limits"]} == {"refuted"}

    assert len(list(tmp_path.glob("*.smt2"))) == document["obligations"]
    for claim in CENTRAL:
        for path in tmp_path.glob(f"{claim.id}.*"):
            solver = z3.SimpleSolver(ctx=z3.Context())
            solver.from_file(str(path))
            assert solver.check() == z3.unsat, path.name


def test_a_false_claim_is_shown_with_its_part_and_its_obligation_fails(zadan, tmp_path):
    claims = tmp_path / "claims.py"
    claims.write_text(
        "from zadan.claims import Claim\n"
        "def 没有加赛(game, rules, history):\n"
        "    return not game.overtime\n"
        "CLAIM = Claim('no-overtime', always=(没有加赛,))\n",
        "gb18030",
    )
    done = zadan(*QUICK, "--claims", claims, "--smtlib", tmp_path)
    assert done.returncode == 1
    assert "no-overtime is refuted. This part fails: 没有加赛" in done.stdout
    solver = z3.SimpleSolver(ctx=z3.Context())
    solver.from_file(str(tmp_path / "no-overtime.2-players.agree.smt2"))
    assert solver.check() == z3.sat


def test_cvc5_gives_the_same_verdicts(zadan):
    pytest.importorskip("cvc5")
    done = zadan(*QUICK, "--json", "--solver", "cvc5", "--reading", "tie=shared-win")
    expected = {claim.id: "proved" for claim in EVERY_CLAIM} | {"tie-continuation": "refuted"}
    assert (done.returncode, verdicts(done)) == (1, expected)


def test_a_time_out_is_no_verdict(zadan):
    done = zadan("prove", "--players", 5, "--jobs", 1, "--timeout", 0.001, "--json")
    assert (done.returncode, json.loads(done.stdout)["ok"]) == (3, False)
    assert verdicts(done)["deck-conservation"] == "unknown"
    assert "ran out of time" in done.stdout


CAPPED = """
from limits import cap
from zadan.claims import Claim
def under_the_cap(game, rules, history):
    return game.overtime or game.scores[0] < cap()
def no_long_overtime(game, rules, history):
    return game.scores[0] < 4 * cap()
def cards_are_owed_late(game, rules, history):
    return game.phase == 2 and game.cards_owed == cap()
Claim("capped", always=(under_the_cap,))
Claim("short-overtime", always=(no_long_overtime,))
Claim("owed-late", sometimes=(cards_are_owed_late,))
"""


def test_an_edit_to_a_file_beside_the_claims_is_noticed_and_workers_get_it(zadan, tmp_path):
    """One claim needs the compiled search, and one inference. Both read its source in a worker."""
    (tmp_path / "claims.py").write_text(CAPPED)
    options = (
        "--claims",
        tmp_path / "claims.py",
        "--only",
        "capped",
        "--only",
        "short-overtime",
        "--only",
        "owed-late",
    )
    for cap, verdict in ((12, "proved"), (11, "refuted")):  # 9 points and a right guess
        (tmp_path / "limits.py").write_text(f"def cap():\n    return {cap}\n")
        done = zadan("prove", "--players", 2, "--jobs", 2, "--json", *options)
        assert verdicts(done) == {
            "capped": verdict,
            "short-overtime": "refuted",
            "owed-late": "refuted",
        }
    again = zadan("prove", "--players", 2, "--json", *options)
    assert again.stdout == done.stdout and "From the cache: every verdict" in again.stderr


def test_a_witness_is_tried_first_and_only_inside_the_scope(zadan, tmp_path):
    (tmp_path / "claims.py").write_text(
        START + "    return game.scores[1] == 4\nClaim('four', sometimes=(part,), from_zero=True)"
    )
    rounds = (
        "deal ? quail\n0 propose duck\n1 guess quail\n"
        "deal rotten rainbow\n1 propose duck\n0 agree\n"
        "deal rotten ostrich\n0 propose duck\n1 guess ostrich\n"
        "deal duck duck\n"
    )
    (tmp_path / "games.txt").write_text(
        f"players 3\n\nplayers 2\nscores 0 4\n\nplayers 2\n{rounds}"
    )
    options = ("--claims", tmp_path / "claims.py", "--witness", tmp_path / "games.txt")
    done = zadan(*QUICK, *options, "--only", "four", "--json")
    [claim] = json.loads(done.stdout)["claims"]
    moves = claim["witnesses"][0]["record"][1:]
    assert (done.returncode, len(moves), moves[-1]["egg"]) == (0, 9, "ostrich")
    assert "game 1 is not tried" in done.stderr


@pytest.mark.parametrize("as_json", [False, True])
def test_an_interrupt_keeps_the_verdicts_that_are_known(zadan, tmp_path, as_json):
    """The claims file arranges for Ctrl-C to come as its own claim is taken up."""
    claims = tmp_path / "claims.py"
    claims.write_text(
        (EXAMPLES / "false_claim.py").read_text("utf-8")
        + dedent("""
            from zadan.prover import settling
            def interrupt(*arguments):
                raise KeyboardInterrupt
            settling._run = interrupt
        """),
        "utf-8",
    )
    done = zadan(*QUICK, "--claims", claims, *["--json"] * as_json)
    rows = verdicts(done) if as_json else dict(re.findall(r"(?m)^(\S+)  +(\w+)", done.stdout))
    assert done.returncode == 130
    assert (rows["deck-conservation"], rows["winner-has-target"]) == ("proved", "unknown")


@pytest.mark.parametrize("in_a_finaliser", [False, True])
def test_an_interrupt_stops_the_proof_wherever_it_lands(zadan, tmp_path, in_a_finaliser):
    """The claims file arranges for Ctrl-C to come while Z3 checks, or inside a `__del__`."""
    claims = tmp_path / "claims.py"
    claims.write_text(
        (EXAMPLES / "true_claim.py").read_text("utf-8")
        + dedent(f"""
            import os, signal, z3
            signal.signal(signal.SIGINT, signal.default_int_handler)
            check = z3.Solver.check
            def interrupted_check(solver):
                z3.Solver.check = check
                os.kill(os.getpid(), signal.SIGINT)
                return check(solver)
            class Finaliser:
                def __del__(self):
                    raise KeyboardInterrupt
            if {in_a_finaliser}:
                Finaliser()
            else:
                z3.Solver.check = interrupted_check
        """),
        "utf-8",
    )
    cold = os.environ | {"ZADAN_CACHE_DIR": str(tmp_path / "cache")}
    done = zadan(*QUICK, "--claims", claims, env=cold)
    assert (done.returncode, done.stdout) == (130, "")


@pytest.mark.parametrize(
    "arguments",
    [
        ("--only", "no-such-claim"),
        ("--witness", "no-such-file"),
        ("--timeout", 0),
        ("--timeout", "nan"),
        ("--solver", "yices"),
        ("--smtlib", __file__),
    ],
)
def test_bad_usage_is_refused(zadan, arguments):
    assert zadan("prove", *arguments).returncode == 2


START = "from zadan.claims import Claim\ndef part(game, rules, history):\n"


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", None, "states no claim"),
        ("from zadan.claims.registry import SCORING", None, "states no claim"),
        ("def part(:", 1, "not Python"),
        ("\nimport nothing_of_the_kind", 2, "ModuleNotFoundError"),
        ("raise SystemExit(0)", 1, "SystemExit"),
        (START + " return True\nC = Claim('a', always=(part))", 4, "Mind the comma"),
        (START + " return True\nC = Claim('a', each_step=(part,))", 2, "takes .before, step"),
        (START + " return True\nC = Claim('../a', always=(part,))", 4, "no id"),
        (START + " return True\nC = Claim('scoring', always=(part,))", 4, "another claim"),
        (START + " return True\nC = Claim('a')", 4, "says nothing"),
        (START + " return game.hammer\nC = Claim('a', always=(part,))", 2, "True or False"),
        (START + " game.hammer == 0\nC = Claim('a', always=(part,))", 2, "True or False"),
        (START + " game.hammer = 0\nC = Claim('a', always=(part,))", 3, "may only be read"),
        (START + " return all(game.out)\nC = Claim('a', always=(part,))", 3, "does not model"),
    ],
)
def test_a_faulty_claim_file_is_refused_with_its_place(tmp_path, text, line, message):
    path = tmp_path / "claims.py"
    path.write_text(text)
    with pytest.raises(InputError, match=message) as refused:
        load_claims(str(path))
    assert (refused.value.file, refused.value.line) == (str(path), line)
