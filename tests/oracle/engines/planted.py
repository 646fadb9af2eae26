"""Engines with one planted fault each. As a program: planted.py [NAME...] [--full]"""

import json
import sys
from collections import Counter

from plain import DECK, Plain

FAULTS = {}


def fault(*clauses, lines):
    """Registers a fault with the clauses that it breaks, and a generous length for its record."""

    def register(engine):
        engine.clauses, engine.lines = clauses, lines
        FAULTS[engine.__name__] = engine
        return engine

    return register


@fault("reshuffle", lines=50)
class FreshDeck(Plain):
    def reshuffle(self):
        self.pile, self.used, self.unlucky = DECK.copy(), [], None


@fault("reshuffle", lines=50)
class FaceDownCardsLost(Plain):
    def end_round(self):
        self.face_down = {}
        super().end_round()


@fault("reshuffle", lines=50)
class RevealedCardsDoubled(Plain):
    def punish(self, seat):
        super().punish(seat)
        self.used.append(self.eggs[seat])


@fault("reshuffle", lines=50)
class NoRefillOnSwap(Plain):
    def reshuffle(self):
        if self.phase == "deal":
            super().reshuffle()


@fault("reshuffle", lines=100)
class ThirdReshuffleLosesACard(Plain):
    def reshuffle(self):
        if self.reshuffles == 3:
            self.used.pop()
        super().reshuffle()


@fault("reshuffle", "unlucky-egg", lines=50)
class UnluckyLastCardLost(Plain):
    def take_card(self):
        self.was_last = self.pile.total() == 1
        return super().take_card()

    def reshuffle(self):
        if self.was_last and self.unlucky is not None and self.eggs[self.unlucky] is None:
            self.unlucky = None
        super().reshuffle()


@fault("reshuffle", "draw", lines=35)
class ReshufflesBeforeAShortDeal(Plain):
    def deal(self):
        if self.pile.total() < len(self.seats):
            self.reshuffle()
        super().deal()


@fault("draw", "unlucky-egg", lines=5)
class AnyCardCanBeDrawn(Plain):
    def take_card(self):
        if self.draws and not self.pile[self.draws[0]]:
            self.pile += Counter(self.draws[:1])
        return super().take_card()


@fault("turn-order", "guess-out", "smash", lines=10)
class OutSeatIsAsked(Plain):
    def is_skipped(self, seat):
        return False


@fault("turn-order", "guess-out", "smash", lines=14)
class ThreeOutAreAsked(Plain):
    def is_skipped(self, seat):
        return seat in self.out and len(self.out) < 3


@fault("smash", "guess-out", "score-floor", "guess-penalty", "unopposed", lines=6)
class OutSeatScores(Plain):
    def hatches(self, seat):
        return seat in self.out or super().hatches(seat)


@fault("swap-once", lines=12)
class SwapFlagNeverCleared(Plain):
    def end_round(self):
        swapped = self.swapped
        super().end_round()
        self.swapped = swapped


@fault("swap-once", lines=9)
class SecondSwapAllowed(Plain):
    def swap(self, seat):
        super().swap(seat)
        self.swapped = [seat]


@fault("score-floor", lines=4)
class ScoreBelowZero(Plain):
    def punish(self, seat):
        self.scores[seat] -= 1


@fault("guess-right", lines=4)
class RainbowGuessPaysThree(Plain):
    def reward(self, guesser):
        super().reward(guesser)
        self.scores[guesser] += self.eggs[guesser] == "rainbow"


@fault("tie", lines=45)
class TieEndsTheGame(Plain):
    def finish(self, leaders):
        super().finish(leaders[:1])


@fault("overtime", lines=60)
class SecondOvertimeRoundEndsTheGame(Plain):
    def finish(self, leaders):
        super().finish(leaders[:1] if self.overtime_rounds == 2 else leaders)


@fault("win", "target", lines=60)
class TargetOfTenForNine(Plain):
    def start(self, players, first):
        super().start(players, first)
        self.target = 8 if players == 10 else 10


@fault("game-over", lines=45)
class DealAfterTheEnd(Plain):
    def is_legal(self, move, seat, egg):
        return super().is_legal(move, seat, egg) or (move, self.phase) == ("deal", "over")


@fault("proposer-ban", lines=4)
class HolderMayGuess(Plain):
    def is_legal(self, move, seat, egg):
        is_holders_guess = (move, seat, self.phase) == ("guess", self.hammer, "respond")
        return super().is_legal(move, self.turn if is_holders_guess else seat, egg)


@fault("swap-once", "turn-order", "propose", "deal", "proposer-ban", lines=7)
class RefusedSwapIsSpent(Plain):
    def refuse(self, move, seat):
        if move == "swap" and seat not in self.swapped:
            self.swapped.append(seat)


@fault("overtime", "win", "target", lines=60)
class OvertimeCarriesOver(Plain):
    def start(self, players, first):
        overtime = self.games > 0 and self.overtime
        super().start(players, first)
        self.overtime = overtime


@fault("first-hammer", lines=40)
class FortiethGameStartsAtSeatZero(Plain):
    def start(self, players, first):
        super().start(players, first if self.games < 39 else 0)


class UnevenFinishIsATie(Plain):
    """11 against 10 goes to overtime: the reading uneven-finish=is-a-tie."""

    def finish(self, leaders):
        home = [seat for seat in self.seats if self.scores[seat] >= self.target]
        super().finish(leaders if self.overtime else home)


class RottenEggHatches(Plain):
    def hatches(self, seat):
        return self.eggs[seat] == "rotten" or super().hatches(seat)


class GuessPaysNoRainbow(Plain):
    def reward(self, guesser):
        self.scores[guesser] += 2


class WinnerIsNamedThrice(Plain):
    def state(self):
        return super().state() | {"winners": self.winners * 3}


class EightSeatsAtMost(Plain):
    def start(self, players, first):
        assert players <= 8
        super().start(players, first)


class AgreementsDoNotLapse(Plain):
    """No fault, but the reading unopposed-hammer=earlier-agreer."""

    def propose(self, seat, egg):
        agreer = self.agreer
        super().propose(seat, egg)
        self.agreer = agreer


class OwnEggShows(Plain):
    def view(self, viewer):
        return self.eggs


class SwappedEggShows(Plain):
    def view(self, viewer):
        return {"laid down": self.face_down.get(viewer)}


class OutSeatSeesAll(Plain):
    def view(self, viewer):
        return self.pile if viewer in self.out else {}


class PileShowsInOvertime(Plain):
    def view(self, viewer):
        return {"rainbows left": self.pile["rainbow"] if self.overtime else None}


class CrashesAtTheReshuffle(Plain):
    def reshuffle(self):
        raise IndexError("pop from an empty pile")


if __name__ == "__main__":
    bases = tuple(globals()[name] for name in sys.argv[1:] if name != "--full")
    engine = type("Engine", (*bases, Plain), {})(full="--full" in sys.argv)
    for line in sys.stdin:
        print(json.dumps(engine.answer(json.loads(line))), flush=True)
