"""What the report shows of the searches: dead ends and phase diagrams."""

from collections.abc import Iterator

from zadan.catalog import Text
from zadan.game.profile import Profile
from zadan.game.profile_file import NAMED, describe, load_profile
from zadan.graphs.results import Arrow
from zadan.report.figures import grouped
from zadan.report.outline import Document, reading_of
from zadan.report.wording import say


def telling_searches(document: Document) -> Iterator[tuple[Text, str, Text | str]]:
    """The named profiles, this one, and each single change to it that alters its verdict."""
    own, searches = _own_profile(document), _searches_by_profile(document)
    for profile, search in searches.items():
        if profile == own or describe(profile) in NAMED:
            yield _name(profile), *_counts(search)
        elif search["deadlocks"]["verdict"] != searches[own]["deadlocks"]["verdict"]:
            (change,) = profile.readings.items() - own.readings.items()
            yield say("promises.changed", reading=reading_of(*change).label), *_counts(search)


def diagrams_of(document: Document) -> Iterator[tuple[Text, tuple[Arrow, ...]]]:
    """The phase diagram as printed, and under this profile if that is another."""
    searches = _searches_by_profile(document)
    for profile in dict.fromkeys([load_profile("as-printed"), _own_profile(document)]):
        yield _name(profile), tuple(map(Arrow._make, searches[profile]["phase_steps"]))


def _own_profile(document: Document) -> Profile:
    return Profile(document["profile"]["readings"])


def _searches_by_profile(document: Document) -> dict[Profile, Document]:
    return {Profile(each["readings"]): each for each in document["searches"]}


def _name(profile: Profile) -> Text:
    name = describe(profile)
    return say(f"promises.{name if name in NAMED else 'profile'}")


def _counts(search: Document) -> tuple[str, Text | str]:
    """Positions and dead ends."""
    deadlocks = search["deadlocks"]
    words: dict[str, Text | str] = {
        "none": say("promises.none"),
        "found": grouped(deadlocks["count"]),
    }
    return grouped(search["states"]), words.get(deadlocks["verdict"], say("promises.unknown"))
