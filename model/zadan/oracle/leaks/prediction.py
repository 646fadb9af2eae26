"""Can a seat predict a card that it has not been shown, from all that it has been sent?

A *sighting* is one hidden card, with the parts of what its seat has been sent. If the shuffle is
fair and nothing leaks, then even to someone who knows every other card, it is any one of itself and
the cards in the pile, and each is as likely. Those are the odds that `betting` tests the parts
against. They hold under three conditions, which this module keeps:

- No move has depended on the card. That is so just after any draw, and always in a blind game.
- There has been no reshuffle since the card was drawn.
- The card was drawn after the gambler's last bet, whose clue might have shown it.

A leak may show in one setting alone, such as to a seat that is out, or in one kind of refusal. So
each setting has its own sightings and gamblers.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import add, neg
from random import Random
from typing import Any, NamedTuple

from zadan.game.lines import Line
from zadan.game.words import CARDS
from zadan.oracle.judge import Finding, name_of, outcome_of
from zadan.oracle.leaks.betting import Bookmaker, Sighting
from zadan.oracle.leaks.hidden import (
    SWAPPED,
    USED,
    WORN,
    Hidden,
    could_be,
    draws_for_a_round,
    hidden_cards,
    leak,
)
from zadan.oracle.leaks.memory import IN_A_REFUSAL, LinedUp, Memory, Recalled
from zadan.oracle.leaks.parts import Part, Path, Step, name_of_part, news, parts_of, view_in
from zadan.oracle.script import Exchange, GameLog, Junk, Observed
from zadan.rules.pieces import KINDS, NO_CARD
from zadan.rules.state import Rules
from zadan.text.spelling import quote

# In one setting, for each seat: a leak may reach only one.
_SIGHTINGS_A_SEAT = 36
_SIGHTINGS_WITH_MEMORY = 80
_MOST_COLUMNS = 4_000  # in one setting

# The roots of the paths of a sighting.
_VIEW, _LAST_VIEW, _REFUSAL = "view", "last view", "refusal"


class _Setting(NamedTuple):
    where: str  # the card is
    when: Hashable


class _Example(NamedTuple):
    game: GameLog
    seat: int
    sent: dict[str, Any]


class _Column(NamedTuple):
    """The values at one path."""

    values: list[Hashable]
    sightings: list[Sighting]


@dataclass
class _Evidence:
    """The sightings of one setting."""

    columns: dict[Path, _Column] = field(default_factory=dict)
    by_seat: Counter[int] = field(default_factory=Counter)
    shortest: _Example | None = None

    def add(self, sighting: Sighting, parts: Sequence[Part], seat: int) -> None:
        self.by_seat[seat] += 1
        for path, value in dict(parts).items():  # never two bets on one card
            if column := self.columns.get(path):
                values, sightings = column
                values.append(values[-1] if value == values[-1] else value)  # one copy will do
                sightings.append(sighting)
            elif len(self.columns) < _MOST_COLUMNS:
                self.columns[path] = _Column([value], [sighting])


class Predictor:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._evidence: dict[_Setting, _Evidence] = defaultdict(_Evidence)
        self.cards_examined = 0  # hidden cards for which a view has been looked at

    def watch_draws(self, game: Observed) -> None:
        """For an engine that deals, and any moves: the view of a seat that has just drawn."""
        players = game.script.opening.players
        for at, step in enumerate(game.script.steps):
            if not draws_for_a_round(step) or "reshuffle" in step.clauses:
                continue
            assert step.move is not None
            seat = self._random.randrange(players) if step.move.seat is None else step.move.seat
            setting = _Setting(
                WORN, "a draw in overtime" if step.after.overtime else step.move.kind
            )
            if self._evidence[setting].by_seat[seat] >= _SIGHTINGS_A_SEAT:
                continue
            view, egg = view_in(game.answers[at], seat), step.after.eggs[seat]
            if view is not None and egg != NO_CARD:
                parts = parts_of(view, seat, players, (_VIEW,))
                self._add([setting], game, at, Hidden(seat, egg, WORN, at), parts)
                self.cards_examined += 1

    def watch_blind(self, game: Observed, seat: int) -> None:
        """For fair cards, and moves that depend on none of them: all that one seat is sent."""
        script, players = game.script, game.script.opening.players
        memory = Memory(seat, players)
        last_bets: dict[_Setting, int] = {}

        def open_settings(hidden: Hidden, moments: Iterable[Hashable], most: int) -> list[_Setting]:
            settings = [
                setting
                for setting in (_Setting(hidden.where, moment) for moment in moments)
                if last_bets.get(setting, -1) < hidden.drawn_at
                and self._evidence[setting].by_seat[seat] < most
            ]
            last_bets.update(dict.fromkeys(settings, at))
            return settings

        for at, (step, count, cards) in enumerate(hidden_cards(script, seat)):
            sent = _sent(step, game.answers[at], seat)
            if _VIEW in sent:
                memory.hear(sent[_VIEW], step.after.eggs, count)
                if step.outcome == "refused":
                    sent[_VIEW] = news(sent[_VIEW], memory.last_view)
            if _REFUSAL in sent:
                memory.hear_refusal(sent[_REFUSAL])
            for hidden in cards if sent else ():
                if hidden.drawn_at == at:
                    self.cards_examined += 1
                    moment = "drawn", count.shuffled_at > 0
                    if settings := open_settings(hidden, [moment], _SIGHTINGS_WITH_MEMORY):
                        parts = _parts_at_a_draw(sent[_VIEW], hidden, step, memory)
                        self._add(settings, game, at, hidden, parts)
                elif settings := open_settings(hidden, _moments(step, seat), _SIGHTINGS_A_SEAT):
                    parts = [part for root in sent for part in memory.parts_of(sent[root], root)]
                    self._add(settings, game, at, hidden, parts)

    def leak(self) -> Finding | None:
        """The first that is proved. One that needs no memory is easier to follow."""
        bookmaker = Bookmaker()
        columns = [
            (path, setting, column)
            for setting, evidence in self._evidence.items()
            for path, column in evidence.columns.items()
        ]
        for path, setting, column in sorted(columns, key=lambda each: _needs_memory(each[0])):
            if bookmaker.is_beaten_by(*column):
                example = self._evidence[setting].shortest
                assert example is not None
                return _finding(path, setting, len(column.values), example)
        return None

    def _add(
        self, settings: list[_Setting], game: Observed, at: int, hidden: Hidden, parts: list[Part]
    ) -> None:
        script, step = game.script, game.script.steps[at]
        sighting = _sighting(hidden, step, script.opening.rules)
        for evidence in (self._evidence[setting] for setting in settings):
            evidence.add(sighting, parts, hidden.seat)
            if evidence.shortest is None or at < len(evidence.shortest.game.moves):
                sent = _sent(step, game.answers[at], hidden.seat)
                evidence.shortest = _Example(script.cut(at + 1).log(), hidden.seat, sent)


def _sent(step: Exchange, answer: Line, seat: int) -> dict[str, Any]:
    """What a seat gets of an answer: its view, and the reason if its own move is refused."""
    sent = {_VIEW: view_in(answer, seat)}
    if step.outcome == "refused" and step.move and step.move.seat == seat:
        sent[_REFUSAL] = answer[outcome_of(answer)]
    return {root: value for root, value in sent.items() if value is not None}


def _moments(step: Exchange, seat: int) -> Iterator[Hashable]:
    assert step.move is not None
    state, is_own = step.after, step.move.seat == seat
    if step.outcome == "refused":
        if is_own:
            yield "refused", step.clauses, step.move.kind, isinstance(step.move, Junk)
        return
    yield state.phase, state.turn == seat
    facts = {
        "its own move": is_own,
        "it is out": state.out[seat],
        "a seat is out": any(state.out),
        "overtime": state.overtime,
    }
    yield from (fact for fact, holds in facts.items() if holds)


def _parts_at_a_draw(view: Any, hidden: Hidden, step: Exchange, memory: Memory) -> list[Part]:
    parts = memory.parts_of(view, _VIEW)
    parts += [*memory.recall_own_cards(parts, hidden.card), *memory.recall_neighbours(parts)]
    parts += memory.lined_up(hidden.place)
    if len(step.draws) == 1:  # it lay on top of the pile, and is all that has changed there
        earlier = memory.parts_of(memory.last_view, _LAST_VIEW)
        numbers = {path[1:]: value for path, value in earlier if type(value) is int}
        parts += [
            ((*path, Step.GROWTH), value - numbers[path[1:]])
            for path, value in parts
            if path[0] == _VIEW and type(value) is int and path[1:] in numbers
        ]
        parts += earlier
    return parts


def _sighting(hidden: Hidden, step: Exchange, rules: Rules) -> Sighting:
    state = step.after
    unseen = [*state.pile]
    unseen[hidden.card] += 1
    weights = [count * could_be(hidden, kind, rules) for kind, count in enumerate(unseen)]

    def counted(cards: Sequence[int], where: str) -> list[int]:
        counts = [*map(cards.count, range(KINDS))]
        counts[hidden.card] -= hidden.where == where
        return counts

    worn, swapped = counted(state.eggs, WORN), counted([*state.face_down, *state.revealed], SWAPPED)
    used = [*state.used]
    used[hidden.card] -= hidden.where == USED
    groups = unseen, [*map(neg, unseen)], worn, used, [*map(add, used, swapped)]

    named = step.move.egg if step.move and step.outcome == "refused" else None
    egg = CARDS.index(named) if named in CARDS else state.proposal
    return Sighting(hidden.card, [weight / sum(weights) for weight in weights], egg, groups)


def _needs_memory(path: Path) -> bool:
    return path[0] not in (_VIEW, _REFUSAL) or isinstance(path[-1], Recalled)


def _finding(path: Path, setting: _Setting, sightings: int, example: _Example) -> Finding:
    game = example.game.script()
    root = _REFUSAL if path[0] == _REFUSAL else _VIEW
    shown = example.sent.get(root)
    message = (
        f"a {root} leaks: over {sightings} cards, {_clue_in_words(path)} told a seat"
        f" {setting.where}\nIn this game, after {name_of(game.steps[-1])}, the {root} for seat"
        f" {example.seat} is {quote(shown, 200)}"
    )
    return Finding(leak(message, actual=shown), [game], needs_whole_run=True)


def _clue_in_words(path: Path) -> str:
    view = "views[seat]"

    def source(of: Path) -> str:
        return "a refusal" if of[:1] == (IN_A_REFUSAL,) else name_of_part(view, of)

    if isinstance(last := path[-1], Recalled):
        value = _clue_in_words(path[:-1]).rstrip(",") + " give or take 1" * last.is_neighbour
        where = "as its own" if last.seen_at is None else f"in {source(last.seen_at)}"
        return f"{value}, matched with a card that came earlier {where},"
    if isinstance(first := path[0], LinedUp):
        return f"the order of {source(first.sequence)}, lined up with the draws,"
    if first == _REFUSAL:
        return "its text"
    return source(path[1:]) + (" before the draw" if first == _LAST_VIEW else "")
