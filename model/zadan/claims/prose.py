"""The claims and the known limits in plain words, from `spec/claims.toml`."""

from dataclasses import dataclass

from zadan.catalog import Text, load


@dataclass(frozen=True)
class Prose:
    title: Text
    text: Text


def _by_id(table: str) -> dict[str, Prose]:
    return {
        entry["id"]: Prose(Text(**entry["title"]), Text(**entry["text"]))
        for entry in load("claims")[table]
    }


CLAIM_PROSE = _by_id("claim")
LIMIT_PROSE = _by_id("limit")
