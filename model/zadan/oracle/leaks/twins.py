"""Twin games, a test of non-interference for an engine that takes its cards from us.

Two games are twins if they have the same requests but for one card that one seat is not shown. That
seat must be sent the same in both. This finds any leak that is the same each time, however it is
encoded, and needs only one pair of games in a rare situation.

Views may also differ by noise, such as a clock or a random id. So a coin picks a twin to be played
again, as a control. A part that differs between two plays of one game is noise. A part that follows
the coin 32 times is a leak: noise would do so once in 2^32 times.
"""

from collections import Counter
from collections.abc import Generator, Hashable, Iterator
from random import Random
from typing import Any, NamedTuple

from zadan.game.views import LastMove, view_of
from zadan.game.words import CARDS
from zadan.oracle.judge import Finding, Test, name_of, outcome_of
from zadan.oracle.leaks.hidden import draws_for_a_round, leak, outlasts_the_round
from zadan.oracle.leaks.parts import Path, differing, name_of_part, part_at, view_in, without_words
from zadan.oracle.script import (
    Exchange,
    Observed,
    Script,
    has_ended,
    is_in_a_round,
    take,
)
from zadan.rules.pieces import NO_CARD
from zadan.rules.state import Rules
from zadan.text.spelling import quote

_CONTROLS = 32
_CONTROLS_ONCE_PROVED = 12  # while a leak is shrunk
_CANDIDATES = 4
_LONGEST_SECRET = 60  # steps


class _Secret(NamedTuple):
    """`seat` must be sent the same in two games, at each of these steps."""

    seat: int
    steps: range
    cards: tuple[str, str]


class Twins:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._met: Counter[Hashable] = Counter()  # situations, in the twins so far
        self.has_proved_a_leak = self._has_seen_noise = False
        self.requests = 0  # in twins and controls
        self.cards_examined = 0  # hidden cards for which a view has been looked at

    def test(self, game: Observed) -> Test:
        """Make a twin for a game that has been played, and compare the two."""
        twin = self._newest_twin(game.script)
        return (yield from self._compare(game, twin)) if twin else None

    def retest(self, game: Script, twin: Script) -> Test:
        return (yield from self._compare((yield game), twin))

    def _newest_twin(self, game: Script) -> Script | None:
        """Of a few, the one whose situations are the least tested for its length."""
        places = [at for at, step in enumerate(game.steps) if draws_for_a_round(step)]
        # Early rounds come up in every game, so later ones count for more, and overtime most.
        weights = [(at + 20) * (10 if game.steps[at].before.overtime else 1) for at in places]
        best, best_worth, best_situations = None, 0.0, set()
        for at in self._random.choices(places, weights, k=_CANDIDATES) if places else ():
            twin = _twin_of(game, at, self._random)
            if secret := _secret_between(game, twin):
                situations = set(_situations(twin, secret))
                novelty = sum(1 / (1 + self._met[each]) ** 2 for each in situations)
                if (worth := novelty / (secret.steps.stop + 40)) > best_worth:
                    best, best_worth, best_situations = (
                        twin.cut(secret.steps.stop),
                        worth,
                        situations,
                    )
        self._met.update(best_situations)
        return best

    def _compare(self, game: Observed, twin: Script) -> Test:
        self.requests += len(twin.steps)
        other = yield twin
        if (secret := _secret_between(game.script, other.script)) is None:
            return None
        scripts = [each.script.cut(secret.steps.stop) for each in (game, other)]
        sent = [_sent(each, secret) for each in (game, other)]
        self.cards_examined += any(each["view"] is not None for each in sent[0].values())
        suspects = yield from self._without_noise(
            [*differing(sent[0], sent[1])], scripts, sent, secret
        )
        if not suspects:
            return None
        self.has_proved_a_leak = True
        return _finding(suspects[0], scripts, sent, secret)

    def _without_noise(
        self, suspects: list[Path], scripts: list[Script], sent: list[Any], secret: _Secret
    ) -> Generator[Script, Observed, list[Path]]:
        controls = _CONTROLS
        if self.has_proved_a_leak:
            controls = _CONTROLS_ONCE_PROVED if self._has_seen_noise else 0
        for _ in range(controls):
            if not suspects:
                break
            side = self._random.randrange(2)
            self.requests += secret.steps.stop
            control = yield scripts[side]
            if control.script.log()[:2] != scripts[side].log()[:2]:
                return []  # the engine would not let the same seat start
            noise = set(differing(sent[side], _sent(control, secret)))
            self._has_seen_noise |= bool(noise)
            suspects = [path for path in suspects if not _lies_in(path, noise)]
        return suspects


