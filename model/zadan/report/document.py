"""What `ambiguity` found, as JSON: report.json, and what `zadan compare --json` prints.

Every page is made from these documents alone. `spec/schemas/report.schema.json` describes the
report's fields, and docs/compare.md lists the comparison's.
"""

import json
from dataclasses import asdict

from zadan import limits
from zadan.ambiguity.comparison import Comparison
from zadan.ambiguity.decisions import Decision
from zadan.ambiguity.effects import Effects, EffectSize, Standing, standings
from zadan.ambiguity.evidence import Evidence, is_proved
from zadan.ambiguity.flows import Flow
from zadan.ambiguity.questions import TwoReadings
from zadan.ambiguity.sampling import SEED, Design
from zadan.ambiguity.witnesses import Witness, differing_rules
from zadan.catalog import QUESTIONS, Question, load
from zadan.claims.turns import LEGAL_MOVE
from zadan.game.profile import RECOMMENDED, Profile, changed_readings, to_tables
from zadan.game.profile_file import describe
from zadan.graphs.results import Exploration
from zadan.output import MARK_KEY
from zadan.prover.results import Outcome
from zadan.report.outline import Document
from zadan.report.prose import say
from zadan.simulation.policies import PANEL, weaker

_VERSION = 1
_MOST_HEADLINES = 4


def report_document(evidence: Evidence, own_copy: Document | None) -> Document:
    questions = _ranked_questions(evidence)
    return _as_stored(
        {
            **MARK_KEY,
            "zadan": _VERSION,
            "profile": _profile(evidence.profile),
            "answer": _answer(evidence, questions),
            **_placebo(evidence.placebo),
            "method": _method(evidence.design),
            "baseline": [
                {"measure": x.measure, "players": x.players, "policy": x.policy, "value": x.a}
                for x in evidence.placebo.figures
            ],
            "tournament": asdict(evidence.tournament),
            "questions": questions,
            "flows": list(map(_flow, evidence.flows)),
            "proofs": _proofs(evidence),
            "searches": list(map(_search, evidence.searches)),
            "findings": [{"quote": None} | each for each in load("findings")["finding"]],
            "rulebook": own_copy,
        }
    )


def comparison_document(comparison: Comparison) -> Document:
    decision, (ours, theirs) = comparison.decision, comparison.proofs
    a, b = map(_profile, decision.pair)
    witness = decision.witness
    return _as_stored(
        {
            "zadan": _VERSION,
            "a": a,
            "b": b,
            "differences": [_difference(name, a, b) for name in differing_rules(*decision.pair)],
            "players": decision.players,
            "same": decision.same,
            "proof": None if witness else _proof_of_sameness(decision),
            "witness": witness and witness.record,
            "parting": witness and _parting(witness),
            "claims": [
                {"id": one.id, "a": _verdict(one), "b": _verdict(other)}
                for one, other in zip(ours.claims, theirs.claims, strict=True)
            ],
            "method": _method(comparison.design),
            **_placebo(comparison.placebo),
            **_contrast(comparison.effects, comparison.placebo),
            "tournaments": dict(zip("ab", map(asdict, comparison.tournaments), strict=False)),
        }
    )


def _as_stored(document: Document) -> Document:
    """Through JSON, so that a page is made from exactly what the file holds."""
    return dict(json.loads(json.dumps(document)))


def _profile(profile: Profile) -> Document:
    house = to_tables(profile).get("house", {})
    return {"name": describe(profile), "readings": dict(profile.readings), "house": house}


def _method(design: Design) -> Document:
    return {
        "players": design.players,
        "policies": list(map(str, design.policies)),
        "weaker": {str(each): str(weaker(each)) for each in design.policies},
        "temperaments": PANEL,
        "games": design.games,
        "seed": SEED,
        "max_moves": limits.GAME_LENGTH,
    }


def _size(key: str, size: EffectSize) -> Document:
    by_policy = {policy: asdict(each) for policy, each in size.by_policy.items()}
    return {key: asdict(size.overall), f"{key}_by_policy": by_policy}


def _placebo(placebo: Effects) -> Document:
    return _size("placebo", placebo.size)


def _contrast(effects: Effects, placebo: Effects) -> Document:
    return {
        **_size("effect", effects.size),
        "effect_range": effects.size.range,
        "depends_on_players": effects.size.depends_on_players,
        "beyond_placebo": effects.size.is_beyond(placebo.size),
        "changes": list(map(asdict, effects.shifts)),
        "effects": list(map(asdict, effects.figures)),
    }


def _proof_of_sameness(decision: Decision) -> Document:
    return {"players": decision.proved, "invariants": decision.invariants}


def _difference(name: str, a: Document, b: Document) -> Document:
    kind, key = ("reading", "readings") if name in QUESTIONS else ("house", "house")
    return {"kind": kind, "id": name, "a": a[key].get(name), "b": b[key].get(name)}


def _parting(witness: Witness) -> Document:
    return {
        "fields": [each._asdict() for each in witness.fields],
        "draws": dict(zip("ab", witness.draws, strict=True)),
        "because": witness.because,
    }


def _verdict(outcome: Outcome) -> Document:
    record = outcome.refutations[0].record if outcome.refutations else None
    return {"verdict": outcome.verdict, "record": record}


