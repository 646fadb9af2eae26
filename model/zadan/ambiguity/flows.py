"""How play flows at a real table: the arrows of the phase diagram, and a game that gets stuck.

Random games are played until none shows an arrow that has not been seen. The solver then lists
every arrow that it cannot rule out, and the diagram is closed if those are the same.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from zadan.ambiguity.arrows import arrow_of, possible_arrows
from zadan.game.lines import Record, record_of
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.table import Played
from zadan.game.words import CARDS, PHASES
from zadan.graphs.results import Arrow
from zadan.rules.pieces import STUCK, UNLUCKY
from zadan.search.finder import Finder, random_opening
from zadan.search.shrink import simpler_games
from zadan.search.traces import Draft, Playthrough

_MOVES = 4_000  # for each search
_LENGTHS = (12, 24, 60)


@dataclass(frozen=True)
class Flow:
    profile: Profile
    players: tuple[int, ...]
    arrows: tuple[Arrow, ...]  # each was seen in a game at one of the tables
    is_closed: bool  # it is proved that no game at any of them has another


@dataclass(frozen=True)
class StuckGame:
    record: Record
    last_clauses: tuple[str, ...]  # those that its last move applies


class _MoveThat:
    """A search's goal: a move that passes the test."""

    def __init__(self, test: Callable[[Played], bool], opening: Opening) -> None:
        self.test, self.is_reached = test, False

    def follow(self, played: Played) -> None:
        self.is_reached = self.test(played)


def flow_of(profile: Profile, players: Sequence[int], deck_holds_out: bool) -> Flow:
    seen: set[Arrow] = set()
    finder = _finder(lambda played: arrow_of(played) not in seen)

    def start() -> Draft:
        count = finder.random.choice(players)
        return Draft(random_opening(count, profile, finder.random, scores=True), ())

    while game := finder.sample(start, _LENGTHS, _MOVES):
        seen.add(arrow_of(game.moves[-1]))
    order = sorted(seen, key=lambda each: (PHASES.index(each.source), each.move, each.target))
    is_closed = possible_arrows(profile, players, deck_holds_out) == seen
    return Flow(profile, tuple(players), tuple(order), is_closed)


def stuck_game(profile: Profile, players: int) -> StuckGame | None:
    """A short one, from no points. None proves nothing."""
    finder = _finder(lambda played: played.after.phase == STUCK)
    start = partial(Draft, Opening(players, profile), ())
    game = finder.sample(start, _LENGTHS, _MOVES)
    if game is None:
        return None
    moves = finder.smallest(game, start, _MOVES).moves
    return StuckGame(record_of(game.opening, moves), moves[-1].clauses)


def _finder(test: Callable[[Played], bool]) -> Finder[_MoveThat]:
    def edits(game: Playthrough[_MoveThat]) -> Iterator[Draft]:
        edited = simpler_games(game.draft(), opening_scores=False)
        return (each for each in edited if each.opening == game.opening)

    def size(game: Playthrough[_MoveThat]) -> tuple[int, ...]:
        draws = [card for played in game.moves for card in played.draws]
        return len(game.moves), draws.count(CARDS[UNLUCKY]), len(draws) - len(set(draws))

    return Finder(partial(_MoveThat, test), size, edits)
