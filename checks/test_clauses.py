"""The rulebook, the clauses and the rules cover one another."""

import ast
from pathlib import Path

import zadan.rules
from zadan import catalog
from zadan.catalog import CLAUSES, QUESTIONS
from zadan.game import words
from zadan.rules import clause, pieces


def names_used_from(module):
    """Each NAME of a `module.NAME` in the rules' code."""
    return {
        node.attr
        for path in Path(zadan.rules.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == module
    }


def test_every_line_of_the_rulebook_is_accounted_for():
    data = catalog.load("clauses")
    with_rules = {line for entry in data["clause"] + data["outside"] for line in entry["lines"]}
    without = set(data["rulebook"]["no_rule"])
    assert with_rules | without == set(range(1, data["rulebook"]["line_count"] + 1))
    assert not with_rules & without


def test_every_clause_has_a_rule():
    named = {getattr(clause, name) for name in names_used_from("clause")} - {clause.NONE}
    assert {catalog.CLAUSE_IDS[number] for number in named} == set(CLAUSES)


def test_every_question_settles_a_clause_and_is_read_by_a_rule():
    read = names_used_from("rules")
    for question in QUESTIONS.values():
        assert question.clause in CLAUSES
        assert question.field in read


def test_each_card_move_and_phase_has_the_name_of_its_number():
    assert len(words.CARDS) == len(words.CARDS_ZH) == len(pieces.STANDARD_DECK) == pieces.KINDS
    for names in (words.CARDS, words.MOVES):
        assert [getattr(pieces, name.upper()) for name in names] == list(range(len(names)))
    assert len(words.MOVES) == len(words.MOVES_ZH) == pieces.DRAW
    phases = [pieces.DEALING, pieces.PROPOSING, pieces.RESPONDING, pieces.OVER, pieces.STUCK]
    assert [words.PHASES[each] for each in phases] == [
        "deal",
        "propose",
        "respond",
        "over",
        "stuck",
    ]
    assert len(words.PHASES) == pieces.DRAWING
