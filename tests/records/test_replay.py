"""`zadan replay`, and the clause that it names."""

import json

import pytest

PROPOSED = "players 3\nscores 9 1 0\ndeal duck rainbow quail\n0 propose quail\n"
TIED = "players 2\nreading tie=shared-win\nscores 9 9\ndeal duck duck\n0 propose quail\n1 agree\n"


@pytest.mark.parametrize(
    ("rest", "clause"),
    [
        ("2 agree", "turn-order"),
        ("7 agree", "turn-order"),
        ("0 swap duck", "proposer-ban"),
        ("1 propose duck", "must-choose"),
        ("1 guess unlucky", "guess"),
        ("1 swap", "draw"),
        ("1 swap unlucky", "unlucky-egg"),
        ("1 swap duck duck", "draw"),
        ("refused 1 swap", "swap"),
        ("misdeal 1 swap duck", "draw"),
        ("misdeal 2 swap", "turn-order"),
        ("1 guess duck\nexpect scores 9 1 0", "guess-penalty"),
        ("1 guess rainbow\nexpect scores 9 4 0", "guess-right"),
        ("1 guess rainbow\nexpect hammer 0", "guess-hammer"),
        ("1 agree\n2 guess quail\nexpect scores 9 1 2", "guess-rainbow"),
        ("1 agree\n2 guess duck\nexpect scores 10 2 -1", "score-floor"),
        ("1 agree\n2 agree\nexpect scores 10 1 0", "smash-rainbow"),
        ("1 agree\n2 agree\nexpect scores 10 2 1", "smash-ordinary"),
        ("1 agree\n2 agree\nexpect phase deal", "win"),
        ("1 agree\n2 agree\ndeal duck duck duck", "game-over"),
        ("1 swap duck\nexpect hammer 0", "swap-hammer"),
        ("1 agree\nexpect turn 0", "turn-order"),
        ("1 agree\nexpect legal agree", "swap"),
        ("refused 2 agree\nexpect turn 2", "turn-order"),
    ],
)
def test_a_fault_names_its_line_and_clause(judged, rest, clause):
    last = judged(PROPOSED + rest)
    assert (last.number, last.fault.clause) == (5 + rest.count("\n"), clause)


def test_sets_have_no_order_and_a_count_of_zero_may_be_given(judged):
    game = (
        "players 3\ndeck duck=5\ndeal duck duck duck\n0 propose duck\n1 swap duck\n1 propose duck\n"
    )
    assert not judged(game + "2 swap duck\nexpect swapped 2 1\nexpect pile quail=0").fault


def test_a_line_can_claim_a_misdeal(judged):
    assert not judged(PROPOSED + "misdeal 1 swap unlucky unlucky\nplayers 2").fault


def test_a_field_is_compared_only_in_its_phases(judged):
    assert not judged('{"zadan": 1, "players": 2, "state": {"turn": "x", "eggs": []}}').fault
    assert judged('{"zadan": 1, "players": 2, "state": {"hammer": 1}}').fault


def test_json_gives_the_last_state_reached_and_the_fault(zadan):
    done = zadan("replay", "-", "--json", input=PROPOSED + "1 agree\n1 agree\n")
    result = json.loads(done.stdout)
    assert (done.returncode, result["ok"], result["state"]["turn"]) == (1, False, 2)
    assert (result["error"]["line"], result["error"]["clause"]) == (6, "turn-order")


def test_a_fault_is_reported_before_an_unreadable_line_after_it(replay):
    assert replay(PROPOSED + "2 agree\ngibberish\n").status == 1


def test_unreadable_input_is_status_2_with_its_place(zadan):
    done = zadan("replay", "-", "--json", input=PROPOSED + "1 agre\n")
    assert (done.returncode, json.loads(done.stdout)["ok"]) == (2, False)
    assert done.stderr.startswith('<stdin>:5: unknown word "agre": did you mean "agree"?')


@pytest.mark.parametrize(
    ("options", "phase", "scores"),
    [
        ([], "over", [10, 10]),
        (["--reading", "tie=play-on"], "deal", [10, 10]),
        (["--reading", "payout=smashed"], "deal", [9, 9]),
        (["--profile", "recommended"], "deal", [10, 10]),
        (["--profile", "as-printed", "--reading", "payout=survivors"], "over", [10, 10]),
    ],
)
def test_options_override_the_header(replay, options, phase, scores):
    state = replay(TIED, options=" ".join(["--json", *options])).json["state"]
    assert (state["phase"], state["scores"]) == (phase, scores)


def test_a_profile_keeps_the_house_rules_that_it_does_not_set(replay):
    game = "players 2\ntarget 1\ndeal rainbow rotten\n0 propose duck\n1 agree\nexpect winners 0"
    assert replay(game, options="--profile as-printed").status == 0


def test_a_records_text_cannot_steer_the_terminal(zadan):
    done = zadan("replay", "-", input="players 2\ndeal \x1b[2J\x9b\u202educk\n")
    assert done.returncode == 2
    assert not set("\x1b\x9b\u202e") & set(done.stdout + done.stderr)


def test_a_wrong_pile_is_told_by_the_cards_that_are_off(judged):
    game = "players 2\ndeck duck=5 quail=1 rainbow=2\ndeal duck duck\nexpect pile duck=1 quail=2"
    assert judged(game + " rainbow=1").fault.message == (
        "2 duck cards are missing from the pile (1, not 3)"
        " and the pile has 1 quail too many (2, not 1)"
        " and one rainbow is missing from the pile (1, not 2)"
    )


def test_a_round_that_ends_after_a_wrong_guess_is_blamed_on_that(judged):
    assert (
        judged(PROPOSED + "1 guess duck\nscores 10 0 0\nexpect phase deal").fault.clause
        == "guess-out"
    )


def test_a_seat_twice_in_a_set_is_a_fault(judged):
    assert judged(TIED + "expect winners 0 1 1").fault.clause == "tie"
