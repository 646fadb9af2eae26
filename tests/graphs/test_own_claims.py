"""Users' claims on the graph, with those that a reduction would make look true."""

from dataclasses import dataclass

import pytest

from zadan import Profile
from zadan.claims import Claim
from zadan.errors import InputError
from zadan.graphs import Limits, explore
from zadan.graphs.claim_space import check_apart
from zadan.graphs.reductions import allowed, wanted_space
from zadan.graphs.results import Stop
from zadan.layout import clone
from zadan.progress import silent
from zadan.rules import clause
from zadan.rules.pieces import DEAL, DEALING, DRAW, GUESS, OSTRICH, OVER, RAINBOW, ROTTEN
from zadan.verdict import Verdict

TO_FOUR = Profile(target=4)


def check(claim, limits=None):
    space = allowed(wanted_space(2, TO_FOUR, "auto", symmetry=True))
    return check_apart(claim, space, limits or Limits(), 1, silent)


def last_state(finding):
    return finding.game.moves[-1].after


@dataclass
class Deals:
    count: int


def count_deals(before, step, after, rules, notes):
    if step.move == DEAL:
        notes.count += 1


def lasts(rounds, **options):
    def no_earlier_win(game, rules, history, notes):
        return game.phase != OVER or notes.count >= rounds

    return Claim("lasts", (no_earlier_win,), notes=Deals, take_notes=count_deals, **options)


def test_a_count_without_bound_is_settled_where_the_claim_stops_looking():
    """A round gives a seat 2 points at most, so 4 points take two."""
    assert check(lasts(2, from_zero=True)).verdict == Verdict.PROVED
    refuted = check(lasts(3, from_zero=True))
    assert [played.move.kind for played in refuted.game.moves].count("deal") == 2


def test_a_claim_is_also_about_games_that_open_with_points():
    refuted = check(lasts(2))
    assert max(refuted.game.opening.scores) >= 2 and len(refuted.game.moves) == 3


def test_a_count_that_has_no_ceiling_is_unknown():
    def three_points_a_round(game, rules, history, notes):
        return game.scores[0] + game.scores[1] <= 3 * notes.count

    options = {"notes": Deals, "take_notes": count_deals, "from_zero": True}
    found = check(Claim("rate", (three_points_a_round,), **options), limits=Limits(states=20_000))
    assert (found.verdict, found.stopped_by) == (Verdict.UNKNOWN, Stop.STATES)
    assert "notes" in found.without


def seat_1_never_holds_the_hammer(game, rules, history):
    return game.hammer == 0


def nobody_proposes_an_ostrich(game, rules, history):
    return game.proposal != OSTRICH


def a_rainbow_is_left(game, rules, history):
    return game.pile[RAINBOW] > 0


def no_score_passes_sixty(game, rules, history):
    return game.scores[game.hammer] <= 60


@pytest.mark.parametrize(
    ("part", "reduction"),
    [
        (seat_1_never_holds_the_hammer, "seats"),
        (nobody_proposes_an_ostrich, "eggs"),
        (a_rainbow_is_left, "pile"),
        (no_score_passes_sixty, "scores"),
    ],
)
def test_a_claim_that_sees_through_a_reduction_is_searched_without_it(part, reduction):
    found = check(Claim("sharp", (part,), from_zero=True), Limits(states=60_000))
    assert (found.verdict, found.part, found.without) == (
        Verdict.REFUTED,
        part.__name__,
        (reduction,),
    )


def test_a_claim_may_tell_wrong_guesses_apart():
    def nobody_guesses_rotten_in_vain(before, step, after, rules, history):
        return step.move != GUESS or step.card != ROTTEN or before.eggs[step.seat] == ROTTEN

    found = check(Claim("hopeful", each_step=(nobody_guesses_rotten_in_vain,)))
    assert found.without == ("guesses",) and found.game.moves[-1].move.egg == "rotten"


def test_a_true_claim_about_the_real_pile_is_unknown_and_not_green():
    def five_rainbows_between_rounds(game, rules, history):
        return game.phase != DEALING or game.pile[RAINBOW] + game.used[RAINBOW] == 5

    claim = Claim("five", (five_rainbows_between_rounds,))
    result = explore(2, TO_FOUR, claims=[claim], limits=Limits(states=20_000))
    assert result.complete and not result.ok and result.claims["five"].verdict == Verdict.UNKNOWN


def test_wide_gaps_are_widened_for_a_claim_about_margins():
    """Overtime begins level, and a round parts two seats by 2 at most."""

    def margin(most):
        def is_small(game, rules, history):
            lead = game.scores[0] - game.scores[1]
            return not game.overtime or -most <= lead <= most

        return Claim("margin", (is_small,))

    assert check(margin(4)).verdict == Verdict.PROVED
    assert abs(int.__sub__(*last_state(check(margin(1))).scores)) == 2


def test_sometimes_has_a_witness_or_is_refuted():
    def overtime(game, rules, history):
        return game.overtime

    def two_winners(game, rules, history):
        return game.winners[0] and game.winners[1]

    found = check(Claim("ties", sometimes=(overtime,)))
    ((part, game),) = found.witnesses
    assert (found.verdict, part, game.moves[-1].after.overtime) == (
        Verdict.PROVED,
        "overtime",
        True,
    )
    found = check(Claim("shared", sometimes=(overtime, two_winners)))
    assert (found.verdict, found.part, found.game) == (Verdict.REFUTED, "two_winners", None)
    cut_short = check(Claim("shared", sometimes=(two_winners,)), limits=Limits(states=500))
    assert cut_short.verdict == Verdict.UNKNOWN


def test_a_claim_may_copy_a_state_and_read_its_citations():
    def a_copy_is_equal(game, rules, history):
        return clone(game) == game

    def a_draw_follows_each_deal(before, step, after, rules, history):
        return clause.DEAL not in before.cited or step.move == DRAW

    def no_draw_follows_a_swap(before, step, after, rules, history):
        return clause.SWAP not in before.cited or step.move != DRAW

    true = Claim("cited", (a_copy_is_equal,), (a_draw_follows_each_deal,))
    assert check(true).verdict == Verdict.PROVED
    refuted = check(Claim("cited", each_step=(no_draw_follows_a_swap,)))
    assert refuted.game.moves[-1].move.kind == "swap"


def test_an_index_out_of_bounds_is_an_error_with_its_line():
    def the_fifth_seat_is_in(game, rules, history):
        return not game.out[4]

    with pytest.raises(InputError, match=r"test_own_claims.py:\d+: .* out of bounds"):
        check(Claim("fifth", (the_fifth_seat_is_in,)))
