"""Accounting for every key of a record's line, whichever reader made it.

A key is one of the format's; or is one of them in another place, and is moved to its own; or is the
writer's, and is named as skipped. A key of the writer's that could be a claim or a rule, by its
spelling or by its value, is refused. What comes out has numbers for names, and is all that the
judge ever sees.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from zadan import catalog
from zadan.catalog import QUESTIONS
from zadan.errors import InputError
from zadan.game.lines import Line
from zadan.game.profile import HOUSE_RULES
from zadan.game.titles import RULE_TERMS, words_of
from zadan.game.words import MOVE_WORDS
from zadan.output import MARK_KEY
from zadan.records.account import SEAT_FIELDS
from zadan.records.compare import FIELDS
from zadan.records.parse import OUTCOMES, read_draws, read_names, seat_of, tidy
from zadan.records.source import UNNOTED, GameLabel
from zadan.text.spelling import Unclear, closest, fold, hint, quote

# The format's keys, each with the types of value that would make a near miss of it a misspelling.
_Types = tuple[type, ...]
_SETTINGS: dict[str, _Types] = {
    "players": (int, list),
    "names": (list,),
    "first": (int, str),
    "profile": (str,),
    "readings": (dict,),
    "house": (dict,),
}
_OF_A_MOVE: dict[str, _Types] = {
    "seat": (int, str),
    "egg": (str,),
    "draws": (list, dict),
    "wore": (),
    **dict.fromkeys((*OUTCOMES, "correct"), (bool, str)),
    "all": (),
}
_OF_A_STATE: dict[str, _Types] = {
    **dict.fromkeys(FIELDS, (list, dict)),
    **dict.fromkeys(("hammer", "turn", "unlucky"), (int, str)),
    **dict.fromkeys(("phase", "proposal"), (str,)),
    "state": (dict,),
}
_RULES = {
    spelling: (table, id)
    for table, ids in (("readings", QUESTIONS), ("house", HOUSE_RULES))
    for id in ids
    for spelling in (id, id.replace("-", "_"))
}
_MARKS = (*MARK_KEY, "needs_whole_run")  # that zadan puts on what it writes
_KEYS = {
    "header": {"zadan", "game", "state", "scores", "clauses", *_MARKS, *_SETTINGS},
    "move": {"move", "game", "state", *_OF_A_MOVE},
    "claim": {"game", "state"},
}
_NAMES_A_RESULT = re.compile("score|winner")
_NO_CLAIM = {"refused": (False, ""), "state": ("ok", "accepted")}  # they say what any move says
# Keys that make a value of the writer's own one about the game. Any program may have a `phase`.
_TELLING = {*FIELDS, *_RULES, "winner", "readings", "house", "draws"}
_TELLING -= {"phase", "turn", "out", "seen"}
_MAY_BE_NULL = ("turn", "proposal", "unlucky")
_ONLY_IN = {
    "egg": ("propose", "guess"),
    "correct": ("guess",),
    "wore": ("swap", "guess"),
    "all": ("agree",),
}
_MOVE_MARKS = (*OUTCOMES, "correct", "wore", "all")
_NO_LINE = (
    'a line needs either "zadan", as in {"zadan": 1, "players": 3}, or "move", as in'
    ' {"move": "agree", "seat": 1}, or "state", as in {"state": {"scores": [1, 0, 1]}}'
)
_MOST_COMPARED = 100  # keys of a line, or items of a list: comparing spellings is slow


class _Layout(NamedTuple):
    """What a line's keys say, before any value is looked at."""

    kind: str  # "header", "move" or "claim"
    misplaced: list[str]
    own: list[tuple[str, str | None]]  # each with the format's key that it resembles
    has_marks: bool  # that say more of a move than what it was


def is_tidy(line: Any) -> bool:
    return type(line) is dict and _are_folded(tuple(line))


@lru_cache(256)
def _are_folded(keys: tuple[Any, ...]) -> bool:
    return all(type(key) is str and key == fold(key) for key in keys)


