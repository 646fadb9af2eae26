"""The names and flags that the manual shows keep working. `surface.txt` pins them.

A signature may gain an optional argument. Any other change to a line breaks users' programs, and
needs an upgrade step in CHANGELOG.md. `python tests/released/test_surface.py` prints today's lines.
"""

import ast
import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import click
import pytest

import zadan
from zadan.cli import VERBS

# What a claim of the user's may name.
CONSTANTS = ("zadan.rules.pieces", "zadan.rules.reading")
# The manual shows all of these by a link to their source.
SHOWN_WHOLE = re.compile(r"zadan\.(rules\.|claims\.(State|Rules|Step|History)\.)")
ROOT = Path(__file__).parents[2]
MANUAL = "".join(page.read_text("utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
CODE_IN_THE_MANUAL = set(
    re.findall(r"[\w-]+", " ".join(re.findall(r"```.*?```|`.*?`", MANUAL, re.S)))
)


def is_shown(line):
    """By the flag, or by the last part of a dotted name."""
    words = line.partition("(")[0].split()
    if words[0] == "zadan":
        return words[2] in CODE_IN_THE_MANUAL
    return words[0].rpartition(".")[2] in CODE_IN_THE_MANUAL or SHOWN_WHOLE.match(line)


def signature(function):
    def plain(parameter):
        is_literal = isinstance(parameter.default, int | float | str | None)
        default = parameter.default if is_literal or parameter.default is parameter.empty else ...
        return parameter.replace(annotation=parameter.empty, default=default)

    parameters = [
        plain(each)
        for each in inspect.signature(function).parameters.values()
        if each.kind != each.KEYWORD_ONLY or each.name in CODE_IN_THE_MANUAL
    ]
    return str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def members(name, cls):
    fields = getattr(cls, "__dataclass_fields__", ())
    if issubclass(cls, Exception):
        yield f"{name} extends {', '.join(base.__name__ for base in cls.__bases__)}"
    elif issubclass(cls, dict):
        fields = cls.__annotations__
    elif cls in (zadan.Game, zadan.Move, zadan.Profile) or cls.__name__ in ("Claim", "Limits"):
        yield name + signature(cls)
    yield from (f"{name}.{field}" for field in fields)
    for key in vars(cls):
        member = getattr(cls, key)
        if not key.startswith("_") and (callable(member) or isinstance(member, property)):
            yield f"{name}.{key}{signature(member) if callable(member) else ''}"


def python_surface():
    packages = [each.name for each in pkgutil.iter_modules(zadan.__path__, "zadan.") if each.ispkg]
    for package in map(import_module, ("zadan", *packages, "zadan.envs.pettingzoo")):
        for export in getattr(package, "__all__", ()):
            name, value = f"{package.__name__}.{export}", getattr(package, export)
            yield from members(name, value) if inspect.isclass(value) else [name + signature(value)]
    for module in CONSTANTS:
        yield from (f"{module}.{name}" for name in vars(import_module(module)) if name.isupper())


def command_surface():
    for verb in VERBS:
        for parameter in import_module(f"zadan.cli.{verb}").command.params:
            if isinstance(parameter, click.Option):
                choices = "|".join(getattr(parameter.type, "choices", ())) or "VALUE"
                for name in (*parameter.opts, *parameter.secondary_opts):
                    yield f"zadan {verb} {name}" + ("" if parameter.is_flag else f" {choices}")


def surface():
    return sorted(filter(is_shown, {*python_surface(), *command_surface()}))


def pinned():
    return set(Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines())


def arguments_of(line):
    """Those that go by place and those that go by name, each with its default if it has one."""
    arguments = ast.parse(f"def f({line.partition('(')[2]}: pass").body[0].args
    by_place = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(by_place) - len(arguments.defaults)) + arguments.defaults
    return [
        [(each.arg, default and ast.unparse(default)) for each, default in zip(*pair, strict=True)]
        for pair in ((by_place, defaults), (arguments.kwonlyargs, arguments.kw_defaults))
    ]


def keeps(new, old):
    if new == old or "(" not in old or new.partition("(")[0] != old.partition("(")[0]:
        return new == old
    (by_place, by_name), (old_by_place, old_by_name) = arguments_of(new), arguments_of(old)
    added = {*by_place, *by_name} - {*old_by_place, *old_by_name}
    is_whole = by_place[: len(old_by_place)] == old_by_place and {*old_by_name} <= {*by_name}
    return is_whole and all(default for _, default in added)


@pytest.mark.parametrize(
    ("new", "is_kept"),
    [
        ("f(a, b=1, c=2, *, d=3, e=4)", True),
        ("f(a, c=2, b=1, *, d=3)", False),
        ("f(a, b=2, *, d=3)", False),
        ("f(a, b=1, *, d=3, e)", False),
        ("f(a, b=1)", False),
    ],
)
def test_a_signature_may_only_gain_optional_arguments(new, is_kept):
    assert keeps(new, "f(a, b=1, *, d=3)") == is_kept


def test_all_that_was_released_is_kept():
    today = surface()
    assert [old for old in sorted(pinned()) if not any(keeps(new, old) for new in today)] == []


def test_all_that_the_manual_shows_is_pinned():
    assert sorted({*surface()} - pinned()) == []


if __name__ == "__main__":
    print(*surface(), sep="\n")
