"""What players are sent: does it give away a hidden card, and does a refusal leave it alone?

No single answer shows either, since views may be any JSON. `LeakTests` follows the games of a run,
adds some of its own, and hands them to four tests:

- `prediction`: can a seat beat the odds on its card, from all that it has been sent? It needs fair
  cards and moves that do not depend on them, so it watches draws and `blind` games.
- `twins`: where we pick the cards, is a seat sent the same in two games that differ in its card?
- `refusals`: does a view say something else of the game after a refusal?
- `seeds`: does a view hold what looks like a seed? That is only a warning.
"""

from collections.abc import Generator, Sequence
from random import Random

from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.oracle.judge import Finding, Test
from zadan.oracle.leaks.blind import LONGEST_GAME, BlindPlayer
from zadan.oracle.leaks.parts import view_in
from zadan.oracle.leaks.prediction import Predictor
from zadan.oracle.leaks.refusals import RefusalWatch
from zadan.oracle.leaks.seeds import SeedWatch
from zadan.oracle.leaks.twins import Twins
from zadan.oracle.protocol import Features
from zadan.oracle.script import Case, Observed, Script

# Blind games keep pace with the run, until they have had so many requests.
_BLIND_REQUESTS = 8_000
_BLIND_PACE = 1.5
_TWIN_SHARE = 0.2  # of the run's own requests


class LeakTests:
    limits = (
        "The test of leaks sees only views and refusals. It cannot see a card that is given away"
        " by a seed, by a cipher or a hash that changes from game to game, by timing, or in a"
        " situation that was seldom met."
    )

    def __init__(
        self, profile: Profile, player_counts: Sequence[int], features: Features, seed: int
    ) -> None:
        self._profile, self._player_counts, self._features = profile, player_counts, features
        self._random = Random(f"leaks {seed}")
        self._predictor, self._twins = Predictor(self._random), Twins(self._random)
        self._refusals, self._seeds = RefusalWatch(), SeedWatch()
        self._has_views = False
        self._reasons: set[str] = set()  # of refusals, until there are two
        self._blind_games = 0
        # Requests: the run's own, and those that we have added.
        self._followed = self._spent_blind = 0

    @property
    def secrets(self) -> int:
        """The number of hidden cards for which a view has been examined."""
        return self._predictor.cards_examined + self._twins.cards_examined

    @property
    def warnings(self) -> list[str]:
        return [*self._seeds.warnings()]

    def follow_up(self, game: Observed) -> Test:
        """Look at a game of the run, and play any of our own that are due."""
        self._followed += len(game.answers)
        self._note_what_is_sent(game)
        if self._has_views:
            self._refusals.watch(game)
            self._seeds.watch(game)
            if self._features.deals:
                self._predictor.watch_draws(game)
        elif len(self._reasons) < 2:
            return None  # all that a seat is ever sent is one and the same text

        while self._spent_blind < min(_BLIND_PACE * self._followed, _BLIND_REQUESTS):
            yield from self._play_blind()
        is_due = self._twins.requests < _TWIN_SHARE * self._followed
        if self._features.deals or self._twins.has_proved_a_leak or not is_due:
            return None
        return (yield from self._twins.test(game))

    def conclude(self) -> Sequence[Finding]:
        """The faults that rest on many games. The odds of a card need a fair shuffle."""
        leak = None if self._twins.has_proved_a_leak else self._predictor.leak()
        return [finding for finding in (leak, self._refusals.finding()) if finding]

    def recheck(self, games: Sequence[Script]) -> Test:
        """Look again for the fault that these games were saved for."""
        if len(games) == 2 and not self._features.deals:
            return (yield from self._twins.retest(*games))
        return None

    def _note_what_is_sent(self, game: Observed) -> None:
        if self._has_views:
            return
        self._has_views = any(view_in(answer, 0) is not None for answer in game.answers[:4])
        if len(self._reasons) < 2:
            reasons = (each.get("refused") or each.get("error") for each in game.answers)
            self._reasons.update(map(str, filter(None, reasons)))

    def _play_blind(self) -> Generator[Case, Observed, None]:
        """Every other game has refusals. Small tables give a seat more cards for the requests."""
        self._blind_games += 1
        tries_refusals = self._blind_games % 2 == 0 or not self._has_views
        weights = [1 / max(players, 4) ** 2 for players in self._player_counts]
        [players] = self._random.choices(self._player_counts, weights)
        seat, first = self._random.randrange(players), self._random.randrange(players)
        player = BlindPlayer(seat, self._features, self._random, tries_refusals)

        self._spent_blind += LONGEST_GAME  # other tables may be spending too
        game = yield Case(Opening(players, self._profile, first), player.moves)
        self._spent_blind += len(game.answers) - LONGEST_GAME
        self._predictor.watch_blind(game, seat)
        self._seeds.watch(game)
        (self._refusals.watch if tries_refusals else self._refusals.learn_from)(game)
