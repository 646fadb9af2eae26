from zadan.ambiguity.flows import flow_of, stuck_game
from zadan.game.profile import RECOMMENDED, Profile
from zadan.game.profile_file import load_profile
from zadan.records.replay import replay_record

# From the rules: any response but a swap may end the round, and the end of a round the game.
ARROWS = {
    ("deal", "deal", "propose"),
    ("propose", "propose", "respond"),
    ("respond", "swap", "propose"),
    ("respond", "agree", "respond"),
    ("respond", "wrong guess", "respond"),
    *(
        ("respond", m, end)
        for m in ("agree", "right guess", "wrong guess")
        for end in ("deal", "over")
    ),
}


def test_a_real_table_has_these_arrows_and_no_other():
    flow = flow_of(RECOMMENDED, [5], deck_holds_out=True)
    assert (set(flow.arrows), flow.is_closed) == (ARROWS, True)


def test_as_printed_a_wrong_guess_can_stop_the_game():
    flow = flow_of(load_profile("as-printed"), [5], deck_holds_out=True)
    assert (set(flow.arrows) - ARROWS, flow.is_closed) == (
        {("respond", "wrong guess", "stuck")},
        True,
    )


def test_a_diagram_is_not_closed_while_the_deck_might_run_dry():
    assert not flow_of(RECOMMENDED, [5], deck_holds_out=False).is_closed
    dry = flow_of(Profile(deck={"duck": 6}), [5], deck_holds_out=False)
    assert ("respond", "swap", "stuck") in dry.arrows


def test_the_shortest_stuck_game_has_every_other_seat_guess_wrong():
    record = stuck_game(load_profile("as-printed"), 5).record
    assert [line["move"] for line in record[1:]] == ["deal", "propose", *["guess"] * 4]
    assert "unlucky" not in record[1]["draws"]
    assert replay_record(record).table.snapshot()["phase"] == "stuck"
    assert stuck_game(RECOMMENDED, 5) is None
