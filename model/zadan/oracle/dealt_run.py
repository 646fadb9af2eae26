"""One run on an engine that deals for itself."""

from collections.abc import Iterator

from zadan.game.profile import Profile
from zadan.oracle.dealt import DealtSitting
from zadan.oracle.leaks.watching import ViewWatch
from zadan.oracle.plan.dealt_games import DealtGame, DealtPlan
from zadan.oracle.readings import look_alikes
from zadan.oracle.run import REQUESTS_COMPARED, Campaign, Run, Trend
from zadan.oracle.schedule import Trial
from zadan.oracle.script import Script
from zadan.oracle.session import Session
from zadan.oracle.shuffle import ShuffleWatch

_REQUESTS_A_QUICK_ROUND = 3
_FOR_THE_RULES_ALONE = 3_000  # the first requests


class DealtRun(Run):
    """Half of it is for the rules. The rest draws the 2,000 decks in which a slight bias shows."""

    usual_requests = 64_000

    def __init__(self, session: Session, profile: Profile, campaign: Campaign) -> None:
        super().__init__(session, profile, campaign)
        self._shuffle, self._views = ShuffleWatch(), ViewWatch(session)
        self._first_games: list[Script] = []
        self._compared = 0

    def look_alikes(self) -> dict[str, list[str]]:
        return look_alikes(self.profile, self._first_games, self.coverage.fields)

    def _trials(self) -> Iterator[Trial]:
        counts, for_the_shuffle = self.campaign.player_counts, 0
        plan = DealtPlan(self.profile, self.campaign.seed, self.session.features)
        for game in plan.for_the_rules(counts):
            yield self._trial(game, is_compared=True)
            self.planned += _REQUESTS_A_QUICK_ROUND
            while 2 * for_the_shuffle < self._done - _FOR_THE_RULES_ALONE:
                deck = plan.for_the_shuffle(counts)
                yield self._trial(deck, is_compared=False)
                rounds = -(-(sum(deck.opening.rules.deck) - 1) // deck.opening.players)
                for_the_shuffle += _REQUESTS_A_QUICK_ROUND * max(rounds, 1)
                self.planned += _REQUESTS_A_QUICK_ROUND

    def _trial(self, game: DealtGame, is_compared: bool) -> Trial:
        sitting = DealtSitting(game.opening, game.mover, self.session.features)
        self._shuffle.add(sitting)
        yield sitting
        self._views.see(sitting.script, [*sitting.answers], game.is_blind)
        if is_compared and self._compared < REQUESTS_COMPARED:
            self._first_games.append(sitting.script)
            self._compared += sitting.heard
        return None

    def _conclude(self) -> None:
        self.fairness = self._shuffle.verdict()
        if not self.fairness.biased:  # the odds of a hidden card rest on that
            if leak := self._views.leak():
                self.trends.append(Trend(leak[0], [leak[1]]))
        # A pile that is wrong looks biased too, and is one fault.
        elif not any("cards" in each.fault.topics for each in self.discrepancies):
            self.trends.append(Trend(*self._shuffle.bias(self.fairness)))
