"""The phase diagram that a search found, as SVG or Mermaid.

The five phases have fixed places. The search decides which arrows are drawn, and what they say.
"""

from collections.abc import Iterable, Iterator
from math import atan2, degrees
from typing import NamedTuple

from zadan.catalog import Text
from zadan.graphs.results import Arrow

Point = tuple[int, int]

_TITLE = Text("The phases of a game, and the moves between them", "游戏的各个阶段及其间的行动")
_NEVER = Text("never reached", "不会出现")
_PHASES = {
    "deal": Text("Deal", "发牌"),
    "propose": Text("Propose", "提议"),
    "respond": Text("Respond", "表态"),
    "over": Text("Game over", "游戏结束"),
    "stuck": Text("Stuck", "卡住"),
}
_MOVES = {
    "deal": Text("deal", "发牌"),
    "propose": Text("propose", "提议"),
    "agree": Text("agree", "同意"),
    "swap": Text("swap", "换蛋"),
    "right guess": Text("right guess", "猜对"),
    "wrong guess": Text("wrong guess", "猜错"),
}


class _Route(NamedTuple):
    corners: tuple[Point, ...]
    label: Point  # the middle of the label's lines
    anchor: str


_WIDTH, _HEIGHT, _LINE_HEIGHT = 460, 460, 20
_CENTRES = {
    "deal": (230, 55),
    "propose": (230, 155),
    "respond": (230, 255),
    "over": (130, 410),
    "stuck": (330, 410),
}
_ROUTES = {
    ("deal", "propose"): _Route(((230, 75), (230, 135)), (238, 105), "start"),
    ("deal", "stuck"): _Route(((290, 55), (445, 55), (445, 410), (390, 410)), (368, 42), "middle"),
    ("propose", "respond"): _Route(((215, 175), (215, 235)), (207, 205), "end"),
    ("respond", "propose"): _Route(((245, 235), (245, 175)), (253, 205), "start"),
    ("respond", "deal"): _Route(((170, 255), (115, 255), (115, 55), (170, 55)), (107, 155), "end"),
    ("respond", "respond"): _Route(
        ((290, 245), (325, 245), (325, 265), (290, 265)), (333, 255), "start"
    ),
    ("respond", "over"): _Route(
        ((205, 275), (205, 305), (130, 305), (130, 390)), (122, 345), "end"
    ),
    ("respond", "stuck"): _Route(
        ((255, 275), (255, 305), (330, 305), (330, 390)), (338, 345), "start"
    ),
}
_START = ((230, 5), (230, 35))


def phase_svg(arrows: Iterable[Arrow], language: str = "en", *, complete: bool = True) -> str:
    """For a page or a file. After a `complete` search, a phase with no arrow is never reached."""
    labels = _labels(arrows, language)
    reached = {"deal", *(target for _, target in labels)}
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img"'
        ' font-family="system-ui, sans-serif" font-size="17" fill="currentColor">',
        f"<title>{_TITLE[language]}</title>",
        *_line(_START),
    ]
    for (source, target), moves in labels.items():
        # Rules that have been edited may go where these never do.
        straight = _Route((_CENTRES[source], _CENTRES[target]), _CENTRES[source], "middle")
        route = _ROUTES.get((source, target), straight)
        parts += [*_line(route.corners), *_text(moves, route.label, route.anchor)]
    for phase, (x, y) in _CENTRES.items():
        parts += _box(_PHASES[phase][language], (x, y), faint=phase not in reached)
        if complete and phase not in reached:
            parts += _text([_NEVER[language]], (x, y + 34), "middle", ' opacity="0.65"')
    return "\n".join([*parts, "</svg>\n"])


def phase_mermaid(arrows: Iterable[Arrow], language: str = "en") -> str:
    labels = _labels(arrows, language)
    phases = dict.fromkeys(["deal", *(target for _, target in labels)])
    separator = Text(", ", "、")[language]
    lines = [
        *(f'state "{_PHASES[phase][language]}" as {phase}' for phase in phases),
        "[*] --> deal",
        *(f"{a} --> {b}: {separator.join(moves)}" for (a, b), moves in labels.items()),
    ]
    return "stateDiagram-v2\n" + "".join(f"    {line}\n" for line in lines)


def _labels(arrows: Iterable[Arrow], language: str) -> dict[tuple[str, str], list[str]]:
    labels: dict[tuple[str, str], list[str]] = {}
    for arrow in arrows:
        labels.setdefault((arrow.source, arrow.target), []).append(_MOVES[arrow.move][language])
    return labels


def _line(corners: tuple[Point, ...]) -> list[str]:
    """The head is a shape of its own: a marker needs an id, which could clash within a page."""
    (from_x, from_y), (x, y) = corners[-2:]
    turn = round(degrees(atan2(y - from_y, x - from_x)))
    points = " ".join(f"{x},{y}" for x, y in corners)
    return [
        f'<polyline points="{points}" fill="none" stroke="currentColor" stroke-width="1.3"/>',
        f'<path d="M0,0 L-10,-4.5 V4.5 Z" transform="translate({x} {y}) rotate({turn})"/>',
    ]


def _text(lines: list[str], middle: Point, anchor: str, style: str = "") -> Iterator[str]:
    x, y = middle
    baseline = y + 5 - (len(lines) - 1) * _LINE_HEIGHT // 2
    for row, line in enumerate(lines):
        place = f'x="{x}" y="{baseline + row * _LINE_HEIGHT}" text-anchor="{anchor}"'
        yield f"<text {place}{style}>{line}</text>"


def _box(name: str, centre: Point, *, faint: bool) -> list[str]:
    x, y = centre
    fill = 'fill="none" stroke-dasharray="4 4"' if faint else 'fill-opacity="0.07"'
    opacity = ' opacity="0.65"' if faint else ""
    return [
        f'<rect x="{x - 60}" y="{y - 20}" width="120" height="40" rx="10"'
        f' stroke="currentColor" stroke-width="1.3" {fill}{opacity}/>',
        *_text([name], centre, "middle", f' font-size="18" font-weight="600"{opacity}'),
    ]
