import io
import json
from random import Random

import pytest

from zadan import limits
from zadan.game.profile import RECOMMENDED, Overrides
from zadan.oracle.server import ReferenceEngine, serve
from zadan.records.compare import FIELDS

HEADER = b'{"id": 1, "zadan": 1, "players": 2}'
DEAL = b'{"id": 2, "move": "deal", "draws": ["duck", "rotten"]}'
PROPOSE = b'{"id": 3, "move": "propose", "seat": 0, "egg": "duck"}'
AGREE = b'{"id": 4, "move": "agree", "seat": 1}'


@pytest.fixture
def answers(schemas):
    def to(*lines):
        found = list(serve(io.BytesIO(b"\n".join(lines) + b"\n"), ReferenceEngine()))
        assert len(found) == len(lines)
        for answer in found:
            schemas["answer"].validate(json.loads(json.dumps(answer, allow_nan=False)))
        return found

    return to


def test_every_field_is_reported(answers):
    state = answers(HEADER, DEAL)[-1]["state"]
    assert state.keys() == {*FIELDS, "views"}
    assert [view["eggs"] for view in state["views"]] == [["hidden", "rotten"], ["duck", "hidden"]]


def test_legality_is_judged_before_the_draws(answers):
    _, dealt, again = answers(HEADER, DEAL, b'{"id": 3, "move": "deal", "draws": ["banana"]}')
    assert "refused" in again
    assert again["state"] == dealt["state"]


def test_a_misdeal_abandons_the_game(answers):
    found = answers(HEADER, b'{"id": 2, "move": "deal", "draws": ["duck"]}', DEAL, HEADER, DEAL)
    assert [list(answer)[1] for answer in found] == ["state", "misdeal", "error", "state", "state"]


def test_tables_are_told_apart_by_name(answers):
    def at(game, line):
        return json.dumps({**json.loads(line), "game": game}).encode()

    first, *found = answers(
        HEADER,
        at("a", HEADER),
        at("b", HEADER),
        at("a", DEAL),
        at("b", PROPOSE),
        at("c", DEAL),
        DEAL,
    )
    assert first["features"] == ["tables", "openings", "any-seat", "any-move"]
    assert [list(each)[1] for each in found[2:]] == ["state", "refused", "error", "state"]
    # Until a header has a name, the key means nothing.
    assert answers(HEADER, at(7, DEAL))[-1]["state"]["phase"] == "propose"


def test_it_deals_if_it_is_asked_to(zadan):
    requests = b"\n".join([HEADER, DEAL, b'{"id": 3, "move": "deal"}']).decode()
    one, other = (zadan("serve", "--deals", "--seed", 1, input=requests).stdout for _ in range(2))
    header, told, dealt = map(json.loads, one.splitlines())
    assert one == other
    assert "deals" in header["features"]
    assert "error" in told
    assert dealt["state"]["eggs"] == [card for card in dealt["draws"] if card != "unlucky"]


def worn(cards):
    return [card for card in cards if card != "unlucky"]


def test_it_deals_unasked():
    engine = ReferenceEngine(chance=Random(0), auto_deal=True)
    header, proposed, smashed, asked = (
        engine.answer(json.loads(line)) for line in (HEADER, PROPOSE, AGREE, b'{"move": "deal"}')
    )
    assert "auto-deal" in header["features"]
    assert (header["state"]["phase"], header["state"]["eggs"]) == ("propose", worn(header["deal"]))
    assert "deal" not in proposed
    # Seat 1 agreed last, so it has the hammer and gets the first card.
    assert smashed["state"]["eggs"] == worn(smashed["deal"])[::-1]
    assert smashed["state"]["views"][0]["taken_off"] == header["state"]["eggs"]
    assert ("refused" in asked, asked["state"]) == (True, smashed["state"])


