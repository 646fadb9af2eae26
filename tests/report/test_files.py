import json
import re
from string import Formatter

import jsonschema
import pytest

from zadan.catalog import QUESTIONS, SPEC, load
from zadan.records.replay import replay_record
from zadan.report import figures
from zadan.report.files import report_files


def schema(name):
    text = (SPEC / "schemas" / f"{name}.schema.json").read_text(encoding="utf-8")
    return jsonschema.Draft202012Validator(json.loads(text))


def records_in(value):
    if isinstance(value, dict):
        yield from [value["record"]] if value.get("record") else ()
        value = list(value.values())
    for each in value if isinstance(value, list) else ():
        yield from records_in(each)


def entry(document, question):
    return next(each for each in document["questions"] if each["id"] == question)


def test_the_report_fits_its_schema(document):
    schema("report").validate(document)
    del entry(document, "tie")["witnesses"][0]["against"]
    assert not schema("report").is_valid(document)


def test_every_game_in_the_report_replays(document):
    records, line_schema = list(records_in(document)), schema("record")
    assert len(records) > len(QUESTIONS)
    for record in records:
        assert not replay_record(record).fault
        for line in (*record[:20], record[-1]):
            line_schema.validate(line)


def test_the_answer_is_that_the_printed_game_gets_stuck(document, files):
    answer = document["answer"]
    assert replay_record(answer["record"]).table.snapshot()["phase"] == "stuck"
    assert answer["stuck_by"] == ["unopposed"]
    assert "**No, not always.**" in files["report.md"].split("\n## ")[1]


@pytest.mark.parametrize(("playable", "words"), [(True, "Yes."), (None, "We could not tell.")])
def test_the_answer_follows_the_results(document, playable, words):
    document["answer"] |= {"playable_as_printed": playable, "record": None, "stuck_by": []}
    markdown = report_files(document)["report.md"]
    assert f"**{words}**" in markdown
    assert "No, not always" not in markdown


def test_questions_are_ranked_by_how_often_they_change_the_winner(document, files):
    weights = [each["impact"]["weight"]["value"] for each in document["questions"]]
    assert weights == sorted(weights, reverse=True)
    headings = re.findall(r'<a id="(.*)">', files["report.md"])
    assert headings == [each["id"] for each in document["questions"]]


def test_readings_show_the_claims_that_they_break(files):
    (line,) = [each for each in files["report.md"].splitlines() if "`tie=shared-win`" in each]
    assert "Breaks: A tie is played out" in line


def test_moot_is_told_apart_from_not_found(document):
    why = {"en": "There is no overtime.", "zh": "没有加赛。"}
    same = [{"reading": "after-penalty", "because": {"tie": "shared-win"}, "why": why}]
    entry(document, "lead-check").update(witnesses=[], moot=True, same=same)
    entry(document, "payout").update(witnesses=[], not_found=["smashed"])
    files = report_files(document)
    for text in (files["report.md"], files["report.html"]):
        missed, moot = (
            re.search(rf'id="{each}">.*?(<a id=|</article>|\n## )', text, re.DOTALL)[0]
            for each in ("payout", "lead-check")
        )
        assert "is moot" in moot and why["en"] in moot
        assert "found no game" in missed and "moot" not in missed


def test_links_lead_somewhere_and_ids_are_unique(files):
    ids = re.findall(r' id="([^"]+)"', files["report.html"])
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#([^"$]+)"', files["report.html"])) <= set(ids)
    assert set(re.findall(r"\]\(#(.*?)\)", files["report.md"])) <= set(QUESTIONS)


def test_jargon_waits_for_the_last_section(files):
    body, _, last = files["report.md"].rpartition("\n## ")
    jargon = re.compile(r"Z3|invariant|inducti|solver|deadlock|state graph|witness|policy", re.I)
    assert not jargon.findall(body)
    assert jargon.search(last)


@pytest.mark.parametrize("path", sorted((SPEC / "report").glob("*.toml")), ids=lambda p: p.stem)
def test_both_languages_have_the_same_blanks(path):
    for key, text in load(f"report/{path.stem}").items():
        if path.stem != "sketches":
            en, zh = ({part[1] for part in Formatter().parse(text[each])} for each in ("en", "zh"))
            assert en - {None} == zh - {None}, key


@pytest.mark.parametrize(
    ("share", "shown"),
    [(0, "0%"), (0.0002, "<0.1%"), (0.034, "3.4%"), (0.5, "50%"), (0.9999, "99.9%"), (1, "100%")],
)
def test_a_share_is_never_rounded_to_never_or_always(share, shown):
    assert figures.percent(share) == shown
