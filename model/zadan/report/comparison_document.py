"""A comparison as JSON, and the parts that report.json has too. docs/compare.md lists the keys."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from zadan import limits
from zadan.ambiguity.comparison import Comparison
from zadan.ambiguity.decisions import Decision
from zadan.ambiguity.sampling import SEED, Samples
from zadan.ambiguity.witnesses import Witness
from zadan.game.house_rules import HOUSE_RULES
from zadan.game.profile import Profile, to_tables
from zadan.game.profile_file import describe
from zadan.prover.results import Outcome
from zadan.report.outline import Document
from zadan.simulation.measures import WEAKER

DOCUMENT_VERSION = 1


def comparison_document(comparison: Comparison) -> Document:
    decision, (ours, theirs) = comparison.decision, comparison.proofs
    a, b = map(profile_entry, decision.pair)
    witness = decision.witness
    return as_stored(
        {
            "zadan": DOCUMENT_VERSION,
            "a": a,
            "b": b,
            "differences": list(_differences(a, b)),
            "players": decision.players,
            "same": decision.same,
            "proof": None if witness else proof_entry(decision),
            "witness": witness and witness.record,
            "parting": witness and _parting(witness),
            "claims": [
                {"id": one.id, "a": _verdict(one), "b": _verdict(other)}
                for one, other in zip(ours.claims, theirs.claims, strict=True)
            ],
            "method": method_entry(comparison.samples),
            "placebo": asdict(comparison.placebo),
            **asdict(comparison.effects),
        }
    )


def as_stored(document: Document) -> Document:
    """Through JSON, so that a page is made from exactly what the file holds."""
    return dict(json.loads(json.dumps(document)))


def profile_entry(profile: Profile) -> Document:
    house = to_tables(profile).get("house", {})
    return {"name": describe(profile), "readings": dict(profile.readings), "house": house}


def proof_entry(decision: Decision) -> Document:
    return {"players": decision.proved, "invariants": decision.invariants}


def method_entry(samples: Samples) -> Document:
    return {
        "players": samples.players,
        "policies": list(WEAKER),
        "weaker": WEAKER,
        "games": samples.games,
        "seed": SEED,
        "max_moves": limits.GAME_LENGTH,
    }


def _differences(a: Document, b: Document) -> Iterator[Document]:
    for kind, key, names in (
        ("reading", "readings", a["readings"]),
        ("house", "house", HOUSE_RULES),
    ):
        for name in names:
            if a[key].get(name) != b[key].get(name):
                yield {"kind": kind, "id": name, "a": a[key].get(name), "b": b[key].get(name)}


def _parting(witness: Witness) -> Document:
    return {
        "fields": [each._asdict() for each in witness.fields],
        "draws": dict(zip("ab", witness.draws, strict=True)),
    }


def _verdict(outcome: Outcome) -> Document:
    record = outcome.refutations[0].record if outcome.refutations else None
    return {"verdict": outcome.verdict, "record": record}
