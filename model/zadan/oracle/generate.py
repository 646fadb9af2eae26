"""The games that an engine is put through.

They follow no list of bugs. They come in laps, and each lap has every kind of game at every size
of table: first rounds, climbs to each sort of finish, whole piles, the longest round and a very
long game. `steering` picks the rounds, and `probes` adds requests that must be turned down.

The same laps serve three ends. For an engine that deals they are played live. For one that takes
our cards they are played on the model beforehand, and that plan is cached. And a short run of them
on the model is the survey, which finds the situations that can be reached at all.
"""

import math
import pickle
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from random import Random
from typing import Any

from zadan import cache
from zadan.game.opening import Opening
from zadan.game.profile import HOUSE_RULES, HouseRule, HouseValue, Profile, house_of
from zadan.game.table import fair_dealer
from zadan.game.words import CARDS
from zadan.oracle.branches import VIEW_FIELDS, branches
from zadan.oracle.coverage import CHOSEN_CARDS, Needs, Survey, rivals_of, sightings, witness_of
from zadan.oracle.probes import misdealt, with_probes
from zadan.oracle.protocol import Features
from zadan.oracle.script import Case, GameLog, Script, on_the_model
from zadan.oracle.steering import Aim, Novelty, Steering, Stretches
from zadan.rules.pieces import UNLUCKY
from zadan.search.finder import random_opening

Aims = Callable[[Steering], Iterable[Aim]]

_ROUNDS_OF_A_LONG_GAME = 260  # more than a byte can count
_USUAL_MOST = 12  # of a house rule's number


