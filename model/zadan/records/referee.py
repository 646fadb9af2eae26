"""Judging one game, line by line.

A line has a move, a claim on the state, or both. While every card is known, the move is played on
a table and the claim is compared with it. From the first `?` on, the referee holds every state that
fits the record so far, and each line narrows them. When none is left, it puts one of the last that
there were on the table, and judges the line there, to say what is wrong in the usual words.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any, NamedTuple

from zadan import limits
from zadan.catalog import Text
from zadan.errors import IllegalMove, InputError, Misdeal, Mismatch, RuleError
from zadan.game.lines import Line
from zadan.game.move import Move, to_step
from zadan.game.opening import Opening
from zadan.game.table import Played, Table, cited_clauses, stacked_dealer
from zadan.game.words import CARDS, PHASES, read_card
from zadan.layout import clone
from zadan.records.account import Teller
from zadan.records.compare import FIELDS, causes_first, clause_behind, differences, expected_state
from zadan.records.open_readings import frozen
from zadan.records.parse import OUTCOMES, claims, is_junk, read_move
from zadan.records.source import UNNOTED, GameLabel, SourceLine
from zadan.records.unknown_cards import Possibilities, impossible_draws
from zadan.rules import clause
from zadan.rules.pieces import NO_CARD, NOBODY, OVER, RESPONDING, STUCK
from zadan.rules.round import take_step
from zadan.rules.seats import right_of
from zadan.rules.state import Rules, State
from zadan.text.spelling import Unclear, quote

_DEAL = Move("deal")


class Judged(NamedTuple):
    """What one line came to. `all agree` comes to one of these for each seat."""

    number: int  # the line's; for a wrong `state`, that of the wrong field
    game: GameLabel
    table: Table  # the game so far. The same table serves the game's later lines.
    move: Move | None = None  # None for a header, a bare claim, or a move that the game lacks
    played: Played | None = None  # None unless the move was accepted
    refusal: RuleError | None = None  # an illegal move or a misdeal that the line rightly claims
    fault: RuleError | None = None
    seats: tuple[int, ...] = ()  # that the fault or the refusal is about
    hint: Text | None = None  # at a slip that would explain the fault
    language: str = "en"  # in which to tell a fault
    # If unnoted cards leave a choice, `table` is one example, and `played` has what is sure.
    possible: Possibilities | None = None
    is_header: bool = False
    unchecked: tuple[str, ...] = ()  # fields that differ from the model's, outside their phases

    def reason(self, language: str = "en") -> str:
        """Why the line is at fault or its move refused, with the players' names."""
        error = self.fault or self.refusal
        assert error is not None
        return error.reason(language, self.game.names) if error.reason else error.message

    def state(self) -> Mapping[str, Any]:
        """Without the fields that depend on unnoted cards."""
        if self.possible:
            return self.possible.agreed_fields(self.table.rules)
        return self.table.snapshot()


