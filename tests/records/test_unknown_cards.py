"""With `?` for a card, a record passes if and only if some choice of cards fits it."""

from itertools import product
from random import Random

import pytest

from zadan import Game, IllegalMove, Misdeal, Move, Profile
from zadan.catalog import QUESTIONS
from zadan.game.opening import Opening
from zadan.game.table import Table
from zadan.game.words import CARDS
from zadan.records.compare import FIELDS, differences, expected_state
from zadan.records.filling_in import filled_in
from zadan.records.replay import replay_record
from zadan.records.unknown_cards import Possibilities, possibilities, stock
from zadan.rules import smash
from zadan.rules.pieces import ROTTEN

DEALT = "players 3\ndeal duck ? chicken\n0 propose duck\n"
AGREED = DEALT + "1 agree\n2 agree\n"


def test_a_card_that_was_swapped_away_leaves_only_the_pile_open(replay):
    swapped = DEALT + "1 swap quail\n1 propose chicken\n2 agree\n0 agree\n"
    state = replay(swapped, options="--json").json["state"]
    assert state["scores"] == [1, 1, 0]
    assert set(Game(3).state()) - set(state) == {"pile"}


def test_a_card_that_was_worn_at_the_smash_leaves_the_scores_open(replay):
    assert "Scores: 0, ?, 1." in replay(AGREED).out
    assert "scores" not in replay(AGREED, options="--json").json["state"]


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


def test_the_account_keeps_what_was_noted_when_the_wearer_guesses(replay):
    told = replay(DEALT + "1 guess rainbow\n2 agree\n").out
    assert "is out" in told and "The duck eggs are smashed. Scores: 0, 0, 1." in told


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        (AGREED + "expect scores 0 2 1", "smash"),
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


def test_the_unlucky_egg_can_be_unknown(judged):
    assert judged("players 2\ndeal ? duck duck").state()["unlucky"] == 0


def ducks_smashed(rounds):
    """Eight players and 50 eggs. Each round lists, in dealing order, who does not score."""
    deck = dict(zip(CARDS, (10, 10, 10, 10, 5, 5), strict=False))
    record, scores = [{"zadan": 1, "players": 8, "house": {"deck": deck, "target": 99}}], [0] * 8
    for number, unpaid in enumerate(rounds):
        holder, *others = seats = [(place - number) % 8 for place in range(8)]
        scores = [score + (seats.index(seat) not in unpaid) for seat, score in enumerate(scores)]
        record += (
            {"move": "deal", "draws": ["?"] * 8},
            {"move": "propose", "seat": holder, "egg": "duck"},
        )
        record += [{"move": "agree", "seat": seat} for seat in others]
        record[-1]["state"] = {"scores": scores}
    return record


# Only the 10 ducks and 5 rotten eggs fail to score. The first pile ends two cards into round 7,
# and the second, which lacks those two, ends two cards into round 13.
ALL, FIRST_PILE = range(8), [range(8), range(7), (), (), (), ()]
THIRTEEN_LOSERS = [range(8), range(5), (), (), (), ()]


@pytest.mark.parametrize(
    ("rounds", "is_right"),
    [
        ([ALL, range(7)], True),
        ([ALL, ALL], False),
        ([*FIRST_PILE, [2]], True),
        ([*FIRST_PILE, [1]], False),
        ([*THIRTEEN_LOSERS, [0, 1], ALL, range(5)], True),
        ([*THIRTEEN_LOSERS, [0, 1], ALL, range(6)], False),
        ([*THIRTEEN_LOSERS, [0]], False),
        ([*FIRST_PILE, (), ALL, range(6), (), (), (), [1]], True),
        ([*FIRST_PILE, (), ALL, range(6), (), (), (), [2]], False),
    ],
)
def test_every_card_is_counted_through_reshuffles(rounds, is_right):
    record = ducks_smashed(rounds)
    assert replay_record(record).fault_line == (None if is_right else len(record))


def with_no_card_noted(record):
    """And with the scores after each round."""
    for line in record[1:]:
        line["draws"] = ["?"] * len(line.get("draws", ()))
        state = line.pop("state")
        if state["phase"] not in ("propose", "respond"):
            line["state"] = {"scores": state["scores"]}
    del record[0]["state"]
    return record


@pytest.mark.parametrize("players", [5, 8])
def test_a_whole_game_needs_no_more_than_the_work_allowed_for_its_moves(
    monkeypatch, random_record, players
):
    monkeypatch.setattr(possibilities, "MOST_WORK", 100_000)
    record = random_record(players, seed=players, states=True)
    winners = record[-1]["state"]["winners"]
    replayed = replay_record(with_no_card_noted(record))
    assert replayed.fault is None and replayed.last.state()["winners"] == winners


def test_filling_in_keeps_the_record_by_the_rules(random_record):
    record = filled_in(with_no_card_noted(random_record(3, moves=25, states=True)))
    assert "?" not in str(record)
    assert replay_record(record).fault is None


@pytest.mark.parametrize(
    ("module", "limit"), [(possibilities, "MOST_WORK"), (stock, "MOST_AT_ONCE")]
)
def test_past_a_limit_there_is_no_verdict(monkeypatch, replay, module, limit):
    monkeypatch.setattr(module, limit, 20)
    monkeypatch.setattr(possibilities, "WORK_A_MOVE", 0)
    done = replay("players 6\ndeal ? ? ? ? ? ?\n0 propose duck\nall agree\n", options="--json")
    assert (done.status, done.json["ok"], done.json["error"]["clause"]) == (3, False, None)
    assert "no verdict" in done.err


