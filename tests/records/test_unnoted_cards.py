"""With `?` for a card, a record passes if and only if some choice of cards fits it."""

from itertools import product
from random import Random

import pytest

from zadan import IllegalMove, Misdeal, Move, Profile, limits
from zadan.catalog import QUESTIONS
from zadan.game.table import Table
from zadan.game.words import CARDS
from zadan.records.compare import FIELDS, differences, expected_state
from zadan.records.filling_in import filled_in
from zadan.records.open_readings import frozen
from zadan.records.parse import read_header
from zadan.records.replay import replay_record

DEALT = "players 3\ndeal duck ? chicken\n0 propose duck\n"
SWAPPED = DEALT + "1 swap quail\n1 propose chicken\n2 agree\n0 agree\n"


def test_a_card_that_was_swapped_away_leaves_only_the_pile_open(replay):
    state = replay(SWAPPED, options="--json").json["state"]
    assert state["scores"] == [1, 1, 0]
    assert set(FIELDS) - set(state) == {"pile", "seen"}


def test_a_card_that_was_worn_at_the_smash_leaves_the_scores_open(replay):
    done = replay(DEALT + "1 agree\n2 agree\n")
    assert "Scores: 0, ?, 1." in done.out
    assert "scores" not in replay(DEALT + "1 agree\n2 agree\n", options="--json").json["state"]


@pytest.mark.parametrize(
    ("rest", "scores"),
    [
        ("1 guess quail\ndeal duck duck duck", [0, 2, 0]),
        ("1 guess quail\n2 agree", [0, 0, 1]),
        ("1 agree\n2 agree\nexpect scores 0 0 1", [0, 0, 1]),
        ("expect eggs duck rainbow chicken\n1 agree\n2 agree", [0, 1, 1]),
    ],
)
def test_a_later_line_can_show_what_the_card_was(judged, rest, scores):
    assert judged(DEALT + rest).state()["scores"] == scores


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        (DEALT + "1 agree\n2 agree\nexpect scores 0 2 1", "smash"),
        (DEALT + "2 agree", "turn-order"),
        (DEALT + "1 swap ? ? ?", "draw"),
        # The one rainbow is needed twice: for seat 0's point, and for the next deal.
        (
            "players 2\ndeck duck=5 rainbow=1\ndeal ? duck\n0 propose duck\n1 agree\n"
            "expect scores 1 0\ndeal duck rainbow",
            "draw",
        ),
    ],
)
def test_a_fault_that_no_choice_avoids(judged, text, clause):
    last = judged(text)
    assert (last.number, last.fault.clause) == (text.count("\n") + 1, clause)


def test_the_unlucky_egg_can_be_unnoted(judged):
    assert judged("players 2\ndeal ? duck duck").state()["unlucky"] == 0


def by_brute_force(record):
    """The line at which no choice is left, or else the fields on which the choices agree."""
    opening = read_header(record[0])
    states = [opening.state()]
    for number, line in enumerate(record[1:], 2):
        move = Move(line["move"], line.get("seat"), line.get("egg"))
        choices = list(product(*(CARDS if c == "?" else [c] for c in line.get("draws", []))))
        wanted = IllegalMove if "refused" in line else Misdeal if "misdeal" in line else None
        claimed, found = line.get("state", {}), {}
        for state, draws in product(states, choices):
            table, outcome = Table(opening, state), None
            try:
                table.play(move, draws)
            except (IllegalMove, Misdeal) as error:
                outcome = type(error)
            if outcome is wanted and not (
                claimed and differences(claimed, expected_state(table.state, table.rules, claimed))
            ):
                found[frozen(table.state)] = table.state
        if not (states := list(found.values())):
            return number
    first, *others = (Table(opening, state).snapshot() for state in states)
    return {key: value for key, value in first.items() if all(o[key] == value for o in others)}


