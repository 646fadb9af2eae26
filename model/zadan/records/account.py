"""A move, or what is wrong with a line, told in words: in English or Chinese, and with names.

The sentences are in `spec/account.toml`. Which of them a move gets follows from the clauses that
the rules cited while they played it.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from zadan import catalog
from zadan.game.move import Move
from zadan.game.table import Played
from zadan.game.words import CARDS, CARDS_ZH, MOVES, MOVES_ZH
from zadan.rules.pieces import DEALING, HIDDEN, MOST_SEATS, NO_CARD, OVER, STUCK
from zadan.text.spelling import quote

SEAT_FIELDS = ("winners", "hammer", "turn", "out", "swapped", "unlucky")  # of a line's `state`

_CHINESE = dict(zip(CARDS + MOVES, CARDS_ZH + MOVES_ZH, strict=True))
_EVENTS = frozenset(["unlucky-egg", "reshuffle", "round-end"])


def tell(played: Played, language: str = "en", names: Sequence[str] | None = None) -> list[str]:
    """One sentence for the move, and then one for each thing that came of it."""
    teller = Teller(language, names or ())
    return [teller.action(played), *teller.results(played)]


@cache
def _vocabulary(language: str) -> tuple[dict[str, str], dict[Any, str], list[str]]:
    """The sentences; the cards and moves, by name, and the cards by number; the seats."""
    sentences = {key: texts[language] for key, texts in catalog.load("account").items()}
    words: dict[Any, str] = {
        word: zh if language == "zh" else word for word, zh in _CHINESE.items()
    }
    words |= {number: words[card] for number, card in enumerate(CARDS)}
    words |= {HIDDEN: "?", NO_CARD: sentences["no-egg"]}
    return sentences, words, [sentences["seat"].format(seat) for seat in range(MOST_SEATS)]


class Teller:
    """What depends on an unnoted card is `HIDDEN` in the states, and is told as "?"."""

    def __init__(self, language: str = "en", names: Sequence[str] = ()) -> None:
        self.sentences, self.words, seats = _vocabulary(language)
        self.language, self.names, self.seats = language, names, names or seats

    def say(self, key: str, **values: object) -> str:
        return self.sentences[key].format_map(values)

    def counted(self, key: str, count: int) -> str:
        """English has a sentence of its own for one."""
        one = self.sentences.get(f"{key}-one") if count == 1 else None
        return one or self.say(key, count=f"{count:,}")

    def who(self, seat: int) -> str:
        return self.seats[seat]

    def action(self, played: Played) -> str:
        move, _, clauses, before, after = played
        seat, key, words = move.seat, move.kind, self.words
        if seat is None:
            eggs = self._by_seat([words[egg] for egg in after.eggs])
            return self.say("deal-by-name" if self.names else "deal", eggs=eggs)
        old, egg = words[before.eggs[seat]], words[move.egg or after.eggs[seat]]
        values = {"who": self.seats[seat], "old": old, "egg": egg}
        if key == "guess":
            had, has = before.scores[seat], after.scores[seat]
            change = None if had == HIDDEN or has == HIDDEN else abs(has - had)
            key = _guess_sentence(clauses, change)
            if "guess-out" in clauses and before.eggs[seat] == HIDDEN:
                key = "guess-wrong-unnoted"
            values["points"] = self.sentences["point" if change == 1 else "points"].format(change)
        return self.sentences[key].format_map(values)

    def results(self, played: Played) -> list[str]:
        _, _, clauses, before, after = played
        if not _EVENTS.isdisjoint(clauses) or after.phase == OVER or after.phase == STUCK:
            return list(self._events(played))
        return [] if after.scores == before.scores else [self.scores(after.scores)]

    def scores(self, scores: Sequence[int]) -> str:
        told = ["?" if score == HIDDEN else str(score) for score in scores]
        return self.sentences["scores"].format(self._by_seat(told))

    def _events(self, played: Played) -> Iterator[str]:
        _, draws, clauses, before, after = played
        if "unlucky" in draws:
            yield self.say("unlucky-egg")
        if "reshuffle" in clauses:
            yield self.say("reshuffle")
        if "unopposed" in clauses:
            yield self.say("unopposed")
        if "smash" in clauses:
            yield self.say("smash", egg=self.words[before.proposal])
        elif "guess-right" in clauses and "round-end" in clauses:
            yield self.say("guess-smash")
        if after.scores != before.scores or "round-end" in clauses:
            yield self.scores(after.scores)
        if after.phase == DEALING and after.hammer != HIDDEN:
            yield self.say("hammer", who=self.who(after.hammer))
        if after.overtime and not before.overtime:
            yield self.say("tie", who=self._those(after.tied))
        if after.phase == OVER:
            key = {0: "over", 1: "win"}.get(sum(after.winners), "shared-win")
            yield self.say(key, who=self._those(after.winners))
        elif after.phase == STUCK:
            yield self.say("stuck" if "unopposed" in clauses else "dry")

    def choices(self, moves: Sequence[Move]) -> str:
        """`agree, guess EGG (seat 1)`"""
        kinds = (self.words[move.kind] + self.say("any-egg") * bool(move.egg) for move in moves)
        told = self.say("comma").join(dict.fromkeys(kinds)) or self.say("nothing")
        seat = moves[0].seat if moves else None
        return (
            told if seat is None else told + self.say("in-brackets", names=self.mid_sentence(seat))
        )

    def false_claim(self, key: str, move: Move) -> str:
        seat = dict(enumerate(self.names)).get(move.seat, move.seat)  # type: ignore[arg-type]
        words = (seat, self.words[move.kind], self.words.get(move.egg))
        return self.say(key, move=" ".join(str(word) for word in words if word is not None))

    def false_outcome(self, key: str, move: Move, worn: int) -> str:
        who = self.mid_sentence(move.seat or 0)
        return self.say(key, who=who, egg=self.words.get(move.egg), old=self.words[worn])

    def no_such_move(self, written: str) -> str:
        return self.say("no-such-move", move=written)

    def mid_sentence(self, seat: int) -> str:
        return self.who(seat) if self.names else self.who(seat).lower()

    def wrong_state(self, found: Iterable[tuple[str, Any, Any]], is_refused: bool) -> str:
        wrong = self.say("semicolon").join(self.difference(*each) for each in found)
        return self.say("refused-state", wrong=wrong) if is_refused else wrong

    def difference(self, field: str, expected: Any, claimed: Any) -> str:
        if field == "pile":
            return self.say("and").join(self._off(expected, claimed))
        right, wrong = (self._value(field, each) for each in (expected, claimed))
        return self.say(
            "wrong-field", field=self.say(f"field-{field}"), expected=right, claimed=wrong
        )

    def _off(self, expected: dict[str, int], claimed: dict[str, int]) -> Iterator[str]:
        for card in CARDS:
            right, wrong = expected.get(card, 0), claimed.get(card, 0)
            if wrong != right:
                key = "missing" if wrong < right else "too-many"
                key, card = "one-missing" if wrong == right - 1 else key, self.words[card]
                yield self.say(key, by=abs(wrong - right), card=card, expected=right, claimed=wrong)

    def _value(self, field: str, value: Any) -> str:
        """By name if the players have names, and otherwise as JSON has it."""
        named = self._named(field, value)
        if self.names and field in ("scores", "eggs") and len(named) == len(self.names):
            return self._by_seat(
                self.words[NO_CARD] if each is None else str(each) for each in named
            )
        if self.names and field in SEAT_FIELDS:
            seats = named if isinstance(named, list) else [named] * (named is not None)
            return self.say("and").join(map(str, seats[: 2 * MOST_SEATS])) or self.say("nobody")
        return quote(named, 200)

    def _named(self, field: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._named(field, each) for each in value]
        if field in SEAT_FIELDS:
            return dict(enumerate(self.names)).get(value, value)
        return self.words[value] if value in CARDS else value

    def _by_seat(self, values: Iterable[str]) -> str:
        if self.names:
            values = map(" ".join, zip(self.names, values, strict=True))
        return self.sentences["comma"].join(values)

    def _those(self, flags: list[bool]) -> str:
        seats = [seat for seat, flag in enumerate(flags) if flag]
        if self.names or len(seats) == 1:
            return self.sentences["comma"].join(map(self.who, seats))
        return self.sentences["seats"].format(self.sentences["comma"].join(map(str, seats)))


def _guess_sentence(clauses: Sequence[str], change: int | None) -> str:
    if "guess-right" in clauses:
        return "guess-right" if change else "guess-right-unsure"
    if "guess-out" not in clauses:
        return "guess-unsure"
    if change is None:
        return "guess-wrong-unsure"
    return "guess-penalty" if change else "score-floor" if "score-floor" in clauses else "guess-out"
