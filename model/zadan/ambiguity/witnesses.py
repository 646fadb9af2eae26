"""A witness: a real game that goes the same way under two profiles until its last move.

The search plays one game under both profiles at once, with the same moves and cards, until a move
gives different states or needs different cards. Such a game is then shrunk: edited for as long as
that makes it easier to follow. Last, it is replayed, and the rules that differ are put back one by
one to see which of them its ending rests on.

A search that finds nothing proves nothing. `decisions.py` turns to the prover for that.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from operator import ne
from typing import Any, NamedTuple, Self

from zadan.errors import InputError
from zadan.game.lines import Record, record_of
from zadan.game.opening import Opening
from zadan.game.profile import HOUSE_RULES, Profile, to_rules
from zadan.game.table import Played, Table, stacked_dealer
from zadan.game.words import CARDS
from zadan.prover.equivalence import StepCounterexample
from zadan.prover.game_search import Imitator
from zadan.records.compare import FIELDS, expected_state
from zadan.rules.finish import target
from zadan.rules.pieces import FEWEST_SEATS, KINDS, is_ordinary
from zadan.search.finder import Finder, random_opening
from zadan.search.hill_climbing import climb
from zadan.search.shrink import simpler_games
from zadan.search.traces import DeadEnd, Draft, Intent, Playthrough

MOVES_TO_SHRINK = 10_000
_FRESH_STARTS = 8
_MOVES_A_CARD = 100  # tried, on the way down the pile
_QUICKEST_ROUND = 3  # a deal, a proposal and a right guess
_ORDINARY = [CARDS[card] for card in range(KINDS) if is_ordinary(card)]
# How many further moves are worth a difference that shows in this field rather than in the winner.
_OBSCURITY = {"winners": 0, "phase": 1, "scores": 1, "hammer": 1, "eggs": 2, "legal": 3}
_MOST_OBSCURE = 4
_SHOWN = "used_shown"  # the field of a state that says what the seats may look through


class FieldValues(NamedTuple):
    field: str
    a: Any
    b: Any


@dataclass(frozen=True)
class Witness:
    """`record` follows the rules of one profile, A. Under B its last line does not."""

    record: Record
    fields: tuple[FieldValues, ...]  # those that differ after the last move
    draws: tuple[tuple[str, ...], tuple[str, ...]]  # of that move, under each
    because: tuple[str, ...]  # the questions and house rules that give B its ending


class Divergence:
    """A search's goal: a move that goes otherwise under the `other` profile.

    That profile cannot forbid the move: the two would have diverged a move ago, over `legal`.
    With `views`, it is enough that the seats are shown other cards.
    """

    def __init__(self, other: Profile, views: bool, opening: Opening) -> None:
        self.opening, self.views = opening, views
        try:
            self.other_table = Table(replace(opening, profile=other))
        except InputError:  # an opening score has reached the other target
            raise DeadEnd from None
        self.other_move: Played | None = None  # with the same cards, as far as they fit
        self.fields: tuple[str, ...] = ()  # the compared fields that differ after it
        self.is_reached = False

    def follow(self, played: Played) -> None:
        self.other_move = self.other_table.play(played.move, stacked_dealer(played.draws))
        ours, theirs = self.claim(Table(self.opening, played.after)), self.claim(self.other_table)
        self.fields = tuple(name for name in ours if ours[name] != theirs.get(name, ours[name]))
        self.is_reached = bool(self.fields) or self.other_move.draws != played.draws

    def claim(self, table: Table) -> dict[str, Any]:
        """The fields of the table's state that `replay` would compare."""
        state = expected_state(table.state, table.rules, [_SHOWN] if self.views else [])
        return {name: state[name] for name in state if state["phase"] in FIELDS[name].phases}

    def copy(self) -> Self:
        twin = copy(self)
        twin.other_table = self.other_table.copy()
        return twin

    def distance(self) -> float:
        """For a guided search: towards the end of the pile, with scores kept low."""
        state = self.other_table.state
        return sum(state.pile) + len(state.scores) * max(state.scores)