class Referee:
    def __init__(self, opening: Opening) -> None:
        self.table = Table(opening)
        self.possible: Possibilities | None = None  # while unnoted cards leave a choice
        self.moves = 0
        self.is_abandoned = False
        self.last_move: tuple[Played | None, RuleError | None] = None, None  # for a later claim

    def under(self, rules: Rules) -> "Referee":
        """One that goes on from here by these rules."""
        twin = copy(self)
        twin.table = copy(self.table)
        twin.table.rules = rules
        return twin

    def position(self) -> Hashable:
        return self.is_abandoned, self.possible.key() if self.possible else frozen(self.table.state)

    def has_ended(self) -> bool:
        """Whatever the unnoted cards were."""
        if self.table.state.phase not in (OVER, STUCK):
            return self.is_abandoned
        return not (self.possible and self.possible.where(lambda s: s.phase not in (OVER, STUCK)))

    def judge(self, game: GameLabel, source: SourceLine) -> list[Judged]:
        """The game's next line, from its header on. Raises `InputError` if it cannot be read."""
        line = source.line
        if "move" not in line:
            blank = Judged(source.number, game, self.table, possible=self.possible)
            judged = [blank._replace(is_header="zadan" in line)]
        elif self.is_abandoned:
            raise InputError("a misdeal abandons its game, so only a header can follow it")
        elif "all" in line and claims(line, "all"):
            judged = list(self._all_agree(game, source))
        else:
            judged = [self._move(game, source.number, line)]
        if "state" in line and line["state"] and not judged[-1].fault:
            claim = self._claim(judged[-1], line["state"], source.claim_places or {})
            if claim.number == source.number:
                judged[-1] = claim
            else:
                judged.append(claim._replace(move=None, played=None, refusal=None, is_header=False))
        if judged[-1].fault and "zh" in (source.language, game.language):
            judged[-1] = judged[-1]._replace(language="zh")
        return judged

    # Moves

    def _all_agree(self, game: GameLabel, source: SourceLine) -> Iterator[Judged]:
        if self.possible and (answering := self.possible.where(lambda s: s.phase == RESPONDING)):
            self._narrow_to(answering)
        while True:
            state = self.table.state
            seat = state.hammer if state.turn == NOBODY else state.turn
            line = {"move": "agree", "seat": seat, "draws": source.line.get("draws")}
            yield (judged := self._move(game, source.number, line))
            if judged.fault or self.table.state.phase != RESPONDING:
                return

    def _move(self, game: GameLabel, number: int, line: Line) -> Judged:
        self.moves += 1
        if self.moves > limits.GAME_LENGTH:
            raise InputError(f"the game is over {limits.GAME_LENGTH:,} moves long. Split it")
        claimed = None
        if "refused" in line or "misdeal" in line:
            claimed = next((outcome for outcome in OUTCOMES if claims(line, outcome)), None)
            if is_junk(line):
                self.last_move = None, (refusal := _no_such_move(line))
                return Judged(number, game, self.table, refusal=refusal, possible=self.possible)
        hands = line["draws"] if type(line.get("draws")) is dict else None
        if hands:
            line = line | {"draws": _in_drawing_order(hands, self.table.state, self.table.rules)}
        move, draws = read_move(line, allow_unnoted=True)

        if self.possible or UNNOTED in draws:
            start = Judged(number, game, self.table, move)
            judged = self._among_possibilities(start, move, draws, claimed, line, hands)
        else:
            judged = _on_the_table(number, game, self.table, move, draws, claimed)
            if ("correct" in line or "wore" in line) and judged.played:
                judged = _with_outcome_judged(judged, judged.played, line)
        if judged.fault:
            return judged._replace(hint=_hint(judged, draws, is_first_choice=self.moves == 2))
        self.is_abandoned = claimed == "misdeal"
        self.last_move = judged.played, judged.refusal
        return judged

    def _among_possibilities(
        self,
        start: Judged,
        move: Move,
        draws: list[str],
        claimed: str | None,
        line: Line,
        hands: Mapping[int, list[str]] | None,
    ) -> Judged:
        table, rules = self.table, self.table.rules
        before = self.possible or Possibilities.of(table.state)
        legal = before.where_legal(rules, move)
        if claimed == "refused":
            after = before.where_legal(rules, move, is_legal=False)
        elif claimed:
            after = before.where_misdealt(rules, move, draws)
        elif hands:
            after = _dealt_by_name(legal, rules, hands)
        else:
            after = _where_outcome_is(legal, rules, move, draws, line)

        if after and not claimed:
            told = legal.common(), after.common()
            played = Played(move, tuple(draws), cited_clauses(told[1]), *told)
            self._narrow_to(after)
            return start._replace(played=played, possible=self.possible)

        table.state = (after or legal or before).example()
        commonest = CARDS[table.state.pile.index(max(table.state.pile))]
        cards: Sequence[str] = [commonest if card == UNNOTED else card for card in draws]
        if after and claimed == "misdeal":
            cards = impossible_draws(table.state, rules, move, draws) or ()
        judged = _on_the_table(start.number, start.game, table, move, cards, claimed)
        if judged.played:
            judged = _with_outcome_judged(judged, judged.played, line)._replace(played=None)
        assert bool(judged.fault) != bool(after), "an example is one of the possibilities"
        if after:
            self._narrow_to(after)
        return judged._replace(possible=self.possible)

    def _narrow_to(self, possible: Possibilities) -> None:
        only = possible.only_state()
        self.table.state, self.possible = (only, None) if only else (possible.example(), possible)

    # Claims

    def _claim(self, judged: Judged, claimed: Line, places: Mapping[str, int]) -> Judged:
        """`places` has the typed claims. Each must be in a phase that compares its field."""
        if self.possible:
            claimed = self._narrow_by(self.possible, claimed, places)
            judged = judged._replace(possible=self.possible)
            if judged.played:  # the claim may show how the move went
                known = self.possible.common() if self.possible else self.table.state
                played = judged.played._replace(after=known, clauses=cited_clauses(known))
                judged = judged._replace(played=played)
        state, rules = self.table.state, self.table.rules
        expected = expected_state(state, rules, claimed)
        found = differences(claimed, expected)
        idle = [name for name in claimed if name in _IDLE_IN[state.phase]]
        for name in idle:
            if name in places and all(places[name] < places[each.field] for each in found):
                raise _checks_nothing(name, PHASES[state.phase], places[name])
        if not found:
            unchecked = idle and tuple(name for name in idle if claimed[name] != expected[name])
            return judged._replace(unchecked=unchecked) if unchecked else judged

        cause, (last, refusal) = causes_first(found)[0], self.last_move
        blamed = refusal.clause if refusal else clause_behind(cause, state, rules, last)
        return judged._replace(
            number=min(places.get(each.field, judged.number) for each in found),
            fault=_mismatch(blamed, Teller.wrong_state, found, bool(refusal)),
            seats=tuple(seat for seat in range(rules.players) if cause.is_about(seat)),
            hint=_in_both_languages("hint-no-choice") if self.possible else None,
        )

    def _narrow_by(self, left: Possibilities, claimed: Line, places: Mapping[str, int]) -> Line:
        """Gives what is still to be judged, on the example that it leaves on the table."""
        for name in filter(FIELDS.__contains__, claimed):
            compared = left.where(partial(_compares, name)) if name in places else left
            if not (fitting := compared.where_field_is(self.table.rules, name, claimed[name])):
                self._narrow_to(left)
                near = claimed[name] if name == "scores" else ()
                self.table.state = (compared or left).example(near)
                return {name: claimed[name]}
            left = fitting
        self._narrow_to(left)
        return {name: claimed[name] for name in claimed if name in _IDLE_IN[self.table.state.phase]}


