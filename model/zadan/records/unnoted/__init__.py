"""Judging a game in which some cards were not noted: exactly, and without trying each choice.

- `lazy` runs the rules on a card whose kind is open, and forks only where a rule looks at it.
- `supply` says whether the pile had enough cards for all that is known of the open ones.
- `families` and `outcomes` run a step once for all the states that it cannot tell apart.
- `possibilities` holds every state that fits the record so far, and narrows them line by line.
- `claims_met` narrows them by what a line claims.
- `agreement` says what those states have in common.

Two facts about the rules are relied on, and the tests check the whole against brute force. Rules
tell the cards in the pile and the used cards apart only as unlucky or not, so long as the pile
has a card that is not the unlucky egg. And the legal moves do not depend on what a seat wears.
"""
