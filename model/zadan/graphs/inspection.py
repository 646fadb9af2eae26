"""What a full search asks of each state and each step, in compiled code. Sets are bit masks."""

import dis
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from zadan.claims.claim import Condition
from zadan.claims.history import forget_round, has_ended, is_right_guess, observe
from zadan.claims.reachability import OUTCOMES
from zadan.claims.registry import CLAIMS
from zadan.compiled.jit import admit, jitable
from zadan.graphs.labels import CHANGES_SCORE, RIGHT_GUESS
from zadan.rules.pieces import DEALING
from zadan.rules.state import Rules, State

admit("zadan.claims", inline=True)  # so that claims share what they work out


def _joined(parameters: str, groups: Iterable[Iterable[Condition]]) -> Callable[..., int]:
    """One function, as Numba cannot loop over them: which `asked` groups have a false part."""
    names: dict[str, Any] = {"__name__": __name__}
    lines = [f"def joined({parameters}, asked):", " false = 0"]
    for bit, parts in enumerate(groups):
        for part in parts:
            name = f"part_{len(names)}"
            names[name] = part
            lines.append(
                f" if asked & {1 << bit} and not {name}({parameters}): false |= {1 << bit}"
            )
    exec("\n".join([*lines, " return false"]), names)
    return jitable(names["joined"])  # type: ignore[no-any-return]


def _state_parts(read_the_history: bool) -> Iterator[list[Condition]]:
    def reads_it(part: Condition) -> bool:
        name = part.__code__.co_varnames[2]
        return any(name in str(each.argval) for each in dis.get_instructions(part))

    return ([x for x in claim.always if reads_it(x) == read_the_history] for claim in CLAIMS)


_broken_by_state = _joined("game, rules, history", _state_parts(read_the_history=False))
_broken_with_history = _joined("game, rules, history", _state_parts(read_the_history=True))
_broken_by_step = _joined("old, step, new, rules, history", (claim.each_step for claim in CLAIMS))
other_outcomes = _joined("game, rules, history", ([outcome] for outcome in OUTCOMES.values()))


def is_between_rounds(game: State) -> bool:
    """The history of the last round is then forgotten, as the next deal would wipe it anyway."""
    return game.phase == DEALING or has_ended(game)


jitable(is_between_rounds)  # not as a decorator, which the symbolic executor refuses


@jitable
def flags_of(before: State, step: Any, after: State, rules: Rules) -> int:
    flags = RIGHT_GUESS if is_right_guess(before, step) else 0
    for seat in range(rules.players):
        if after.scores[seat] != before.scores[seat]:
            flags |= CHANGES_SCORE
    return flags


@jitable
def audit_step(setting: Any, rules: Rules) -> int:
    """The claims that the step breaks. Where it leads is checked once, later, if it can be."""
    before, step, after = setting.before.game, setting.step, setting.after.game
    history = setting.after.history
    observe(before, step, after, rules, history)
    broken = _broken_by_step(before, step, after, rules, history, setting.claims)
    if setting.checks_arrivals or is_between_rounds(after):
        broken |= _broken_with_history(after, rules, history, setting.claims)
    if setting.checks_arrivals:
        broken |= _broken_by_state(after, rules, history, setting.claims)
    return broken


@jitable
def broken_in(node: Any, rules: Rules, asked: int) -> int:
    """The claims that are false in a stored state, as far as it still shows."""
    broken = _broken_by_state(node.game, rules, node.history, asked)
    if not is_between_rounds(node.game):
        broken |= _broken_with_history(node.game, rules, node.history, asked)
    return broken


@jitable
def forget_last_round(node: Any, rules: Rules) -> None:
    if is_between_rounds(node.game):
        forget_round(node.history, rules)
