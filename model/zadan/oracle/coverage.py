"""The situations that a run must meet, and how often it has met them.

They come from the rules, and no list of them is kept. A situation is one of three things:

- a branch: one outcome of one condition in `rules/` (see `branches`);
- a rival reading: a game whose answers that reading could not have given;
- a size of table: a game of that size that is played to its end.

`sightings` finds them in a game. Each sighting says what it needs: the features without which that
game could not be sent, and the field without which the difference would not show. A `Survey` of the
model has the sightings that are reachable at all. Those whose needs an engine meets are its
obligations, and the rest are named as unchecked.
"""

from collections import Counter
from collections.abc import Collection, Container, Hashable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from zadan.catalog import QUESTIONS
from zadan.game.opening import Opening
from zadan.game.profile import Profile, to_rules
from zadan.game.table import Table
from zadan.oracle.branches import VIEW_FIELDS, branches, questions_asked, trace, trace_field
from zadan.oracle.judge import HIDDEN_EGG, REQUIRED_FIELDS
from zadan.oracle.protocol import Features
from zadan.oracle.script import Exchange, GameLog, Junk, Script, has_ended, take
from zadan.records.compare import FIELDS, expected_state
from zadan.rules.pieces import DEALING
from zadan.rules.state import Rules, State

SEVERAL = 5  # games in which each obligation is to come up

# Besides features and fields, a sighting may need an engine that has one of these.
CHOSEN_CARDS = "chosen cards"
DEAL_REQUESTS = "deal requests"

Needs = frozenset[str]


class Sighting(NamedTuple):
    situation: str
    needs: Needs
    length: int  # of the game, up to it


def abilities(features: Features, fields: Collection[str]) -> Needs:
    """The needs that an engine meets."""
    asked = {CHOSEN_CARDS: not features.deals, DEAL_REQUESTS: not features.auto_deal}
    return frozenset({*features.names, *fields, *filter(asked.get, asked)})


def rivals_of(profile: Profile, *, with_moot: bool = False) -> dict[str, tuple[str, str]]:
    """By name, such as `tie=shared-win`, each reading that the profile does not take."""
    return {
        f"{question.id}={reading}": (question.id, reading)
        for question in QUESTIONS.values()
        if with_moot or not question.is_moot_under(profile.readings)
        for reading in question.reading_ids
        if reading != profile.readings[question.id]
    }


def sightings(
    game: Script, profile: Profile, readings: Collection[str], fields: Collection[str]
) -> Iterator[Sighting]:
    """Every branch, and these rival readings. `profile` is that of the run.

    Of the `VIEW_FIELDS`, only those among `fields` are looked at.
    """
    opening, rules, names = game.opening, game.opening.rules, branches()
    is_opened = opening.profile != profile or any(opening.scores or ())
    of_the_game = frozenset({"openings"} if is_opened else ())
    rivals = [_Rival(name, opening) for name in readings]
    sighted: dict[Needs, set[int]] = {}

    for length, step in enumerate(game.steps[1:], 2):
        needs = of_the_game | _needs_of(step)
        traces = {needs: trace(step, rules)}
        if step.outcome == "accepted":
            for field in filter(fields.__contains__, VIEW_FIELDS):
                traces[needs | {field}] = trace_field(field, step, rules)
        for needed, taken in traces.items():
            earlier = sighted.setdefault(needed, set())
            yield from (Sighting(names[at].name, needed, length) for at in sorted(taken - earlier))
            earlier |= taken

        asked = questions_asked(set().union(*traces.values())) if rivals else ()
        for rival in rivals:
            if rival.state or rival.question in asked:
                for to_show in rival.differences(step, rules):
                    yield Sighting(rival.name, needs | to_show, length)
        rivals = [rival for rival in rivals if not rival.is_refuted]

        if step.outcome == "accepted" and has_ended(step.after) and not is_opened:
            yield Sighting(f"a game of {opening.players} players, played to its end", needs, length)


def _needs_of(step: Exchange) -> set[str]:
    if step.outcome == "accepted":
        return set()
    assert step.move is not None
    seat = step.move.seat
    needs = {
        CHOSEN_CARDS: step.outcome == "misdeal",
        DEAL_REQUESTS: step.move.kind == "deal" or step.before.phase == DEALING,
        "any-move": isinstance(step.move, Junk),
        "any-seat": seat is not None and not 0 <= seat < len(step.before.scores),
    }
    return set(filter(needs.get, needs))


class _Rival:
    """The same game under another reading. It is played only once the rules have asked for that."""

    def __init__(self, name: str, opening: Opening) -> None:
        self.name, self.question = name, name.partition("=")[0]
        self.state: State | None = None  # None while it is the profile's own
        self.is_refuted = False  # by an answer that every engine gives
        self._opening = opening
        self._shown: set[str] = set()

    def differences(self, step: Exchange, rules: Rules) -> Iterator[Needs]:
        """For each new way in which its answer differs, the field that this needs, if any."""
        theirs, their_rules = _under(self.name, self._opening, step, self.state)
        if theirs.outcome != step.outcome:
            self.is_refuted = not _needs_of(step)  # or else a plainer step may yet do it
            yield frozenset()
            return
        if step.outcome != "accepted":
            return
        self.state = None if theirs.after == step.after else theirs.after
        differing = _differing(step.after, rules, theirs.after, their_rules)
        self.is_refuted = not differing.isdisjoint(REQUIRED_FIELDS)
        yield from (
            frozenset({field} - {*REQUIRED_FIELDS}) for field in sorted(differing - self._shown)
        )
        self._shown |= differing


