"""What the report shows of stuck games and of the flow of play."""

from collections.abc import Iterator
from typing import NamedTuple

from zadan.catalog import Text
from zadan.game.profile import Profile
from zadan.game.profile_file import NAMED, describe, load_profile
from zadan.graphs.results import Arrow
from zadan.report.figures import grouped, percent, table_sizes
from zadan.report.outline import Document, stopping_readings
from zadan.report.wording import say


class Diagram(NamedTuple):
    caption: Text
    arrows: tuple[Arrow, ...]
    is_closed: bool  # proved to have no other arrow


def dead_ends(document: Document) -> Iterator[tuple[Text, str, Text | str]]:
    """Rules, positions and dead ends. A search that was cut short gives only lower bounds."""
    for search in document["searches"]:
        deadlocks, bound = search["deadlocks"], "" if search["complete"] else "≥ "
        words: dict[str, Text | str] = {
            "none": say("promises.none"),
            "found": bound + grouped(deadlocks["count"]),
        }
        found = words.get(deadlocks["verdict"], say("promises.unknown"))
        yield _name(Profile(search["readings"])), bound + grouped(search["states"]), found


def stuck_shares(document: Document) -> Iterator[tuple[Text, dict[Text, list[str]]]]:
    """Each set of rules under which sampled games got stuck, with its shares by policy."""
    printed = load_profile("as-printed")
    own = Profile(document["profile"]["readings"])
    shares = {
        _name(printed): [
            (policy, share["value"])
            for table in document["answer"]["stuck_shares"]
            for policy, share in table["by_policy"].items()
        ]
    }
    if own != printed:
        shares[_name(own)] = _stuck(document["baseline"], "value")
    for reading, effects in stopping_readings(document):
        shares[say("promises.changed", reading=reading.label)] = _stuck(effects, "b")
    for name, found in shares.items():
        rows: dict[Text, list[str]] = {}
        for policy, share in found:
            rows.setdefault(say(f"effects.all-{policy}"), []).append(percent(share))
        if any(share for _, share in found):
            yield name, rows


def diagrams_of(document: Document) -> Iterator[Diagram]:
    for flow in document["flows"]:
        rules, players = _name(Profile(flow["readings"])), table_sizes(flow["players"])
        caption = say("promises.diagram", rules=rules, players=players)
        yield Diagram(caption, tuple(map(Arrow._make, flow["arrows"])), flow["closed"])


def _stuck(measured: list[Document], key: str) -> list[tuple[str, float]]:
    return [(each["policy"], each[key]) for each in measured if each["measure"] == "stuck"]


def _name(profile: Profile) -> Text:
    name = describe(profile)
    return say(f"promises.{name if name in NAMED else 'profile'}")
