"""Ways to make a transcript simpler. Mending an edited game is work, so each waits for its turn."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from zadan.game.profile import Profile, house_of
from zadan.oracle.mending import draft_of, mended
from zadan.oracle.script import Script
from zadan.oracle.transcript import Transcript
from zadan.rules.finish import target
from zadan.search.shrink import simpler_games
from zadan.search.traces import Draft

Edit = Callable[[], Transcript]

_DROPPED_ONE_BY_ONE = 16


def size_of(transcript: Transcript) -> tuple[int, ...]:
    steps = [step for game in transcript.games for step in game.steps]
    openings = [game.opening for game in transcript.games]
    oddities = sum(("unlucky" in step.draws) + ("agree" not in step.clauses) for step in steps)
    oddities += sum(each.first + sum(map(bool, each.scores or ())) for each in openings)
    house_rules = sum(len(house_of(each.profile)) for each in openings)
    return len(steps), sum(each.players for each in openings), house_rules, oddities


class Editor(NamedTuple):
    failing: int  # so many games at the end: one, or two twins
    profile: Profile  # that of the run
    has_openings: bool

    def failing_games(self, transcript: Transcript) -> Iterator[Edit]:
        """Twins get the same edits, in the same order."""
        games = transcript.games[-self.failing :]
        for edits in zip(*map(self._simpler, games), strict=False):
            yield partial(_with_last_games, transcript, edits)

    def other_games_dropped(self, transcript: Transcript) -> Iterator[Edit]:
        everyone = range(len(transcript.games))
        others, failing = everyone[: -self.failing], everyone[-self.failing :]
        kept, length = list[Sequence[int]](), len(others)
        while length:
            # Mostly the ends, or a fault that counts games would cost a restart for each.
            kept += [others[length:], others[:-length]]
            length //= 2
        kept += [[*others[:at], *others[at + 1 :]] for at in others[1:-1][:_DROPPED_ONE_BY_ONE]]
        return (partial(transcript.only, [*each, *failing]) for each in kept)

    def other_games(self, transcript: Transcript) -> Iterator[Edit]:
        for at, game in enumerate(transcript.games[: -self.failing]):
            steps = len(game.steps)
            for length in sorted({1, steps // 2 + 1, max(steps - 1, 1)}):
                yield partial(transcript.with_game, at, game.cut(length), keeps_its_end=False)
            for edit in self._simpler(game):
                yield partial(_with_game, transcript, at, edit)

    def _simpler(self, game: Script) -> Iterator[Callable[[], Script]]:
        draft = draft_of(game)
        for edited in (
            self._fewer_house_rules(draft),
            simpler_games(draft, opening_scores=self.has_openings),
        ):
            yield from (partial(mended, game, each) for each in edited)

    def _fewer_house_rules(self, game: Draft) -> Iterator[Draft]:
        """The scores stay as far from the target as they were."""
        opening = game.opening
        for rule in house_of(opening.profile):
            if rule not in house_of(self.profile):
                profile = replace(opening.profile, **{rule.attribute: None})  # type: ignore[arg-type]
                plainer = replace(opening, profile=profile, scores=None)
                rise = target(plainer.rules) - target(opening.rules)
                scores = [max(each + rise, 0) for each in opening.state().scores]
                yield Draft(replace(plainer, scores=tuple(scores)), game.intents)


def _with_game(transcript: Transcript, at: int, edit: Callable[[], Script]) -> Transcript:
    return transcript.with_game(at, edit())


def _with_last_games(transcript: Transcript, edits: Sequence[Callable[[], Script]]) -> Transcript:
    for at, edit in enumerate(edits, len(transcript.games) - len(edits)):
        transcript = _with_game(transcript, at, edit)
    return transcript
