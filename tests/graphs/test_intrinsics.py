"""The vector code does what these plain loops say."""

import numpy as np

from zadan.compiled.intrinsics import BLOCK, copy_block, gather_bits, gathering, matches, outside
from zadan.compiled.jit import assuming, kernel


@kernel
def answers(cells, least, most, turns, masks, entries, copy):
    copy_block(cells, copy, BLOCK)
    return (
        outside(cells, least, most, BLOCK),
        gather_bits(least, copy, turns, masks, 0),
        matches(entries, -4, 5, 16),
    )


def test_the_vector_code_agrees_with_plain_loops():
    random = np.random.default_rng(0)
    for _ in range(20):
        cells, least, most = random.integers(0, 4, (3, 2 * BLOCK), np.int16)
        turns, masks = np.zeros((2, 2 * BLOCK), np.int64)
        chosen = random.permutation(BLOCK)[:32].tolist()
        for place, cell in enumerate(chosen):
            entry, turn = gathering(cell, 2 * place)
            turns[entry], masks[entry] = turn, np.int64(3) << 2 * place
        entries, copy = random.integers(0, 12, 32, np.uint32), np.zeros(2 * BLOCK, np.int16)
        words = answers(cells, least, most, turns, masks, entries, copy)

        assert [word % 2**64 for word in words] == [
            sum(
                int(not least[x] <= cells[x] <= most[x]) << x - BLOCK
                for x in range(BLOCK, 2 * BLOCK)
            ),
            sum(int(least[cell]) << 2 * place for place, cell in enumerate(chosen)),
            sum(int(4 <= entries[16 + place] <= 7) << place for place in range(16)),
        ]
        assert copy.tolist() == [0] * BLOCK + cells[BLOCK:].tolist()


def test_a_record_with_a_known_field_reads_as_it_is():
    tables = np.array([(2, [5, 6, 7]), (3, [5, 6, 7])], [("players", "i8"), ("scores", "i8", 3)])

    def total(players, rows):
        seated = assuming("players", players)

        @kernel
        def add_up(tables):
            table, points = seated(tables[0]), 0
            for seat in range(table.players):
                points += table.scores[seat]
            return points

        return add_up(rows)

    assert [total(2, tables), total(3, tables[1:]), total(None, tables)] == [11, 18, 11]