def _twin_of(game: Script, at: int, random: Random) -> Script:
    """The game with one of the cards of that step changed, as far as it could stay a secret."""
    first, *rest = game.steps[at : at + _LONGEST_SECRET]
    # A card that is swapped away stays a secret the longest: even once its seat is out.
    last = next((step.before for step in rest if not _is_open(step)), game.steps[-1].after)
    odds = Counter(first.draws)
    for seat, card in enumerate(last.face_down):
        if card != NO_CARD:
            odds[CARDS[card]] += 20 if last.out[seat] else 2
    draws = list(first.draws)
    [place] = random.choices(range(len(draws)), [odds[card] for card in draws])
    draws[place] = random.choice([card for card in CARDS if card != draws[place]])

    table, steps = game.table_before(first), list(game.steps[:at])
    goes_on = outlasts_the_round(table.rules)
    for step in (first._replace(draws=tuple(draws)), *rest):
        assert step.move is not None
        steps.append(taken := take(table, step.move, step.draws))
        if taken.outcome != step.outcome or not (goes_on or _is_open(taken)):
            break
    return Script(game.opening, steps)


def _is_open(step: Exchange) -> bool:
    return step.outcome != "misdeal" and is_in_a_round(step.after)


def _secret_between(game: Script, twin: Script) -> _Secret | None:
    """None unless the games are twins. The secret lasts while the model's views are the same."""
    pairs = list(zip(game.steps, twin.steps, strict=False))
    start = next((at for at, (a, b) in enumerate(pairs) if a[:3] != b[:3]), None)
    if start is None or game.opening != twin.opening:
        return None
    eggs, other_eggs = (step.after.eggs for step in pairs[start])
    seats = [seat for seat, egg in enumerate(eggs) if egg != other_eggs[seat]]
    if len(seats) != 1:
        return None

    [seat], rules = seats, game.opening.rules
    end, is_later_round = start, False
    for step, other in pairs[start:]:
        is_later_round |= not _is_open(step)
        if is_later_round and ("reshuffle" in step.clauses or not outlasts_the_round(rules)):
            break
        has_same_draws = step.draws == other.draws or end == start
        if not (has_same_draws and _look_alike(step, other, rules, seat)):
            break
        end += 1
    cards = CARDS[eggs[seat]], CARDS[other_eggs[seat]]
    return _Secret(seat, range(start, end), cards) if end > start else None


def _look_alike(step: Exchange, other: Exchange, rules: Rules, seat: int) -> bool:
    def seen(each: Exchange) -> object:
        assert each.move is not None
        last = LastMove(each.move, each.before.eggs) if each.outcome == "accepted" else None
        return each.move, each.outcome, len(each.draws), view_of(each.after, rules, seat, last)

    is_judged = step.outcome != "misdeal" and not has_ended(step.after)
    return is_judged and seen(step) == seen(other)


def _situations(twin: Script, secret: _Secret) -> Iterator[Hashable]:
    seat, first = secret.seat, twin.steps[secret.steps.start]
    is_swap = first.before.swapped != first.after.swapped
    has_reshuffled = any("reshuffle" in step.clauses for step in twin.steps)
    stage = first.after.overtime, has_reshuffled
    for detail in (frozenset(secret.cards), ("seat", seat), twin.opening.players, stage):
        yield is_swap, detail
    for step in twin.steps[secret.steps.start : secret.steps.stop]:
        assert step.move is not None
        state = step.after
        yield state.out[seat], state.swapped[seat], any(state.out), stage
        yield state.phase, state.turn == seat, state.hammer == seat, state.out[seat], is_swap
        yield step.move.seat == seat, step.move.kind, step.outcome, step.clauses


def _sent(game: Observed, secret: _Secret) -> dict[int, dict[str, Any]]:
    """By step: the seat's view, and the reason if a move of its own is refused."""
    sent = {}
    for at in secret.steps:
        step, answer = game.script.steps[at], game.answers[at]
        is_refused = step.outcome == "refused" and step.move and step.move.seat == secret.seat
        reason = answer[outcome_of(answer)] if is_refused else None
        sent[at] = {"view": view_in(answer, secret.seat), "refusal": reason}
    return sent


def _lies_in(path: Path, parts: set[Path]) -> bool:
    return any(path[:depth] in parts for depth in range(len(path) + 1))


def _finding(path: Path, scripts: list[Script], sent: list[Any], secret: _Secret) -> Finding:
    at, source, *inner = path
    name = name_of_part(f"views[{secret.seat}]", tuple(inner)) if source == "view" else "its text"
    one, other = (quote(part_at(each, without_words(path)), 100) for each in sent)
    message = (
        f"a {source} leaks: these two games differ only in a card that seat {secret.seat} has not"
        f" been shown ({' or '.join(secret.cards)}), but after {name_of(scripts[1].steps[at])},"
        f" {name} is {one} in the first and {other} in the second"
    )
    fault = leak(message, *(each[at][source] for each in sent))
    return Finding(fault, [script.cut(at + 1) for script in scripts])
