"""What the architecture promises, and no import rule can say."""

import ast
import re
from collections import defaultdict
from pathlib import Path

from zadan.catalog import QUESTIONS

PACKAGE = Path(__file__).parents[1] / "model" / "zadan"
SOURCES = {
    path.relative_to(PACKAGE): ast.parse(path.read_text(encoding="utf-8"))
    for path in PACKAGE.rglob("*.py")
}


def repeated(pairs):
    places = defaultdict(list)
    for name, path in pairs:
        places[name].append(str(path))
    return {name: paths for name, paths in places.items() if len(paths) > 1}


def type_names(tree):
    for node in tree.body:
        match node:
            case ast.Assign(value=ast.Call(func=ast.Name("TypeVar"))):
                pass
            case ast.ClassDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                if re.fullmatch(r"([A-Z][a-z]+)+", name):
                    yield name


def test_a_type_name_means_one_thing():
    names = ((name, path) for path, tree in SOURCES.items() for name in type_names(tree))
    assert repeated(names) == {}


def test_a_file_name_means_one_thing():
    """Each tool has its `results`, and a verb's module is named after it."""
    paths = (path for path in SOURCES if path.parts[0] != "cli")
    names = ((path.stem, path) for path in paths if path.stem not in ("__init__", "results"))
    assert repeated(names) == {}


def branches_on_a_reading(node):
    match node:
        case ast.Attribute(ast.Name("reading"), name):
            return name.isupper()
        case ast.Subscript(ast.Attribute(attr="readings"), ast.Constant(question)):
            return question in QUESTIONS
    return False


def test_only_the_rules_and_claims_branch_on_a_reading():
    folders = {
        path.parts[0]
        for path, tree in SOURCES.items()
        if any(map(branches_on_a_reading, ast.walk(tree)))
    }
    assert folders == {"rules", "claims"}
