"""Small games, their graphs, and a search of them that shares no code with `zadan.graphs`."""

from collections import deque
from random import Random
from types import SimpleNamespace

import pytest

from zadan.catalog import QUESTIONS
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.graphs.bfs import search
from zadan.graphs.exploration import ask_everything
from zadan.graphs.results import Limits, Reduction
from zadan.graphs.space import Space
from zadan.layout import clone
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import AGREE, DEAL, DRAW, GUESS, KINDS, NO_CARD, PROPOSE, SWAP
from zadan.rules.round import take_step

TRIES = [(move, NO_CARD) for move in (DEAL, AGREE, SWAP)]
TRIES += [(move, card) for move in (PROPOSE, GUESS, DRAW) for card in range(KINDS)]


def mixed_readings(number):
    """Any three mixes in a row, from a multiple of three, have every reading among them."""
    random = Random(number // 3)
    return {
        question.id: question.reading_ids[(number + random.randrange(6)) % len(question.readings)]
        for question in QUESTIONS.values()
    }


def successors(state, rules):
    for move, card in TRIES:
        if refusal(state, rules, move, state.turn, card) == clause.NONE:
            after = clone(state)
            take_step(after, rules, move, state.turn, card)
            after.cited.clear()
            yield move, after


def plain_search(players, profile):
    """Each state with the fewest moves that reach it, and the number of steps between states."""
    firsts = range(players if profile.readings["deal-order"] == "from-seat-0" else 1)
    openings = [Opening(players, profile, first) for first in firsts]
    waiting, found, steps = deque((opening.state(), 0) for opening in openings), {}, 0
    while waiting:
        state, moves = waiting.popleft()
        state.cited.clear()
        if (name := repr(state)) not in found:
            found[name] = state, moves
            for move, after in successors(state, openings[0].rules):
                steps += 1
                if move == DRAW:
                    waiting.appendleft((after, moves))
                else:
                    waiting.append((after, moves + 1))
    return list(found.values()), steps


@pytest.fixture(scope="session")
def graph_of():
    """With just the named reductions, taken on trust: their proofs have tests of their own."""

    def make(players, profile, reductions="", limits=None, **options):
        names = set(reductions.split())
        one_start = profile.readings["deal-order"] != "from-seat-0"
        kept = frozenset(map(Reduction, names - (set() if one_start else {"seats"})))
        return search(Space(players, profile, kept, one_start, **options), limits or Limits())

    return make


@pytest.fixture(scope="session")
def examine():
    return lambda graph: SimpleNamespace(**ask_everything(graph))


@pytest.fixture(scope="session")
def mix():
    return lambda number, **house: Profile(mixed_readings(number), **house)


@pytest.fixture(scope="session", name="plain_search")
def plain_search_fixture():
    return plain_search


@pytest.fixture(scope="session", name="successors")
def successors_fixture():
    return successors
