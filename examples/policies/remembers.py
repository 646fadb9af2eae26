"""A card counter that needs no look at the used cards: it remembers those that it was shown.

Try: zadan simulate --players 3 --games 300 --reading used-cards=face-down \
         --policy examples/policies/remembers.py,counter,counter
"""

from collections import Counter

import zadan


class Policy:
    def __init__(self, seat, random):
        self.counter = zadan.policy("counter", seat, random.getrandbits(64))
        self.pile = 50  # eggs left to draw, in a game with the box's deck
        self.used = Counter()  # since the last shuffle. Its own swapped eggs are "hidden".
        self.face_down = []

    def observe(self, move, view):
        for _ in range({"deal": len(view["eggs"]), "swap": 1}.get(move.kind, 0)):
            if self.pile == 0:
                self.pile, self.used = self.used.total(), Counter()
            self.pile -= 1
        self.used.update(filter(None, view["taken_off"]))
        if view["phase"] == "deal":  # the round is over
            self.used.update(filter(None, self.face_down))
        self.face_down = view["face_down"]

    def choose(self, view):
        return self.counter.choose(view | {"used": self.used})
