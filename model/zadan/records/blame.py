"""Which clause a wrong state most likely breaks."""

from collections.abc import Sequence

from zadan.catalog import CLAUSE_IDS
from zadan.game.move import Move, to_step
from zadan.game.table import Played
from zadan.records.compare import Difference
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import RAINBOW, ROTTEN, UNLUCKY, is_ordinary
from zadan.rules.state import Rules, State

_FINISH = ("overtime", "tie", "win", "target")
_GUESSERS = ["guess-right", "guess-penalty", "score-floor"]
# For each field, the clauses that can set it, the most particular first.
_SETTERS = {
    "phase": ("unopposed", *_FINISH, "swap-hammer", "turn-order", "deal"),
    "winners": _FINISH,
    "hammer": ("unopposed-hammer", "smash-hammer", "guess-hammer", "swap-hammer", "guess-out"),
    "turn": ("swap-hammer", "turn-order", "propose"),
    "proposal": ("propose", "guess-out", "agree"),
    "eggs": ("unlucky-egg", "guess-out", "swap", "deal"),
    "out": ("guess-out", "swap-hammer"),
    "swapped": ("swap-once",),
    "pile": ("reshuffle", "unlucky-egg", "draw"),
    "unlucky": ("reshuffle",),
}
# The clause that keeps a field as it is when the move did not set it.
_KEEPERS = {
    "phase": "deal",
    "scores": "seats",
    "winners": "win",
    "hammer": "first-hammer",
    "turn": "propose",
    "proposal": "propose",
    "eggs": "deal",
    "out": "round-end",
    "swapped": "swap-once",
    "pile": "draw",
    "unlucky": "unlucky-egg",
    "seen": "hidden-egg",
}


def causes_first(found: Sequence[Difference]) -> list[Difference]:
    """Wrong scores make a wrong finish, not the other way round."""
    return sorted(found, key=lambda each: each.field != "scores")


def clause_behind(difference: Difference, state: State, rules: Rules, played: Played | None) -> str:
    """`state` is the model's, and `played` the move that led to it: None after a header."""
    if difference.field == "legal":
        return _clause_of_choice(difference, state, rules)
    if played is None or difference.field == "seen":
        return _KEEPERS[difference.field]
    if difference.field == "scores":
        payers = _payers(difference, played)
        # A penalty of nothing is not applied, but it is still the rule that was broken.
        otherwise = "guess-penalty" if payers == _GUESSERS else played.clauses[0]
        return _first_applied(payers, played, otherwise)
    if difference.field == "hammer":
        return _first_applied(_SETTERS["hammer"], played, played.clauses[0])
    if difference.field == "phase" and "stuck" not in difference[1:]:
        ended_or_not = "over" in difference[1:]
        suspects = _FINISH if ended_or_not else ("smash", "guess-right", *_SETTERS["phase"])
        return _first_applied(suspects, played, "win" if ended_or_not else "deal")
    return _first_applied(_SETTERS[difference.field], played, _KEEPERS[difference.field])


def _first_applied(suspects: Sequence[str], played: Played, otherwise: str) -> str:
    return next((suspect for suspect in suspects if suspect in played.clauses), otherwise)


def _payers(difference: Difference, played: Played) -> list[str]:
    """The clauses that could have set the first wrong score."""
    pairs = enumerate(zip(difference.expected, difference.claimed, strict=False))
    seat = next((seat for seat, (right, wrong) in pairs if right != wrong), None)
    if seat is None:
        return []
    if played.move.kind == "guess" and seat == played.move.seat:
        return ["score-floor"] if difference.claimed[seat] < 0 else _GUESSERS
    egg = played.before.eggs[seat]
    by_egg = {RAINBOW: "smash-rainbow", ROTTEN: "smash-rotten", UNLUCKY: "unlucky-egg"}
    at_smash = "smash-ordinary" if is_ordinary(egg) else by_egg.get(egg, "smash")
    if "guess-right" in played.clauses:
        return ["guess-rainbow", "guess-right"]
    return ["unopposed", at_smash, "smash", "guess-penalty", "score-floor"]


def _clause_of_choice(difference: Difference, state: State, rules: Rules) -> str:
    """The clause that forbids an extra choice, or else the one that allows a missing one."""
    for choice in difference.claimed:
        kind, _, egg = choice.partition(" ")
        if kind != "deal" and bool(egg) == (kind in ("propose", "guess")):
            step = to_step(Move(kind, state.turn, egg or None))
            if (forbidden_by := refusal(state, rules, *step)) != clause.NONE:
                return CLAUSE_IDS[forbidden_by]
    missing = [choice for choice in difference.expected if choice not in difference.claimed]
    return str(missing[0].split()[0]) if missing else "must-choose"
