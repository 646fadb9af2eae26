"""What the verdicts of `zadan explore` are about, in sentences."""

from zadan.graphs.results import Conclusion, Exploration, Reduction, Stop, Verdict

_EXACT_PILE = "Exact search: every card is tracked."
_FORGOTTEN_PILE = "Abstract search: the pile is forgotten, so any card may be drawn."
_MERGED_SCORES = "Wide gaps between scores in overtime are merged."
_SYMMETRIES = {
    "seats": "Seats are numbered from the hammer.",
    "eggs": "Ordinary eggs that are alike are renamed.",
}
_SAME_AS_THE_GAME = "The graph has just what real games have."
_MORE_THAN_THE_GAME = (
    "The graph has all that real games have, and may have more: what it lacks cannot happen, and"
    " what it has is found only once a real game shows it."
)
_STOPS = {
    Stop.STATES: "it reached the limit on states, which --max-states sets",
    Stop.MEMORY: "it would pass the memory limit, which --max-memory sets",
    Stop.OUT_OF_BOUNDS: "the rules made a value that no game should have",
    Stop.UNPROVED: "it assumed more than is proved",
    Stop.OPENINGS: "there are too many opening scores to try: from_zero=True leaves them out",
}
# For each reduction: what the rules must do, and what a claim may do that it would hide.
_RULES_MUST = {
    Reduction.SEATS: "treat all seats alike",
    Reduction.EGGS: "treat the ordinary eggs alike",
    Reduction.GUESSES: "treat all wrong guesses alike",
    Reduction.PILE: "always have a card to draw, and read the pile for nothing else",
    Reduction.SCORES: "treat all wide leads in overtime alike",
    Reduction.HISTORY: "allow only a deal between rounds",
    Reduction.INDICES: "index their arrays within bounds",
}
_CLAIM_MAY = {
    Reduction.SEATS: "tell seats apart",
    Reduction.EGGS: "tell ordinary eggs apart",
    Reduction.GUESSES: "tell wrong guesses apart",
    Reduction.PILE: "read the pile",
    Reduction.SCORES: "tell wide leads in overtime apart",
    Reduction.NOTES: "count without bound",
}


def scope_of_search(result: Exploration) -> str:
    sentences = [_EXACT_PILE if result.exact_pile else _FORGOTTEN_PILE]
    sentences += [_MERGED_SCORES] * result.merged_scores
    sentences += [_SYMMETRIES[name] for name in result.symmetries]
    sentences += [
        f"The rules are not proved to {_RULES_MUST[each]}, so the search does not assume it."
        for each in result.without
    ]
    sentences += [f"The rules are not proved to {_RULES_MUST[each]}." for each in result.unproved]
    if result.stopped_by:
        fields = f", in {' and '.join(result.out_of_bounds)}" if result.out_of_bounds else ""
        why = _STOPS[result.stopped_by] + fields
        sentences.append(f"The search is not complete, as {why}. So it rules nothing out.")
    else:
        is_exact = result.exact_pile and not result.merged_scores
        sentences.append(_SAME_AS_THE_GAME if is_exact else _MORE_THAN_THE_GAME)
    return " ".join(sentences)


def scope_of_claim(claim: str, breach: Conclusion) -> str:
    """Empty unless the claim's own search differs from the main one in a way that matters."""
    sentences = []
    if breach.without:
        habits = " and ".join(_CLAIM_MAY[each] for each in breach.without)
        sentences.append(f"{claim} may {habits}, so its search keeps all that it could see.")
    if breach.stopped_by and breach.verdict == Verdict.UNKNOWN:
        sentences.append(f"The search for {claim} is not complete, as {_STOPS[breach.stopped_by]}.")
        sentences.append("zadan prove may settle it.")
    return " ".join(sentences)
