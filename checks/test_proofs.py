"""Z3 proves each claim by induction, for games of any length at every table."""

import pytest

from zadan.claims.registry import EVERY_CLAIM
from zadan.cli.proof_text import findings_lines, summary
from zadan.prover.proof import prove
from zadan.prover.scope import Scope
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS
from zadan.workers import open_executor


@pytest.fixture(scope="module")
def scope(profile):
    return Scope(tuple(range(FEWEST_SEATS, MOST_SEATS + 1)), profile)


@pytest.fixture(scope="module")
def outcomes(scope):
    with open_executor() as executor:
        return {outcome.id: outcome for outcome in prove(scope, executor=executor).claims}


@pytest.mark.parametrize("claim", [claim.id for claim in EVERY_CLAIM])
def test_the_claim_is_proved(claim, scope, outcomes, verdict):
    outcome = outcomes[claim]
    verdict(claim, "Z3", scope.describe(), summary(outcome))
    if outcome.verdict != "proved":
        pytest.fail("\n".join(findings_lines(outcome)).strip(), pytrace=False)
