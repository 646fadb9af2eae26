"""A counterexample to induction in the game's words, for a designer who meets an `unknown`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from zadan.rules.pieces import NOBODY

_PHASES = {
    "deal": "A deal is due.",
    "draw": "Seat {turn} is to draw, with {cards_owed} to be drawn in all.",
    "propose": "Seat {turn} is to propose.",
    "respond": "The proposal is {proposal}, and seat {turn} is to respond.",
}
_STEPS = {
    "deal": "the next round is dealt",
    "draw": "the next card is {card}",
    "propose": "seat {seat} proposes {card}",
    "agree": "seat {seat} agrees",
    "swap": "seat {seat} swaps",
    "guess": "seat {seat} guesses {card}",
}
_MARKS = {"out": "Out", "swapped": "Swapped in this round", "tied": "Tied, so that it is overtime"}


def position_lines(state: Mapping[str, Any]) -> Iterator[str]:
    """`state` is from `Counterexample.shown`."""
    if state["readings"]:
        yield f"The readings: {_joined(f'{q}={r}' for q, r in state['readings'].items())}."
    scores = f"The scores are {_joined(state['scores'])}"
    if "step" not in state:
        yield f"The game opens. {scores}, and seat {state['first']} is first."
        return

    yield f"{scores}, and seat {state['hammer']} has the hammer."
    yield _PHASES.get(state["phase"], "The phase is {phase}.").format_map(state)
    if any(state["eggs"]):
        yield f"The seats wear {_joined(egg or 'nothing' for egg in state['eggs'])}."
    for field, heading in _MARKS.items():
        if seats := [seat for seat, is_marked in enumerate(state[field]) if is_marked]:
            yield f"{heading}: seat{'s' if seats[1:] else ''} {_joined(seats)}."
    yield f"The pile has {_cards(state['pile'])}. The used cards are {_cards(state['used'])}."
    if state["unlucky"] != NOBODY:
        yield f"The unlucky egg lies in front of seat {state['unlucky']}."
    if notes := state.get("notes"):
        yield f"The claim's notes: {_joined(f'{name} = {value}' for name, value in notes.items())}."
    step = {"move": "any", "seat": state["turn"], "card": "any egg"} | state["step"]
    words = _STEPS.get(step["move"], "seat {seat} asks for the move {move}")
    yield f"Then {words.format_map(step)}."


def _cards(counts: Mapping[str, int]) -> str:
    return _joined(f"{count} {card}" for card, count in counts.items() if count) or "none"


def _joined(values: Iterable[object]) -> str:
    return ", ".join(map(str, values))
