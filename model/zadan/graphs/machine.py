"""Two things that the processor can do, and for which Numba has no words."""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils


@extending.intrinsic  # type: ignore[untyped-decorator]
def prefetch(_context: Any, array: Any, _index: Any) -> Any:
    """Start to bring an element into the cache, by its flat index, without waiting for it."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        hints = [cgutils.int32_t(hint) for hint in (0, 3, 1)]  # to read, to keep, data
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, *hints])

    return types.void(array, types.int64), generate


@extending.intrinsic  # type: ignore[untyped-decorator]
def weighted_sum(_context: Any, cells: Any, weights: Any) -> Any:
    """`cells @ weights` in vector code. `cells` is a field of a record, so its length is known."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        vectors = []
        for kind, argument in zip((cells, weights), arguments, strict=True):
            data = context.make_array(kind)(context, builder, argument).data
            vector = ir.VectorType(context.get_data_type(kind.dtype), cells.nitems)
            vectors.append(builder.load(builder.bitcast(data, vector.as_pointer()), align=1))
        products = builder.mul(builder.sext(vectors[0], vectors[1].type), vectors[1])
        name = f"llvm.vector.reduce.add.v{cells.nitems}i64"
        return _call(builder, name, ir.IntType(64), [products])

    return types.int64(cells, weights), generate


def _call(builder: Any, name: str, result: Any, arguments: list[Any]) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)
