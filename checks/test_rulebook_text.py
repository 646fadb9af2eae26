"""Whatever changes the game changes the printed rules, in both forms and both languages."""

import pytest

from zadan.catalog import CLAUSES, QUESTIONS, load
from zadan.game.profile import HOUSE_RULES, Profile, from_tables
from zadan.game.words import CARDS
from zadan.report.rulebook import LANGUAGES, write_rulebook
from zadan.report.sheet import write_sheet

# The rulebook's appendix lists every reading whatever its rules say, so only the rules count.
FORMS = {
    "rulebook": lambda *choice: tuple(rule.text for rule in write_rulebook(*choice).rules),
    "sheet": lambda *choice: write_sheet(*choice).markdown,
}


def assert_each_has_its_own_text(profiles, what_to_do):
    for form, text_of in FORMS.items():
        for language in LANGUAGES:
            first_with = {}
            for name, profile in profiles.items():
                twin = first_with.setdefault(text_of(profile, language), name)
                assert twin == name, (
                    f"The {form} ({language}) is the same for {twin} and {name}. {what_to_do}"
                )


@pytest.mark.parametrize("question", QUESTIONS)
def test_each_reading_has_its_own_text(question):
    readings = QUESTIONS[question].reading_ids
    profiles = {f"{question}={each}": Profile({question: each}) for each in readings}
    assert_each_has_its_own_text(profiles, "Word it in spec/questions.toml and spec/sheet.toml.")


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_each_value_of_a_house_rule_has_its_own_text(name):
    setting = HOUSE_RULES[name].setting
    if HOUSE_RULES[name].counts_cards:
        # One card of each kind is left out in turn, so the total cannot be what tells them apart.
        box = dict(zip(CARDS, setting.unset, strict=True))
        values = [box | {card: count - 1} for card, count in box.items() if count]
    else:
        values = {*range(setting.least, setting.most)[:5], setting.most}
    profiles = {f"{name}={value}": from_tables({}, {name: value}) for value in values}
    assert_each_has_its_own_text(profiles, "Word it in spec/clauses.toml and spec/sheet.toml.")


def test_the_rulebook_and_the_sheet_have_a_place_for_every_clause():
    sheet = load("sheet")
    items = [sheet, *(item for section in sheet["section"] for item in section["item"])]
    for parts in (load("rulebook")["chapter"], items):
        assert sorted(each for part in parts for each in part.get("clauses", ())) == sorted(CLAUSES)
