"""Things that the processor can do, and for which Numba has no words.

Each is written twice: as a plain loop, and in LLVM's own terms for the releases of Numba that it
was tried on.
"""

from typing import Any

from llvmlite import ir
from numba import extending, types

from zadan.compiled.guard import USES_INTERNALS
from zadan.compiled.jit import jitable

BLOCK = 64  # cells of 16 bits: as many as a word has bits
LINE = 16  # entries of 32 bits: as many as a line of the cache holds


def prefetch(array: Any, index: int) -> None:
    """Start to bring an element into the cache, by its flat index, without waiting for it."""


def differences(one: Any, other: Any, start: int) -> int:
    """A bit for each cell of a block in which two arrays of `int16` differ."""
    bits = 0
    for cell in range(BLOCK):
        bits |= (one[start + cell] != other[start + cell]) << cell
    return bits


def copy_block(source: Any, target: Any, start: int) -> None:
    for cell in range(start, start + BLOCK):
        target[cell] = source[cell]


def matches(entries: Any, start: int, mask: int, value: int) -> int:
    """A bit for each entry of a line of `uint32` that has this value under the mask."""
    bits = 0
    for place in range(LINE):
        bits |= ((entries[start + place] ^ value) & mask & 0xFFFFFFFF == 0) << place
    return bits


def _prefetch(_typing: Any, array: Any, _index: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        address = _address(context, builder, array, *values, ir.IntType(8))
        hints = [ir.IntType(32)(hint) for hint in (0, 3, 1)]  # to read, to keep, data
        form = ir.FunctionType(ir.VoidType(), [each.type for each in (address, *hints)])
        name, module = "llvm.prefetch.p0", builder.module
        builder.call(module.globals.get(name) or ir.Function(module, form, name), [address, *hints])

    return types.void(array, types.int64), emit


def _differences(_typing: Any, one: Any, other: Any, _start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        blocks = [builder.load(at, align=1) for at in _blocks(context, builder, signature, values)]
        return builder.bitcast(builder.icmp_signed("!=", *blocks), ir.IntType(BLOCK))

    return types.int64(one, other, types.int64), emit


def _copy_block(_typing: Any, source: Any, target: Any, _start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        read, written = _blocks(context, builder, signature, values)
        builder.store(builder.load(read, align=1), written, align=1)

    return types.void(source, target, types.int64), emit


def _matches(_typing: Any, entries: Any, _start: Any, _mask: Any, _value: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        line = ir.VectorType(ir.IntType(32), LINE)

        def spread(number: Any) -> Any:
            entry = builder.trunc(number, line.element)
            first = builder.insert_element(line(None), entry, line.element(0))
            return builder.shuffle_vector(first, first, line(None))

        loaded = builder.load(_address(context, builder, entries, *values[:2], line), align=1)
        differ = builder.and_(builder.xor(loaded, spread(values[3])), spread(values[2]))
        bits = builder.bitcast(builder.icmp_unsigned("==", differ, line(None)), ir.IntType(LINE))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(entries, *[types.int64] * 3), emit


def _blocks(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    block = ir.VectorType(ir.IntType(16), BLOCK)
    arrays = zip(signature.args[:2], values[:2], strict=True)
    return [_address(context, builder, kind, array, values[2], block) for kind, array in arrays]


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any, pointee: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), pointee.as_pointer())


if USES_INTERNALS:
    prefetch, differences, copy_block, matches = map(
        extending.intrinsic, (_prefetch, _differences, _copy_block, _matches)
    )
else:
    for _function in (prefetch, differences, copy_block, matches):
        jitable(_function)
