"""The page of `zadan sweep --html`, from the document that `--json` prints.

Each measure is drawn against each thing that was varied, as an interaction plot. Every row of the
sweep is a dot with its interval, and a line joins the rows that differ in that one thing alone.
Nothing is averaged. The colours go by whichever other thing moves the measure most.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, pvariance
from typing import Any, NamedTuple

from zadan.catalog import QUESTIONS, Text
from zadan.game.profile import HOUSE_RULES
from zadan.report.prose import card_name, house_rule_name, say
from zadan.report.rendering import render

Document = dict[str, Any]
Row = dict[str, Any]

_WIDTH, _HEIGHT = 280, 160  # of the plot, without its labels
_COLOURS = 6  # in the style sheet
_MOST_LABELS = 10  # under one plot
_LENGTHS = ("minutes", "rounds", "moves")


class _Axis(NamedTuple):
    name: str
    title: Text
    values: Sequence[Any]

    def of(self, row: Row) -> Any:
        return row["varied"][self.name] if self.name in row["varied"] else row[self.name]


class _Dot(NamedTuple):
    x: float
    y: float
    low: float
    high: float
    can_get_stuck: bool
    tip: str


class _Line(NamedTuple):
    colour: int
    dots: list[_Dot]


class _Plot(NamedTuple):
    axis: _Axis
    labels: list[Any]
    coloured_by: _Axis | None
    lines: list[_Line]


class _Measure:
    """One measure over all the rows, with the scale that its plots share."""

    def __init__(self, name: str, rows: Sequence[Row], axes: Sequence[_Axis]) -> None:
        self.name = name
        self.title = say("sweep.minutes" if name == "minutes" else f"effects.{name}")
        self.is_always_zero = not any(self.figure(row)[0] for row in rows)
        self._rows, self._axes = rows, axes
        self._ticks = _ticks([end for row in rows for end in self.figure(row)[1:]])

    def figure(self, row: Row) -> tuple[float, float, float]:
        """The value and its bounds. A share is in percent."""
        if self.name == "minutes":
            return (row["mean_minutes"], *row["intervals"]["mean_minutes"])
        scale, (low, high) = 1 if self.name in _LENGTHS else 100, row["intervals"][self.name]
        return scale * row["measures"][self.name], scale * low, scale * high

    def shown(self, number: float, style: str = ",.1f") -> str:
        return format(number, style) + ("" if self.name in _LENGTHS else "%")

    def ticks(self) -> list[tuple[float, str]]:
        return [(self._height(tick), self.shown(tick, ",g")) for tick in self._ticks]

    def plots(self) -> Iterator[_Plot]:
        for axis in self._axes:
            others = [each for each in self._axes if each != axis]
            few = [each for each in others if len(each.values) <= _COLOURS]
            colours = max(few, key=self._spread, default=None)
            groups = _grouped(self._rows, others)
            lines = []
            for at, rows in enumerate(groups):
                shift = 0.4 * ((at + 0.5) / len(groups) - 0.5)  # so that intervals do not overlap
                colour = colours.values.index(colours.of(rows[0])) if colours else 0
                lines.append(_Line(colour, [self._dot(row, axis, shift) for row in rows]))
            step = math.ceil(len(axis.values) / _MOST_LABELS)
            labels = ["" if at % step else value for at, value in enumerate(axis.values)]
            yield _Plot(axis, labels, colours, lines)

    def _spread(self, axis: _Axis) -> float:
        groups = _grouped(self._rows, [axis])
        return pvariance([fmean(self.figure(row)[0] for row in rows) for rows in groups])

    def _dot(self, row: Row, axis: _Axis, shift: float) -> _Dot:
        figure = self.figure(row)
        settings = ", ".join(f"{each.name}={each.of(row)}" for each in self._axes)
        tip = "{}\n{} ({}–{})".format(settings, *map(self.shown, figure))
        x = (axis.values.index(axis.of(row)) + 0.5 + shift) / len(axis.values) * _WIDTH
        y, low, high = map(self._height, figure)
        return _Dot(round(x, 1), y, low, high, row["can_get_stuck"] is not False, tip)

    def _height(self, number: float) -> float:
        bottom, top = self._ticks[0], self._ticks[-1]
        return round((top - number) / (top - bottom) * _HEIGHT, 1)


def sweep_page(document: Document) -> str:
    rows = document["variants"]
    axes = [_Axis(name, _title(name), values) for name, values in document["vary"].items()]
    axes.append(_Axis("players", say("sweep.players"), document["players"]))
    axes.append(_Axis("policy", say("sweep.policy"), document["policies"]))
    varied = [axis for axis in axes if len(axis.values) > 1] or axes[:1]
    names = dict.fromkeys(("minutes", "skill_edge", *rows[0]["measures"]))
    return render(
        "sweep.html",
        sweep=document,
        axes=varied,
        measures=[_Measure(name, rows, varied) for name in names],
        width=_WIDTH,
        height=_HEIGHT,
    )


def _title(name: str) -> Text:
    if name in QUESTIONS:
        return QUESTIONS[name].title
    rule, _, card = name.partition(".")
    return say("sweep.cards", card=card_name(card)) if card else house_rule_name(HOUSE_RULES[rule])


def _grouped(rows: Iterable[Row], by: Sequence[_Axis]) -> list[list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(axis.of(row) for axis in by)].append(row)
    return list(groups.values())


def _ticks(numbers: Sequence[float]) -> list[float]:
    """Three to six round numbers that span these."""
    low, high = max(min(numbers), 0), max(numbers)
    span = high - low or 1
    power = 10.0 ** math.floor(math.log10(span / 4))
    step = next(power * each for each in (1, 2, 5, 10) if span / (power * each) <= 4)
    first = math.floor(low / step)
    return [round(at * step, 9) for at in range(first, max(math.ceil(high / step), first + 1) + 1)]