_IDLE_IN = [{name for name in FIELDS if phase not in FIELDS[name].phases} for phase in PHASES]


def _compares(name: str, state: State) -> bool:
    return name not in _IDLE_IN[state.phase]


def _on_the_table(
    number: int,
    game: GameLabel,
    table: Table,
    move: Move,
    draws: Sequence[str],
    claimed: str | None,
) -> Judged:
    """`claimed` is "refused", "misdeal" or None."""
    error: RuleError | None = None
    if claimed == "refused":
        error = table.refusal(move)
    else:
        try:
            played = (copy(table) if claimed else table).play(move, draws)
            if not claimed:
                return Judged(number, game, table, move, played)
        except RuleError as raised:
            error = raised.with_traceback(None)

    seats = tuple(seat for seat in range(table.rules.players) if seat == move.seat)
    judged = Judged(number, game, table, move, seats=seats)
    if error is None:
        blamed = move.kind if claimed == "refused" else "draw"
        return judged._replace(fault=_mismatch(blamed, Teller.false_claim, f"not-{claimed}", move))
    if claimed == ("misdeal" if isinstance(error, Misdeal) else "refused"):
        return judged._replace(refusal=error)
    return judged._replace(fault=error)


def _with_outcome_judged(judged: Judged, played: Played, line: Line) -> Judged:
    """A line may say that its guess was `correct`, or which egg its mover `wore`."""
    seat = played.move.seat
    if seat is None:
        return judged
    worn = played.before.eggs[seat]
    is_right = "guess-right" in played.clauses
    if line.get("correct") is not None and claims(line, "correct") != is_right:
        blamed, key = ("guess-right", "was-right") if is_right else ("guess", "was-wrong")
    elif line.get("wore") is not None and (
        worn == NO_CARD or read_card(line["wore"]) != CARDS[worn]
    ):
        blamed, key = played.move.kind, "wore-another"
    else:
        return judged
    fault = _mismatch(blamed, Teller.false_outcome, key, played.move, worn)
    return judged._replace(fault=fault, seats=(seat,))


