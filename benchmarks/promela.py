"""A second opinion from Spin, on the Promela model in `spec/promela/`. Needs `spin` and `gcc`."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from zadan.catalog import QUESTIONS, SPEC
from zadan.game.opening import Opening
from zadan.game.profile import HOUSE_RULES
from zadan.game.words import CARDS
from zadan.rules.finish import target


class SpinVerdict(NamedTuple):
    states: int
    deadlocks: int
    complete: bool


def build_verifier(
    folder: Path, opening: Opening, *, exact_pile: bool, most_points: int, flags: str = "-O2"
) -> Path:
    """Spin's search program for one game, whose overtime is cut off past `most_points`."""
    definitions = _definitions(opening) | {"TRACK_CARDS": exact_pile, "MOST_POINTS": most_points}
    definitions["MULTI_CORE"] = "NCORE" in flags or "BFS_PAR" in flags
    lines = [f"#define {_macro(name)} {int(value)}\n" for name, value in definitions.items()]
    (folder / "options.pml").write_text("".join(lines), encoding="ascii")
    shutil.copyfile(SPEC / "promela" / "egg_smash.pml", folder / "egg_smash.pml")
    # -o2 keeps the variables that a profile never reads, which are part of our states too.
    for command in (
        ["spin", "-o2", "-a", "egg_smash.pml"],
        ["gcc", *flags.split(), "-DSAFETY", "-w", "-o", "pan", "pan.c"],
    ):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "pan"


def verifier_command(verifier: Path, *, depth: int = 10**6, table_bits: int = 20) -> list[str]:
    """The search goes on past each deadlock, so that it counts them all."""
    return [str(verifier), "-c0", "-n", f"-m{depth}", f"-w{table_bits}"]


def read_verdict(output: str) -> SpinVerdict:
    stored, errors = (
        int(float(re.findall(pattern, output)[-1]))
        for pattern in (r"(\S+) states, stored", r"errors: (\d+)")
    )
    complete = not re.search("max search depth too small|Search not completed", output)
    # Spin also stores the state before the deck is laid out.
    return SpinVerdict(stored - 1, errors, complete)


def _definitions(opening: Opening) -> dict[str, int]:
    house = (rule for rule in HOUSE_RULES.values() if not rule.counts_cards)
    numbers = {rule.id: getattr(opening.rules, rule.field) for rule in house}
    numbers |= {"players": opening.players, "target": target(opening.rules)}
    numbers |= {f"{card}-cards": n for card, n in zip(CARDS, opening.rules.deck, strict=True)}
    for question in QUESTIONS.values():
        numbers |= {reading: place for place, reading in enumerate(question.reading_ids)}
        numbers[question.id] = numbers[opening.profile.readings[question.id]]
    return numbers


def _macro(name: str) -> str:
    return name.upper().replace("-", "_")
