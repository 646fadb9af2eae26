"""What `zadan rulebook` would include, worked out beforehand for whatever a reader may pick."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from zadan.catalog import CLAUSE_IDS, QUESTIONS, Question, Text, load
from zadan.game.profile import Profile
from zadan.report.rule_text import comes_up, holds, worded


class Shown(NamedTuple):
    mixes: list[dict[str, str]]  # shown if the picks include any one of these
    at_first: bool  # under the report's own profile


class Picks(NamedTuple):
    asked: dict[str, Shown]  # by question, in the rulebook's order
    left_out: dict[str, Shown]
    warnings: list[tuple[Text, Shown]]


def picks_of(profile: Profile) -> Picks:
    def shown(questions: Sequence[str], test: Callable[[Profile], bool]) -> Shown:
        every = product(*(QUESTIONS[question].reading_ids for question in questions))
        mixes = (dict(zip(questions, readings, strict=True)) for readings in every)
        return Shown([mix for mix in mixes if test(profile.with_readings(mix))], test(profile))

    def asked(question: Question, wanted: bool) -> Shown:
        causes = [each.question for each in question.moot]
        return shown(causes, lambda picked: comes_up(question, picked) == wanted)

    questions = sorted(QUESTIONS.values(), key=lambda each: CLAUSE_IDS.index(each.clause))
    return Picks(
        asked={each.id: asked(each, True) for each in questions},
        left_out={each.id: asked(each, False) for each in questions},
        warnings=[
            (
                worded(Text(**each["text"]), profile),
                shown(each["questions"], partial(holds, each["when"])),
            )
            for each in load("rulebook")["warning"]
        ],
    )