class Generator:
    """`known` are the clauses at which the engine is known to fail. Most games keep off them."""

    def __init__(
        self, profile: Profile, features: Features, seed: int, known: Collection[str] = ()
    ) -> None:
        self._profile, self._features, self._known = profile, features, known
        self.random, self.novelty = Random(seed), Novelty()

    def laps(self, player_counts: Sequence[int]) -> Iterator[Case]:
        """Endless. A breakdown ends a run, so each kind of game starts where it is shortest."""
        for lap in count():
            yield from self.lap(player_counts)
            few, many = (player_counts[at % len(player_counts)] for at in (lap, -1 - lap))
            yield self._game(many, Steering.stall)
            yield self._game(few, _lasting(_ROUNDS_OF_A_LONG_GAME if lap == 0 else 20))
            # Bare headers, with each first seat, cheaply run up the count of games.
            for players in player_counts:
                for first in range(players):
                    yield Case(Opening(players, self._profile, first), lambda _: iter(()))

    def lap(self, player_counts: Sequence[int]) -> Iterator[Case]:
        random, self.novelty = self.random, Novelty()
        yield self.sprint(player_counts[0])
        for players in player_counts:
            yield self._game(players, lambda game: game.wander(1, may_end=True))
        for players in player_counts:
            yield self._broken_off(self._game(players, lambda game: game.wander(3, may_end=True)))
            yield self._game(players, lambda game: chain(game.crowd(), game.crowd()))
            for opening in self._openings(players) if self._features.openings else ():
                yield self._steered(opening, _from_the_opening)
        for few, many in zip(player_counts, reversed(player_counts), strict=True):
            yield self._game(few, _finishing(0))
            yield self._game(few, _finishing(random.choice((1, 2, 2))))
            yield self._game(many, _draining(random.randint(2, 4) + many // 5))
            yield self._game(few, _finishing(random.choice((2, 4, 5, 12))))
            yield self._game(many, _finishing(random.randint(2, 5), slump=True))

    def sprint(self, players: int) -> Case:
        """The quickest way to the end of a game."""
        return self._game(players, lambda game: chain(game.climb(sprint=True), game.finish(0)))

    def for_the_shuffle(self, player_counts: Sequence[int]) -> Case:
        """A whole pile in the fewest requests, and now and then the next ones too."""
        [piles] = self.random.choices((1, 2, 3), (24, 2, 1))
        # At a full table the pile runs out between two deals, which is the easy case.
        players = player_counts[-1] if piles == 1 else self.random.choice(player_counts[-4:])
        return self._steered(self._opening(players), _hurrying(piles), odds_of_probes=0)

    def _opening(self, players: int) -> Opening:
        return Opening(players, self._profile, self.random.randrange(players))

    def _game(self, players: int, aims: Aims) -> Case:
        return self._steered(self._opening(players), aims)

    def _steered(self, opening: Opening, aims: Aims, odds_of_probes: float = 0.7) -> Case:
        """Some games have no probes, so that a fault in refusing cannot hide the others."""
        avoided = self._known if self._known and self.random.random() < 0.8 else ()

        def moves(game: Script) -> Stretches:
            steering = Steering(game, self._features, self.random, self.novelty, avoided)
            return steering.play(aims(steering))

        case = Case(opening, moves)
        is_probed = self.random.random() < odds_of_probes
        return with_probes(case, self._features, self.novelty, self.random) if is_probed else case

    def _broken_off(self, case: Case) -> Case:
        """So that a header comes in every phase."""
        return cut_short(case, iter(range(self.random.randint(1, 4 * case.opening.players))))

    def _openings(self, players: int) -> Iterator[Opening]:
        """A house rule that the profile sets is never changed: the engine may have it built in."""
        profile, random = self._profile, self.random
        free = [rule for rule in HOUSE_RULES.values() if rule not in house_of(profile)]
        some = [rule for rule in free if random.random() < 0.6]
        for rules in ([], [], *([rule] for rule in free), some):
            house: dict[str, Any] = {
                rule.attribute: _value(rule, players, random) for rule in rules
            }
            yield random_opening(players, replace(profile, **house), random, scores=True)


def cut_short(case: Case, allowance: Iterator[object]) -> Case:
    """Each request takes one item of the allowance, and the game stops when there is none."""

    def moves(game: Script) -> Stretches:
        for stretch in case.moves(game):
            allowed = [planned for planned, _ in zip(stretch, allowance, strict=False)]
            yield allowed
            if len(allowed) < len(stretch):
                return

    return case._replace(moves=moves)


def _value(rule: HouseRule, players: int, random: Random) -> HouseValue:
    least, most = rule.setting.least, rule.setting.most
    if not rule.counts_cards:
        values = [*range(least, min(most, _USUAL_MOST) + 1), most]
        return random.choice([value for value in values if value != rule.setting.unset])
    # From too few cards for one deal to more than the box has.
    size = random.choice((random.randint(1, 2 * players), 2 * players + 3, random.randint(1, 60)))
    eggs = [card for card in CARDS if card != CARDS[UNLUCKY]]
    cards = random.choices(random.sample(eggs, random.randint(2, len(eggs))), k=size)
    return {egg: cards.count(egg) for egg in eggs} | {CARDS[UNLUCKY]: random.randint(0, 1)}


# The kinds of game.


def _finishing(overtime_rounds: int, slump: bool = False) -> Aims:
    def aims(game: Steering) -> Iterator[Aim]:
        yield from game.climb(sprint=game.random.random() < 0.3)
        yield from game.finish(overtime_rounds, slump)

    return aims


def _draining(piles: int) -> Aims:
    """A card that a reshuffle loses or adds shows only when the next pile runs out."""
    return lambda game: chain(game.drain(piles), _finishing(game.random.randint(0, 2))(game))


def _lasting(rounds: int) -> Aims:
    """For whatever counts rounds, moves or points, and overflows."""
    return lambda game: chain(game.idle(rounds), game.wander(6), _finishing(30)(game))


def _hurrying(piles: int) -> Aims:
    def aims(game: Steering) -> Iterator[Aim]:
        yield from game.hurry(piles)
        # Only chance leaves the unlucky egg to the last, so such a game is too rare to give up.
        if game.state.pile[UNLUCKY] == sum(game.state.pile) == 1:
            yield from game.wander(1)
            yield from game.drain(game.random.choice((0, piles + 1)))
            yield from _finishing(game.random.randint(0, 2))(game)

    return aims


def _from_the_opening(game: Steering) -> Iterator[Aim]:
    random = game.random
    if sum(game.state.pile) <= 3 * game.players:
        yield from game.drain(random.randint(1, 3))
    yield from game.wander(random.randint(0, 1), may_end=True)
    if game.target - max(game.state.scores) <= 3:
        yield from game.finish(random.choice((0, 1, 1, 2, 3)), slump=random.random() < 0.2)
    else:
        yield from game.wander(3, may_end=True)


# The plan, for an engine that takes our cards.

_PLANS_KEPT = 16
_MOST_GAMES_KEPT = 5_000  # of one plan


def scripts(generator: Generator, cases: Iterable[Case]) -> Iterator[Script]:
    """The games with their cards. Some come again as far as a misdeal."""
    for case in cases:
        yield (script := on_the_model(case))
        for _ in range(_misdeals_for(script, generator.random)):
            if spoiled := misdealt(script, generator.novelty, generator.random):
                yield spoiled


def _misdeals_for(script: Script, random: Random) -> int:
    has_reshuffle = any("reshuffle" in step.clauses for step in script.steps)
    is_cheap = len(script.steps) < 30
    return int(random.random() < (0.6 if has_reshuffle or is_cheap else 0.25))


class Plan:
    """Endless, and the same whether it comes from the cache or not."""

    def __init__(
        self,
        profile: Profile,
        player_counts: Sequence[int],
        features: Features,
        seed: int,
        known: Collection[str] = (),
    ) -> None:
        self._counts = player_counts
        features = features._replace(tables=False, own_first=False)
        self._generator = Generator(profile, features, seed, known)
        self._key = cache.key_of(profile, tuple(player_counts), features, seed, sorted(known))
        self._games: list[GameLog] = pickle.loads(cache.load("plans", self._key) or _NO_GAMES)
        self._stored = len(self._games)

    def __iter__(self) -> Iterator[Script]:
        yield from (game.script() for game in self._games[: self._stored])
        made = scripts(self._generator, self._generator.laps(self._counts))
        for script in islice(made, self._stored, None):
            if len(self._games) < _MOST_GAMES_KEPT:
                self._games.append(script.log())
            yield script

    def store(self) -> None:
        if len(self._games) > self._stored:
            cache.store("plans", self._key, pickle.dumps(self._games), kept=_PLANS_KEPT)


_NO_GAMES = pickle.dumps([])


# The survey.

_FEWEST_LAPS, _MOST_LAPS = 3, 10
_TIMES_BY_CHANCE = 3


def survey(profile: Profile, player_counts: Sequence[int]) -> Survey:
    """What can be reached, each with a game that does. It is the same for every seed."""
    key = cache.key_of(profile, tuple(player_counts))
    if (stored := cache.load("surveys", key)) is None:
        cache.store("surveys", key, stored := pickle.dumps(_survey(profile, player_counts)))
    found: Survey = pickle.loads(stored)
    return found


def _survey(profile: Profile, player_counts: Sequence[int]) -> Survey:
    """Laps with fair cards and with chosen ones in turn, until each rival has been told apart.

    A branch that fair cards have seldom led to, such as all ten chicken eggs on the table at once,
    is one that needs chosen cards.
    """
    found: Survey = {}
    by_chance, rivals = Counter[tuple[str, Needs]](), rivals_of(profile)
    sizes = sorted({*player_counts[:2], player_counts[-1]})
    branch_names = {each.name for each in branches()}

    def note(game: Script, is_fair: bool, fields: Collection[str]) -> None:
        size = game.opening.players
        unsettled = [each for each in rivals if best_for(each, frozenset()) > (size, math.inf)]
        for sighting in sightings(game, profile, unsettled, fields):
            situation, needs, length = sighting
            by_chance[situation, needs] += is_fair
            if situation in branch_names and by_chance[situation, needs] < _TIMES_BY_CHANCE:
                needs |= {CHOSEN_CARDS}
            if (size, length) < best_for(situation, needs):
                found.setdefault(situation, {})[needs] = witness_of(sighting, game)

    def best_for(situation: str, needs: Needs) -> tuple[float, float]:
        usable = (each for key, each in found.get(situation, {}).items() if key <= needs)
        return min((each.size for each in usable), default=(math.inf, math.inf))

    def is_settled(rival: str) -> bool:
        """By what every engine reports, unless it is only a matter of what the seats see."""
        needs = found.get(rival, {})
        is_of_views = bool(needs) and not any(each.isdisjoint(VIEW_FIELDS) for each in needs)
        return frozenset() in needs or is_of_views

    for lap in range(_MOST_LAPS):
        is_fair, has_openings = lap % 2 == 0, lap < 2
        features = Features(is_fair, openings=has_openings, any_seat=True, any_move=True)
        generator = Generator(profile, features, seed=lap)
        cases = chain(
            generator.lap(sizes), map(generator.sprint, player_counts if lap == 1 else ())
        )
        dealt = (on_the_model(case, fair_dealer(generator.random)) for case in cases)
        for game in dealt if is_fair else scripts(generator, cases):
            note(game, is_fair, VIEW_FIELDS if lap == 0 else ())
        if lap + 1 >= _FEWEST_LAPS and all(map(is_settled, rivals)):
            break
    return found
