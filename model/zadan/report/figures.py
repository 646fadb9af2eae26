"""Measured figures as a reader should see them: with no more digits than they deserve."""

from collections.abc import Mapping
from math import ceil, floor

from zadan.catalog import Text
from zadan.report.wording import say

Estimate = Mapping[str, float]  # value, low and high


def percent(share: float) -> str:
    """Rounding never makes "sometimes" look like "never", or "nearly always" like "always"."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.995 <= share < 1:
        return f"{min(share, 0.999):.1%}"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def signed(number: float) -> str:
    digits = 1 if abs(number) >= 0.995 else 2
    return f"{number:+.{digits}f}".replace("-", "−") if round(number, digits) else "0"


def percent_range(estimate: Estimate) -> str:
    low, high = _rounded_outwards(estimate, 3)
    return f"{percent(low).removesuffix('%')}–{percent(high)}"


def signed_range(estimate: Estimate) -> Text:
    low, high = _rounded_outwards(estimate, 2)
    return say("ranking.range", low=signed(low), high=signed(high))


def _rounded_outwards(estimate: Estimate, digits: int) -> tuple[float, float]:
    scale = 10**digits
    return floor(estimate["low"] * scale) / scale, ceil(estimate["high"] * scale) / scale


def grouped(count: int) -> str:
    return f"{count:,}"
