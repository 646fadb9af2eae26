"""The functions of `intrinsics` in LLVM's own terms. This leans on Numba's internals."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.typing.templates import AbstractTemplate, infer_global

_WORD, _ENTRY = ir.IntType(64), ir.IntType(32)
_BLOCK, _WORDS = ir.VectorType(ir.IntType(16), 64), ir.VectorType(_WORD, 16)
_LINE = ir.VectorType(_ENTRY, 16)


def stand_in_for(plain: Callable[..., Any]) -> None:
    """The last argument is always an index. Each array is handed on as its address there."""
    emit, result = _EMITTERS[plain.__name__]

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = plain

        def generic(self, kinds: tuple[Any, ...], _keywords: Any) -> Any:
            return result(*(x if isinstance(x, types.Array) else types.int64 for x in kinds))

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def operand(kind: Any, value: Any) -> Any:
            if not isinstance(kind, types.Array):
                return value
            return builder.gep(context.make_array(kind)(context, builder, value).data, values[-1:])

        answer = emit(builder, *map(operand, signature.args[:-1], values[:-1]))
        return context.get_dummy_value() if result is types.void else answer

    infer_global(plain, types.Function(Typing))
    extending.lower_builtin(plain, types.VarArg(types.Any))(lower)


def _prefetch(builder: Any, address: Any) -> None:
    hints = map(_ENTRY, (0, 3, 1))  # to read, to keep, data
    byte = builder.bitcast(address, ir.IntType(8).as_pointer())
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), byte, *hints)


def _copy_block(builder: Any, source: Any, target: Any) -> None:
    block = _load(builder, source, _BLOCK)
    builder.store(block, builder.bitcast(target, _BLOCK.as_pointer()), align=1)


def _outside(builder: Any, *addresses: Any) -> Any:
    cells, least, most = (_load(builder, each, _BLOCK) for each in addresses)
    tests = builder.icmp_signed("<", cells, least), builder.icmp_signed(">", cells, most)
    return builder.bitcast(builder.or_(*tests), _WORD)


def _gather_bits(builder: Any, cells: Any, least: Any, *tables: Any) -> Any:
    above = builder.sub(_load(builder, cells, _BLOCK), _load(builder, least, _BLOCK))
    fours, placed = builder.bitcast(above, _WORDS), _WORDS(None)
    for first in range(0, _BLOCK.count, _WORDS.count):
        turns, masks = (_load(builder, builder.gep(x, [_WORD(first)]), _WORDS) for x in tables)
        turned = _call(builder, "llvm.fshl.v16i64", _WORDS, fours, fours, turns)
        placed = builder.or_(placed, builder.and_(turned, masks))
    return _call(builder, "llvm.vector.reduce.or.v16i64", _WORD, placed)


def _matches(builder: Any, entries: Any, mask: Any, value: Any) -> Any:
    def spread(number: Any) -> Any:
        first = builder.insert_element(_LINE(None), builder.trunc(number, _ENTRY), _ENTRY(0))
        return builder.shuffle_vector(first, first, _LINE(None))

    differ = builder.and_(builder.xor(_load(builder, entries, _LINE), spread(value)), spread(mask))
    are_equal = builder.icmp_unsigned("==", differ, _LINE(None))
    return builder.zext(builder.bitcast(are_equal, ir.IntType(_LINE.count)), _WORD)


def _load(builder: Any, address: Any, vector: Any) -> Any:
    return builder.load(builder.bitcast(address, vector.as_pointer()), align=1)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    form = ir.FunctionType(result, [each.type for each in arguments])
    function = builder.module.globals.get(name) or ir.Function(builder.module, form, name)
    return builder.call(function, arguments)


_EMITTERS: dict[str, tuple[Callable[..., Any], Any]] = {
    "prefetch": (_prefetch, types.void),
    "copy_block": (_copy_block, types.void),
    "outside": (_outside, types.int64),
    "gather_bits": (_gather_bits, types.int64),
    "matches": (_matches, types.int64),
}
