"""Twin games: the same requests, but for one card that one seat is never shown."""

from collections.abc import Iterator
from itertools import takewhile
from random import Random
from typing import NamedTuple

from zadan.game.views import view_of
from zadan.game.words import CARDS
from zadan.oracle.plan.novelty import Novelty, Situations
from zadan.oracle.plan.situations import action_of, role_of
from zadan.oracle.script import Exchange, Script, take
from zadan.rules.pieces import NO_CARD, PROPOSING, RESPONDING


class Secret(NamedTuple):
    """`seat` must see the same in two games, at each of these steps."""

    seat: int
    steps: range
    cards: tuple[str, str]
    refusals: tuple[int, ...]  # those of the steps at which it is refused a move


def secret_between(game: Script, twin: Script) -> Secret | None:
    """None unless the games are twins. The secret lasts until the card is shown."""
    pairs = list(zip(game.steps, twin.steps, strict=False))
    start = next((index for index, (a, b) in enumerate(pairs) if a[:3] != b[:3]), None)
    if (
        start is None
        or game.opening != twin.opening
        or pairs[start][0].move != pairs[start][1].move
    ):
        return None
    eggs, other_eggs = (step.after.eggs for step in pairs[start])
    seats = [seat for seat, egg in enumerate(eggs) if egg != other_eggs[seat]]
    if len(seats) != 1:
        return None
    [seat] = seats
    end = start
    while end < len(pairs) and _look_alike(game, *pairs[end], seat, may_differ=end == start):
        end += 1
    cards = CARDS[eggs[seat]], CARDS[other_eggs[seat]]
    steps = range(start, end)
    refusals = tuple(at for at in steps if _is_refused_to(twin.steps[at], seat))
    return Secret(seat, steps, cards, refusals) if steps else None


def _is_refused_to(step: Exchange, seat: int) -> bool:
    return step.outcome == "refused" and step.move is not None and step.move.seat == seat


def _look_alike(game: Script, step: Exchange, other: Exchange, seat: int, may_differ: bool) -> bool:
    same_draws = len(step.draws) == len(other.draws) if may_differ else step.draws == other.draws
    rules = game.opening.rules
    return (
        same_draws
        and (step.move, step.outcome) == (other.move, other.outcome)
        and _is_in_a_round(step)
        and view_of(step.after, rules, seat) == view_of(other.after, rules, seat)
    )


def twin_of(game: Script, novelty: Novelty, random: Random) -> Script | None:
    """Of a few twins, the one that is newest for its length."""
    places = [
        index
        for index, step in enumerate(game.steps)
        if step.draws and step.outcome == "accepted" and _is_in_a_round(step)
    ]
    found = []
    odds = [_interest(game.steps[index], index) for index in places]
    for index in random.choices(places, odds, k=5) if places else ():
        twin = Script(game.opening, [*game.steps[:index], *_other_round(game, index, random)])
        if secret := secret_between(game, twin):
            twin = twin.cut(secret.steps.stop)
            situations = _situations(twin, secret)
            found.append((novelty.of(situations) / (len(twin.steps) + 40), twin, situations))
    if not found:
        return None
    _, twin, situations = max(found, key=lambda each: each[0])
    novelty.note(situations)
    return twin


def _interest(step: Exchange, index: int) -> int:
    """Early rounds come up in every game, so later ones count for more, and overtime most."""
    return (index + 20) * min(len(step.draws), 4) * (10 if step.before.overtime else 1)


def _other_round(game: Script, index: int, random: Random) -> Iterator[Exchange]:
    """The rest of the round, with one of the cards that are drawn at `index` changed."""
    first, *rest = takewhile(_is_in_a_round, game.steps[index:])
    draws = list(first.draws)
    # A card that is swapped away stays a secret the longest: even once its seat is out.
    last = (rest or [first])[-1].after
    odds = [1] * len(CARDS)
    for seat, card in enumerate(last.face_down):
        if card != NO_CARD:
            odds[card] += 20 if last.out[seat] else 2
    [place] = random.choices(range(len(draws)), [odds[CARDS.index(card)] for card in draws])
    draws[place] = random.choice([card for card in CARDS if card != draws[place]])

    table = game.table_before(first)
    for step in (first._replace(draws=tuple(draws)), *rest):
        assert step.move is not None
        yield take(table, step.move, step.draws)


def _is_in_a_round(step: Exchange) -> bool:
    return step.outcome != "misdeal" and step.after.phase in (PROPOSING, RESPONDING)


def _situations(twin: Script, secret: Secret) -> Situations:
    first = twin.steps[secret.steps.start]
    drawn = ("twin", action_of(first))
    reshuffled = any("reshuffle" in step.clauses for step in twin.steps)
    seen: Situations = {
        (drawn, frozenset(secret.cards)),
        *(("twin", card, first.after.overtime, reshuffled) for card in secret.cards),
        (drawn, secret.seat),
        (drawn, twin.opening.players),
        (drawn, first.after.overtime, reshuffled, "unlucky" in first.draws),
    }
    for step in twin.steps[secret.steps.start :]:
        role = role_of(step, secret.seat)
        seen.add((drawn, role, step.after.phase, step.outcome))
        seen.add((drawn, step.after.out[secret.seat], twin.opening.players))
        seen.add((drawn, step.after.swapped[secret.seat], step.after.overtime, any(step.after.out)))
    return seen
