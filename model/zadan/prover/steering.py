"""Players and dealers with a bias. Fair play rarely reaches overtime, or the end of the pile."""

from collections.abc import Iterator
from random import Random

from zadan.prover.runs import Run, Turn
from zadan.rules.pieces import (
    AGREE,
    DEAL,
    DEALING,
    GUESS,
    KINDS,
    NO_CARD,
    OSTRICH,
    PROPOSE,
    PROPOSING,
    ROTTEN,
    SWAP,
)
from zadan.rules.state import State

_LIKINGS = (0.01, 1, 1, 8, 64)


class Style:
    """Each game gets a taste of its own in responses and cards, so some game suits each corner."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.responses = random.choices(_LIKINGS, k=4)  # agree, swap, guess right, guess wrong
        self.cards = [liking**2 for liking in random.choices(_LIKINGS, k=KINDS)]
        self.is_stubborn = random.random() < 0.5  # shuns the moves that would end the game

    def deal(self, state: State) -> int:
        weights = [liking * (n > 0) for liking, n in zip(self.cards, state.pile, strict=True)]
        return self.random.choices(range(KINDS), weights)[0] if any(weights) else NO_CARD

    def wishes(self, run: Run) -> Iterator[Turn]:
        """Turns in order of preference. They need not be legal."""
        state, random = run.state, self.random
        if state.phase == DEALING:
            yield Turn(DEAL)
        elif state.phase == PROPOSING:
            yield Turn(PROPOSE, random.randint(0, OSTRICH))
        else:
            egg = max(state.eggs[state.turn % run.opening.players], 0) % KINDS
            wrong = (egg + random.randint(1, ROTTEN)) % (ROTTEN + 1)
            turns = [Turn(AGREE), Turn(SWAP), Turn(GUESS, egg), Turn(GUESS, wrong)]
            delays = [random.expovariate(liking) for liking in self.responses]
            yield from (turn for _, turn in sorted(zip(delays, turns, strict=True)))

    def wild_turn(self, players: int) -> Turn:
        """Any move by any seat, in case the rules allow what they should not."""
        move = self.random.choice((DEAL, PROPOSE, AGREE, SWAP, GUESS))
        card = self.random.randrange(KINDS) if move in (PROPOSE, GUESS) else NO_CARD
        return Turn(move, card, 0 if move == DEAL else self.random.randrange(players))


class Imitation(Style):
    """Mostly plays towards the state in which an induction failed, and then takes its step."""

    def __init__(self, random: Random, goal: State, last: Turn) -> None:
        super().__init__(random)
        self.goal, self.last = goal, last
        self.is_stubborn = False

    def deal(self, state: State) -> int:
        seat = state.turn % len(state.eggs)
        places = [self.goal.eggs, self.goal.revealed]
        if not state.swapped[seat]:
            places.insert(0, self.goal.face_down)
        cards = [place[seat] for place in places if place[seat] != NO_CARD] or self.last.draws
        return cards[0] if cards and self.random.random() < 0.95 else super().deal(state)

    def wishes(self, run: Run) -> Iterator[Turn]:
        state, goal = run.state, self.goal
        seat = state.turn % run.opening.players
        if self.random.random() < 0.9:
            if seat == goal.turn and (state.hammer, state.out) == (goal.hammer, goal.out):
                yield self.last
            yield Turn(PROPOSE, goal.proposal % KINDS)
            if goal.swapped[seat] and not state.swapped[seat]:
                yield Turn(SWAP)
            if goal.out[seat]:
                yield Turn(GUESS, int(state.eggs[seat] == 0))
            yield Turn(AGREE)
        yield from super().wishes(run)