def test_it_chooses_who_starts(zadan):
    requests = b"\n".join([HEADER] * 40).decode()
    found = [*map(json.loads, zadan("serve", "--own-first", input=requests).stdout.splitlines())]
    assert "own-first" in found[0]["features"]
    assert {answer["state"]["hammer"] for answer in found} == {0, 1}


@pytest.mark.parametrize(
    ("reading", "shown"),
    [
        ("face-up", {"duck": 1, "rotten": 1, "quail": 1}),
        ("swapped-unseen", {"duck": 1, "quail": 1}),
        ("face-down", {}),
    ],
)
def test_the_used_cards_are_shown_as_the_reading_says(reading, shown):
    engine = ReferenceEngine(Overrides(RECOMMENDED.with_readings({"used-cards": reading})))
    requests = [
        *map(json.loads, (HEADER, DEAL, PROPOSE)),
        {"move": "swap", "seat": 1, "draws": ["quail"]},
        {"move": "propose", "seat": 1, "egg": "duck"},
        {"move": "agree", "seat": 0},
        {"move": "deal", "draws": ["chicken", "chicken"]},
    ]
    state = [*map(engine.answer, requests)][-1]["state"]
    assert state["used_shown"] == state["views"][1]["used"] == shown


UNREADABLE = {
    "empty": b"",
    "prose": b"hello",
    "an array": b"[1]",
    "cut short": DEAL[:-1],
    "not UTF-8": b'{"id": "\xff"}',
    "a zero byte": b"\0",
    "NaN": b'{"id": NaN, "move": "deal"}',
    "infinite": b'{"id": 1e999, "move": "deal"}',
    "many digits": b'{"id": ' + b"9" * 5_000 + b"}",
    "deep": b'{"id": ' + b"[" * 500 + b"]" * 500 + b"}",
    "very deep": b"[" * 200_000,
    "huge": b" " * (2 * limits.LINE_LENGTH + 5) + DEAL,
}
NO_REQUEST = [
    {},
    {"zadan": 2, "players": 3},
    {"zadan": 1, "players": 11},
    {"zadan": 1, "players": True},
    {"zadan": 1, "players": 3, "first": 3},
    {"zadan": 1, "players": 3, "readings": [1]},
    {"zadan": 1, "players": 3, "move": "deal"},
    {"move": "\ud800"},
    {"move": ["deal"]},
    {"move": "agree"},
    {"move": "pass", "seat": 0},
    {"move": "propose", "seat": 0},
    {"move": "guess", "seat": 0, "egg": "dragon"},
    {"move": "guess", "seat": {}, "egg": "duck"},
    {"move": "deal", "draws": "duck"},
]


@pytest.mark.parametrize("line", UNREADABLE.values(), ids=UNREADABLE)
def test_an_unreadable_line_changes_nothing(answers, line):
    _, bad, dealt = answers(HEADER, line, DEAL)
    assert bad.keys() == {"id", "error"}
    assert bad["id"] is None
    assert dealt["state"]["phase"] == "propose"


@pytest.mark.parametrize("line", NO_REQUEST, ids=json.dumps)
def test_a_line_that_is_no_request_changes_nothing(answers, line):
    _, bad, dealt = answers(HEADER, json.dumps({"id": 7, **line}).encode(), DEAL)
    assert bad.keys() == {"id", "error"}
    assert bad["id"] == 7
    assert dealt["state"]["phase"] == "propose"


def test_the_command_follows_the_profile_and_repeats_any_id(zadan):
    odd_id = json.dumps({"id": ["\ud800", {"蛋": 1.5}], "move": "agree", "seat": 0})
    requests = b"\r\n".join([HEADER, DEAL, PROPOSE, AGREE]).decode()
    done = zadan("serve", "--reading", "payout=smashed", input=f"\ufeff{requests}\n{odd_id}")
    *_, smashed, last = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 0
    assert smashed["state"]["scores"] == [1, 0]
    assert last["id"] == json.loads(odd_id)["id"]
