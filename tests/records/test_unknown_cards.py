"""With `?` for a card, a record passes if and only if some choice of cards fits it."""

from itertools import product
from random import Random

import pytest

from zadan import IllegalMove, Misdeal, Move, Profile
from zadan.catalog import QUESTIONS
from zadan.game.opening import Opening
from zadan.game.table import Table
from zadan.game.words import CARDS
from zadan.records.compare import FIELDS, differences, expected_state
from zadan.records.unknown_cards import Possibilities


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
