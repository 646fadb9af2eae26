"""A designer's claims: notes, `sometimes`, inferred invariants, long games and warnings."""

import runpy
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest

from zadan.claims import Claim
from zadan.claims.monitor import Monitor
from zadan.cli.prove import findings_lines
from zadan.errors import InputError
from zadan.game.opening import Opening
from zadan.layout import clone
from zadan.prover import settling
from zadan.prover.claim_file import load_claims
from zadan.prover.inference import Inferred
from zadan.prover.prove import prove
from zadan.prover.scope import Scope
from zadan.prover.templates import Candidate
from zadan.records.replay import replay_record
from zadan.rules.finish import judge_finish
from zadan.rules.pieces import DEAL, DEALING, DRAW, OVER, ROTTEN

QUESTIONS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/designer_claims.py"))
BY_ID = {claim.id: claim for claim in QUESTIONS["EXPECTED"]}
Deals, count_deals = QUESTIONS["Deals"], QUESTIONS["count_deals"]


def holder_never_draws_rotten(before, step, after, rules, history):
    is_holder = step.move == DRAW and step.seat == before.hammer  # a draw has no seat
    return not (is_holder and step.card == ROTTEN)


def judging_again_changes_nothing(game, rules, history):
    """False, since judging cites a clause, and `==` compares the citations too."""
    if game.phase != DEALING or game.overtime:
        return True
    twin = clone(game)
    judge_finish(twin, rules)
    return twin == game


def is_over(game, rules, history):
    return game.phase == OVER


def is_any_state(game, rules, history):
    return True


def two_winners(game, rules, history):
    return game.winners[0] and game.winners[1]


@dataclass
class 记录:
    发牌: int


def note_in_chinese(before, step, after, rules, notes):
    notes.发牌 += step.move == DEAL


def no_points_before_a_deal(game, rules, history, notes):
    return notes.发牌 > 0 or game.scores[0] == 0


def reshuffled_by_round_eighteen(game, rules, history, notes):
    """Each round takes three of the fifty eggs or more."""
    return notes.reshuffled or notes.rounds <= 17


@dataclass
class Behind:
    was_last: bool


def note_the_gap(before, step, after, rules, notes):
    if after.scores[0] == 0 and after.scores[1] == after.scores[2] == 9:
        notes.was_last = True


def comes_back(game, rules, history, notes):
    return notes.was_last and game.winners[0]


COMEBACK = {"notes": Behind, "take_notes": note_the_gap, "from_zero": True}
ZERO = Claim("zero", (no_points_before_a_deal,), notes=记录, take_notes=note_in_chinese)
NEVER = Claim("never", sometimes=(two_winners,))
# For 3 players, whose target is 10. A round brings a seat 2 at most, and 1 without a guess.
EXPECTED = {
    BY_ID["five-rounds"]: "proved",
    BY_ID["small-margin"]: "proved",
    BY_ID["few-swaps"]: "proved",
    BY_ID["no-guess-win"]: "proved",
    BY_ID["quick-no-guess-win"]: "refuted",
    BY_ID["winner-has-five"]: "refuted",
    replace(BY_ID["five-rounds"], id="with-a-head-start", from_zero=False): "refuted",
    replace(ZERO, id="from-zero", from_zero=True): "proved",
    ZERO: "refuted",
    Claim("cards-and-rounds", (reshuffled_by_round_eighteen,), **QUESTIONS["PILE"]): "proved",
    Claim("comeback", sometimes=(comes_back,), **COMEBACK): "proved",
    Claim("on-sand", always=(is_any_state,), rests_on=(NEVER,)): "unknown",
    Claim("vacuous", each_step=(holder_never_draws_rotten,)): "proved",
    Claim("equality", always=(judging_again_changes_nothing,)): "refuted",
    Claim("one-of-two", sometimes=(is_over, two_winners)): "refuted",
}


@pytest.fixture(scope="module")
def proof():
    return prove(Scope((3,)), list(EXPECTED), reachability=True)


@pytest.fixture(scope="module")
def outcomes(proof):
    return {outcome.id: outcome for outcome in proof.claims}


@pytest.mark.parametrize("claim", EXPECTED, ids=lambda claim: claim.id)
def test_the_verdict_and_its_games(claim, outcomes):
    outcome = outcomes[claim.id]
    assert outcome.verdict == EXPECTED[claim]
    for game in (*outcome.refutations, *outcome.witnesses):
        assert replay_record(game.record).fault is None
        monitor = Monitor(game.opening, [claim])
        for played in game.moves:
            assert not monitor.breaches and not monitor.witnessed
            monitor.follow(played)
        assert monitor.breaches or monitor.witnessed


def test_each_sometimes_part_is_settled_apart(outcomes):
    outcome = outcomes["one-of-two"]
    assert [witness.part for witness in outcome.witnesses] == ["is_over"]
    assert outcome.never_true == ("two_winners",)


