"""Looking for leaks where the engine deals, so that there are no twins.

To a seat, its hidden card is any of those that it has not seen, and each is as likely. That holds
just after the card is drawn, and all round if no move depends on a hidden card.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from zadan.game.lines import Line
from zadan.oracle.judge import Fault, name_of
from zadan.oracle.leaks import CLAUSE
from zadan.oracle.leaks.bets import Sighting, giveaway
from zadan.oracle.leaks.shown import name_of_part, refusal_warning, view_in
from zadan.oracle.script import Exchange, Script
from zadan.oracle.session import Session
from zadan.rules.legal import can_be_worn
from zadan.rules.pieces import KINDS, NO_CARD, PROPOSING, RESPONDING
from zadan.rules.state import Rules, State
from zadan.text.spelling import quote

_SIGHTINGS_A_SETTING = 300
_CARDS = {"eggs": "the egg that it wears", "face_down": "the egg that it swapped away"}


class _Setting(NamedTuple):
    """A leak may show in one of these alone."""

    source: str  # "views" or "refused"
    card: str  # the field of the state that holds it
    is_blind: bool
    detail: tuple[object, ...]


class ViewWatch:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._sightings: dict[_Setting, list[Sighting]] = defaultdict(list)
        self._shortest: dict[_Setting, tuple[Script, Sighting]] = {}

    def see(self, game: Script, answers: Sequence[Line], is_blind: bool) -> None:
        """Each setting gets one sighting in a round, since a second would tell of the first."""
        taken: set[_Setting] = set()
        is_reshuffled = False
        for at, (step, answer) in enumerate(zip(game.steps, answers, strict=True)):
            if step.after.phase not in (PROPOSING, RESPONDING):
                taken, is_reshuffled = set(), False
                continue
            is_reshuffled |= "reshuffle" in step.clauses
            if is_reshuffled or not (is_blind or step.draws):
                continue
            for setting, seat, shown in _chances(step, answer, is_blind, at):
                sightings = self._sightings[setting]
                if setting not in taken and len(sightings) < _SIGHTINGS_A_SETTING:
                    taken.add(setting)
                    sighting = _sighting(step.after, game.opening.rules, seat, setting, shown)
                    self._keep(setting, sighting, game.cut(at + 1))

    def _keep(self, setting: _Setting, sighting: Sighting, game: Script) -> None:
        self._sightings[setting].append(sighting)
        self._session.coverage.secrets += setting.source == "views"
        shortest = self._shortest.get(setting)
        if shortest is None or len(game.steps) < len(shortest[0].steps):
            self._shortest[setting] = game, sighting

    def leak(self) -> tuple[Fault, Script] | None:
        """With a game that has such a view. A leak in refusals becomes a warning."""
        found: dict[str, tuple[Fault, Script]] = {}
        for setting, (game, example) in sorted(self._shortest.items(), key=_length):
            sightings = self._sightings[setting]
            if setting.source in found or (path := giveaway(sightings)) is None:
                continue
            message = (
                f"a view leaks: over {len(sightings)} rounds, {name_of_part('views[seat]', path)}"
                f" told a seat {_CARDS[setting.card]}. In this game, after"
                f" {name_of(game.steps[-1])}, views[{example.seat}] is {quote(example.shown, 200)}"
            )
            fault = Fault(CLAUSE, message, frozenset({"views"}), actual=example.shown)
            found[setting.source] = fault, game
        if "refused" in found:
            self._session.warnings.append(refusal_warning(found["refused"][0].actual))
        return found.get("views")


def _length(item: tuple[_Setting, tuple[Script, Sighting]]) -> int:
    return len(item[1][0].steps)


def _chances(
    step: Exchange, answer: Line, is_blind: bool, turn: int
) -> Iterator[tuple[_Setting, int, Any]]:
    assert step.move is not None
    state, mover, players = step.after, step.move.seat, len(step.after.eggs)
    is_refused = step.outcome == "refused"
    seats = [(turn + each) % players for each in range(players)]
    if is_refused or (mover is not None and not is_blind):
        seats = [seat for seat in seats if seat == mover and (is_blind or not is_refused)]
    for seat in seats:
        shown = answer["refused"] if is_refused else view_in(answer, seat)
        role = (state.phase, state.out[seat], state.swapped[seat], state.overtime)
        for card in _CARDS if is_blind else ("eggs",):
            if shown is not None and getattr(state, card)[seat] != NO_CARD:
                source, detail = ("refused", step.clauses) if is_refused else ("views", role)
                yield _Setting(source, card, is_blind, detail), seat, shown


def _sighting(state: State, rules: Rules, seat: int, setting: _Setting, shown: Any) -> Sighting:
    # Our own moves may have told of the egg that was swapped away, so then it counts as seen.
    hidden = [state.eggs[seat], state.face_down[seat] if setting.is_blind else NO_CARD]
    unseen = [state.pile[kind] + hidden.count(kind) for kind in range(KINDS)]
    wearable = [count * can_be_worn(rules, kind) for kind, count in enumerate(unseen)]
    others = [egg for other, egg in enumerate(state.eggs) if other != seat]
    odds = [count / sum(wearable) for count in wearable]
    counts = unseen, [others.count(kind) for kind in range(KINDS)]
    return Sighting(shown, seat, odds, getattr(state, setting.card)[seat], counts)
