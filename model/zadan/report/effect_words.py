"""What a change of rules does to play, in a designer's words: for the pages and the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from math import isclose
from typing import Any, NamedTuple

from zadan.catalog import Text, load
from zadan.report import prose
from zadan.report.prose import listed, say

MeasureEntry = Mapping[str, Any]  # one of a comparison's `changes` or `effects`, or a part of one

_TIMES_FROM = 1.5  # "1.5 times as long", but "40% longer"
_ALIKE = 0.15  # ratios this close tell the reader the same thing


class Effect(NamedTuple):
    gist: Text  # "Games take 2.4 times as long"
    figures: list[Text]  # a sentence for each policy
    disagreement: Text | None


class MeasureRow(NamedTuple):
    who: Text
    cells: list[tuple[str, str, Text]]  # by table size: before, after, the difference's interval


def effects_of(changes: Sequence[MeasureEntry]) -> list[Effect]:
    """From the `changes` of a comparison, in their order."""
    stuck = [say("effects.stuck-games-count") for each in changes if each["measure"] == "stuck"]
    effects = []
    for place, change in enumerate(changes):
        details = [_figure(change["measure"], each) for each in change["by_policy"]]
        details += stuck if _is_count(change["measure"]) else []
        if not _repeats(change, changes[:place]):
            effects.append(Effect(_gist(change), details, _disagreement(change)))
    return effects


def effects_in_words(changes: Sequence[MeasureEntry]) -> list[Text]:
    """A short paragraph for each."""
    paragraphs = []
    for gist, details, disagreement in effects_of(changes):
        sentences = listed(filter(None, [disagreement, *details]), "space", "space")
        paragraphs.append(say("effects.sentence", gist=gist, figures=sentences))
    return paragraphs


def measure_tables(effects: Sequence[MeasureEntry]) -> Iterator[tuple[Text, list[MeasureRow]]]:
    """Each measure that is not 0 throughout, with a row for each policy."""
    grouped: dict[str, dict[str, list[MeasureEntry]]] = {}
    for each in effects:
        grouped.setdefault(each["measure"], {}).setdefault(each["policy"], []).append(each)
    for measure, policies in grouped.items():
        if any(each["a"] or each["b"] for cells in policies.values() for each in cells):
            rows = [
                MeasureRow(_who(measure, policy), [_cell(each) for each in cells])
                for policy, cells in policies.items()
            ]
            yield say(f"effects.{measure}"), rows


def _cell(entry: MeasureEntry) -> tuple[str, str, Text]:
    is_count = _is_count(entry["measure"])
    shown = prose.mean if is_count else prose.percent
    low, high = (end * (1 if is_count else 100) for end in entry["interval"])
    return shown(entry["a"]), shown(entry["b"]), prose.signed_range(low, high)


def _is_count(measure: str) -> bool:
    """Or else a share."""
    return f"{measure}-times" in load("report/effects")


def _who(measure: str, policy: str) -> Text:
    return say(f"effects.{'one' if measure == 'skill_edge' else 'all'}-{policy}")


def _ratios(change: MeasureEntry) -> list[float]:
    """Of a count. A game that is stuck from the start is taken to last as long as one deal."""
    moved = (each for each in change["by_policy"] if each["direction"])
    return [max(each["b"], 1) / max(each["a"], 1) for each in moved]


def _way(change: MeasureEntry) -> str:
    directions = {each["direction"] for each in change["by_policy"]}
    return "either" if {1, -1} <= directions else "up" if 1 in directions else "down"


def _disagreement(change: MeasureEntry) -> Text | None:
    key = "effects.disagree-on-way" if _way(change) == "either" else "effects.disagree-on-size"
    return say(key) if change["disagree"] else None


def _gist(change: MeasureEntry) -> Text:
    measure, way, ratios = change["measure"], _way(change), _ratios(change)
    if way == "either" or not _is_count(measure):
        return say(f"effects.{measure}-{way}")
    if max(ratios) >= _TIMES_FROM:
        return say(f"effects.{measure}-times", ratio=prose.span(ratios, prose.mean))
    percents = [abs(ratio - 1) * 100 for ratio in ratios]
    return say(f"effects.{measure}-{way}", ratio=prose.span(percents, prose.rounded))


def _figure(measure: str, entry: MeasureEntry) -> Text:
    who = _who(measure, entry["policy"])
    if not entry["direction"]:
        return say("effects.level", who=who)
    a, b = prose.told_apart(entry["a"], entry["b"], are_shares=not _is_count(measure))
    way = "up" if entry["direction"] > 0 else "down"
    return say(f"effects.{way}", who=who, a=a, b=say(f"effects.{measure}-unit", value=b))


def _repeats(change: MeasureEntry, earlier: Sequence[MeasureEntry]) -> bool:
    """Whether this is the length of games again, counted another way."""
    lengths = [_ratios(each) for each in (*earlier, change) if _is_count(each["measure"])]
    if not _is_count(change["measure"]) or len(lengths) < 2 or len(lengths[0]) != len(lengths[1]):
        return False
    return all(isclose(a, b, rel_tol=_ALIKE) for a, b in zip(*lengths, strict=True))
