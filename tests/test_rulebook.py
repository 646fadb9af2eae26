"""`zadan rulebook`: complete for every profile, and silent about what cannot happen."""

import json
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from subprocess import CompletedProcess

import pytest

from zadan.catalog import CLAUSES, QUESTIONS, load
from zadan.game.profile import HOUSE_RULES, RECOMMENDED, Profile, from_tables
from zadan.game.profile_file import load_profile
from zadan.game.words import CARDS
from zadan.report.rule_text import holds, worded
from zadan.report.rulebook import LANGUAGES, write_rulebook
from zadan.report.sheet import write_sheet

Run = Callable[..., CompletedProcess[str]]

SPEC = load("rulebook")
READINGS = [f"{key}={each}" for key in QUESTIONS for each in QUESTIONS[key].reading_ids]
NUMBERS = {key: rule.setting for key, rule in HOUSE_RULES.items() if not rule.counts_cards}
both_languages = pytest.mark.parametrize("language", LANGUAGES)


def sampled_profiles() -> Iterator[Profile]:
    chance = random.Random(0)
    for _ in range(60):
        readings = {key: chance.choice(each.reading_ids) for key, each in QUESTIONS.items()}
        deck = {card: chance.choice([0, 1, 8]) for card in CARDS} | {"unlucky": chance.randrange(2)}
        house = {key: chance.choice([each.least, each.most]) for key, each in NUMBERS.items()}
        house |= {"deck": deck} if any(deck.values()) else {}
        yield from_tables(readings, {key: house[key] for key in house if chance.random() < 0.7})


def rules_of(profile: Profile, language: str = "en") -> dict[str, str]:
    return {rule.clause.id: rule.text for rule in write_rulebook(profile, language).rules}


def test_the_recommended_rulebook_has_every_clause_once_and_in_order() -> None:
    assert [rule.clause.id for rule in write_rulebook(RECOMMENDED).rules] == list(CLAUSES)


@both_languages
@pytest.mark.parametrize("name", READINGS)
def test_a_reading_is_stated_and_its_rivals_are_not(name: str, language: str) -> None:
    key, chosen = name.split("=")
    profile = Profile({key: chosen})
    rule = rules_of(profile, language)[QUESTIONS[key].clause]
    texts = {each.id: worded(each.text, profile)[language] for each in QUESTIONS[key].readings}
    assert [reading for reading, text in texts.items() if text in rule] == [chosen]


@pytest.mark.parametrize(
    ("question", "cause", "reading"),
    [(key, each.question, each.reading) for key in QUESTIONS for each in QUESTIONS[key].moot],
)
def test_a_moot_question_changes_nothing(question: str, cause: str, reading: str) -> None:
    (markdown,) = {
        write_rulebook(Profile({cause: reading, question: each})).markdown
        for each in QUESTIONS[question].reading_ids
    }
    assert f"`{question}=" not in markdown


@pytest.mark.parametrize(
    ("profile", "words"),
    [
        (RECOMMENDED, "stuck|卡住|house|自定"),
        (Profile({"tie": "shared-win", "guess-finish": "guesser-first"}), "overtime|加赛"),
        (Profile(deck={"duck": 30, "rainbow": 2}), "unlucky|倒霉蛋|stuck|卡住|51"),
        (Profile(target=3), "10 points|8 points|10分|8分"),
    ],
)
@both_languages
def test_what_cannot_happen_is_not_mentioned(profile: Profile, words: str, language: str) -> None:
    texts = *rules_of(profile, language).values(), write_sheet(profile, language).markdown
    assert not re.search(words, " ".join(texts), re.IGNORECASE)


def test_a_deck_of_ordinary_eggs_has_no_rules_for_the_others() -> None:
    left_out = CLAUSES.keys() - rules_of(Profile(deck={"duck": 30})).keys()
    assert left_out == {"guess-rainbow", "smash-rainbow", "smash-rotten", "unlucky-egg"}


def test_the_unlucky_egg_can_be_guessed_even_if_the_deck_has_none() -> None:
    assert "unlucky" in rules_of(Profile({"unlucky-egg": "worn"}, deck={"duck": 30}))["guess"]


@pytest.mark.parametrize(
    ("readings", "enough"),
    [
        ({}, 20),
        ({"proposer-ban": "opener"}, 19),
        ({"swap-limit": "per-table"}, 11),
        ({"reshuffle-cards": "face-down-too"}, 10),
    ],
)
def test_only_a_small_deck_is_said_to_run_dry(readings: dict[str, str], enough: int) -> None:
    assert "stuck" in rules_of(Profile(readings, deck={"duck": enough - 1, "unlucky": 1}))["draw"]
    assert "stuck" not in rules_of(Profile(readings, deck={"duck": enough}))["draw"]