def checked(line: Line, game: GameLabel, skip: Callable[[str], None]) -> Line:
    """The line, which must be tidy, as the judge takes it. A header gives `game` its names."""
    kind, misplaced, own, has_marks = _layout(tuple(line))
    for key, resembled in own:
        if resembled or type(line[key]) is not int:
            _check_own_key(line, key, resembled)
        skip(key)
    if kind == "claim" and line.keys().isdisjoint(_OF_A_STATE):
        raise InputError(_NO_LINE)
    if misplaced:
        line = _with_keys_moved(line, misplaced)
    if kind == "header":
        line = _checked_header(line, game, skip)
    elif kind == "move":
        line = _checked_move(line, game, skip, has_marks)
    elif not line.get("state"):
        raise InputError(_NO_LINE)
    if line.get("state") is not None:
        line = line | {"state": _checked_state(line, game, skip)}
    return line


@lru_cache(256)
def _layout(keys: tuple[str, ...]) -> _Layout:
    if "zadan" in keys and "move" in keys:
        raise InputError('a line has "zadan" if it is a header, or else "move", but not both')
    kind = "header" if "zadan" in keys else "move" if "move" in keys else "claim"
    others = [key for key in keys if key not in _KEYS[kind]]
    elsewhere = {*FIELDS, *_RULES, *_SETTINGS, *_OF_A_MOVE}
    known = _KEYS[kind] | {*FIELDS, *(_RULES if kind == "header" else ())}
    lacking = known - {"game", "clauses", *_MARKS, *keys}
    has_marks = not set(keys).isdisjoint(_MOVE_MARKS)
    own = [
        (key, _resembled(key, lacking) if index < _MOST_COMPARED else None)
        for index, key in enumerate(others)
        if key not in elsewhere
    ]
    return _Layout(kind, [key for key in others if key in elsewhere], own, has_marks)


def _resembled(key: str, known: set[str]) -> str | None:
    return _meant_by(key) or closest(key, known, cutoff=0.75)


@lru_cache(256)
def _meant_by(key: str) -> str | None:
    """The format's key of which this is another name."""
    if found := _NAMES_A_RESULT.search(key):
        return found[0] + "s"
    names = catalog.load("notation")["keys"]
    return next((meant for meant, entry in names.items() if key in words_of(entry)), None)


def _check_own_key(line: Line, key: str, resembled: str | None) -> None:
    value = line[key]
    if value is None or value in _NO_CLAIM.get(resembled or "", ()):
        return
    if resembled and (_meant_by(key) or _would_fit(resembled, value)):
        raise InputError(
            f'the key {quote(key)} would not be read: did you mean "{resembled}"?'
            " If it is your own, rename it"
        )
    if (key == "moves" and value and type(value) is list) or _tells_of_play(value):
        raise InputError(
            f"the key {quote(key)} holds moves, results or rules that would not be judged."
            ' Write each move as a line of its own, and each result in a "state"'
        )


def _would_fit(key: str, value: Any) -> bool:
    if key in _RULES:
        table, id = _RULES[key]
        return value in QUESTIONS[id].reading_ids if table == "readings" else type(value) is not str
    if key == "state" and type(value) is dict:
        return any(name in FIELDS or _NAMES_A_RESULT.search(str(name)) for name in value)
    return type(value) in (_SETTINGS | _OF_A_MOVE | _OF_A_STATE).get(key, ())


def _tells_of_play(value: Any, levels: int = 4) -> bool:
    if isinstance(value, str):
        return value in RULE_TERMS
    if isinstance(value, Mapping):
        for key, inner in value.items():
            if key == "move" or (key in _TELLING and (key != "target" or type(inner) is int)):
                return True
        value = list(value.values())
    if not levels or not isinstance(value, list):
        return False
    return any(_tells_of_play(each, levels - 1) for each in islice(value, _MOST_COMPARED))


def _with_keys_moved(written: Line, misplaced: list[str]) -> Line:
    """A state's field beside a move, and a rule at the top of a header, are honoured."""
    line = written.copy()
    for key in misplaced:
        value = line.pop(key)
        if key in FIELDS:
            table, name = "state", key
        elif key in _RULES and "zadan" in line:
            table, name = _RULES[key]
        elif value is None or value is False or value == []:
            continue
        else:
            place = "a move" if key in _OF_A_MOVE else "the header"
            raise InputError(f"the key {quote(key)} belongs to {place}. Move it there")
        inner = line.get(table) or {}
        if value is None and key not in _MAY_BE_NULL:  # a column that is empty on this line
            continue
        if not isinstance(inner, Mapping) or inner.get(name, value) != value:
            raise InputError(f"{quote(key)} is given twice, here and in {quote(table)}. Keep one")
        line[table] = {**inner, name: value}
    return line


