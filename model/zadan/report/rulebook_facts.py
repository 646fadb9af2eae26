"""What a profile makes possible, so that its rulebook can leave out the rest."""

from zadan.catalog import QUESTIONS, Question, load
from zadan.game.profile import Profile
from zadan.game.words import CARDS
from zadan.rules.pieces import MOST_SEATS

_ORDINARY = CARDS[:4]


def facts_of(profile: Profile) -> frozenset[str]:
    """The names that `when` and `unless` test in `spec/rulebook.toml`, which explains them."""
    cards = set(profile.deck or CARDS)
    if cards.intersection(_ORDINARY):
        cards.add("ordinary")
    chosen = {
        question.id: profile.readings[question.id]
        for question in QUESTIONS.values()
        if _comes_up(question, profile, cards)
    }
    eggs = sum(count for card, count in (profile.deck or {}).items() if card != "unlucky")
    can_run_dry = profile.deck is not None and eggs < _eggs_that_suffice(profile)
    others = {
        "recommended": all(QUESTIONS[key].recommended == value for key, value in chosen.items()),
        "house-target": profile.target is not None,
        "house-deck": profile.deck is not None,
        "unlucky-guessable": profile.readings["unlucky-egg"] == "worn",
        "small-deck": profile.deck is not None and eggs <= 2 * MOST_SEATS,
        "can-run-dry": can_run_dry,
        "can-stick": can_run_dry or profile.readings["unopposed"] == "stuck",
    }
    return frozenset(
        cards
        | {f"{question}={reading}" for question, reading in chosen.items()}
        | {fact for fact, holds in others.items() if holds}
    )


def _comes_up(question: Question, profile: Profile, cards: set[str]) -> bool:
    needs = load("rulebook")["needs"]
    needed = {needs["clause"].get(question.clause), needs["question"].get(question.id)} - {None}
    return needed <= cards and not question.is_moot_under(profile.readings)


def _eggs_that_suffice(profile: Profile) -> int:
    """One for each seat of a full table, and one for each swap whose old egg stays out."""
    if profile.readings["reshuffle-cards"] == "face-down-too":
        return MOST_SEATS
    return MOST_SEATS + (1 if profile.readings["swap-limit"] == "per-table" else MOST_SEATS)