def test_house_rules_replace_the_box() -> None:
    profile = Profile(target=3, deck={"duck": 2, "rotten": 5})
    english, chinese = rules_of(profile), rules_of(profile, "zh")
    assert "7 in all: duck × 2, rotten × 5." in english["deck"]
    assert "共7张：鸭蛋2张、坏蛋5张。" in chinese["deck"]
    assert "a score of 3," in english["target"]
    assert "都是3分" in chinese["target"]


def test_departures_from_the_recommended_readings_are_marked() -> None:
    markdown = write_rulebook(load_profile("as-printed")).markdown
    marked = set(re.findall(r"\(recommended: .*`(.+)=", markdown))
    assert marked == {"payout", "unopposed", "unlucky-egg", "reshuffle-time", "tie"}


@both_languages
def test_the_reward_of_the_box_is_gone_under_another(language: str) -> None:
    book = write_rulebook(Profile({"guess-finish": "guesser-first"}, guess_reward=4), language)
    assert not re.search(r"2 points|2分|\+2", book.markdown)
    assert (
        len(re.findall(r"4 points|4分|\+4", book.markdown)) == 4
    )  # overview, rule, example, table


def test_every_condition_holds_for_some_profiles_and_not_for_others() -> None:
    examples = [example for chapter in SPEC["chapter"] for example in chapter.get("example", ())]
    entries = (*SPEC["overview"], *SPEC["summary"], *examples)
    conditions = {entry["when"] for entry in entries if "when" in entry}
    conditions |= {each for table in SPEC["when"].values() for each in table.values()}
    for name in ("clauses", "questions", "rulebook", "sheet"):
        conditions |= set(re.findall(r"{% (?:el)?if (.*?) %}", str(load(name)).replace("\\", "")))
    lone_cards = [Profile(deck={card: 1}) for card in CARDS]
    changes = [Profile(dict([name.split("=")])) for name in READINGS]
    ends = [from_tables({}, {key: each.least}) for key, each in NUMBERS.items()]
    profiles = [*lone_cards, *changes, *ends, *sampled_profiles()]
    for condition in conditions:
        assert {holds(condition, profile) for profile in profiles} == {True, False}, condition


def test_any_profile_gives_the_same_rules_in_both_languages() -> None:
    for profile in sampled_profiles():
        english, chinese = write_rulebook(profile), write_rulebook(profile, "zh")
        assert [rule.number for rule in english.rules] == [rule.number for rule in chinese.rules]
        assert not re.search(r"[{}]|None|  | [,.]|，。|。。", english.markdown + chinese.markdown)
        assert not re.search("[a-z]", "".join(rule.text for rule in chinese.rules))
        assert all(rule.text.endswith(".") for rule in english.rules)

        english, chinese = (write_sheet(profile, each).markdown for each in LANGUAGES)
        assert english.count("\n") == chinese.count("\n")
        assert not re.search(r"[{}]|None|\S  | [,.]|\.\w|[，。]。|[Ss]eat|号", english + chinese)
        assert not re.search("[a-z]", chinese)


def test_the_command_prints_markdown(zadan: Run) -> None:
    done = zadan("rulebook", "--lang", "zh", "--profile", "as-printed")
    assert done.returncode == 0
    assert done.stdout == write_rulebook(load_profile("as-printed"), "zh").markdown


def test_the_command_writes_a_file_and_json(zadan: Run, tmp_path: Path) -> None:
    out = tmp_path / "new" / "rules.md"
    done = zadan("rulebook", "--reading", "tie=shared-win", "--out", out, "--json")
    document = json.loads(done.stdout)
    assert out.read_text(encoding="utf-8").split("\n", 1)[1] == document["markdown"]
    assert document["profile"] == {"readings": {"tie": "shared-win"}}
    (tie,) = (rule for rule in document["rules"] if rule["clause"] == "tie")
    assert tie["readings"] == {"tie": "shared-win", "uneven-finish": "higher-wins"}


@pytest.mark.parametrize(
    "arguments", [("--lang", "fr"), ("--out", "."), ("--out", "a.html"), ("--sheet", "--out=a.pdf")]
)
def test_bad_usage_prints_no_rulebook(zadan: Run, arguments: tuple[str, str]) -> None:
    done = zadan("rulebook", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr


@pytest.mark.parametrize(
    ("profile", "causes"),
    [
        (RECOMMENDED, []),
        (load_profile("as-printed"), ["everyone but the holder is out"]),
        (Profile(deck={"duck": 12}), ["too few cards"]),
        # The unlucky egg comes back with every reshuffle, and under this reading it ends a draw.
        (Profile({"unlucky-egg": "no-egg"}, deck={"duck": 2, "unlucky": 1}), []),
    ],
)
def test_rules_that_can_get_stuck_say_so_first(profile: Profile, causes: list[str]) -> None:
    warnings = re.findall(r"\*\*Warning.*", write_rulebook(profile).markdown.split("\n## ")[0])
    assert len(warnings) == len(causes)
    assert all(cause in warning for cause, warning in zip(causes, warnings, strict=True))
