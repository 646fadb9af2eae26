"""The plan for an engine that deals: the same aims, pursued with moves alone.

We see every card, so once a card has been drawn the rest of the round is chosen anew.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice
from random import Random
from typing import NamedTuple

from zadan.game.move import Move, move_of
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.table import Dealer, Table, fair_dealer, stacked_dealer
from zadan.oracle.dealt import Mover
from zadan.oracle.plan.novelty import Novelty
from zadan.oracle.plan.openings import aim_from_the_opening, openings_for
from zadan.oracle.plan.probes import probes_after
from zadan.oracle.plan.steering import Aim, Steering
from zadan.oracle.protocol import Features
from zadan.oracle.script import Exchange, Script, is_unsettled, take
from zadan.rules.pieces import DEALING, PROPOSING, RESPONDING
from zadan.search import players
from zadan.search.players import Tactic, Tactician
from zadan.search.traces import egg_of

Aims = Callable[[Steering], Iterable[Aim]]

_DEAL = move_of("deal")
_BLIND_GAMES = 4
_BLIND_ROUNDS = 3
_BLIND_HABIT = {"propose": 1, "agree": 3, "swap": 3, "guess": 3}


class DealtGame(NamedTuple):
    opening: Opening
    mover: Mover
    is_blind: bool = False  # no move depends on a hidden card


class _MovesOnly(Steering):
    def _climbing(self, behind: Sequence[int], sprint: bool) -> Iterable[Tactic]:
        """With no say in the cards, the proposal decides who gains, so several are tried."""
        ways = [*players.climbing(self.players, behind, sprint=False)]
        others = islice(players.closing(self.table.state, self.random), 2)
        return [*ways, ways[0], *others]

    def _dealer(self, player: Tactician) -> Dealer:
        return fair_dealer(self.random)


class DealtPlan:
    def __init__(self, profile: Profile, seed: int, features: Features) -> None:
        self._profile, self._features = profile, features
        self._random, self._novelty = Random(seed), Novelty()

    def for_the_rules(self, player_counts: Sequence[int]) -> Iterator[DealtGame]:
        """Endless, in laps that each cover every kind of game at every size of table."""
        random = self._random
        for lap in count():
            for few, many in zip(player_counts, reversed(player_counts), strict=True):
                yield from self._short_games(few)
                yield self._game(few, partial(_finishing, random.choice((2, 3, 5)), False))
                yield self._game(many, partial(_draining, random.randint(2, 4) + many // 5))
                yield self._game(few, partial(_finishing, random.choice((0, 0, 1)), False))
                yield self._game(player_counts[0], partial(_finishing, random.randint(2, 3), True))
            yield self._game(player_counts[-1 - lap % len(player_counts)], lambda g: [g.stall()])
            yield self._game(player_counts[lap % len(player_counts)], partial(_lasting, lap))

    def for_the_shuffle(self, player_counts: Sequence[int]) -> DealtGame:
        """A whole pile in the fewest requests, and now and then the next ones too."""
        [piles] = self._random.choices((1, 2, 3), (24, 2, 1))
        # At a full table the pile runs out between two deals, which is the easy case.
        players = player_counts[-1] if piles == 1 else self._random.choice(player_counts[-4:])
        return DealtGame(self._opening(players), partial(_hurried_moves, piles))

    def _short_games(self, players: int) -> Iterator[DealtGame]:
        yield self._game(players, lambda game: [game.wander(2, may_end=True)])
        yield self._game(players, lambda game: [game.swap_around(), game.wander(1)])
        for _ in range(_BLIND_GAMES):
            yield DealtGame(self._opening(players), self._blind_moves, is_blind=True)
        if self._features.openings:
            moves = partial(self._steered_moves, lambda game: [aim_from_the_opening(game)])
            for opening in openings_for(players, self._profile, self._random):
                yield DealtGame(opening, moves)

    def _opening(self, players: int) -> Opening:
        return Opening(players, self._profile, self._random.randrange(players))

    def _game(self, players: int, aims: Aims) -> DealtGame:
        return DealtGame(self._opening(players), partial(self._steered_moves, aims))

    def _steered_moves(self, aims: Aims, game: Script) -> Iterator[Sequence[Move]]:
        steering = _MovesOnly(game.opening, self._novelty, self._random)
        # Some games have no probes, so that a fault in refusing cannot hide the others.
        probes = partial(self._probes, game, self._random.random() < 0.7)
        last = game.steps[0]
        for choose in chain(*aims(steering)):
            if steering.ended or not _can_be_sent(steering.table, _DEAL):
                break
            start, planned = len(game.steps), [*probes(last), _DEAL]
            while planned:
                yield planned
                last = game.steps[-1]
                steering.table = steering.table.at(last.after)
                planned = _until_a_draw(last, choose(), probes) if _is_in_a_round(last) else []
            steering.note_round([each for each in game.steps[start:] if each.outcome == "accepted"])
        yield [*probes(last)]

    def _probes(self, game: Script, is_probed: bool, step: Exchange) -> Iterable[Move]:
        table, any_seat = Table(game.opening, step.after), self._features.any_seat
        return probes_after(step, table, self._novelty, self._random, any_seat) if is_probed else ()

    def _blind_moves(self, game: Script) -> Iterator[Sequence[Move]]:
        """Random play, with probes of its own: the usual ones look at the cards."""
        random, deals = self._random, 0
        while True:
            table = Table(game.opening, game.steps[-1].after)
            deals += table.state.phase == DEALING
            if deals > _BLIND_ROUNDS or not (legal := table.legal_moves()):
                return
            kinds = [move.kind for move in legal]
            odds = [_BLIND_HABIT.get(kind, 1) / kinds.count(kind) for kind in kinds]
            [move] = random.choices(legal, odds)
            if not _can_be_sent(table, move):
                return
            anyone = random.randrange(table.rules.players)
            tries = [move_of("swap", anyone), move_of("guess", anyone, "unlucky")]
            tries += [move_of("propose", anyone, "rainbow"), move_of("agree", anyone)]
            own = [move_of("swap", move.seat)] if table.state.phase == RESPONDING else []
            yield [*(each for each in (*own, random.choice(tries)) if not table.allows(each)), move]


def _finishing(overtime_rounds: int, slump: bool, game: Steering) -> list[Aim]:
    return [game.climb(sprint=False), game.finish(overtime_rounds, slump)]


def _draining(piles: int, game: Steering) -> list[Aim]:
    return [game.drain(piles), game.wander(1)]


def _lasting(lap: int, game: Steering) -> list[Aim]:
    return [game.idle(260 if lap == 0 else 10), *_finishing(12, False, game)]


def _until_a_draw(
    last: Exchange, steps: Sequence[Exchange], probes: Callable[[Exchange], Iterable[Move]]
) -> list[Move]:
    moves: list[Move] = []
    for step in steps:
        assert step.move is not None
        moves += [*probes(last), step.move]
        if step.draws:
            break
        last = step
    return moves


def _hurried_moves(piles: int, game: Script) -> Iterator[Sequence[Move]]:
    """Each round ends with the first response, which is a right guess."""
    table, moves = Table(game.opening), list[Move]()
    while _can_be_sent(table, _DEAL):
        yield [*moves, _DEAL]
        dealt, moves = game.steps[-1], []
        table.state = dealt.after
        piles -= "reshuffle" in dealt.clauses
        if piles == 0 or (piles == 1 and sum(dealt.after.pile) <= 1):
            return
        while table.state.phase in (PROPOSING, RESPONDING):
            turn, move = table.state.turn, table.legal_moves()[0]
            if table.state.phase == RESPONDING and (egg := egg_of(table.state, turn)):
                move = move_of("guess", turn, egg)
            moves.append(move if table.allows(move) else move_of("agree", turn))
            table.play(moves[-1])


def _can_be_sent(table: Table, move: Move) -> bool:
    step = take(table.copy(), move, stacked_dealer(()))
    return step.outcome == "accepted" and not is_unsettled(step, table.rules)


def _is_in_a_round(step: Exchange) -> bool:
    return step.after.phase in (PROPOSING, RESPONDING)
