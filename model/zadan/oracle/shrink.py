"""Shrinking a fault to a short transcript that fails again in a fresh process.

First the failing game is sent alone. Only if it then passes are other games put back: the one
before it, those at other tables, and at last the whole history. Whatever fails is then edited, by
dropping rounds, seats, moves and other games, and an edit is kept if the engine still shows the
same fault. An engine that deals plays its own version of each edit, and that real game is what is
kept.

The result is tested once more, against a control: other games stay in a record only if it fails
with them again and again, and never without them. All work is counted in requests and is bounded,
so a slow machine gets the same record as a fast one.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import gt
from random import Random
from typing import NamedTuple

from zadan.game.move import move_of
from zadan.game.profile import Profile, house_of
from zadan.game.words import CARDS
from zadan.oracle.judge import FINISH_TOPIC, Finding, Test
from zadan.oracle.known import excuse_for
from zadan.oracle.replays import TO_COME_BACK, TO_COME_SOONER, Closeness, draft_of, repaired
from zadan.oracle.resend import Effort, Resender
from zadan.oracle.runner import Runner
from zadan.oracle.script import Script
from zadan.oracle.transcript import Transcript
from zadan.oracle.transports import SILENCES
from zadan.progress import Progress
from zadan.rules.finish import target
from zadan.search.shrink import Budget, shrink, simpler_games
from zadan.search.traces import Draft, Intent, egg_of

_REQUESTS = 25_000  # for the edits of one failure,
_REQUESTS_IN_ALL = 75_000  # and for those of all of them
_RESTART = 400  # what a new process costs, in requests
_SILENCE = 15_000  # and waiting out a time-out
_TO_TRY_AN_EDIT = Effort(times=6, requests=250)
_TO_HURRY = Effort(times=12, requests=1_500)
_TO_RECUR = Effort(times=24, requests=4_000)  # `--record` tries far harder
_AS_A_CONTROL = Effort(times=8_000, requests=8_000)
_DROPPED_ONE_BY_ONE = 16

Edit = Callable[[], Transcript | None]


class Cause(NamedTuple):
    """Findings that seem to have one cause."""

    shortest: Finding
    runners_up: Sequence[Finding]
    earliest: Finding
    clauses: frozenset[str]


class Shrunk(NamedTuple):
    finding: Finding
    transcript: Transcript  # it ends with the finding's games
    recurs: bool | None = None  # whether it has failed again; None if that was not tried

    @staticmethod
    def of(finding: Finding) -> "Shrunk":
        games = [game._replace(table=None).log() for game in finding.games]
        return Shrunk(finding, Transcript.in_turn(games))

    @property
    def needs_other_games(self) -> bool:
        return len(self.transcript.games) > len(self.finding.games)

    @property
    def size(self) -> tuple[int, ...]:
        return _size_of(self.transcript)


def _size_of(transcript: Transcript) -> tuple[int, ...]:
    moves = [move for game in transcript.games for move in game.moves]
    openings = [game.opening for game in transcript.games]
    oddities = sum(("unlucky" in draws) + (move.kind != "agree") for move, draws in moves)
    oddities += sum(each.first + sum(map(bool, each.scores or ())) for each in openings)
    house_rules = sum(len(house_of(each.profile)) for each in openings)
    return len(transcript.order), sum(each.players for each in openings), house_rules, oddities


class Shrinker:
    """`recheck` is the test for a finding that is not the judge's own, such as a leak."""

    def __init__(
        self,
        runner: Runner,
        profile: Profile,
        known: Collection[str],
        recheck: Callable[[Sequence[Script]], Test],
        progress: Progress,
    ) -> None:
        self._runner, self._profile, self._known = runner, profile, known
        self._recheck, self._progress = recheck, progress
        self._random, self._tries = Random(0), 0
        self._left, self._budget = _REQUESTS_IN_ALL, Budget(0)

    def shrink(self, cause: Cause) -> Iterator[Shrunk]:
        """Each is better than the one before, so that the work may be cut short."""
        first = cause.shortest
        if first.needs_whole_run:
            return
        if first.answers and first.history is None:  # the greeting, which has nothing to lose
            yield Shrunk.of(first)._replace(recurs=True)
            return
        self._cause, self._budget = cause, Budget(allowed := min(_REQUESTS, self._left))
        best = None
        for best in self._alone():
            yield best
        if best is None:
            yield from self._with_other_games()
        self._left -= allowed - min(max(self._budget.moves, 0), allowed)

    def _alone(self) -> Iterator[Shrunk]:
        """Edits can get stuck on one game, so a few others are tried as well."""
        best = None
        for start in filter(self._is_same, (self._cause.shortest, *self._cause.runners_up)):
            if best and self._budget.is_spent:
                return
            if found := self._recurring(Shrunk.of(start)):
                if best is None:
                    yield (best := found)
                small = self._edited(self._hurried(found), self._of_failing_games, is_fresh=False)
                if small.size < best.size and (confirmed := self._recurring(small)):
                    yield (best := min(best, confirmed, key=lambda each: each.size))

    def _with_other_games(self) -> Iterator[Shrunk]:
        alone = Shrunk.of(self._cause.shortest)._replace(recurs=False)
        yield alone
        if self._fails_by_luck(alone.finding):
            return
        candidates = (Shrunk(self._cause.earliest, each) for each in self._settings())
        if found := next(filter(None, map(self._recurring, candidates)), None):
            self._budget.spend(-4 * len(found.transcript.order))  # a long history takes more
            small = found
            for edits in (_fewer_games, self._of_failing_games, self._of_other_games) * 2:
                small = self._edited(small, edits, is_fresh=True)
            best = self._recurring(small) or found
            if by_itself := self._recurring(Shrunk.of(best.finding)):
                yield by_itself
            elif not self._fails_by_luck(best.finding):
                yield best

    def _fails_by_luck(self, found: Finding) -> bool:
        """The control: the game alone, with more chances than it had among the others."""
        left, transcript = self._budget.moves, Shrunk.of(found).transcript
        fails = self._runner.features.deals and self._attempt(transcript, _AS_A_CONTROL, True)
        self._budget.moves = left
        return bool(fails)

    def _settings(self) -> Iterator[Transcript]:
        """The game that failed first, with more and more of what went before."""
        earliest = self._cause.earliest
        if earliest.history is None or earliest.fault.symptom in SILENCES:
            return
        history = earliest.history(0)
        games, last = history.games, len(history.games) - 1
        at_its_table = [at for at, game in enumerate(games) if game.table == games[last].table]
        yield history.only(at_its_table[-2:])
        if history.is_interleaved:
            yield history.only({*history.order[history.order.index(last) :]})
        headers = [game._replace(moves=[], table=games[last].table) for game in games[:last]]
        yield Transcript.in_turn([*headers, games[last]])
        if not self._runner.features.deals:
            yield history

    # Asking the engine.

    def _recurring(self, candidate: Shrunk) -> Shrunk | None:
        """It must fail twice, so that luck does not pass for a cause. Edits do not pay for this."""
        left, deals = self._budget.moves, self._runner.features.deals
        found = self._attempt(candidate.transcript, _TO_RECUR, is_fresh=True)
        if found and found.finding.fault.symptom in SILENCES:
            return found._replace(recurs=True)  # each costs a time-out
        if found and deals:  # a game that was steered may be longer than the one it came from
            found = min(found, candidate, key=lambda each: each.size)
        again = found and self._attempt(found.transcript, _TO_RECUR, is_fresh=True)
        self._budget.moves = left
        if found and again and (deals or again.size == found.size):
            return found._replace(recurs=True)
        return None

    def _hurried(self, found: Shrunk) -> Shrunk:
        """To drop a round upsets the scores, so it is worth steering straight for the end."""
        if not found.finding.answers:
            return found
        tries = (self._attempt(found.transcript, _TO_HURRY, False, [way]) for way in TO_COME_SOONER)
        return min([found, *filter(None, tries)], key=lambda each: each.size)

    def _edited(
        self, best: Shrunk, edits: Callable[[Transcript], Iterator[Edit]], is_fresh: bool
    ) -> Shrunk:
        least = best.size
        # Steering makes a game longer, and only a fault of the finish needs it.
        is_of_the_finish = FINISH_TOPIC in best.finding.fault.topics
        ways = TO_COME_BACK if is_of_the_finish else (Closeness.MOVES,)

        def attempt(edit: Edit) -> Shrunk | None:
            nonlocal least
            if (transcript := edit()) is None or _size_of(transcript) >= least:
                self._budget.spend(1 + least[0] // 8)
                return None
            found = self._attempt(transcript, _TO_TRY_AN_EDIT, is_fresh, ways)
            least = min(least, found.size) if found else least
            return found

        return shrink(
            best, lambda each: edits(each.transcript), attempt, lambda each: each.size, self._budget
        )

    def _attempt(
        self,
        transcript: Transcript,
        effort: Effort,
        is_fresh: bool,
        ways: Sequence[Closeness] = TO_COME_BACK,
    ) -> Shrunk | None:
        runner, before = self._runner, self._runner.requests
        if is_fresh:
            runner.restart()
        self._tries += 1
        self._progress("shrinking", self._tries)
        self._budget.spend(_RESTART * runner.transport.is_new)
        try:
            for finding, played in self._failures(transcript, effort, ways):
                self._budget.spend(_SILENCE * (finding.fault.symptom in SILENCES))
                # Another game may fail for a cause of its own. That is not the question here.
                if self._is_same(finding):
                    is_alone = len(played.games) == len(finding.games)
                    return Shrunk.of(finding) if is_alone else Shrunk(finding, played)
                if finding.fault.symptom:
                    break
            return None
        finally:
            self._budget.spend(runner.requests - before)

    def _failures(
        self, transcript: Transcript, effort: Effort, ways: Sequence[Closeness]
    ) -> Iterator[tuple[Finding, Transcript]]:
        if self._cause.shortest.answers:
            resender = Resender(self._runner, transcript, self._random, ways=ways)
            return resender.failures(effort)
        test = self._recheck([game.script() for game in transcript.games])
        found = [*self._runner.play(iter([test]))]
        return ((each, Shrunk.of(each).transcript) for each in found)

    def _is_same(self, found: Finding) -> bool:
        first = self._cause.shortest
        fault, wanted = found.fault, first.fault
        says_less = any(map(gt, found.oddities, first.oddities))
        if says_less or len(found.games) != len(first.games) or excuse_for(fault, self._known):
            return False
        is_alike = fault.clause in self._cause.clauses or fault.topics == wanted.topics
        return is_alike and bool(fault.topics & wanted.topics)

    # The edits. Repairing an edited game is work, so each waits for its turn.

    def _of_failing_games(self, transcript: Transcript) -> Iterator[Edit]:
        """Twins get the same edits, in the same order."""
        failing = range(len(transcript.games))[-len(self._cause.shortest.games) :]
        scripts = [transcript.games[at].script() for at in failing]
        needed = self._cause.clauses & _clauses_of(scripts[-1])

        def edited(drafts: Sequence[Draft]) -> Transcript | None:
            games, result = [*map(repaired, drafts)], transcript
            if needed and needed.isdisjoint(_clauses_of(games[-1])):
                return None
            for at, game in zip(failing, games, strict=True):
                result = result.with_game(at, game._replace(table=result.games[at].table).log())
            return result

        return (partial(edited, each) for each in zip(*map(self._simpler, scripts), strict=False))

    def _of_other_games(self, transcript: Transcript) -> Iterator[Edit]:
        def edited(at: int, draft: Draft) -> Transcript:
            game = repaired(draft)._replace(table=transcript.games[at].table)
            return transcript.with_game(at, game.log())

        for at, game in enumerate(transcript.games[:-1]):
            for moves in sorted({0, len(game.moves) // 2, max(len(game.moves) - 1, 0)}):
                start = game._replace(moves=game.moves[:moves])
                yield partial(transcript.with_game, at, start, keeps_its_end=False)
            yield from (partial(edited, at, draft) for draft in self._simpler(game.script()))

    def _simpler(self, game: Script) -> Iterator[Draft]:
        features = self._runner.features
        draft = draft_of(game, features)
        yield from _fewer_house_rules(draft, self._profile)
        yield _with_quick_rounds(draft)
        yield from simpler_games(draft, opening_scores=features.openings)


def _clauses_of(game: Script) -> set[str]:
    return {clause for step in game.steps for clause in step.clauses}


def _fewer_games(transcript: Transcript) -> Iterator[Edit]:
    *others, last = range(len(transcript.games))
    kept, length = list[Sequence[int]](), len(others)
    while length:
        # Mostly the ends, or a fault that counts games would cost a restart for each.
        kept += [others[length:], others[:-length]]
        length //= 2
    kept += [[*others[:at], *others[at + 1 :]] for at in others[1:-1][:_DROPPED_ONE_BY_ONE]]
    return (partial(transcript.only, [*each, last]) for each in kept)


def _with_quick_rounds(game: Draft) -> Draft:
    """Each round but the last ends at its first response, with a right guess."""
    deals = [at for at, each in enumerate(game.intents) if each.move.kind == "deal"]
    last, kept = max(deals, default=0), list[Intent]()
    for intent in game.intents[:last]:
        state, opens = intent.before, not any(intent.before.swapped)
        if intent.is_probe:
            continue
        if intent.move.kind == "deal" or (intent.move.kind == "propose" and opens):
            kept.append(intent)
        elif kept[-1].move.kind == "propose":
            guess = move_of("guess", state.turn, egg_of(state, state.turn) or CARDS[0])
            kept.append(Intent(guess, (), state))
    return Draft(game.opening, [*kept, *game.intents[last:]])


def _fewer_house_rules(game: Draft, of_the_run: Profile) -> Iterator[Draft]:
    """The scores stay as far from the target as they were."""
    opening = game.opening
    for rule in house_of(opening.profile):
        if rule not in house_of(of_the_run):
            profile = replace(opening.profile, **{rule.attribute: None})  # type: ignore[arg-type]
            plainer = replace(opening, profile=profile, scores=None)
            rise = target(plainer.rules) - target(opening.rules)
            scores = [max(each + rise, 0) for each in opening.state().scores]
            yield Draft(replace(plainer, scores=tuple(scores)), game.intents)