@pytest.mark.parametrize("field", ["scores", "tied"])
def test_rules_that_break_a_fact_get_no_verdict(monkeypatch, replay, field):
    def hatch_with_a_stink(game, rules, hatch=smash.hatch_eggs):
        hatch(game, rules)
        if game.eggs[1] == ROTTEN:
            getattr(game, field)[0] += 1

    monkeypatch.setattr(smash, "hatch_eggs", hatch_with_a_stink)
    done = replay(AGREED)
    assert done.status == 3 and "cannot be followed" in done.err


# Against brute force


def any_profile(random):
    """A small deck, so that it is reshuffled often and every card counts."""
    deck = {card: random.randint(0, 3) for card in CARDS} | {"unlucky": random.randint(0, 1)}
    return Profile(
        {question.id: random.choice(question.reading_ids) for question in QUESTIONS.values()},
        target=random.randint(2, 5),
        deck=deck | {"duck": 2},
        guess_reward=random.randint(1, 3),
        guess_penalty=random.randint(0, 2),
    )


def blurred_game(random, unknown):
    """The opening and the lines of a game, with some cards unknown, some claims, perhaps a slip."""
    opening = Opening(random.randint(2, 4), profile=any_profile(random))
    table, lines, states = Table(opening), [], []

    def deal(state):
        return random.choices(range(len(CARDS)), state.pile)[0]

    for _ in range(random.randint(3, 40)):
        if not (legal := table.legal_moves()):
            break
        kind = random.choice(["agree", "agree", "swap", "guess"])
        move = random.choice([move for move in legal if move.kind == kind] or legal)
        lines.append({"move": move, "draws": list(table.play(move, deal).draws)})
        states.append(expected_state(table.state, table.rules, FIELDS))
    spots = [(line, at) for line in lines for at in range(len(line["draws"]))]
    if random.random() < 0.5:
        spots = spots[random.randrange(len(spots)) :][: unknown + 1]  # so that they meet
    for line, at in random.sample(spots, min(len(spots), random.randint(1, unknown))):
        line["draws"][at] = "?"
    for line, state in zip(lines, states, strict=True):
        if random.random() < 0.15:
            names = random.sample([*state, "pile", "scores", "used_shown", "used_shown"], 2)
            line["state"] = {name: state[name] for name in names}

    at = random.randrange(len(lines))
    line, slip = lines[at], random.randrange(8)
    if slip == 0 and line["draws"]:
        line["draws"][-1:] = random.choices([*CARDS, "?"], k=random.randint(0, 2))
    elif slip == 1 and (move := line["move"]).egg:
        line["move"] = Move(move.kind, move.seat, random.choice(CARDS))
    elif slip == 2:
        name = random.choice(["scores", "pile", "eggs", "phase", "unlucky", "hammer", "used_shown"])
        line["state"] = {name: states[max(0, at - 2)][name]}
    elif slip == 3:
        lines.insert(at, {**random.choice(lines), "claim": IllegalMove, "state": {}})
    elif slip == 4:
        lines[at:] = [line | {"claim": Misdeal, "state": {}}]
    return opening, lines


def by_brute_force(opening, lines):
    """After each line, the fields on which the choices agree, until no choice is left."""
    states = [opening.state()]
    for line in lines:
        choices = list(product(*(CARDS if card == "?" else [card] for card in line["draws"])))
        claimed, found = line.get("state", {}), {}
        for state, draws in product(states, choices):
            table, outcome = Table(opening, state), None
            try:
                table.play(line["move"], draws)
            except (IllegalMove, Misdeal) as error:
                outcome = type(error)
            if outcome is line.get("claim") and not (
                claimed and differences(claimed, expected_state(table.state, table.rules, claimed))
            ):
                found[repr(table.state)] = table.state
        if not (states := list(found.values())):
            return
        first, *others = (Table(opening, state).snapshot() for state in states)
        yield {key: value for key, value in first.items() if all(o[key] == value for o in others)}


def by_open_cards(opening, lines):
    possible, rules = Possibilities.of(opening.state()), opening.rules
    for line in lines:
        if line.get("claim") is IllegalMove:
            possible = possible.where_legal(rules, line["move"], is_legal=False)
        elif line.get("claim") is Misdeal:
            possible = possible.where_misdealt(rules, line["move"], line["draws"])
        else:
            possible = possible.after_move(rules, line["move"], line["draws"])
        for name, value in line.get("state", {}).items():
            possible = possible.where_field_is(rules, name, value)
        if not possible:
            return
        if state := possible.only_state():
            possible = Possibilities.of(state)
        yield possible.agreed_fields(rules)


@pytest.mark.parametrize("seed", range(4))
def test_each_verdict_and_state_is_that_of_trying_every_choice(seed):
    random, verdicts = Random(seed), set()
    for _ in range(40):
        opening, lines = blurred_game(random, unknown=4)
        expected = list(by_brute_force(opening, lines))
        assert list(by_open_cards(opening, lines)) == expected, (opening, lines)
        verdicts.add(len(expected) == len(lines))
    assert verdicts == {True, False}
