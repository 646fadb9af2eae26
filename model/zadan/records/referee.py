"""Judging one game, line by line."""

from collections.abc import Hashable, Sequence
from copy import copy

from zadan import limits
from zadan.errors import IllegalMove, InputError
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.table import Played, Table, advance, cited_clauses
from zadan.game.words import CARDS
from zadan.records.compare import FIELDS
from zadan.records.hints import hint_at
from zadan.records.judged import Judged, judge_move, judge_state
from zadan.records.open_readings import frozen
from zadan.records.parse import OUTCOMES, claims, read_move
from zadan.records.source import UNNOTED, GameLabel, SourceLine
from zadan.records.unnoted.agreement import common_state, example, is_one_state
from zadan.records.unnoted.claims_met import impossible_draws, where_field_is, where_misdealt
from zadan.records.unnoted.families import family_of
from zadan.records.unnoted.possibilities import Possibilities
from zadan.rules.state import Rules


class Referee:
    def __init__(self, opening: Opening, *, verdicts_only: bool = False) -> None:
        """With `verdicts_only` it is quicker: states change in place, and `played` may be None."""
        self.verdicts_only = verdicts_only
        self.table = Table(opening)
        self.moves = 0
        self.is_abandoned = False
        # While unnoted cards leave a choice, the table has one of these states.
        self.possible: Possibilities | None = None

    def under(self, rules: Rules) -> "Referee":
        """One that goes on from here by these rules."""
        twin = copy(self)
        twin.table = copy(self.table)
        twin.table.rules = rules
        return twin

    def position(self) -> Hashable:
        return self.is_abandoned, self.possible.key() if self.possible else frozen(self.table.state)

    def judge(self, game: GameLabel, source: SourceLine) -> Judged:
        """The game's next line, from its header on. Raises `InputError` if it cannot be read."""
        line = source.line
        if "zadan" in line:
            judged = Judged(source.number, game, self.table)
            return judge_state(judged, line["state"], source) if line.get("state") else judged

        if self.is_abandoned:
            raise InputError("a misdeal abandons its game, so only a header can follow it")
        self.moves += 1
        if self.moves > limits.GAME_LENGTH:
            raise InputError(f"the game is over {limits.GAME_LENGTH:,} moves long. Split it")
        move, draws = read_move(line, allow_unnoted=True)
        claimed = None
        if "refused" in line or "misdeal" in line:
            claimed = next((outcome for outcome in OUTCOMES if claims(line, outcome)), None)

        if self.possible is not None or UNNOTED in draws:
            start = Judged(source.number, game, self.table, move)
            judged = self._judge_unnoted(start, move, draws, claimed, source)
        elif self.verdicts_only and not (draws or claimed or "state" in line) and self._skim(move):
            return Judged(source.number, game, self.table, move)
        else:
            judged = judge_move(source.number, game, self.table, move, draws, claimed)
            if line.get("state") and not judged.fault:
                judged = judge_state(judged, line["state"], source)
        if judged.fault:
            hint = hint_at(judged, draws, is_first_choice=self.moves == 2)
            return judged._replace(hint=hint, language=source.language)
        self.is_abandoned = claimed == "misdeal"
        return judged

    def _skim(self, move: Move) -> bool:
        """Plays a legal move in place, unless it draws: a misdeal would leave it half done."""
        if move.kind == "deal" or move.kind == "swap":
            return False
        try:
            advance(self.table.state, self.table.rules, move, ())
        except IllegalMove:
            return False
        return True

    def _judge_unnoted(
        self, start: Judged, move: Move, draws: list[str], claimed: str | None, source: SourceLine
    ) -> Judged:
        """The possibilities decide. Where none is left, an example shows what is wrong."""
        table, rules = self.table, self.table.rules
        before = (self.possible or Possibilities([family_of(table.state)])).for_next_line()
        if claimed == "refused":
            after = before.where_legal(rules, move, is_legal=False)
        elif claimed:
            after = where_misdealt(before, table, move, draws)
        else:
            after = before.after_move(rules, move, draws)

        judged, shown_before = start, table.state
        if claimed or not after:
            table.state = example(after or before.where_legal(rules, move) or before)
            cards = _likely_cards(table, draws)
            if after and claimed == "misdeal":
                cards = impossible_draws(table, move, draws, after) or ()
            judged = judge_move(start.number, start.game, table, move, cards, claimed)
            assert bool(judged.fault) != bool(after), "an example is one of the possibilities"
            if judged.fault:
                return judged._replace(possible=self.possible)

        state = source.line.get("state") or {}
        wrong = None
        for name in filter(state.__contains__, FIELDS):
            if not (fitting := where_field_is(after, rules, name, state[name])):
                wrong = name
                break
            after = fitting
        table.state = example(after, state["scores"] if wrong == "scores" else ())
        self.possible = None if is_one_state(after) else after
        judged = judged._replace(possible=self.possible)
        if not claimed and (wrong or not self.verdicts_only):
            told = common_state(before, shown_before), common_state(after, table.state)
            played = Played(move, tuple(draws), cited_clauses(told[1]), *told)
            judged = judged._replace(played=played)
        return judge_state(judged, {wrong: state[wrong]}, source) if wrong else judged


def _likely_cards(table: Table, draws: Sequence[str]) -> Sequence[str]:
    commonest = CARDS[table.state.pile.index(max(table.state.pile))]
    return [commonest if card == UNNOTED else card for card in draws]
