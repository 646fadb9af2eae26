"""A record with one field whose value the compiler knows. This leans on Numba's internals."""

from collections.abc import Callable
from typing import Any

from numba import extending, types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global


class _WithConstant(types.Type):  # type: ignore[misc]
    def __init__(self, record: Any, field: str, value: int) -> None:
        self.record, self.field, self.value = record, field, value
        super().__init__(f"{record} with {field}={value}")

    @property
    def mangling_args(self) -> tuple[str, tuple[Any, ...]]:
        return "WithConstant", (self.record, self.field, self.value)


@extending.register_model(_WithConstant)
class _Pointer(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, kind: _WithConstant) -> None:
        super().__init__(models, kind, models.lookup(kind.record).get_value_type())


@extending.infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _WithConstant

    def generic_resolve(self, kind: _WithConstant, field: str) -> Any:
        return self.context.resolve_getattr(kind.record, field)


@extending.lower_getattr_generic(_WithConstant)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, kind: _WithConstant, pointer: Any, field: str) -> Any:
    if field == kind.field:
        return context.get_constant(kind.record.typeof(field), kind.value)
    return context.get_getattr(kind.record, field)(context, builder, kind.record, pointer, field)


def stand_in_for(same: Callable[[Any], Any], field: str, value: int) -> None:
    """In compiled code, `same` returns its record as a type of which `field` is always `value`."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = same

        def generic(self, kinds: tuple[Any, ...], _keywords: Any) -> Any:
            return _WithConstant(kinds[0], field, value)(*kinds)

    infer_global(same, types.Function(Typing))
    extending.lower_builtin(same, types.Record)(lambda _context, _builder, _types, given: given[0])
