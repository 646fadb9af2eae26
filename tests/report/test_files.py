import json
import re
from itertools import combinations, product
from string import Formatter

import jsonschema
import pytest

from zadan.catalog import QUESTIONS, SPEC, load
from zadan.records.replay import replay_record
from zadan.report.files import report_files
from zadan.report.outline import topics_of
from zadan.report.summaries import answer_of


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


def section(text, question):
    return re.search(rf'id="{question}">.*?(<a id=|</article>|\n## )', text, re.DOTALL)[0]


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
    assert answer["record"][0]["players"] >= 5
    opening = files["report.md"].split("\n## ")[1]
    assert "gives the hammer to the last player who agreed" in opening
    assert "On the strictest reading" in opening
    assert re.search(r"% of games with 5 players, and \S+% to \S+% with 8", opening)
    assert "2-player" not in opening and "2 players" not in opening


@pytest.mark.parametrize(("playable", "words"), [(True, "Yes."), (None, "That is unknown.")])
def test_the_answer_follows_the_results(document, playable, words):
    document["answer"] |= {"playable_as_printed": playable, "record": None, "stuck_by": []}
    markdown = report_files(document)["report.md"]
    assert f"**{words}**" in markdown
    assert "Not always" not in markdown


def test_a_game_that_is_stuck_for_another_reason_does_not_blame_line_49(document):
    document["answer"]["stuck_by"] = []
    opening = report_files(document)["report.md"].split("\n## ")[1]
    assert "no next step" in opening and "Line 49" not in opening


def test_questions_are_ranked_by_their_effect_beside_the_placebo(document, files):
    ranking = files["report.md"].split("\n## ")[2]
    placebo, *rows = re.findall(r"^\| ?\d* \| (.*?) \| (\d\.\d\d)", ranking, re.M)
    assert "Placebo" in placebo[0]
    sizes = [float(size) for _, size in rows]
    assert len(sizes) == len(QUESTIONS) and sizes == sorted(sizes, reverse=True)
    assert "(#payout)" in rows[0][0]
    assert re.search(r"Games take (\d\.\d to )?\d\.\d times as many moves", ranking)


@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_no_clumsy_figures_and_no_unfilled_blanks(files, name):
    prose = re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", files[name], flags=re.S)
    assert not re.findall(r"\b[Aa] (?:8|11|18)-|(?<![\d.])([\d.]+)%?(?:–| to )\1(?![\d.])", prose)
    assert not re.findall(r"[{}]|not shown", prose)


def test_each_share_of_stuck_games_says_under_which_rules(document, files):
    table = files["report.md"].split("| Share of games that get stuck")[1].split("\n\n")[0]
    rows = [row.split(" | ") for row in table.splitlines()[2:]]
    assert [row[0] for row in rows[::6]] == [
        "| Every reading as printed",
        "| This profile, but with “The game is stuck”",
    ]
    five_players = document["answer"]["stuck_shares"][0]["by_policy"]["sensible"]["value"]
    assert float(rows[0][2].rstrip("%")) == pytest.approx(100 * five_players, abs=0.5)


def test_outside_evidence_stands_beside_its_question_for_and_against(files):
    payout = section(files["report.md"], "payout")
    assert "For “The surviving eggs score”:** [An encyclopedia entry](http://cnenc.net/" in payout
    assert "For “The smashed eggs score”:** [An English translation](http://spotlight" in payout
    assert "only the opening part" in payout
    assert "For “One for each player”" in section(files["report.md"], "swap-limit")
    assert "](http" not in section(files["report.md"], "tie")
    assert "State the range at the top: 5 to 8 players" in files["report.md"]


def test_the_question_of_used_cards_has_its_evidence_and_its_effect(files):
    used = section(files["report.md"], "used-cards")
    assert "For it:" in used and "Against it:" in used
    assert "For “Swapped eggs stay face down”:** [An English translation]" in used
    assert "**Skill pays less.** *How much depends on who is playing.* One card counter" in used


