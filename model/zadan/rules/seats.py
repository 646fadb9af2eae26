"""Going round the table."""

from zadan.rules.state import BySeat, Rules


def right_of(rules: Rules, seat: int) -> int:
    return seat + 1 if seat + 1 < rules.players else 0


def any_seat(rules: Rules, marked: BySeat[bool]) -> bool:
    for seat in range(rules.players):
        if marked[seat]:
            return True
    return False
