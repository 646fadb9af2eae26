"""游戏进行 5: the two ways in which a round ends."""

from zadan.rules import clause, reading
from zadan.rules.finish import crown, judge_finish, target
from zadan.rules.pieces import NOBODY, RAINBOW, ROTTEN, STUCK, is_ordinary
from zadan.rules.pile import clear_table
from zadan.rules.seats import right_of
from zadan.rules.setup import await_deal
from zadan.rules.state import Rules, State, cite


def smash_by_agreement(game: State, rules: Rules) -> None:
    """Everyone who is still in has agreed. The last of them gets the hammer."""
    if game.last_agreer == NOBODY:
        smash_unopposed(game, rules)
        return
    hatch_eggs(game, rules)
    cite(game, clause.SMASH_HAMMER)
    game.hammer = game.last_agreer
    end_round(game, rules)


def smash_unopposed(game: State, rules: Rules) -> None:
    """Every other seat is out, so nobody has agreed. The rulebook does not foresee this."""
    cite(game, clause.UNOPPOSED)
    if rules.unopposed == reading.STUCK:
        game.phase = STUCK
        game.turn = NOBODY
        return
    if rules.unopposed == reading.SMASH:
        hatch_eggs(game, rules)

    cite(game, clause.UNOPPOSED_HAMMER)
    if rules.unopposed_hammer == reading.PASSES_RIGHT:
        game.hammer = right_of(rules, game.hammer)
    elif rules.unopposed_hammer == reading.EARLIER_AGREER and game.earlier_agreer != NOBODY:
        game.hammer = game.earlier_agreer
    end_round(game, rules)


def hatch_eggs(game: State, rules: Rules) -> None:
    """A rainbow always hatches, a rotten egg never, and an ordinary one as the proposal falls."""
    cite(game, clause.SMASH)
    for seat in range(rules.players):
        egg = game.eggs[seat]
        if egg == RAINBOW:
            cite(game, clause.SMASH_RAINBOW)
            game.scores[seat] += 1
        elif egg == ROTTEN:
            cite(game, clause.SMASH_ROTTEN)
        elif is_ordinary(egg):
            cite(game, clause.SMASH_ORDINARY)
            if is_paid(game, rules, egg):
                game.scores[seat] += 1


def is_paid(game: State, rules: Rules, ordinary_egg: int) -> bool:
    if rules.payout == reading.SMASHED:
        return ordinary_egg == game.proposal
    return ordinary_egg != game.proposal


def smash_by_guess(game: State, rules: Rules, guesser: int) -> None:
    """A right guess wins the reward and the hammer. Of the other eggs only rainbows hatch."""
    cite(game, clause.GUESS_RIGHT)
    game.scores[guesser] += rules.guess_reward
    cite(game, clause.GUESS_HAMMER)
    game.hammer = guesser

    wins_at_once = rules.guess_finish == reading.GUESSER_FIRST and not game.overtime
    if wins_at_once and game.scores[guesser] >= target(rules):
        cite(game, clause.WIN)
        crown(game, guesser)
        return

    for seat in range(rules.players):
        if seat != guesser and game.eggs[seat] == RAINBOW:
            cite(game, clause.GUESS_RAINBOW)
            game.scores[seat] += 1
    end_round(game, rules)


def end_round(game: State, rules: Rules) -> None:
    cite(game, clause.ROUND_END)
    clear_table(game, rules)
    await_deal(game, rules)
    judge_finish(game, rules)
