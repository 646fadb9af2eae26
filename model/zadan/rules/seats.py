"""Going round the table."""

from zadan.rules.state import BySeat, Rules


def right_of(rules: Rules, seat: int) -> int:
    return seat + 1 if seat + 1 < rules.players else 0


def count_seats(rules: Rules, marked: BySeat[bool]) -> int:
    count = 0
    for seat in range(rules.players):
        if marked[seat]:
            count += 1
    return count