class WitnessSearch:
    """Ways to find a game under `profile` that diverges under `other`, and to shrink it."""

    def __init__(
        self, profile: Profile, other: Profile, tables: Sequence[int], *, views: bool = False
    ) -> None:
        self.profile, self.other = profile, other
        # Two players make a game unlike any other, so they are the last resort.
        self.tables = sorted(count for count in tables if count > FEWEST_SEATS) or [FEWEST_SEATS]
        self.finder = Finder(partial(Divergence, other, views), _effort, self._edits)
        self.random = self.finder.random

    def at_random(self, moves: int) -> Playthrough[Divergence] | None:
        """Mostly at the smallest tables. The largest empties the pile soonest."""
        tables, a_round = [*self.tables[:2] * 2, self.tables[-1]], self.tables[0] + 1
        lengths = (2 * a_round, 4 * a_round, max(6 * a_round, self._through_the_pile(tables[-1])))
        return self.finder.sample(partial(self._any_start, tables), lengths, moves)

    def down_the_pile(self, moves: int) -> Playthrough[Divergence] | None:
        """With a large deck or a low target, random games are over before the first reshuffle."""
        start = partial(Playthrough, Opening(self.tables[-1], self.profile), self.finder.goal)
        return climb(start, self.random, moves + _MOVES_A_CARD * self._deck_size())

    def towards(
        self, counterexample: StepCounterexample, moves: int
    ) -> Playthrough[Divergence] | None:
        """Play towards the state in which a proof failed, from scores like its own."""
        state, players = counterexample.state, len(counterexample.state.scores)
        top = target(to_rules(self._with_lower_target(players), players)) - 1

        def start() -> Draft:
            scores = tuple(
                min(max(each - self.random.randint(0, 1), 0), top) for each in state.scores
            )
            first = self.random.choice((state.opener, state.hammer)) % players
            return Draft(Opening(players, self.profile, first, scores), ())

        imitator = partial(Imitator, self.random, *counterexample)
        return self.finder.sample(start, (2 * players, 6 * players), moves, imitator)

    def witness(self, game: Playthrough[Divergence]) -> Witness:
        """The game was found with a forgiving dealer, so it is replayed with just its draws."""
        game = self._shrunk(game)
        table, goal = Table(game.opening), game.goal
        moves = [table.play(played.move, played.draws) for played in game.moves]
        record = record_of(game.opening, moves)
        record[-1]["state"] = ours = goal.claim(table)
        theirs = goal.claim(goal.other_table)
        return Witness(
            record,
            tuple(FieldValues(name, ours[name], theirs[name]) for name in goal.fields),
            (moves[-1].draws, goal.other_move.draws if goal.other_move else ()),
            self._causes(game),
        )

    def _causes(self, game: Playthrough[Divergence]) -> tuple[str, ...]:
        """Each rule of the other profile is put back, and stays so if the game ends as it did."""
        other, ending = self.other, _ending(game, self.other)
        for name in differing_rules(self.profile, self.other):
            if _ending(game, nearer := _with_rule_of(other, name, self.profile)) == ending:
                other = nearer
        return tuple(differing_rules(self.profile, other))

    def _shrunk(self, game: Playthrough[Divergence]) -> Playthrough[Divergence]:
        game = self.finder.shrunk(game, MOVES_TO_SHRINK)
        table = self.tables[-1] if self._empties_the_pile(game) else self.tables[0]
        start, games = partial(self._any_start, [table]), [game]
        # Edits stay near one game, and past the first round there are many ways to go.
        is_long = sum(played.move.kind == "deal" for played in game.moves) > 1
        for _ in range(_FRESH_STARTS if is_long and not self._empties_the_pile(game) else 0):
            if other := self.finder.sample(start, [len(game.moves) + 2], MOVES_TO_SHRINK // 4):
                games.append(self.finder.shrunk(other, MOVES_TO_SHRINK // 4))
        return self.finder.smallest(min(games, key=_effort), start, MOVES_TO_SHRINK)

    def _any_start(self, tables: Sequence[int]) -> Draft:
        players = self.random.choice(tables)
        scores = players < self.tables[-1] or self.random.random() < 0.5
        lower = self._with_lower_target(players)
        opening = random_opening(players, lower, self.random, scores=scores)
        return Draft(replace(opening, profile=self.profile), ())

    def _with_lower_target(self, players: int) -> Profile:
        return min(self.profile, self.other, key=lambda each: target(to_rules(each, players)))

    def _deck_size(self) -> int:
        return sum(to_rules(self.profile, self.tables[0]).deck)

    def _empties_the_pile(self, game: Playthrough[Divergence]) -> bool:
        return sum(len(played.draws) for played in game.moves) >= self._deck_size()

    def _through_the_pile(self, players: int) -> int:
        return _QUICKEST_ROUND * (self._deck_size() // players + 3)

    def _edits(self, game: Playthrough[Divergence]) -> Iterator[Draft]:
        edited = simpler_games(game.draft(), opening_scores=True)
        yield from (each for each in edited if each.opening.players in self.tables)
        if not self._empties_the_pile(game):  # or else no choice of cards is the plainer one
            yield from _plainer_games(game.draft())


def _effort(game: Playthrough[Divergence]) -> tuple[int, ...]:
    """How hard the game is to follow. Earlier entries weigh most."""
    opening, last, fields = game.opening, game.moves[-1], game.goal.fields
    scores = opening.scores or ()
    obscurity = min([_MOST_OBSCURE, *(_OBSCURITY.get(each, _MOST_OBSCURE) for each in fields)])
    worn = {CARDS[card] for card in (*last.before.eggs, *last.after.eggs) if card >= 0}
    proposed = [played.move.egg for played in game.moves if played.move.kind == "propose"]
    return (
        len(game.moves) + opening.players + 2 * any(scores) + obscurity,
        sum(played.move.kind in ("swap", "guess") for played in game.moves),
        sum(score > 0 for score in scores) + (opening.first > 0),
        sum(card not in _ORDINARY for played in game.moves for card in played.draws),
        sum(len(played.draws) - len(set(played.draws)) for played in game.moves),
        sum(egg not in worn for egg in proposed[-1:]),
        sum(map(ne, last.after.eggs, game.goal.other_table.state.eggs)),
    )


def _plainer_games(game: Draft) -> Iterator[Draft]:
    opening, intents = game
    scores, top = opening.scores or (0,) * opening.players, target(opening.rules) - 1
    for seat in range(opening.players):
        for score in (max(top - 1, 0), top):
            yield Draft(
                replace(opening, scores=(*scores[:seat], score, *scores[seat + 1 :])), intents
            )
    for at, intent in enumerate(intents):
        if intent.move.kind == "swap":  # it may only serve to move the hammer
            for first in range(opening.players):
                yield Draft(replace(opening, first=first), [*intents[:at], *intents[at + 2 :]])
        for plainer in _with_other_eggs(intent):
            yield Draft(opening, [*intents[:at], plainer, *intents[at + 1 :]])


def _with_other_eggs(intent: Intent) -> Iterator[Intent]:
    cards = intent.draws
    if intent.move.kind == "deal":
        yield intent._replace(draws=(*cards[-1:], *cards[:-1]))
    for egg in _ORDINARY:
        if intent.move.kind == "propose":
            yield intent._replace(move=replace(intent.move, egg=egg))
        for at in range(len(cards)):
            yield intent._replace(draws=(*cards[:at], egg, *cards[at + 1 :]))


def differing_rules(one: Profile, other: Profile) -> list[str]:
    """The ids of the questions, and then of the house rules, that the two settle differently."""
    names = [*one.readings, *HOUSE_RULES]
    return [name for name in names if _with_rule_of(one, name, other) != one]


def _with_rule_of(profile: Profile, name: str, source: Profile) -> Profile:
    if name not in HOUSE_RULES:
        return profile.with_readings({name: source.readings[name]})
    attribute = HOUSE_RULES[name].attribute
    return replace(profile, **{attribute: getattr(source, attribute)})


def _ending(game: Playthrough[Divergence], other: Profile) -> object:
    """How the game first goes otherwise under this profile: at which move, and with what result."""
    goal = Divergence(other, game.goal.views, game.opening)
    for number, played in enumerate(game.moves):
        goal.follow(played)
        if goal.is_reached and goal.other_move:
            return number, goal.other_move.draws, goal.claim(goal.other_table)
    return None