def _where_outcome_is(
    legal: Possibilities, rules: Rules, move: Move, draws: Sequence[str], line: Line
) -> Possibilities:
    if line.get("wore") is not None and move.seat is not None:
        legal = legal.where_wears(move.seat, read_card(line["wore"]))
    after = legal.after_move(rules, move, draws)
    if line.get("correct") is None:
        return after
    return after.where(lambda state: (clause.GUESS_RIGHT in state.cited) == claims(line, "correct"))


def _in_drawing_order(hands: Mapping[int, list[str]], state: State, rules: Rules) -> list[str]:
    """The rules say who draws first."""
    take_step(dealing := clone(state), rules, *to_step(_DEAL))
    seat, cards = max(dealing.turn, 0), []
    for _ in hands:
        cards += hands[seat]
        seat = right_of(rules, seat)
    return cards


def _dealt_by_name(
    legal: Possibilities, rules: Rules, hands: Mapping[int, list[str]]
) -> Possibilities:
    """Who has the hammer, and so who draws first, may depend on an unnoted card."""
    after = Possibilities([])
    for seat in hands:
        if some := legal.where(lambda state, seat=seat: state.hammer == seat):  # type: ignore[misc]
            after |= some.after_move(rules, _DEAL, _in_drawing_order(hands, some.example(), rules))
    return after


# Saying what is wrong


def _mismatch(blamed: str, words: Callable[..., str], *facts: object) -> Mismatch:
    fault = Mismatch(words(Teller(), *facts), blamed)
    fault.reason = partial(_in_words, words, facts)  # not a closure, which could not be pickled
    return fault


def _in_words(
    words: Callable[..., str], facts: Sequence[object], language: str, names: Sequence[str] | None
) -> str:
    return words(Teller(language, names or ()), *facts)


def _no_such_move(line: Line) -> IllegalMove:
    written = " ".join(
        str(line[key]) for key in ("seat", "move", "egg") if line.get(key) is not None
    )
    fault = _mismatch("must-choose", Teller.no_such_move, quote(written))
    refusal = IllegalMove(fault.message, fault.clause)
    refusal.reason = fault.reason
    return refusal


def _checks_nothing(field: str, phase: str, place: int) -> Unclear:
    phases = FIELDS[field].phases
    error = Unclear(
        f'this would check nothing: "{field}" has no meaning in the phase "{phase}", only in'
        f" {' or '.join(phases)}. Move it, or leave it out",
        f"这一行什么也核对不了：{field} 在 {phase} 阶段没有意义，只用于 {'、'.join(phases)} 阶段。"
        "请移到别处，或者删去",
    )
    error.line = place
    return error


def _hint(judged: Judged, draws: Sequence[str], is_first_choice: bool) -> Text | None:
    """At a slip of the pen that looks like a broken rule. `is_first_choice` follows the deal."""
    move, table, names = judged.move, judged.table, judged.game.names
    if isinstance(judged.fault, IllegalMove):
        if move is None or move.seat is None:
            return None
        seat, players = move.seat, table.rules.players
        opens = is_first_choice and move.kind == "propose" and seat != table.state.hammer
        if not names and (seat == players or (opens and seat == table.state.hammer + 1)):
            return _in_both_languages("hint-seats", last=players - 1)
        if opens and seat in range(players) and not table.opening.first:
            return _in_both_languages("hint-first", seat=names[seat] if names else seat)
        return None
    if move and isinstance(judged.fault, Misdeal):
        noted = [card for card in draws if card != UNNOTED]
        if len(table.copy().play(move, stacked_dealer(noted)).draws) > len(draws):
            return _in_both_languages("hint-unnoted")
    return _in_both_languages("hint-no-choice") if judged.possible or UNNOTED in draws else None


def _in_both_languages(key: str, **values: object) -> Text:
    return Text(Teller("en").say(key, **values), Teller("zh").say(key, **values))
