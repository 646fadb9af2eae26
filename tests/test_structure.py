"""What the architecture promises, and no import rule can say."""

import ast
from pathlib import Path

from zadan.catalog import QUESTIONS

PACKAGE = Path(__file__).parents[1] / "model" / "zadan"
SOURCES = {
    path.relative_to(PACKAGE): ast.parse(path.read_text(encoding="utf-8"))
    for path in PACKAGE.rglob("*.py")
}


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
