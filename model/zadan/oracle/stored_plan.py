"""The plan, prepared for sending and kept between runs. Making it is most of a first run's work."""

import gc
import json
import pickle
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from zadan import cache
from zadan.cache import value_digest
from zadan.game.profile import Profile
from zadan.oracle.plan.scripted_games import plan
from zadan.oracle.plan.twins import Secret, secret_between
from zadan.oracle.prepared import PreparedGame, Preparer
from zadan.oracle.protocol import Features
from zadan.oracle.readings import look_alikes

_PLANS_KEPT = 16
_MOST_GAMES_KEPT = 5_000  # of one plan


class PreparedTwins(NamedTuple):
    game: PreparedGame
    twins: Sequence[tuple[PreparedGame, Secret]]


class StoredPlan:
    """The games are the same whether they come from the cache or not."""

    def __init__(
        self, profile: Profile, player_counts: Sequence[int], seed: int, features: Features
    ) -> None:
        self._profile = profile
        self._inputs = profile, tuple(player_counts), seed, features._replace(tables=False)
        self.key = cache.key_of(*self._inputs)
        self._games = _loaded(cache.load("plans", self.key))
        self._stored = len(self._games)

    def __iter__(self) -> Iterator[PreparedTwins]:
        yield from self._games[: self._stored]
        for each in islice(self._made(), self._stored, None):
            if len(self._games) < _MOST_GAMES_KEPT:
                self._games.append(each)
            yield each

    def store(self) -> None:
        if len(self._games) > self._stored:
            cache.store("plans", self.key, pickle.dumps(self._games), kept=_PLANS_KEPT)

    def look_alikes(self, games: int, fields: Collection[str]) -> dict[str, list[str]]:
        """As `readings.look_alikes` has them, for so many of the first games."""
        key = value_digest(self.key, games, sorted(fields))
        if (stored := cache.load("look-alikes", key)) is None:
            scripts = [each.game.script for each in self._games[:games]]
            stored = json.dumps(look_alikes(self._profile, scripts, fields)).encode()
            cache.store("look-alikes", key, stored)
        return dict(json.loads(stored))

    def _made(self) -> Iterator[PreparedTwins]:
        prepare = Preparer(self._inputs[-1]).prepare
        for game, twins in plan(*self._inputs):
            secrets = ((twin, secret_between(game, twin)) for twin in twins)
            yield PreparedTwins(
                prepare(game), [(prepare(twin), secret) for twin, secret in secrets if secret]
            )


def _loaded(stored: bytes | None) -> list[PreparedTwins]:
    # The collector would search the new objects again and again, and find nothing to free.
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return list(pickle.loads(stored)) if stored else []
    finally:
        if was_enabled:
            gc.enable()
