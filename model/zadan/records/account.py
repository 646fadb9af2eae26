"""A move, or what is wrong with a line, told in words: in English or Chinese, and with names."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from zadan import catalog
from zadan.game.move import Move
from zadan.game.table import Played
from zadan.game.words import CARDS, CARDS_ZH, MOVES, MOVES_ZH
from zadan.rules.pieces import DEALING, HIDDEN, NO_CARD, OVER, STUCK
from zadan.text.spelling import quote

SEAT_FIELDS = ("winners", "hammer", "turn", "out", "swapped", "unlucky")  # of a line's `state`

_CHINESE = dict(zip(CARDS + MOVES, CARDS_ZH + MOVES_ZH, strict=True))


def tell(played: Played, language: str = "en", names: Sequence[str] = ()) -> list[str]:
    """One sentence for the move, and then one for each thing that came of it."""
    teller = Teller(language, names)
    return [teller.action(played), *teller.results(played)]


@cache
def _sentences(language: str) -> dict[str, str]:
    return {key: texts[language] for key, texts in catalog.load("account").items()}


class Teller:
    """What depends on an unnoted card is `HIDDEN` in the states, and is told as "?"."""

    def __init__(self, language: str = "en", names: Sequence[str] = ()) -> None:
        self.language, self.names = language, names
        self.sentences = _sentences(language)

    def say(self, key: str, **values: object) -> str:
        return self.sentences[key].format_map(values)

    def who(self, seat: int) -> str:
        return self.names[seat] if self.names else self.sentences["seat"].format(seat)

    def action(self, played: Played) -> str:
        move, _, clauses, before, after = played
        if move.seat is None:
            eggs = self._by_seat(map(self._card, after.eggs))
            return self.say("deal-by-name" if self.names else "deal", eggs=eggs)
        who, egg = self.who(move.seat), self._word(move.egg or "")
        if move.kind in ("propose", "agree"):
            return self.say(move.kind, who=who, egg=egg)
        old = self._card(before.eggs[move.seat])
        if move.kind == "swap":
            return self.say("swap", who=who, old=old, new=self._card(after.eggs[move.seat]))

        scores = before.scores[move.seat], after.scores[move.seat]
        gain = None if HIDDEN in scores else scores[1] - scores[0]
        points = self.say("point" if gain in (1, -1) else "points", count=abs(gain or 0))
        return self.say(_guess_sentence(clauses, gain), who=who, egg=egg, old=old, points=points)

    def results(self, played: Played) -> Iterator[str]:
        _, draws, clauses, before, after = played
        if "unlucky" in draws:
            yield self.say("unlucky-egg")
        if "reshuffle" in clauses:
            yield self.say("reshuffle")
        if "unopposed" in clauses:
            yield self.say("unopposed")
        if "smash" in clauses:
            yield self.say("smash", egg=self._card(before.proposal))
        elif "guess-right" in clauses and "round-end" in clauses:
            yield self.say("guess-smash")
        if after.scores != before.scores or "round-end" in clauses:
            scores = ("?" if score == HIDDEN else str(score) for score in after.scores)
            yield self.say("scores", scores=self._by_seat(scores))
        if after.phase == DEALING and after.hammer != HIDDEN:
            yield self.say("hammer", who=self.who(after.hammer))
        if after.overtime and not before.overtime:
            yield self.say("tie", who=self._those(after.tied))
        if after.phase == OVER:
            key = {0: "over", 1: "win"}.get(sum(after.winners), "shared-win")
            yield self.say(key, who=self._those(after.winners))
        elif after.phase == STUCK:
            yield self.say("stuck" if "unopposed" in clauses else "dry")

    def false_claim(self, key: str, move: Move) -> str:
        seat = dict(enumerate(self.names)).get(move.seat, move.seat)  # type: ignore[arg-type]
        words = (seat, self._word(move.kind), move.egg and self._word(move.egg))
        return self.say(key, move=" ".join(str(word) for word in words if word is not None))

    def wrong_state(self, found: Iterable[tuple[str, Any, Any]], is_refused: bool) -> str:
        wrong = self.say("semicolon").join(self.difference(*each) for each in found)
        return self.say("refused-state", wrong=wrong) if is_refused else wrong

    def difference(self, field: str, expected: Any, claimed: Any) -> str:
        if field == "pile":
            return self.say("wrong-pile", counts=self.say("and").join(self._off(expected, claimed)))
        right, wrong = (quote(self._named(field, each), 200) for each in (expected, claimed))
        return self.say("wrong-field", field=field, expected=right, claimed=wrong)

    def _off(self, expected: dict[str, int], claimed: dict[str, int]) -> Iterator[str]:
        for card in CARDS:
            right, wrong = expected.get(card, 0), claimed.get(card, 0)
            if wrong != right:
                key, card = "too-many" if wrong > right else "too-few", self._word(card)
                yield self.say(key, by=abs(wrong - right), card=card, expected=right, claimed=wrong)

    def _named(self, field: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._named(field, each) for each in value]
        if field in SEAT_FIELDS:
            return dict(enumerate(self.names)).get(value, value)
        return self._word(value) if value in CARDS else value

    def _word(self, word: str) -> str:
        return _CHINESE.get(word, word) if self.language == "zh" else word

    def _card(self, card: int) -> str:
        if card == HIDDEN:
            return "?"
        return self.say("no-egg") if card == NO_CARD else self._word(CARDS[card])

    def _by_seat(self, values: Iterable[str]) -> str:
        if self.names:
            values = map(" ".join, zip(self.names, values, strict=True))
        return self.sentences["comma"].join(values)

    def _those(self, flags: list[bool]) -> str:
        seats = [seat for seat, flag in enumerate(flags) if flag]
        if self.names or len(seats) == 1:
            return self.sentences["comma"].join(map(self.who, seats))
        return self.sentences["seats"].format(self.sentences["comma"].join(map(str, seats)))


def _guess_sentence(clauses: Sequence[str], gain: int | None) -> str:
    if "guess-right" in clauses:
        return "guess-right" if gain else "guess-right-unsure"
    if "guess-out" not in clauses:
        return "guess-unsure"
    if gain is None:
        return "guess-wrong-unsure"
    return "guess-penalty" if gain else "score-floor" if "score-floor" in clauses else "guess-out"
