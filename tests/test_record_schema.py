"""The schema's `readings` and `house` follow the rules. To rewrite them, run this as a script."""

import json
import re

import pytest
from jsonschema import Draft202012Validator

from zadan import Game, InputError, Profile
from zadan.catalog import QUESTIONS, SPEC
from zadan.game.profile import HOUSE_RULES

SCHEMA = SPEC / "schemas" / "record.schema.json"
NUMBERS = [rule for rule in HOUSE_RULES.values() if not rule.counts_cards]


def values_of(rule):
    if rule.counts_cards:
        return {"$ref": "#/$defs/cards"}
    return {"type": "integer", "minimum": rule.setting.least, "maximum": rule.setting.most}


def refreshed(text):
    tables = {
        "readings": {each.id: {"enum": each.reading_ids} for each in QUESTIONS.values()},
        "house": {rule.id: values_of(rule) for rule in HOUSE_RULES.values()},
    }
    for name, table in tables.items():
        rows = (f'        "{key}": {{ {json.dumps(value)[1:-1]} }}' for key, value in table.items())
        properties = rf'(\n    "{name}": {{\n.*?"properties": {{\n).*?(\n      }},)'
        text, count = re.subn(properties, r"\1" + ",\n".join(rows) + r"\2", text, flags=re.DOTALL)
        assert count == 1
    return text


def test_the_schema_is_current():
    text = SCHEMA.read_text(encoding="utf-8")
    assert text == refreshed(text), "run: python tests/test_record_schema.py"


@pytest.mark.parametrize("rule", NUMBERS, ids=lambda rule: rule.id)
def test_the_schema_and_the_reader_allow_the_same_house_rules(rule):
    schema = Draft202012Validator(json.loads(SCHEMA.read_text(encoding="utf-8")))
    for value in (rule.setting.least, rule.setting.most):
        (header,) = Game(2, Profile(**{rule.attribute: value})).record()
        assert header["house"] == {rule.id: value} and schema.is_valid(header)
    for value in (rule.setting.least - 1, rule.setting.most + 1):
        header["house"][rule.id] = value
        assert not schema.is_valid(header)
        with pytest.raises(InputError, match=rule.id):
            Game.from_record([header])


if __name__ == "__main__":
    SCHEMA.write_text(refreshed(SCHEMA.read_text(encoding="utf-8")), encoding="utf-8")
