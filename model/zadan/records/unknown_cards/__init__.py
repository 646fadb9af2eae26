"""Judging a game in which some cards are written `?`: exactly, and without trying each choice.

A record is by the rules if some choice of its unknown cards makes every line true. So the judge
follows the set of all states that fit the lines so far, and a fault is the line that empties it.
That set is astronomically large, and three things keep its description small.

1. A card is left *open*: it is a set of kinds, which is split only where a rule tells the kinds
   apart. After a smash, a card that scored is "chicken, quail, ostrich or rainbow", and stays so.
2. The pile is not counted by kind. A `Stock` lists the open cards that have been drawn, and Hall's
   marriage theorem says whether the deck could have supplied them all (`stock`).
3. States that differ only in their scores and their stock make one `Family` (`families`), and
   the rules take each step for all of it at once (`step`).

`possibilities` holds the families, and is all that a judge needs.
"""

from zadan.records.unknown_cards.possibilities import Possibilities, impossible_draws

__all__ = ["Possibilities", "impossible_draws"]
