"""The facts about the rules on which the search rests, derived from the rules' source with Z3.

Each is about one number of players and one profile. Answers are kept between runs, so that a warm
run loads no solver. A fact that cannot be proved counts as false.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import astuple
from functools import cache as remembered
from functools import lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any, TypeVar

from zadan import cache
from zadan.cache import value_digest
from zadan.claims.claim import Claim
from zadan.errors import InputError
from zadan.graphs.results import Reduction
from zadan.rules.state import Rules

if TYPE_CHECKING:
    from zadan.graphs.facts.reasoner import Reasoner
    from zadan.graphs.space import Space

T = TypeVar("T")

MOST_SWING = 12
_KIND, _GAMES_KEPT = "facts", 200


def largest_swing(rules: Rules) -> int:
    """The most by which one step changes a score, or the difference between two."""
    return _ask(rules, "swing", lambda reasoner: reasoner.largest_swing(MOST_SWING), MOST_SWING)


def fixed_fields(rules: Rules) -> list[str]:
    """Those that no step can change, such as `game.overtime` if a tie ends the game."""
    return _ask(rules, "fixed", lambda reasoner: reasoner.fixed_fields(), [])


def unlucky_egg_can_wait(rules: Rules) -> bool:
    """Once it is drawn, an egg can come next, and it only returns in a pile of the spare eggs."""
    return _ask(rules, "unlucky", lambda reasoner: reasoner.unlucky_egg_can_wait(), False)


def clauses_about_the_pile(rules: Rules) -> list[int]:
    """Those that a real step may apply, where the same step with a full pile does not."""
    return _ask(rules, "clauses", lambda reasoner: reasoner.clauses_about_the_pile(), [])


def rules_allow(reduction: Reduction, space: "Space") -> bool:
    """Whether the rules treat alike all the states that the reduction makes one."""
    question = _question(reduction, space)
    return _ask(space.rules, question, lambda reasoner: reasoner.allows(reduction, space), False)


def unlike_claims(reduction: Reduction, space: "Space", claims: Sequence[Claim]) -> list[str]:
    """The ids of those claims that may tell such states apart."""
    question = f"{_question(reduction, space)} {_digest_of(tuple(claims))}"
    every = [claim.id for claim in claims]
    return _ask(space.rules, question, lambda it: it.unlike_claims(reduction, space, claims), every)


def note_ceilings(rules: Rules, claim: Claim) -> dict[str, int]:
    """By the key of each note that has one: a value from which on the claim sees no change."""
    return _ask(rules, f"notes {_digest_of((claim,))}", lambda it: it.note_ceilings(claim), {})


def _question(reduction: Reduction, space: "Space") -> str:
    details = {Reduction.EGGS: space.families, Reduction.SCORES: space.wide_gap}
    return f"{reduction} {details.get(reduction, '')}"


def _ask(rules: Rules, question: str, derive: Callable[["Reasoner"], T], otherwise: T) -> T:
    """`otherwise` is for rules or claims that the symbolic executor cannot follow."""
    key = sha256(f"{_source_key()} {rules}".encode()).hexdigest()
    answers = _answers(key)
    if question not in answers:
        renames_cards = question.startswith(Reduction.EGGS)
        try:
            answers[question] = derive(_reasoner(json.dumps(astuple(rules)), renames_cards))
        except InputError:
            answers[question] = otherwise
        cache.store(_KIND, key, json.dumps(answers).encode(), _GAMES_KEPT)
    return answers[question]  # type: ignore[no-any-return]


@lru_cache(maxsize=2)
def _reasoner(rules: str, cards_in_bits: bool) -> "Reasoner":
    from zadan.graphs.facts.reasoner import Reasoner

    return Reasoner(Rules(*json.loads(rules)), cards_in_bits)


@lru_cache(maxsize=_GAMES_KEPT)
def _answers(key: str) -> dict[str, Any]:
    return json.loads(cache.load(_KIND, key) or "{}")  # type: ignore[no-any-return]


@remembered
def _source_key() -> str:
    return cache.key_of()


@lru_cache(maxsize=64)
def _digest_of(claims: tuple[Claim, ...]) -> str:
    return value_digest(claims)
