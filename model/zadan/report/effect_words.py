"""What a change of rules does to play, in a designer's words: for the pages and the terminal.

The input is the JSON of a comparison, or of one reading in the report. Each measure that shifts
gets a gist, which spans all who played ("Games take 4% to 38% fewer moves"), and then the figures
for the two kinds of player at the ends of that range.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import isclose
from typing import Any, NamedTuple

from zadan.catalog import Text, load
from zadan.report import prose
from zadan.report.prose import listed, say
from zadan.simulation.policies import PANEL, PANEL_POLICIES

Entry = Mapping[str, Any]  # one of `changes` or `effects`, or a part of one

_TIMES_FROM = 1.5  # "1.5 times as long", but "40% longer"
_LEAST_SHOWN = 0.01  # "1% to 38% fewer", but "up to 38% fewer"
_ALIKE = 0.15  # ratios this close tell the reader the same thing
# These measures move with the share of stuck games, so their gists must say so.
_STUCK_GAMES = {
    "rounds": "effects.stuck-length",
    "moves": "effects.stuck-length",
    "first_seat_wins": "effects.stuck-win",
    "skill_edge": "effects.stuck-win",
}
_PANEL = {str(policy): (policy.name, each) for policy, each in PANEL_POLICIES.items()}


class Effect(NamedTuple):
    gist: Text
    figures: list[Text]
    disagreement: Text | None = None

    @property
    def details(self) -> list[Text]:
        return [*filter(None, [self.disagreement]), *self.figures]


class MeasureRow(NamedTuple):
    who: Text
    cells: list[tuple[str, str, Text]]  # by table size: before, after, the difference's interval


def effects_of(changes: Sequence[Entry]) -> list[Effect]:
    """In the order of `changes`, which is as a table would notice them."""
    by_measure = {change["measure"]: change for change in changes}
    if _rounds_repeat_the_moves(by_measure):
        del by_measure["rounds"]
    effects = []
    for measure, change in by_measure.items():
        gist, figures = _gist(change), [_figure(measure, each) for each in _ends(change)]
        if "stuck" in by_measure and measure in _STUCK_GAMES:
            gist = say(_STUCK_GAMES[measure], gist=gist)
        effects.append(Effect(gist, figures, _disagreement(change)))
    return effects


def effect_in_words(contrast: Entry) -> Text:
    """The effect size with its interval, and its range over the kinds of player."""
    size = prose.effect_with_interval(contrast["effect"])
    span = range_of(contrast["effect_by_policy"])
    return say("effects.with-range", effect=size, range=span) if span else size


def range_of(by_policy: Mapping[str, Entry]) -> Text | None:
    """None if the effect sizes all look the same."""
    sizes = set(map(prose.effect_size, by_policy.values()))
    return prose.span(map(float, sizes), "{:.2f}".format) if len(sizes) > 1 else None


def players_of(policy: str, measure: str = "") -> Text:
    """Who played: a whole table, or for `skill_edge` one stronger player."""
    how_many = "one" if measure == "skill_edge" else "all"
    if policy not in _PANEL:
        return say(f"effects.{how_many}-other", policy=policy)
    name, temperament = _PANEL[policy]
    return say(f"effects.{how_many}-{name}", temperament=say(f"players.{temperament}"))


def who_played(method: Entry) -> Text:
    players = prose.table_sizes(method["players"])
    if method["policies"] == list(_PANEL):
        spites = {name: f"{spite:g}" for name, spite in method["temperaments"].items()}
        return say("players.panel", players=players, **spites)
    pairs = (
        say("players.pair", policy=one, rivals=other) for one, other in method["weaker"].items()
    )
    return say("players.chosen", pairs=listed(pairs, "semicolon", "semicolon"), players=players)


def best_temperaments(tournament: Entry) -> list[Text]:
    """One sentence if some temperament is a best reply to every table, or else one for each."""
    best: dict[str, list[str]] = {each: [] for each in PANEL}
    for match in tournament["matches"]:
        best[match["among"]] += [match["temperament"]] if match["is_best"] else []
    always = [each for each in PANEL if all(each in replies for replies in best.values())]
    if len(always) == len(PANEL):
        return [say("players.none-best")]
    if always:
        return [say("players.always-best", best=_either(always))]
    sentences = [say("players.it-depends")]
    for among, replies in best.items():
        words = {"among": say(f"players.{among}"), "best": _either(replies)}
        sentences.append(say("players.best-among", **words))
    if unbeaten := [each for each in PANEL if each in best[each]]:
        sentences.append(say("players.unbeaten", best=_either(unbeaten)))
    return sentences


def measure_tables(effects: Sequence[Entry]) -> Iterator[tuple[Text, list[MeasureRow]]]:
    """Each measure that is not 0 throughout, with a row for each policy."""
    grouped: dict[str, dict[str, list[Entry]]] = {}
    for each in effects:
        grouped.setdefault(each["measure"], {}).setdefault(each["policy"], []).append(each)
    for measure, policies in grouped.items():
        if any(each["a"] or each["b"] for cells in policies.values() for each in cells):
            rows = [
                MeasureRow(players_of(policy, measure), [_cell(each) for each in cells])
                for policy, cells in policies.items()
            ]
            yield say(f"effects.{measure}"), rows


def _either(temperaments: Sequence[str]) -> Text:
    first, *others = (say(f"players.{each}") for each in temperaments)
    return say("players.or", one=first, other=_either(temperaments[1:])) if others else first


def _cell(entry: Entry) -> tuple[str, str, Text]:
    is_length = _is_length(entry["measure"])
    shown = prose.mean if is_length else prose.percent
    low, high = (end * (1 if is_length else 100) for end in entry["interval"])
    return shown(entry["a"]), shown(entry["b"]), prose.signed_range(low, high)


def _is_length(measure: str) -> bool:
    """Or else a share."""
    return f"{measure}-times" in load("report/effects")


def _ratio(entry: Entry) -> float:
    """Of a length. A game that is stuck from the start is taken to last as long as one deal."""
    return float(max(entry["b"], 1) / max(entry["a"], 1))


def _rounds_repeat_the_moves(by_measure: Mapping[str, Entry]) -> bool:
    if not {"rounds", "moves"} <= by_measure.keys():
        return False
    rounds, moves = (list(map(_ratio, by_measure[x]["by_policy"])) for x in ("rounds", "moves"))
    return all(isclose(end(rounds), end(moves), rel_tol=_ALIKE) for end in (min, max))


def _way(change: Entry) -> str:
    directions = {each["direction"] for each in change["by_policy"]}
    return "either" if {1, -1} <= directions else "up" if 1 in directions else "down"


def _disagreement(change: Entry) -> Text | None:
    key = "effects.disagree-on-way" if _way(change) == "either" else "effects.disagree-on-size"
    return say(key) if change["disagree"] else None


def _gist(change: Entry) -> Text:
    measure, way = change["measure"], _way(change)
    if measure == "stuck" and not any(each["a"] for each in change["by_policy"]):
        return say("effects.can-get-stuck")
    if measure == "stuck" and not any(each["b"] for each in change["by_policy"]):
        return say("effects.none-stuck")
    if way == "either" or not _is_length(measure):
        return say(f"effects.{measure}-{way}")
    ratios = list(map(_ratio, change["by_policy"]))
    shares = [ratio - 1 if way == "up" else 1 - ratio for ratio in ratios]
    key, numbers, shown = (
        ("times", ratios, prose.mean) if max(ratios) >= _TIMES_FROM else (way, shares, _percent)
    )
    size = prose.span(numbers, shown)
    if min(shares) < _LEAST_SHOWN:
        size = say("effects.up-to", most=shown(max(numbers)))
    return say(f"effects.{measure}-{key}", ratio=size)


def _percent(share: float) -> str:
    """Never "100% fewer"."""
    return f"{min(share, 0.99):.0%}"


def _ends(change: Entry) -> list[Entry]:
    """The policy under which the measure goes furthest, and the one furthest from that."""

    def size(each: Entry) -> float:
        return _ratio(each) - 1 if _is_length(change["measure"]) else float(each["b"] - each["a"])

    most = max(change["by_policy"], key=lambda each: abs(each["direction"] * size(each)))
    others = [each for each in change["by_policy"] if each is not most]
    return [most, *sorted(others, key=lambda each: size(each) * most["direction"])[:1]]


def _figure(measure: str, entry: Entry) -> Text:
    a, b = prose.told_apart(entry["a"], entry["b"], are_shares=not _is_length(measure))
    way = {1: "up", -1: "down", 0: "level"}[entry["direction"]]
    who, after = players_of(entry["policy"], measure), say(f"effects.{measure}-unit", value=b)
    return say(f"effects.{way}", who=who, a=a, b=after)
