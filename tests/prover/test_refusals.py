"""Python that the executor does not model. Each function marks the line to be blamed."""

import inspect

import pytest

from zadan.errors import InputError
from zadan.rules.state import State
from zadan.symbolic.executor import Executor
from zadan.symbolic.memory import Struct, filled
from zadan.symbolic.terms import variable


def loops(game):
    while game.hammer:  # here
        pass


def breaks(game):
    for _ in range(2):
        break  # here


def loops_over_a_varying_range(game):
    for _ in range(game.hammer):  # here
        pass


def comprehends(game):
    return [2 * score for score in game.scores]  # here


def calls_a_builtin(game):
    return abs(game.hammer)  # here


def calls_a_method(game):
    game.scores.append(1)  # here


def multiplies(game):
    return game.hammer * game.turn  # here


def divides(game):
    return game.hammer / 2  # here


def uses_a_float(game):
    return game.hammer < 1.5  # here


def slices(game):
    return game.scores[1:]  # here


def aliases(game):
    game.pile = game.used  # here


def stores_a_number_in_a_flag(game):
    game.overtime = 2  # here


def reads_citations(game):
    return game.cited[0]  # here


def may_leave_a_name_unset(game):
    if game.overtime:
        State = 1
    return State  # here


def may_return_nothing(game):  # here
    if game.overtime:
        return 1


def recurses(game):
    return recurses(game)  # here


def recurses_last(game):  # here
    recurses_last(game)


def names_an_argument(game):
    loops(game=game)  # here


def misspells(game):
    return game.hamer  # here


def branches_on_an_array(game):
    if game.scores:  # here
        pass


@pytest.mark.parametrize(
    "function",
    [
        function
        for function in list(globals().values())
        if inspect.isfunction(function) and "  # here\n" in inspect.getsource(function)
    ],
)
def test_what_is_not_modelled_is_refused_with_its_line(function):
    record = Struct("game", State, writable=True)
    with pytest.raises(InputError, match="does not model") as refused:
        Executor(filled(record, 2, variable)).run(function, record)
    lines, first = inspect.getsourcelines(function)
    assert refused.value.file == __file__
    assert lines[refused.value.line - first].endswith("# here\n")
