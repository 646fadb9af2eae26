"""A game as the reader steps through it: a line of words for each step, and a table or two."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from zadan.ambiguity.divergence import Divergence
from zadan.catalog import Text
from zadan.game.lines import Record
from zadan.game.opening import Opening
from zadan.game.snapshot import snapshot
from zadan.game.table import Played
from zadan.game.words import CARDS
from zadan.records.account import tell
from zadan.records.replay import replay_record
from zadan.report.frames import Frame, frames_of, with_differences
from zadan.report.wording import card_name, listed, say
from zadan.rules.pieces import NOBODY, OVER, STUCK, UNLUCKY
from zadan.rules.state import Rules, State


class Ending(NamedTuple):
    """How the last move turns out under one of two readings."""

    reading: str
    frame: Frame
    sentences: list[tuple[Text, bool]]  # each with whether it holds under this reading alone


class Story(NamedTuple):
    steps: list[list[Text]]  # the sentences of each step, from the opening on
    frames: list[Frame]  # one for each step, but for a last step that has `endings`
    endings: tuple[Ending, ...] = ()


def story_of(opening: Opening, moves: Sequence[Played], start: State | None = None) -> Story:
    frames = frames_of(start or opening.state(), moves)
    return Story([[_opening(opening)], *map(_told, moves)], list(frames))


def story_of_record(record: Record) -> Story:
    replayed = replay_record(record)
    return story_of(replayed.opening, replayed.moves)


def story_of_witness(record: Record, question: str, against: str) -> Story:
    """The first ending is under `against`, and the second under the record's own reading."""
    opening, moves = replay_record(record)[:2]
    other = opening.profile.with_readings({question: against})
    divergence = Divergence(other, opening)
    for played in moves:
        divergence.follow(played)
    assert divergence.is_reached and divergence.other_move, "this is no witness"

    *shared, last = moves
    sides = [
        (against, divergence.other_move, Opening(opening.players, other).rules),
        (opening.profile.readings[question], last, opening.rules),
    ]
    frames = [[*frames_of(opening.state(), [*shared, end])][-1] for _, end, _ in sides]
    told = [[*_told(end), *_consequences(end, rules, divergence.fields)] for _, end, rules in sides]
    if told[0][0] == told[1][0]:
        action, told = told[0][0], [sentences[1:] for sentences in told]
    else:
        draws = max(last.draws, divergence.other_move.draws, key=len)
        action = say("table.cards-drawn", cards=listed(map(card_name, draws)))
    endings = tuple(
        Ending(
            sides[side][0],
            with_differences(frames[side], frames[1 - side]),
            [(sentence, sentence not in told[1 - side]) for sentence in told[side]],
        )
        for side in (0, 1)
    )
    story = story_of(opening, shared)
    return Story([*story.steps, [action]], story.frames, endings)


def _opening(opening: Opening) -> Text:
    key = "table.opening-scores" if any(opening.scores or ()) else "table.opening"
    return say(
        key, players=opening.players, first=opening.first, scores=listed(opening.scores or ())
    )


def _told(played: Played) -> list[Text]:
    return list(map(Text, tell(played, "en"), tell(played, "zh")))


def _consequences(played: Played, rules: Rules, fields: Sequence[str]) -> Iterator[Text]:
    """The differences that the account of a move would not mention."""
    after, state = played.after, snapshot(played.after, rules)
    if "phase" in fields and after.phase not in (OVER, STUCK):
        yield say("table.goes-on")
    if "unlucky" in played.draws and after.unlucky != NOBODY:
        yield say("table.unlucky-lies", seat=after.unlucky)
    elif "unlucky" in played.draws and UNLUCKY in after.eggs:
        yield say("table.unlucky-worn", seat=after.eggs.index(UNLUCKY))
    if "legal" in fields:
        kinds = dict.fromkeys(choice.split()[0] for choice in state["legal"])
        yield say(f"table.may-{'-'.join(kinds)}", seat=after.turn)
        if f"guess {CARDS[UNLUCKY]}" in state["legal"]:
            yield say("table.may-guess-unlucky")
    if "pile" in fields:
        yield say("table.pile-size", count=sum(after.pile))
