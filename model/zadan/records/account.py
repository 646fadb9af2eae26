"""A move told in words, in English or Chinese."""

from collections.abc import Iterable, Iterator

from zadan import catalog
from zadan.game.table import Played
from zadan.game.words import CARDS, CARDS_ZH
from zadan.rules.pieces import DEALING, NO_CARD, OVER, STUCK


def tell(played: Played, language: str = "en") -> list[str]:
    """One sentence for the move, and then one for each thing that came of it."""
    teller = _Teller(played, language)
    return [teller.action(), *teller.cards(), *teller.smash(), *teller.finish()]


class _Teller:
    def __init__(self, played: Played, language: str) -> None:
        self.played = played
        self.language = language

    def say(self, key: str, **values: object) -> str:
        template: str = catalog.load("account")[key][self.language]
        return template.format(**values)

    def card(self, card: int) -> str:
        if card == NO_CARD:
            return self.say("no-egg")
        return (CARDS_ZH if self.language == "zh" else CARDS)[card]

    def join(self, parts: Iterable[object]) -> str:
        return self.say("comma").join(map(str, parts))

    def action(self) -> str:
        move, _, clauses, before, after = self.played
        if move.seat is None:
            return self.say("deal", eggs=self.join(map(self.card, after.eggs)))
        key, gain = move.kind, after.scores[move.seat] - before.scores[move.seat]
        if key == "guess":
            key = next(c for c in ("guess-right", "score-floor", "guess-out") if c in clauses)
            key = "guess-penalty" if gain < 0 else key
        return self.say(
            key,
            seat=move.seat,
            points=self.say("point" if abs(gain) == 1 else "points", count=abs(gain)),
            egg=move.egg and self.card(CARDS.index(move.egg)),
            old=self.card(before.eggs[move.seat]),
            new=self.card(after.eggs[move.seat]),
        )

    def cards(self) -> Iterator[str]:
        if "unlucky" in self.played.draws:
            yield self.say("unlucky-egg")
        if "reshuffle" in self.played.clauses:
            yield self.say("reshuffle")

    def smash(self) -> Iterator[str]:
        _, _, clauses, before, after = self.played
        if "unopposed" in clauses:
            yield self.say("unopposed")
        if "smash" in clauses:
            yield self.say("smash", egg=self.card(before.proposal))
        if after.scores != before.scores or "round-end" in clauses:
            yield self.say("scores", scores=self.join(after.scores))
        if after.phase == DEALING:
            yield self.say("hammer", seat=after.hammer)

    def finish(self) -> Iterator[str]:
        _, _, clauses, before, after = self.played
        if after.overtime and not before.overtime:
            yield self.say("tie", seats=self.join(_marked(after.tied)))
        if after.phase == OVER:
            winners = _marked(after.winners)
            yield self.say("win" if len(winners) == 1 else "shared-win", seats=self.join(winners))
        if after.phase == STUCK:
            yield self.say("stuck" if "unopposed" in clauses else "dry")


def _marked(flags: list[bool]) -> list[int]:
    return [seat for seat, flag in enumerate(flags) if flag]
