"""Judging a game in which some cards were not noted: exactly, and without trying each choice.

- `lazy` runs the rules on cards and scores that are still open, and forks where a rule asks.
- `supply` says whether the pile had enough cards for all that is known of the open ones.
- `families` and `outcomes` take one step for all the states that differ only in what is open.
- `possibilities` holds every state that fits the record so far, and `claims_met` narrows them.
- `agreement` says what those states have in common.

It relies on three facts about the rules, and the tests check the whole against brute force.

1. While the pile has an egg in it, a rule asks of the pile and the used cards only how many they
   are, whether the card that is drawn is there, and where the unlucky egg is.
2. The legal moves do not depend on which egg a seat wears.
3. Once it is known whether a guess is right, two kinds that do the same for one card in a step
   do so whatever the other cards are.
"""