def blurred_record(random, random_record):
    """A game under any rules, with some cards unnoted, some claims, and perhaps one slip."""
    deck = {card: random.randint(0, 3) for card in CARDS} | {"unlucky": random.randint(0, 1)}
    profile = Profile(
        {question.id: random.choice(question.reading_ids) for question in QUESTIONS.values()},
        target=random.randint(2, 5),
        deck=deck | {"duck": 2},
        guess_reward=random.randint(1, 3),
        guess_penalty=random.randint(0, 2),
    )
    players, seed = random.randint(2, 4), random.getrandbits(30)
    record = random_record(players, profile, seed, random.randint(3, 30), states=True)
    spots = [(line, at) for line in record for at in range(len(line.get("draws", [])))]
    if random.random() < 0.4:
        spots = spots[random.randrange(len(spots)) :][:5]  # so that they are worn together
    for line, at in random.sample(spots, min(len(spots), random.randint(1, 4))):
        line["draws"][at] = "?"
    states = [line.pop("state") for line in record]
    for line, state in zip(record[1:], states[1:], strict=True):
        eggs = state["eggs"]
        state["seen"] = [[*eggs[:s], eggs[s] and "hidden", *eggs[s + 1 :]] for s in range(players)]
        if random.random() < 0.1:
            line["state"] = {key: state[key] for key in random.sample(list(state), 2)}

    at = random.randrange(1, len(record))
    line, slip = record[at], random.randrange(8)
    if slip == 0 and line.get("draws"):
        line["draws"][-1:] = random.choices([*CARDS, "?"], k=random.randint(0, 2))
    elif slip == 1 and "egg" in line:
        line["egg"] = random.choice(CARDS)
    elif slip == 2:
        key = random.choice(["scores", "pile", "eggs", "phase", "unlucky", "hammer"])
        line["state"] = {key: states[max(1, at - 2)][key]}
    elif slip == 3:
        record.insert(at, {**random.choice(record[1:]), "refused": True, "state": {}})
    elif slip == 4:
        record[at:] = [line | {"misdeal": True, "state": {}}]
    return record


@pytest.mark.parametrize("seed", range(6))
def test_the_verdict_and_the_state_are_those_of_trying_every_choice(random_record, seed):
    random, kinds = Random(seed), set()
    for _ in range(60):
        record = blurred_record(random, random_record)
        replayed, expected = replay_record(record), by_brute_force(record)
        assert (replayed.fault_line or replayed.last.state()) == expected, record
        kinds.add(type(expected))
    assert kinds == {int, dict}


def with_a_dozen_unnoted(record, seed):
    spots = [(line, at) for line in record for at in range(len(line.get("draws", [])))]
    for line, at in Random(seed).sample(spots, 12):
        line["draws"][at] = "?"
    return record


@pytest.mark.parametrize("players", [3, 5, 8])
def test_a_dozen_in_a_long_game_need_a_tenth_of_the_limit(monkeypatch, random_record, players):
    monkeypatch.setattr(limits, "UNNOTED_TRIES", limits.UNNOTED_TRIES // 10)
    record = with_a_dozen_unnoted(random_record(players, seed=players), seed=1)
    assert replay_record(record).fault is None


def test_filling_in_keeps_the_record_by_the_rules(random_record):
    record = filled_in(with_a_dozen_unnoted(random_record(3, moves=40), seed=2))
    assert "?" not in str(record)
    assert replay_record(record).fault is None


@pytest.mark.parametrize("limit", ["UNNOTED_TRIES", "UNNOTED_POSSIBILITIES"])
def test_past_a_limit_there_is_no_verdict(monkeypatch, replay, limit):
    monkeypatch.setattr(limits, limit, 20)
    monkeypatch.setattr(limits, "UNNOTED_TRIES_A_LINE", 0)
    agreed = "".join(f"{seat} agree\n" for seat in range(1, 6))
    done = replay("players 6\ndeal ? ? ? ? ? ?\n0 propose duck\n" + agreed, options="--json")
    assert (done.status, done.json["ok"], done.json["error"]["clause"]) == (3, False, None)
    assert "no verdict" in done.err