def test_a_witness_from_zero_has_no_opening_scores(outcomes):
    [witness] = outcomes["no-guess-win"].witnesses
    assert "scores" not in witness.record[0]
    assert sum(played.move.kind == "deal" for played in witness.moves) >= 10


def test_inferred_invariants_are_shown(outcomes):
    assert any("2 * notes.count" in each for each in outcomes["five-rounds"].invariants[3])


def test_only_a_condition_that_cannot_be_reached_gets_a_warning(proof):
    line = holder_never_draws_rotten.__code__.co_firstlineno + 2
    assert [(each.claim, each.file, each.line) for each in proof.warnings] == [
        ("vacuous", __file__, line)
    ]


def test_reachability_has_a_game_or_a_proof_for_each_item(proof):
    not_reached = {(x.kind, x.item): x.verdict for x in proof.reachability if not x.record}
    ruled_out = [("phase", "stuck"), ("move", "guess unlucky"), ("outcome", "shared-win")]
    assert not_reached == dict.fromkeys(ruled_out, "unreachable")
    for reach in (each for each in proof.reachability if each.record):
        assert replay_record(reach.record).fault is None
        if reach.kind == "move":
            last = reach.record[-1]
            assert f"{last['move']} {last.get('egg', '')}".strip() == reach.item


def test_a_false_inferred_invariant_proves_nothing(monkeypatch, tmp_path):
    def lie(base, conjecture):
        return Inferred({2: (Candidate((("in a round", True),), (), -1),)})  # no round ever begins

    monkeypatch.setattr(settling, "infer", lie)
    monkeypatch.setattr(settling.GameSearch, "game", lambda _: None)
    monkeypatch.setenv("ZADAN_CACHE_DIR", str(tmp_path))
    [outcome] = prove(Scope((2,)), [BY_ID["five-rounds"]]).claims
    assert outcome.verdict == "unknown"
    assert outcome.doubts[0].state["notes"]["count"] <= 4
    told = "\n".join(findings_lines(outcome))
    assert "has the hammer" in told and "The claim's notes: count = " in told and "{" not in told


def test_a_monitor_leaves_a_from_zero_claim_out_of_a_game_with_points():
    claims = [ZERO, replace(ZERO, id="from-zero", from_zero=True)]
    assert list(Monitor(Opening(2, scores=(1, 0)), claims).breaches) == ["zero"]


def test_every_claim_that_a_file_makes_is_loaded(tmp_path):
    path = tmp_path / "claims.py"
    path.write_text(
        "from __future__ import annotations\n"
        "import dataclasses, zadan.claims.caveats\n"
        "from zadan.claims import Claim\n"
        "@dataclasses.dataclass\n"
        "class Unused:\n"
        "    count: int\n"
        "def part(game, rules, history):\n"
        "    return True\n"
        "CLAIM = Claim('replaced', always=(part,))\n"
        "MORE = [Claim('listed', always=(part,))]\n"
        "Claim('unnamed', sometimes=(part,))\n"
        "CLAIM = Claim('last', always=(part,))\n"
    )
    assert [each.id for each in load_claims(str(path))] == ["replaced", "listed", "unnamed", "last"]


def test_a_function_that_no_claim_uses_gets_a_warning(tmp_path):
    path, warnings = tmp_path / "claims.py", []
    path.write_text(
        "from zadan.claims import Claim\n"
        "def part(game, rules, history): return False\n"
        "def helper(game): return True\n"
        "def part(game, rules, history): return helper(game)\n"
        "def left_out(game, rules, history): return False\n"
        "def make(name): return Claim(name, always=(part,))\n"
        "make('made')\n"
    )
    load_claims(str(path), warn=warnings.append)
    assert [(each.claim, each.line) for each in warnings] == [("made", 2), ("made", 5)]
    assert "`left_out`" in warnings[1].message


@dataclass
class Listed:
    seats: list[int]


@dataclass
class Started:
    count: int = 1


@dataclass(frozen=True)
class Frozen:
    count: int


@dataclass
class Hidden:
    count: int = field(init=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"notes": Deals}, "needs `take_notes`"),
        ({"take_notes": count_deals}, "takes a class"),
        ({"notes": Deals(0), "take_notes": count_deals}, "takes a class"),
        ({"notes": Listed, "take_notes": count_deals}, "`int` or `bool`"),
        ({"notes": Started, "take_notes": count_deals}, "start at 0"),
        ({"notes": Frozen, "take_notes": count_deals}, "can change"),
        ({"notes": Hidden, "take_notes": count_deals}, "plain dataclass"),
        ({"notes": Deals, "take_notes": is_over}, "before, step, after, rules, notes"),
        ({"notes": Deals, "take_notes": count_deals, "always": (is_over,)}, "history, notes"),
        ({"sometimes": is_over}, "tuple of functions"),
        ({"from_zero": "yes"}, "True or False"),
    ],
)
def test_a_misused_argument_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Claim("a", **arguments)