def _ranked_questions(evidence: Evidence) -> list[Document]:
    """Of those with equal effects a moot one is last, and the rest keep the rulebook's order."""
    sizes = {
        question: [each.size for each in _effects_on(evidence, question).values()]
        for question in sorted(QUESTIONS, key=lambda each: _is_moot(evidence, each))
    }
    return [_question(evidence, QUESTIONS[key], each) for key, each in standings(sizes).items()]


def _effects_on(evidence: Evidence, question: str) -> dict[str, Effects]:
    return {key.reading: x for key, x in evidence.effects.items() if key.question == question}


def _decisions_on(evidence: Evidence, question: str) -> dict[TwoReadings, Decision]:
    return {key: each for key, each in evidence.decisions.items() if key.question == question}


def _is_moot(evidence: Evidence, question: str) -> bool:
    return all(each.same for each in _decisions_on(evidence, question).values())


def _question(evidence: Evidence, question: Question, standing: Standing) -> Document:
    own, decisions = evidence.profile.readings[question.id], _decisions_on(evidence, question.id)
    unknown = [key for key, each in decisions.items() if each.same is None]
    contrasts: list[Document] = [
        {"reading": reading} | _contrast(each, evidence.placebo)
        for reading, each in _effects_on(evidence, question.id).items()
    ]
    weightiest = max(contrasts, key=lambda each: each["effect"]["value"])
    return {
        "id": question.id,
        "rank": standing.rank,
        "rank_by_policy": standing.by_policy,
        "rank_depends_on_players": standing.depends_on_players,
        "title": asdict(question.title),
        "clause": question.clause,
        "lines": question.lines,
        "fault": question.fault,
        "readings": question.reading_ids,
        "recommended": question.recommended,
        "reading": own,
        "moot": _is_moot(evidence, question.id),
        **{key: weightiest[key] for key in ("effect", "effect_range", "beyond_placebo")},
        "witnesses": [
            _witness(key, each.witness) for key, each in decisions.items() if each.witness
        ],
        "same": [
            _same(key, each, evidence.causes[key]) for key, each in decisions.items() if each.same
        ],
        "unknown": list(map(_readings, unknown)),
        "not_found": [key.reading for key in unknown if key.against == own],
        "contrasts": contrasts,
    }


def _readings(key: TwoReadings) -> Document:
    return {"reading": key.reading, "against": key.against}


def _witness(key: TwoReadings, witness: Witness) -> Document:
    """The header names the reading even if it is the recommended one."""
    header, *moves = witness.record
    readings = header.get("readings", {}) | {key.question: key.reading}
    return _readings(key) | {"record": [header | {"readings": readings}, *moves]}


def _same(key: TwoReadings, decision: Decision, because: dict[str, str]) -> Document:
    reasons = QUESTIONS[key.question].moot
    whys = (each.why for each in reasons if because.get(each.question) == each.reading)
    why = asdict(next(whys, say("questions.proved-same")))
    return _readings(key) | {"because": because, "why": why, "proof": _proof_of_sameness(decision)}


def _answer(evidence: Evidence, questions: list[Document]) -> Document:
    printed, game = evidence.printed, evidence.stuck_game
    never_sticks = is_proved(evidence.proof, LEGAL_MOVE.id, printed)
    return {
        "playable_as_printed": False if game else never_sticks or None,
        "record": game and game.record,
        "stuck_by": [
            question
            for question in changed_readings(printed)
            if game and QUESTIONS[question].clause in game.last_clauses
        ],
        "stuck_shares": [
            {"share": asdict(each.by_policy["sensible"]), **asdict(each)}
            for each in evidence.stuck_shares
        ],
        "recommended_is_playable": is_proved(evidence.proof, LEGAL_MOVE.id, RECOMMENDED),
        "weightiest": [each["id"] for each in questions if each["beyond_placebo"]][
            :_MOST_HEADLINES
        ],
    }


def _flow(flow: Flow) -> Document:
    return {
        "profile": describe(flow.profile),
        "readings": changed_readings(flow.profile),
        "players": flow.players,
        "arrows": flow.arrows,
        "closed": flow.is_closed,
    }


def _proofs(evidence: Evidence) -> Document:
    return {
        "players": evidence.proof.scope.players,
        "profiles": evidence.proof.scope.profiles,
        "claims": [_claim(outcome) for outcome in evidence.proof.claims],
        "limits": [
            {"id": limit.id, "verdict": limit.verdict, "record": limit.record}
            for limit in evidence.limits
        ],
    }


def _claim(outcome: Outcome) -> Document:
    return {
        "id": outcome.id,
        "verdict": outcome.verdict,
        "refutations": [
            {"readings": dict(each.readings), "part": each.part, "record": each.record}
            for each in outcome.refutations
        ],
        "proved_for_the_rest": outcome.proved_for_the_rest,
    }


def _search(exploration: Exploration) -> Document:
    profile, deadlocks = exploration.profile, exploration.deadlocks
    return {
        "profile": describe(profile),
        "readings": changed_readings(profile),
        "players": exploration.players,
        "states": exploration.states,
        "transitions": exploration.transitions,
        "complete": exploration.complete,
        "phase_steps": exploration.arrows,
        "deadlocks": {
            "verdict": deadlocks.verdict.of_a_fault,
            "count": deadlocks.count,
            "record": deadlocks.game and deadlocks.game.record,
        },
    }
