"""The house rules: what a table may change.

Profiles, the typed notation, the schemas, scopes and messages all follow from this table. A rule
reads its value from the field of `Rules` that has its name.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from zadan import limits
from zadan.rules.pieces import STANDARD_DECK


class Setting(NamedTuple):
    zh: str  # its word in the typed notation
    least: int
    most: int
    unset: int | tuple[int, ...]  # what the rules get if nobody sets it. A tuple is by kind.
    field: str | None = None  # of `Rules`, if that has another name


@dataclass(frozen=True)
class HouseRules:
    """None is as in the box."""

    target: Annotated[int | None, Setting("目标", 1, limits.TARGET, 0, "house_target")] = None
    deck: Annotated[
        Mapping[str, int] | None, Setting("牌组", 1, limits.DECK_SIZE, STANDARD_DECK)
    ] = None
    guess_reward: Annotated[int | None, Setting("猜对奖励", 1, 5, 2)] = None
    guess_penalty: Annotated[int | None, Setting("猜错惩罚", 0, 3, 1)] = None
