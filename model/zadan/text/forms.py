"""Matching a row of words against forms such as `who GUESS CARD (RIGHT | WRONG)?`.

A word may be of several kinds at once: `unlucky` is a card and a field, and a player may be called
Duck. So the matcher follows every way through a form at the same time, with no backtracking. Of
those that reach the same word it keeps the one that passed over the fewest, or else the first.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

BREAK, FILLER = "BREAK", "FILLER"  # kinds of word that may be passed over

Kinds = frozenset[str]
Path = tuple[tuple[str, int], ...]  # each word that was taken: as which kind, and its place
_Paths = dict[int, Path]  # by the place of the next word


class _Rule(NamedTuple):
    """`operator` is "word", "form", "then", "|", "?", "*" or "+"."""

    operator: str
    operands: tuple["_Rule", ...] = ()
    name: str = ""


class Match(NamedTuple):
    form: str
    path: Path


class NoMatch(NamedTuple):
    place: int  # of the first word that no form could take
    expected: tuple[str, ...]  # the kinds of word that could have stood there


class Grammar:
    def __init__(self, forms: Mapping[str, str], parts: Mapping[str, str]) -> None:
        self._parts = parts
        self.literals: set[str] = set()  # each is a kind of its own
        any_form = _Rule(
            "|", tuple(_Rule("form", (self._rule(text),), name) for name, text in forms.items())
        )
        another = _Rule("then", (_Rule("word", name=BREAK), any_form))
        self._line = _Rule("then", (any_form, _Rule("*", (another,))))

    def match(self, words: Sequence[Kinds]) -> list[Match] | NoMatch:
        """The statements that take up all the words, or else how far any came."""
        matcher = _Matcher(words)
        paths = matcher.follow(self._line, {0: ()})
        whole = [path for end, path in paths.items() if all(map(_may_pass_over, words[end:]))]
        if whole:
            return _statements(max(whole, key=_words_taken))
        return NoMatch(matcher.furthest, tuple(matcher.expected))

    def _rule(self, text: str) -> _Rule:
        return self._choice(re.findall(r"'[^']+'|\w+|\S", text)[::-1])

    def _choice(self, symbols: list[str]) -> _Rule:
        """Takes symbols off the end of the list, up to the bracket that closes this choice."""
        options: list[list[_Rule]] = [[]]
        while symbols and (symbol := symbols.pop()) != ")":
            if symbol == "|":
                options.append([])
            elif symbol in ("?", "*", "+"):
                options[-1].append(_Rule(symbol, (options[-1].pop(),)))
            elif symbol == "(":
                options[-1].append(self._choice(symbols))
            elif symbol in self._parts:
                options[-1].append(self._rule(self._parts[symbol]))
            else:
                self.literals.update(re.findall(r"'(.+)'", symbol))
                options[-1].append(_Rule("word", name=symbol.strip("'")))
        return _Rule("|", tuple(_Rule("then", tuple(option)) for option in options))


class _Matcher:
    def __init__(self, words: Sequence[Kinds]) -> None:
        self.words = words
        self.furthest = 0
        self.expected: dict[str, None] = {}  # a set that keeps its order

    def follow(self, rule: _Rule, paths: _Paths) -> _Paths:
        """The paths, each continued through the rule in every way that it can be."""
        if not paths:
            return paths
        match rule.operator:
            case "word":
                return self._take(rule.name, paths)
            case "form":
                opened = {place: (*path, (rule.name, -1)) for place, path in paths.items()}
                return self.follow(rule.operands[0], opened)
            case "then":
                for operand in rule.operands:
                    paths = self.follow(operand, paths)
                return paths
            case "|":
                return _joined(*(self.follow(operand, paths) for operand in rule.operands))
            case "?":
                return _joined(self.follow(rule.operands[0], paths), paths)
        reached = paths.copy() if rule.operator == "*" else {}
        while paths := self.follow(rule.operands[0], paths):
            paths = _better(paths, reached)
            reached |= paths
        return reached

    def _take(self, kind: str, paths: _Paths) -> _Paths:
        taken: _Paths = {}
        for start, path in paths.items():
            for place, kinds in enumerate([*self.words[start:], frozenset()], start):
                if kind in kinds:
                    taken |= _better({place + 1: (*path, (kind, place))}, taken)
                    break
                if not _may_pass_over(kinds):
                    self._note_expected(kind, place)
                    break
        return taken

    def _note_expected(self, kind: str, place: int) -> None:
        if place > self.furthest:
            self.furthest, self.expected = place, {}
        if place == self.furthest:
            self.expected[kind] = None


def _may_pass_over(kinds: Kinds) -> bool:
    return BREAK in kinds or FILLER in kinds


def _words_taken(path: Path) -> int:
    return sum(place >= 0 and kind != BREAK for kind, place in path)


def _better(paths: _Paths, than: _Paths) -> _Paths:
    return {
        place: path
        for place, path in paths.items()
        if place not in than or _words_taken(path) > _words_taken(than[place])
    }


def _joined(*choices: _Paths) -> _Paths:
    joined: _Paths = {}
    for paths in filter(None, choices):
        joined |= _better(paths, joined)
    return joined


def _statements(path: Path) -> list[Match]:
    """In a path, a form's name with no place opens each statement."""
    starts = [index for index, (_, place) in enumerate(path) if place < 0]
    return [
        Match(path[start][0], tuple(step for step in path[start + 1 : end] if step[0] != BREAK))
        for start, end in zip(starts, [*starts[1:], len(path)], strict=True)
    ]
