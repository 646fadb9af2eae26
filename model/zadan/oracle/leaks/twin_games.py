"""Comparing what a seat is shown in twin games, with control games to tell a leak from noise."""

from collections.abc import Generator, Sequence
from random import Random
from typing import Any

from zadan.oracle.answers import Answers
from zadan.oracle.discrepancies import Discrepancy, LeadUp
from zadan.oracle.judge import Fault, name_of
from zadan.oracle.leaks import CLAUSE
from zadan.oracle.leaks.bets import Sighting, giveaway
from zadan.oracle.leaks.shown import (
    JsonPath,
    differing,
    name_of_part,
    part_at,
    refusal_warning,
    view_in,
)
from zadan.oracle.plan.twins import Secret
from zadan.oracle.schedule import Trial
from zadan.oracle.script import Script
from zadan.oracle.session import Session
from zadan.oracle.sitting import Sitting
from zadan.text.spelling import quote

# By "views" or "refused", and then by step.
SeatOutput = dict[str, dict[int, Any]]

# A coin picks which twin is played again. Noise follows the coin so often once in 2**32 times.
_CONTROLS = 32
_CONTROLS_ONCE_PROVED = 16
_CONTROLS_FOR_NOISE = 96  # to see whether the noise itself depends on the card
_LONGEST_OPTIONAL = 60  # lines of a twin that is played for its noise or its refusals alone
_SPARE_REQUESTS = 2_000


class TwinJudge:
    def __init__(self, session: Session, seed: int = 0, *, is_sparing: bool = True) -> None:
        """A sparing judge leaves out what is dear and unlikely to show anything new."""
        self._session, self._random, self._is_sparing = session, Random(seed), is_sparing
        self.extra_requests = 0  # which do not count towards the length of a run
        self._spent_on_noise = 0
        self._has_seen_noise = self._has_warned = False
        self._shortest_leak: int | None = None

    def for_shrinking(self) -> "TwinJudge":
        """One that knows what this one has learned of the engine."""
        judge = TwinJudge(self._session, is_sparing=False)
        judge._has_seen_noise, judge._shortest_leak = self._has_seen_noise, self._shortest_leak
        judge._has_warned = True
        return judge

    def trial(self, game: Sitting, twins: Sequence[tuple[Sitting, Secret]]) -> Trial:
        earlier = LeadUp(self._session.history, len(self._session.history))
        yield game
        for twin, secret in twins:
            if not self._is_worth_playing(self._shown(game.answers, secret), secret):
                continue
            yield twin
            if leak := (yield from self._examine(game, twin, secret)):
                length, fault = leak
                games = [game.script.cut(length), twin.script.cut(length)]
                answers = [*twin.answers][:length]
                return Discrepancy(fault, games, answers, earlier._replace(then=games))
        return None

    def _is_worth_playing(self, shown: SeatOutput, secret: Secret) -> bool:
        if any(view is not None for view in shown["views"].values()):
            self._session.coverage.secrets += 1
            return True
        if self._is_sparing and not (shown["refused"] and secret.steps.stop <= _LONGEST_OPTIONAL):
            return False
        self.extra_requests += secret.steps.stop
        return True

    def _shown(self, answers: Answers, secret: Secret) -> SeatOutput:
        refusals = () if self._has_warned else secret.refusals
        return {
            "views": {step: view_in(answers[step], secret.seat) for step in secret.steps},
            "refused": {step: answers[step]["refused"] for step in refusals},
        }

    def _examine(
        self, game: Sitting, twin: Sitting, secret: Secret
    ) -> Generator[Sitting, None, tuple[int, Fault] | None]:
        """The length of the games up to a leak, and the fault."""
        length = secret.steps.stop
        first = [self._shown(each.answers, secret) for each in (game, twin)]
        suspects = [*differing(first[0], first[1])]
        is_old_news = self._has_seen_noise and length >= (self._shortest_leak or length + 1)
        if not suspects or (is_old_news and self._is_sparing):
            return None
        scripts = [each.script.cut(length) for each in (game, twin)]
        controls: list[tuple[int, SeatOutput]] = []

        while suspects and len(controls) < self._controls_needed():
            side, shown = yield from self._control(scripts, secret, controls)
            noise = set(differing(first[side], shown))
            self._has_seen_noise |= bool(noise)
            suspects = [path for path in suspects if not _lies_in(path, noise)]
        if suspects:
            return self._conclude(suspects[0], first, secret, scripts[1], is_noisy=False)

        if not self._can_study_noise(length):
            return None
        while len(controls) < _CONTROLS_FOR_NOISE:
            yield from self._control(scripts, secret, controls)
        sightings = [Sighting(_ends(shown), -1, (0.5, 0.5), side) for side, shown in controls]
        path = giveaway(sightings)
        return self._conclude(path, first, secret, scripts[1], is_noisy=True) if path else None

    def _controls_needed(self) -> int:
        if self._shortest_leak is None:
            return _CONTROLS
        return _CONTROLS_ONCE_PROVED if self._has_seen_noise else 0

    def _can_study_noise(self, length: int) -> bool:
        """It may add half as many requests as the run itself has sent."""
        cost = length * _CONTROLS_FOR_NOISE
        allowance = _SPARE_REQUESTS + (self._session.coverage.requests - self.extra_requests) // 2
        if self._is_sparing and (
            length > _LONGEST_OPTIONAL or self._spent_on_noise + cost > allowance
        ):
            return False
        self._spent_on_noise += cost
        return True

    def _control(
        self, scripts: Sequence[Script], secret: Secret, controls: list[tuple[int, SeatOutput]]
    ) -> Generator[Sitting, None, tuple[int, SeatOutput]]:
        side = self._random.randrange(2)
        sitting = self._session.sitting(scripts[side])
        self.extra_requests += secret.steps.stop
        yield sitting
        controls.append((side, self._shown(sitting.answers, secret)))
        return controls[-1]

    def _conclude(
        self,
        path: JsonPath,
        shown: Sequence[SeatOutput],
        secret: Secret,
        twin: Script,
        is_noisy: bool,
    ) -> tuple[int, Fault] | None:
        source, step, inner = path[0], int(path[1]), path[2:]
        one, other = (each[source].get(step) for each in shown)
        if source == "refused":
            if not self._has_warned:
                self._session.warnings.append(refusal_warning(one))
            self._has_warned = True
            return None
        self._shortest_leak = min(step + 1, self._shortest_leak or step + 1)
        name = name_of_part(f"views[{secret.seat}]", inner)
        if is_noisy:
            how = f"{name}, though it changes from play to play, tells which it is"
        else:
            how = (
                f"{name} is {quote(part_at(one, inner), 100)} in the first"
                f" and {quote(part_at(other, inner), 100)} in the second"
            )
        message = (
            f"a view leaks: these two games differ only in a card that seat {secret.seat} has not"
            f" been shown ({' or '.join(secret.cards)}), but after {name_of(twin.steps[step])},"
            f" {how}"
        )
        return step + 1, Fault(CLAUSE, message, frozenset({"views"}), one, other)


def _lies_in(path: JsonPath, parts: set[JsonPath]) -> bool:
    return any(path[:depth] in parts for depth in range(len(path) + 1))


def _ends(shown: SeatOutput) -> dict[str, dict[str, Any]]:
    """The first and the last step stand for the rest, as JSON."""
    return {
        source: {str(step): steps[step] for step in [*steps][:1] + [*steps][-1:]}
        for source, steps in shown.items()
    }
