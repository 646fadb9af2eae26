"""How a game starts: what a record's header says."""

from dataclasses import dataclass, field

from zadan.errors import InputError
from zadan.game.profile import RECOMMENDED, Profile, to_rules
from zadan.layout import blank
from zadan.rules.finish import target
from zadan.rules.setup import set_up
from zadan.rules.state import Rules, State
from zadan.text.values import whole_number


@dataclass(frozen=True)
class Opening:
    players: int
    profile: Profile = RECOMMENDED
    first: int = 0
    scores: tuple[int, ...] | None = None
    rules: Rules = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        rules = to_rules(self.profile, self.players)
        object.__setattr__(self, "rules", rules)
        object.__setattr__(self, "players", rules.players)
        object.__setattr__(self, "first", whole_number(self.first, "first", (0, rules.players - 1)))
        if self.scores is None:
            return
        if len(self.scores) != rules.players:
            raise InputError(f"scores needs {rules.players} numbers, one for each seat")
        below_target = (0, target(rules) - 1)
        scores = tuple(whole_number(each, "an opening score", below_target) for each in self.scores)
        object.__setattr__(self, "scores", scores)

    def state(self) -> State:
        state = blank(State, self.players)
        set_up(state, self.rules, self.first)
        if self.scores:
            state.scores = list(self.scores)
        return state
