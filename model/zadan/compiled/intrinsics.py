"""Vector instructions for the graph search, for which Numba has no words.

Each intrinsic works on a fixed stretch of its arrays, from the index that is its last argument,
and is written as LLVM instructions. They can be called only from compiled code, and they assume
a little-endian machine. `tests/graphs/test_intrinsics.py` states each as a plain loop.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

BLOCK = 64  # cells of 16 bits: as many as a word has bits
LINE = 16  # entries of 32 bits: as many as a line of the cache holds

_WORD, _ENTRY = ir.IntType(64), ir.IntType(32)
_BLOCK, _WORDS = ir.VectorType(ir.IntType(16), BLOCK), ir.VectorType(_WORD, BLOCK // 4)
_LINE = ir.VectorType(_ENTRY, LINE)

_Lowering = tuple[Any, Callable[..., Any]]  # a signature, and what generates the code
_intrinsic: Callable[[Callable[..., _Lowering]], Callable[..., int]] = intrinsic


@_intrinsic
def prefetch(_context: Any, array: Any, index: Any) -> _Lowering:
    """Start to bring an element into the cache, by its flat index, without waiting for it."""

    def emit(builder: Any, address: Any) -> None:
        hints = map(_ENTRY, (0, 3, 1))  # to read, to keep, data
        byte = builder.bitcast(address, ir.IntType(8).as_pointer())
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), byte, *hints)

    return _at_index(emit, types.void, array, index)


@_intrinsic
def copy_block(_context: Any, source: Any, target: Any, start: Any) -> _Lowering:
    def emit(builder: Any, source: Any, target: Any) -> None:
        block = _load(builder, source, _BLOCK)
        builder.store(block, builder.bitcast(target, _BLOCK.as_pointer()), align=1)

    return _at_index(emit, types.void, source, target, start)


@_intrinsic
def outside(_context: Any, cells: Any, least: Any, most: Any, start: Any) -> _Lowering:
    """A bit for each cell of the block that is out of its range."""

    def emit(builder: Any, *addresses: Any) -> Any:
        cells, least, most = (_load(builder, each, _BLOCK) for each in addresses)
        tests = builder.icmp_signed("<", cells, least), builder.icmp_signed(">", cells, most)
        return builder.bitcast(builder.or_(*tests), _WORD)

    return _at_index(emit, types.int64, cells, least, most, start)


@_intrinsic
def gather_bits(
    _context: Any, cells: Any, least: Any, turns: Any, masks: Any, start: Any
) -> _Lowering:
    """One word, with what each cell of the block has above its least, shifted and masked.

    Four cells are taken as one word, which is rotated. `gathering` says by how much.
    """

    def emit(builder: Any, cells: Any, least: Any, *tables: Any) -> Any:
        above = builder.sub(_load(builder, cells, _BLOCK), _load(builder, least, _BLOCK))
        fours, placed = builder.bitcast(above, _WORDS), _WORDS(None)
        for first in range(0, BLOCK, _WORDS.count):
            turns, masks = (_load(builder, builder.gep(x, [_WORD(first)]), _WORDS) for x in tables)
            turned = _call(builder, "llvm.fshl.v16i64", _WORDS, fours, fours, turns)
            placed = builder.or_(placed, builder.and_(turned, masks))
        return _call(builder, "llvm.vector.reduce.or.v16i64", _WORD, placed)

    return _at_index(emit, types.int64, cells, least, turns, masks, start)


def gathering(cell: int, shift: int) -> tuple[int, int]:
    """A cell's entry in the tables of `gather_bits`, and the turn that gives it this shift."""
    place = cell % BLOCK
    return cell - place + place % 4 * 16 + place // 4, (shift - place % 4 * 16) % 64


@_intrinsic
def matches(_context: Any, entries: Any, mask: Any, value: Any, start: Any) -> _Lowering:
    """A bit for each entry of a line of `uint32` that has this value under the mask."""

    def emit(builder: Any, entries: Any, mask: Any, value: Any) -> Any:
        def spread(number: Any) -> Any:
            first = builder.insert_element(_LINE(None), builder.trunc(number, _ENTRY), _ENTRY(0))
            return builder.shuffle_vector(first, first, _LINE(None))

        changed = builder.xor(_load(builder, entries, _LINE), spread(value))
        are_equal = builder.icmp_unsigned("==", builder.and_(changed, spread(mask)), _LINE(None))
        return builder.zext(builder.bitcast(are_equal, ir.IntType(LINE)), _WORD)

    return _at_index(emit, types.int64, entries, mask, value, start)


def _at_index(emit: Callable[..., Any], result: Any, *kinds: Any) -> _Lowering:
    """`emit` is handed each array as its address at the index, and each number as 64 bits."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def operand(kind: Any, value: Any) -> Any:
            if not isinstance(kind, types.Array):
                return value
            return builder.gep(context.make_array(kind)(context, builder, value).data, values[-1:])

        answer = emit(builder, *map(operand, signature.args[:-1], values[:-1]))
        return context.get_dummy_value() if result is types.void else answer

    return result(*(x if isinstance(x, types.Array) else types.int64 for x in kinds)), generate


def _load(builder: Any, address: Any, vector: Any) -> Any:
    return builder.load(builder.bitcast(address, vector.as_pointer()), align=1)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    form = ir.FunctionType(result, [each.type for each in arguments])
    function = builder.module.globals.get(name) or ir.Function(builder.module, form, name)
    return builder.call(function, arguments)
