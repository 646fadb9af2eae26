"""The vector code does what the plain loops, which other releases of Numba get, say."""

import numpy as np

from zadan.compiled.intrinsics import BLOCK, copy_block, gather_bits, gathering, matches, outside
from zadan.compiled.jit import kernel


@kernel
def answers(cells, least, most, turns, masks, entries, copy):
    copy_block(cells, copy, BLOCK)
    return (
        outside(cells, least, most, BLOCK),
        gather_bits(least, copy, turns, masks, 0),
        matches(entries, -4, 5, 16),
    )


def test_the_compiled_and_the_plain_functions_agree():
    random = np.random.default_rng(0)
    for _ in range(20):
        cells, least, most = random.integers(0, 4, (3, 2 * BLOCK), np.int16)
        turns, masks = np.zeros((2, 2 * BLOCK), np.int64)
        chosen = random.permutation(BLOCK)[:32].tolist()
        for place, cell in enumerate(chosen):
            entry, turn = gathering(cell, 2 * place)
            turns[entry], masks[entry] = turn, np.int64(3) << 2 * place
        arguments = (cells, least, most, turns, masks, random.integers(0, 12, 32, np.uint32))
        copies = np.zeros((2, 2 * BLOCK), np.int16)
        runs = zip((answers, answers.__wrapped__), copies, strict=True)
        compiled, plain = ([int(x) % 2**64 for x in run(*arguments, copy)] for run, copy in runs)

        assert compiled == plain
        assert plain[1] == sum(int(least[cell]) << 2 * place for place, cell in enumerate(chosen))
        assert (copies == [0] * BLOCK + cells[BLOCK:].tolist()).all()
