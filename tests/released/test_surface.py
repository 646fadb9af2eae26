"""The public API and the flags are what surface.txt says.

A line may be added on purpose, and a signature may gain an optional argument. Any other change
breaks users' programs. `python tests/released/test_surface.py` prints today's surface.
"""

import inspect
import pkgutil
from importlib import import_module
from pathlib import Path

import click

import zadan
from zadan.cli import VERBS

# What a claim of the user's may name.
CONSTANTS = ("zadan.rules.pieces", "zadan.rules.reading")


def signature(function):
    def plain(parameter):
        is_literal = isinstance(parameter.default, int | float | str | None)
        default = parameter.default if is_literal or parameter.default is parameter.empty else ...
        return parameter.replace(annotation=parameter.empty, default=default)

    parameters = map(plain, inspect.signature(function).parameters.values())
    return str(inspect.Signature(list(parameters))).replace("Ellipsis", "...")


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
    for package in map(import_module, ("zadan", *packages)):
        for export in getattr(package, "__all__", ()):
            name, value = f"{package.__name__}.{export}", getattr(package, export)
            yield from members(name, value) if inspect.isclass(value) else [name + signature(value)]
    for module in CONSTANTS:
        yield from (f"{module}.{name}" for name in vars(import_module(module)) if name.isupper())


def command_surface():
    for verb in VERBS:
        for parameter in import_module(f"zadan.cli.{verb}").command.params:
            if isinstance(parameter, click.Argument):
                yield f"zadan {verb} {parameter.name.upper()}"
            else:
                choices = "|".join(getattr(parameter.type, "choices", ())) or "VALUE"
                flag = f"zadan {verb} {parameter.opts[0]}"
                yield flag if parameter.is_flag else f"{flag} {choices}"


def surface():
    return sorted({*python_surface(), *command_surface()})


def test_the_surface_is_the_pinned_one():
    pinned = Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines()
    assert surface() == pinned


if __name__ == "__main__":
    print(*surface(), sep="\n")
