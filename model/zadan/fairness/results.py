"""What an audit of the shuffle finds."""

from dataclasses import dataclass
from typing import Any, NamedTuple

FALSE_ALARMS = 1e-6  # the most often that a fair shuffle is called biased
FEWEST_DRAWS = 500  # about ten piles. With fewer, a pass says next to nothing.
GAMES_FOR_A_SLIGHT_BIAS = 2_000
_SHOWN = 3


class Bias(NamedTuple):
    """A fault, and the count that shows it best."""

    id: str
    fault: str
    figure: str
    observed: int
    out_of: int
    expected: float

    @property
    def message(self) -> str:
        return (
            f"{self.fault}: {self.figure} in {self.observed:,} of {self.out_of:,} draws,"
            f" where a fair shuffle gives about {self.expected:,.1f}."
        )


@dataclass(frozen=True)
class Fairness:
    p: float  # a fair shuffle gives a `p` this small at most this often
    draws: int
    games: int
    games_cut_short: int  # by a card that nobody noted
    biases: tuple[Bias, ...]

    @property
    def biased(self) -> bool:
        return self.p <= FALSE_ALARMS

    @property
    def too_few_draws(self) -> bool:
        return not self.biased and self.draws < FEWEST_DRAWS

    def to_json(self) -> dict[str, Any]:
        keys = "biased", "p", "draws", "games", "games_cut_short", "too_few_draws"
        biases = [{"id": each.id, "message": each.message} for each in self.biases]
        return {key: getattr(self, key) for key in keys} | {"biases": biases}

    def lines(self) -> list[str]:
        p = f"p = {self.p:.2g}" if self.p > 1e-300 else "p < 1e-300"
        games = f"{self.games:,} game{'' if self.games == 1 else 's'}"
        scope = f"{self.draws:,} draw{'' if self.draws == 1 else 's'} of {games}"
        if self.biased:
            lines = [f"The shuffle is biased, by {scope} ({p})."]
            lines += [f"  {each.message}" for each in self.biases[:_SHOWN]]
        elif self.too_few_draws:
            lines = [f"Too few draws to tell whether the shuffle is fair: {scope}."]
            lines.append("  A gross fault shows within 100 games.")
        else:
            lines = [f"No bias of the shuffle shows in {scope} ({p})."]
            if self.games < GAMES_FOR_A_SLIGHT_BIAS:
                lines.append(f"  A slight one can take {GAMES_FOR_A_SLIGHT_BIAS:,} games to show.")
        if not self.biased:
            lines.append("  A pass does not show that the generator is unpredictable.")
        if self.games_cut_short:
            lines.append(f"  Games tested only up to an unnoted card: {self.games_cut_short:,}.")
        return lines