def _checked_header(written: Line, game: GameLabel, skip: Callable[[str], None]) -> Line:
    line = written.copy()
    if line.get("names") is not None:
        try:
            game.names = read_names(line["names"], line.get("players"))
        except InputError:
            skip("names")  # Format 1 once ignored the key, so only a line that uses one fails.
    game.players = players if type(players := line.get("players")) is int else 0
    if game.names and type(line.get("first")) is str:
        line["first"] = seat_of(line["first"], game.names)
    if isinstance(line.get("scores"), Mapping):
        line["scores"] = by_seat(line["scores"], game)
    return line


def _checked_move(
    line: Line, game: GameLabel, skip: Callable[[str], None], has_marks: bool
) -> Line:
    written, draws = line["move"], line.get("draws")
    kind = type(written) is str and (MOVE_WORDS.get(written) or MOVE_WORDS.get(fold(written)))
    if kind and (has_marks or ("egg" in line and kind not in _ONLY_IN["egg"])):
        _check_marks(line, kind)
    if kind == "deal":
        if line.get("seat") is not None:
            skip("seat")  # of the dealer, which the rules do not have
        if type(draws) is dict:
            return line | {"draws": dict(enumerate(map(_hand, by_seat(draws, game))))}
    elif type(draws) is dict:
        raise InputError("only a deal can give its draws by name. Write a list")
    elif game.names and type(seat := line.get("seat")) is str:
        return line | {"seat": seat_of(seat, game.names)}
    return line


def _check_marks(line: Line, kind: str) -> None:
    for key, kinds in _ONLY_IN.items():
        if kind not in kinds and line.get(key) not in (None, "") and not line.get("refused"):
            raise InputError(f'"{kind}" has no {quote(key)}. Leave it out')
    given = [
        key for key in _MOVE_MARKS if line.get(key) or (key == "correct" and line.get(key) is False)
    ]
    if given[1:] and given[0] in OUTCOMES:
        raise InputError(f"a move that is {quote(given[0])} cannot have {quote(given[1])} too")


def _hand(written: Any) -> list[str]:
    """A seat draws again only after the unlucky egg."""
    cards = read_draws([written] if isinstance(written, str) else written)
    if not cards or not {"unlucky", UNNOTED}.issuperset(cards[:-1]):
        raise Unclear(
            "in a deal by name each player has one card, or the unlucky egg and then one",
            "按名字发牌时每人一张；摸到倒霉蛋的，再写下一张",
        )
    return ["unlucky"] * (len(cards) - 1) + cards[-1:]


def _checked_state(line: Line, game: GameLabel, skip: Callable[[str], None]) -> Line:
    state: Line = line["state"] if is_tidy(line["state"]) else tidy(line)["state"]
    if not state.keys() <= FIELDS.keys():
        if unknown := next((key for key in state if key not in FIELDS and key != "views"), None):
            raise InputError(f"the state has no field {quote(unknown)}: {hint(unknown, FIELDS)}")
        skip("views")
    for name in ("scores", "eggs", "seen"):
        if type(state.get(name)) is dict:
            state = state | {name: by_seat(state[name], game)}
    if game.names:
        state = state | {name: _seats(state[name], game) for name in SEAT_FIELDS if name in state}
    return state


def _seats(value: Any, game: GameLabel) -> Any:
    if isinstance(value, list):
        return [seat_of(each, game.names) if type(each) is str else each for each in value]
    return seat_of(value, game.names) if type(value) is str else value


def by_seat(table: Mapping[Any, Any], game: GameLabel) -> list[Any]:
    """Values that are given by name or by seat, in the order of the seats."""

    def seat(key: Any) -> Any:
        if type(key) is not str:
            return key
        is_number = key not in game.names and key.isascii() and key.isdecimal() and len(key) < 3
        return int(key) if is_number else seat_of(key, game.names)

    values = {seat(key): value for key, value in table.items()}
    if len(table) != game.players or values.keys() != set(range(game.players)):
        players = ", ".join(game.names) or f"0 to {game.players - 1}"
        raise Unclear(
            f"this needs one value for each of the players: {players}",
            f"每位玩家都要写一次：{players.replace(' to ', '到')}",
        )
    return [values[each] for each in range(game.players)]