def _under(
    reading: str, opening: Opening, step: Exchange, state: State | None = None
) -> tuple[Exchange, Rules]:
    assert step.move is not None
    table = Table(opening, state or step.before)
    table.rules = _rules_under(reading, opening.profile, opening.players)
    return take(table, step.move, step.draws), table.rules


@lru_cache(1_024)
def _rules_under(reading: str, profile: Profile, players: int) -> Rules:
    question, _, answer = reading.partition("=")
    return to_rules(profile.with_readings({question: answer}), players)


def _differing(ours: State, rules: Rules, theirs: State, their_rules: Rules) -> set[str]:
    one: dict[str, Any] = expected_state(ours, rules, ["used_shown"])
    other = expected_state(theirs, their_rules, ["used_shown"])
    compared = (name for name in one if one["phase"] in FIELDS[name].phases)
    return {name for name in compared if one[name] != other[name]}


def readings_in_play(
    opening: Opening, step: Exchange, taken: Collection[Hashable], but: Container[Hashable]
) -> set[str]:
    """The rival readings under which this step would go otherwise, even if unseen so far."""
    asked, in_play = questions_asked(taken), set()
    for question in asked:
        for reading in QUESTIONS[question].reading_ids:
            name = f"{question}={reading}"
            if name not in but and reading != opening.profile.readings[question]:
                theirs, _ = _under(name, opening, step)
                if replace(theirs.after, cited=step.after.cited) != step.after:
                    in_play.add(name)
    return in_play


class Witness(NamedTuple):
    game: GameLog  # it ends in the situation
    needs: Needs
    clauses: tuple[str, ...]  # that the situation tests

    @property
    def size(self) -> tuple[int, int]:
        """A small table is the easiest to steer."""
        return self.game.opening.players, len(self.game.moves)


# By situation and then by what it needs, the smallest game that was found to reach it.
Survey = dict[str, dict[Needs, Witness]]


def witness_of(sighting: Sighting, game: Script) -> Witness:
    situation, needs, length = sighting
    if question := QUESTIONS.get(situation.partition("=")[0]):
        clauses: tuple[str, ...] = (question.clause,)
    elif branch := next((each for each in branches() if each.name == situation), None):
        clauses = branch.clauses or (HIDDEN_EGG,)  # no step calls for a view
    else:
        clauses = ("seats", "target")
    # An earlier probe changes nothing, and might need a feature that the sighting does not.
    *earlier, last = game.steps[:length]
    steps = [*(step for step in earlier if step.outcome == "accepted"), last]
    return Witness(Script(game.opening, steps).log(), needs, clauses)


class Coverage:
    """Counts, for one run, the games in which each obligation has come up."""

    def __init__(
        self, survey: Survey, profile: Profile, features: Features, fields: Collection[str]
    ) -> None:
        """`fields` may grow, as the engine reports more of them."""
        self._survey, self._profile, self._features, self._fields = (
            survey,
            profile,
            features,
            fields,
        )
        self._rivals = rivals_of(profile)
        self._obligations: dict[int, dict[str, Witness]] = {}  # by the number of fields
        self.counts = Counter[str]()

    @property
    def obligations(self) -> dict[str, Witness]:
        """Each with the smallest game that shows it to this engine."""
        if len(self._fields) not in self._obligations:
            able, found = abilities(self._features, self._fields), {}
            for situation, witnesses in self._survey.items():
                if usable := [each for needs, each in witnesses.items() if needs <= able]:
                    found[situation] = min(usable, key=lambda each: each.size)
            self._obligations = {len(self._fields): found}
        return self._obligations[len(self._fields)]

    def short_of(self, times: int) -> list[str]:
        return [each for each in self.obligations if self.counts[each] < times]

    def note(self, game: Script) -> None:
        """Tracing is slow, so it looks only for what has not yet come up often enough."""
        short = self.short_of(SEVERAL)
        if not short:
            return
        able, readings = abilities(self._features, self._fields), {*short} & self._rivals.keys()
        fields = {field for each in short for field in self.obligations[each].needs}
        found = sightings(game, self._profile, sorted(readings), fields)
        self.counts.update({each.situation for each in found if each.needs <= able})

    def unchecked(self) -> list[str]:
        """What is reachable, or is an open question, but cannot be shown to this engine."""
        everything = dict.fromkeys([*self._rivals, *self._survey])
        return [
            each for each in everything if each not in self.obligations and not self.counts[each]
        ]

    def look_alikes(self) -> dict[str, list[str]]:
        """By question, the other readings that would have given the same answers."""
        found: dict[str, list[str]] = {}
        for name, (question, reading) in rivals_of(self._profile, with_moot=True).items():
            if not self.counts[name]:
                found.setdefault(question, []).append(reading)
        return found
