"""The tables of docs/rules.md follow spec/. To rewrite them, run this file as a script."""

import re
from pathlib import Path

from zadan.catalog import QUESTIONS
from zadan.game.profile import HOUSE_RULES, changed_readings
from zadan.game.profile_file import NAMED, load_profile, parse_profile

PAGE = Path(__file__).parents[1] / "docs" / "rules.md"


def question_rows() -> list[str]:
    rows = ["| Question | Lines | Readings | Moot under |", "|---|---|---|---|"]
    for question in QUESTIONS.values():
        lines = ", ".join(map(str, question.lines))
        readings = "<br>".join(f"`{each.id}`: {each.label.en}" for each in question.readings)
        moot = "<br>".join(f"`{each.question}={each.reading}`" for each in question.moot)
        rows.append(f"| `{question.id}`<br>{question.title.en} | {lines} | {readings} | {moot} |")
    return rows


def profile_rows() -> list[str]:
    rows = ["| Profile | Differs from the first readings in |", "|---|---|"]
    for name in NAMED:
        changes = [
            f"`{key}={value}`" for key, value in changed_readings(load_profile(name)).items()
        ]
        rows.append(f"| `{name}` | {', '.join(changes) or 'nothing'} |")
    return rows


def house_rows() -> list[str]:
    rows = ["| House rule | Typed in Chinese | From | To | In the box |", "|---|---|--:|--:|--:|"]
    for rule in HOUSE_RULES.values():
        zh, least, most, unset, _ = rule.setting
        box = sum(unset) if rule.counts_cards else "by the players" if unset < least else unset
        rows.append(f"| `{rule.id}` | `{zh}` | {least} | {most:,} | {box} |")
    return rows


def refreshed(page: str) -> str:
    tables = {"questions": question_rows(), "profiles": profile_rows(), "house": house_rows()}
    for name, rows in tables.items():
        start = f"<!-- {name}: generated -->"
        before, rest = page.split(start)
        page = "\n".join([before + start, *rows, rest[rest.index("<!-- end -->") :]])
    return page


def test_the_tables_are_current() -> None:
    page = PAGE.read_text(encoding="utf-8")
    assert page == refreshed(page), "run: python tests/test_rules_page.py"


def test_the_example_profile_loads() -> None:
    (example,) = re.findall(r"```toml\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    profile = parse_profile(example.splitlines(), PAGE.name)
    assert (profile.target, changed_readings(profile)) == (3, {"tie": "shared-win"})


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
