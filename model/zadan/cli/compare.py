"""`zadan compare`"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from textwrap import wrap
from typing import Any

import click

from zadan.claims.registry import CLAIM_PROSE
from zadan.cli import console, options
from zadan.cli.console import Exit, counted, say_json, show_progress, table_lines
from zadan.game.lines import Record
from zadan.game.profile import (
    RECOMMENDED,
    Overrides,
    Profile,
    changed_readings,
    house_of,
    with_house,
)
from zadan.game.profile_file import load_profile
from zadan.output import PAGE, prepare_file, write_files
from zadan.prover.scope import ranges
from zadan.records.notation import to_notation
from zadan.report import comparison as words
from zadan.report.effect_words import best_temperaments, effect_in_words
from zadan.report.outline import Document
from zadan.report.prose import effect_with_interval, say
from zadan.simulation.policies import PolicyFile, read_policies

_WIDTH = 80
_INDENT = "  "
_STATUS = {True: Exit.HOLDS, False: Exit.FOUND, None: Exit.NO_VERDICT}


@click.command("compare")
@click.argument("a")
@click.argument("b")
@options.player_counts_option_with("5-8")
@click.option(
    "--policy",
    "policy_names",
    multiple=True,
    metavar="NAME_OR_FILE",
    help="Who plays, such as sensible:spite=3 or FILE.py. May be repeated. Default: a panel of"
    " sensible players and card counters, from mild to mean.",
)
@click.option(
    "--games",
    type=click.IntRange(20, 20_000),
    metavar="N",
    help="Games for each profile, table and policy. Default: as many as take a few seconds.",
)
@click.option(
    "--html",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the comparison as a page too.",
)
@options.override_options
@options.jobs_option
@options.json_option
def command(
    a: str,
    b: str,
    player_counts: tuple[int, ...],
    policy_names: tuple[str, ...],
    games: int | None,
    html: Path | None,
    overrides: Overrides,
    jobs: int | None,
    as_json: bool,
) -> Exit:
    """Compare two sets of rules.

    A and B are profiles: recommended, as-printed, or TOML files, house rules included. It shows a
    game on which they part, or proves that they are the same game. It says which claims each
    breaks, and what B does to play. --profile sets what both leave as recommended, and --reading
    and --house change both.

    Exit status: 0 if they are proved the same, 1 if a game shows that they differ, 3 if neither.

    \b
    Example:
      zadan compare recommended as-printed
      zadan compare recommended my-rules.toml --players 6 --html my-rules.html
      zadan compare recommended my-rules.toml --policy sensible:spite=3 --policy mine.py
    """
    profiles = [_within(overrides, load_profile(name)) for name in (a, b)]
    policies = read_policies(policy_names)
    if html:
        prepare_file(html, PAGE)

    from zadan.ambiguity.comparison import compare
    from zadan.ambiguity.decisions import Pair
    from zadan.report.document import comparison_document
    from zadan.simulation.agents import load_class
    from zadan.workers import open_executor

    for policy in policies:
        if isinstance(policy, PolicyFile):
            load_class(policy)  # a file that does not load is refused before the long work
    with show_progress() as progress, open_executor(jobs) as executor:
        comparison = compare(Pair(*profiles), player_counts, executor, progress, policies, games)
    document = comparison_document(comparison)
    if html:
        write_files({html: words.compare_page(document)})
    if as_json:
        say_json(document)
    else:
        sections = (_sides, _verdict, _claims, _effects)
        console.say("\n\n".join("\n".join(section(document)) for section in sections))
    return _STATUS[document["same"]]


def _within(overrides: Overrides, side: Profile) -> Profile:
    house: dict[str, Any] = {rule.attribute: value for rule, value in house_of(side).items()}
    common = replace(overrides.profile or RECOMMENDED, **house)
    return with_house(common, overrides.house).with_readings(
        {**changed_readings(side), **overrides.readings}
    )


def _sides(document: Document) -> Iterator[str]:
    yield f"A: {document['a']['name']}"
    yield f"B: {document['b']['name']}"
    rows = []
    for each, rule in zip(document["differences"], words.differences_of(document), strict=True):
        labels = (label.en for label, _ in rule.sides)
        rows.append((rule.id, *((each["a"], each["b"]) if each["kind"] == "reading" else labels)))
    if rows:
        yield ""
        yield from table_lines(("rule", "A", "B"), rows)


def _verdict(document: Document) -> Iterator[str]:
    players, proof = document["players"], document["proof"]
    if document["witness"]:
        yield from _witness(document)
        return
    if not document["same"]:
        unproved = _tables([each for each in players if each not in proof["players"]])
        yield from _paragraph(
            f"It is unknown whether they are the same game at {unproved}: no game was found on"
            " which they part, and the proof that there is none did not go through."
        )
    if proof["players"]:
        yield from _paragraph(
            f"They are the same game at {_tables(proof['players'])}. That is proved for"
            " games of any length, by running both on one symbolic state, given"
            f" {counted(len(proof['invariants']), 'invariant')} that are proved too."
        )


def _witness(document: Document) -> Iterator[str]:
    yield from _paragraph(f"They differ. {words.reason_for_the_verdict(document).en}")
    yield ""
    yield from _game(document["witness"])
    yield "\nAfter its last move:"
    draws = document["parting"]["draws"]
    rows = [(each["field"], each["a"], each["b"]) for each in document["parting"]["fields"]]
    rows += [("draws", draws["a"], draws["b"])] if draws["a"] != draws["b"] else []
    for name, a, b in rows:
        yield f"{_INDENT}{name} under A: {_value(a)}"
        yield f"{_INDENT}{name} under B: {_value(b)}"
    for rule in words.causes_of(document):
        yield f"\nThey part because of {rule.id}:"
        for side, (label, text) in zip("AB", rule.sides, strict=True):
            yield from _paragraph((text or label).en, f"{_INDENT}{side}: ")


def _claims(document: Document) -> Iterator[str]:
    claims, scope = document["claims"], _tables(document["players"])
    failing = [each for each in claims if {each[s]["verdict"] for s in "ab"} != {"proved"}]
    if not failing:
        yield f"All {len(claims)} claims are proved of both, at {scope}."
        return
    yield f"Claims at {scope}. {len(claims) - len(failing)} are proved of both, but not these:\n"
    yield from table_lines(
        ("claim", "A", "B", "says"),
        [
            (each["id"], *(each[s]["verdict"] for s in "ab"), CLAIM_PROSE[each["id"]].title.en)
            for each in failing
        ],
    )


def _effects(document: Document) -> Iterator[str]:
    method = document["method"]
    yield from _paragraph(
        f"What B does to play, in {counted(method['games'], 'game')} for each table of"
        f" {_tables(method['players'])} and each policy"
        f" ({', '.join(method['policies'])}):"
    )
    effects = words.effects_on_play(document)
    for effect in effects:
        yield f"- {effect.gist.en}"
        for sentence in effect.details:
            yield from _paragraph(sentence.en, 2 * _INDENT)
    if not effects:
        yield say("effects.spread" if document["beyond_placebo"] else "effects.nothing").en
    yield ""
    yield f"Effect:  {effect_in_words(document).en}"
    yield f"Placebo: {effect_with_interval(document['placebo']).en}, for A against itself"
    yield from _paragraph(say("effects.scale").en)
    if document["tournaments"]:
        yield "\nWhich temperament wins most, for one sensible player:"
    for side, tournament in document["tournaments"].items():
        sentences = " ".join(each.en for each in best_temperaments(tournament))
        yield from _paragraph(sentences, f"{_INDENT}{side.upper()}: ")


def _game(record: Record) -> Iterator[str]:
    *start, last = record
    lines = [*start, {key: value for key, value in last.items() if key != "state"}]
    return (_INDENT + line for line in to_notation(lines).splitlines())


def _paragraph(text: str, start: str = "") -> list[str]:
    below = " " * len(start)
    return wrap(text, _WIDTH, initial_indent=start, subsequent_indent=below, break_on_hyphens=False)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{count} {card}" for card, count in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(_value, value)) or "none"
    return "none" if value is None else str(value)


def _tables(players: list[int]) -> str:
    return f"{ranges(players)} players"
