"""The evidence as report.json. `spec/schemas/report.schema.json` describes each field."""

from dataclasses import asdict

from zadan.ambiguity import impact
from zadan.ambiguity.effects import cells_of, mean_of
from zadan.ambiguity.evidence import Evidence, is_proved
from zadan.ambiguity.flows import Flow
from zadan.catalog import QUESTIONS, load
from zadan.claims.turns import LEGAL_MOVE
from zadan.game.profile import RECOMMENDED, changed_readings
from zadan.game.profile_file import describe
from zadan.graphs.results import Exploration
from zadan.prover.results import Outcome
from zadan.report.comparison_document import (
    DOCUMENT_VERSION,
    as_stored,
    method_entry,
    profile_entry,
)
from zadan.report.outline import Document
from zadan.report.question_entries import ranked_questions

_MOST_HEADLINES = 3


def document_of(evidence: Evidence, own_copy: Document | None) -> Document:
    questions, samples = ranked_questions(evidence), evidence.samples
    own_games = samples.by_profile[evidence.profile]
    return as_stored(
        {
            "zadan": DOCUMENT_VERSION,
            "profile": profile_entry(evidence.profile),
            "answer": _answer(evidence, questions),
            "placebo": asdict(evidence.placebo),
            "method": method_entry(samples),
            "baseline": [
                {
                    "measure": name,
                    "players": players,
                    "policy": policy,
                    "value": mean_of(own_games[at]),
                }
                for name, players, policy, at in cells_of(samples)
            ],
            "questions": questions,
            "sampling": {
                "policy": impact.POLICY,
                "games": evidence.impact.games,
                "seed": impact.SEED,
                "baselines": list(map(asdict, evidence.impact.baselines)),
            },
            "flows": list(map(_flow, evidence.flows)),
            "proofs": _proofs(evidence),
            "searches": list(map(_search, evidence.searches)),
            "findings": [{"quote": None} | each for each in load("findings")["finding"]],
            "rulebook": own_copy,
        }
    )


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
            {"share": asdict(each.by_policy[impact.POLICY]), **asdict(each)}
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
            "verdict": deadlocks.verdict,
            "count": deadlocks.count,
            "record": deadlocks.game and deadlocks.game.record,
        },
    }