def test_getting_stuck_is_not_said_to_make_unopposed_rounds_commoner(document):
    [stuck] = (x for x in entry(document, "unopposed")["contrasts"] if x["reading"] == "stuck")
    moved = [change["measure"] for change in stuck["changes"]]
    assert moved[0] == "stuck" and "unopposed" not in moved


def test_a_rank_that_depends_on_the_players_says_so(document):
    for question in document["questions"]:
        question["rank_depends_on_players"] = question["id"] == "tie"
    entry(document, "tie")["rank_by_policy"] = {"sensible": 9, "counter": 2}
    files = report_files(document)
    for text in (files["report.md"], files["report.html"]):
        assert re.findall(r"Its rank depends on who is playing: (.*?)\.", text) == ["2 to 9"]


def test_the_committed_report_is_proved_for_every_table(document):
    assert document["proofs"]["players"] == list(range(2, 11))


def test_all_outside_evidence_is_shown(files):
    for evidence in load("sources")["evidence"]:
        shown = files["report.html"].count(evidence["text"]["zh"])
        assert shown == len(evidence.get("findings", [evidence.get("question")]))


def test_every_pair_of_readings_is_told_apart_and_no_game_is_shown_twice(document):
    for topic in topics_of(document):
        pairs = {
            frozenset((one.id, other.id))
            for example in topic.examples
            for one, other in product(*example.sides)
        }
        assert pairs == set(map(frozenset, combinations(topic.question.reading_ids, 2)))
        stories = [repr(example.story) for example in topic.examples]
        assert len(set(stories)) == len(stories)
        for example in topic.examples:
            assert any(alone for side in example.story.sides for _, alone in side.ending)


def test_the_flow_of_play_is_drawn_for_a_real_table(files):
    diagrams = re.findall(r"\*\*(.*)\*\*.*\n\n```mermaid([^`]*)", files["report.md"])
    assert len(diagrams) == 2
    for caption, arrows in diagrams:
        assert "with 5 to 8 players" in caption and "respond --> respond" in arrows


def test_house_rules_are_shown(document):
    document["profile"]["house"] = {"guess-reward": 2}
    assert "uses the profile's house rules" in (markdown := report_files(document)["report.md"])
    assert "Guess reward: 2." in markdown


def test_games_that_run_out_of_cards_are_not_put_down_to_line_49(document):
    assert "run out" not in str(answer_of(document))
    document["profile"]["house"] = {"deck": {"duck": 8}}
    assert "can also run out of cards" in answer_of(document).shares[-1].en


def test_proofs_for_one_profile_claim_nothing_of_the_others(document):
    document["proofs"]["profiles"] = 1
    for claim in document["proofs"]["claims"]:
        claim["refutations"] = [each | {"readings": {}} for each in claim["refutations"]]
    markdown = report_files(document)["report.md"]
    assert "It can fail under this profile." in markdown
    assert not re.search("ways of combining|every other reading", markdown)


def test_readings_show_the_claims_that_they_break(files):
    (line,) = [each for each in files["report.md"].splitlines() if "`tie=shared-win`" in each]
    assert "Breaks: A tie is played out" in line


def test_proved_the_same_is_told_apart_from_unknown(document):
    same = {
        "reading": "after-penalty",
        "against": "round-end",
        "because": {"tie": "shared-win"},
        "why": {"en": "There is no overtime.", "zh": "没有加赛。"},
        "proof": {"players": [2, 3, 4], "invariants": []},
    }
    entry(document, "lead-check").update(witnesses=[], moot=True, same=[same])
    unknown = {"reading": "smashed", "against": "survivors"}
    entry(document, "payout").update(witnesses=[], unknown=[unknown])
    files = report_files(document)
    for text in (files["report.md"], files["report.html"]):
        missed, moot = section(text, "payout"), section(text, "lead-check")
        assert "proved the same" in moot and "no overtime" in moot and "covers 2 to 4" in moot
        assert "is unknown" in missed and "proved" not in missed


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
