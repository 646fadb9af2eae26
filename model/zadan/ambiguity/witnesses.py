"""For each reading, a real game on which it parts ways with the profile's own."""

from typing import NamedTuple

from zadan.ambiguity.divergence import compared_state
from zadan.ambiguity.witness_search import search_divergence
from zadan.catalog import QUESTIONS, Text, load
from zadan.game.lines import Record, record_of
from zadan.game.profile import Profile
from zadan.game.table import Table


class Witness(NamedTuple):
    """`record` plays to its end under `reading`. Under `against`, its last line does not hold."""

    reading: str
    against: str
    record: Record


class Mootness(NamedTuple):
    """Why two readings of a question give the same game."""

    because: dict[str, str]  # the profile's readings of other questions
    why: Text


def find_witness(profile: Profile, question: str, reading: str) -> Witness | None:
    """House rules are left out: a witness is played with the real deck, to the real target."""
    own = Profile(profile.readings)
    game = search_divergence(own.with_readings({question: reading}), own)
    if game is None:
        return None
    # Found with a forgiving dealer, so play it once more with exactly the recorded draws.
    table = Table(game.opening)
    moves = [table.play(played.move, played.draws) for played in game.moves]
    record = record_of(game.opening, moves)
    record[0]["readings"] = record[0].get("readings", {}) | {question: reading}
    record[-1]["state"] = compared_state(table)
    return Witness(reading, own.readings[question], record)


def mootness(profile: Profile, question: str, reading: str) -> Mootness | None:
    """What, if anything, makes `reading` the same as the profile's own."""
    pair = {reading, profile.readings[question]}
    reasons = [
        Mootness({each.question: each.reading}, each.why) for each in QUESTIONS[question].moot
    ]
    reasons += [
        Mootness(each["because"], Text(**each["why"]))
        for each in load("coincidences")["coincidence"]
        if each["question"] == question and set(each["readings"]) == pair
    ]
    return next(
        (each for each in reasons if each.because.items() <= profile.readings.items()), None
    )
