"""Which measures to try together. One large set is far slower than several small ones."""

from zadan.prover.state_measures import Measure, hammer_measures, shortfall, unlucky_egg_drawn
from zadan.prover.vocabulary import Vocabulary

_OF_THE_FINISH = {"game.scores", "game.winners", "game.tied", "game.overtime", "game.phase"}
_OF_THE_PILE = {"game.pile", "game.used", "game.cited"}


def choices_of_measures(vocabulary: Vocabulary) -> list[list[Measure]]:
    """The likeliest first."""
    notes, scores, fields = vocabulary.notes, vocabulary.scores, vocabulary.fields
    subjects = notes + vocabulary.numbers

    def named(*beginnings: str) -> list[Measure]:
        return [each for name, each in scores.items() if name.startswith(beginnings)]

    of_the_round = [subjects + vocabulary.round + vocabulary.fields_read]
    if vocabulary.read & _OF_THE_PILE:
        of_the_round.insert(0, [*subjects, fields["game.pile"], shortfall(vocabulary.heap)])
    if notes and "step.card" in vocabulary.read:
        of_the_round.append([*notes, unlucky_egg_drawn(vocabulary.heap)])
    of_the_finish = [
        [*notes, *named("max(game.scores)"), fields["game.tied"]],
        subjects + named("sum(game.scores)"),
        notes + named("max(", "second(", "min(loss"),
        notes and [*notes, *hammer_measures(vocabulary.heap)],
    ]
    tested = vocabulary.read_by_the_parts
    is_of_the_finish = tested & _OF_THE_FINISH and (
        notes or tested & _OF_THE_FINISH != {"game.phase"}
    )
    first = of_the_finish + of_the_round if is_of_the_finish else of_the_round + of_the_finish
    everything = [*subjects, *vocabulary.aggregates, *scores.values()]
    return [*first[:1], vocabulary.in_other_phases, *first[1:], everything]
