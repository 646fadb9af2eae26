"""All that leans on Numba's internals, and so the reason why `pyproject.toml` bounds its version.

- `link_when_called` only translates a function, so that LLVM runs once, on the whole kernel. The
  public `register_jitable` makes machine code for it again at every level of the call chain.
- `fix_field` gives a record a type in which one field is a constant. With the number of players
  known, LLVM unrolls the rules' loops.
- `load_without_the_compiler` makes a start from the cache quick, and `trust_our_key` makes it sure.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import extending, types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global


def link_when_called(function: Callable[..., Any], inline: bool) -> None:
    """Compiled code may call the function, which is then translated and linked in."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: tuple[Any, ...], _keywords: Any) -> Any:
            return _translate(function, tuple(map(_plain, arguments)), inline).signature

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        translated = _translate(function, signature.args, inline)
        context.add_linking_libs([translated.library])
        return context.call_internal(builder, translated.fndesc, signature, arguments)

    infer_global(function, types.Function(Typing))
    extending.lower_builtin(function, types.VarArg(types.Any))(call)


def _plain(argument: Any) -> Any:
    """One translation serves every constant, and signed integers of every size."""
    argument = types.unliteral(argument)
    return types.int64 if argument in types.signed_domain else argument


@cache
def _translate(function: Callable[..., Any], arguments: tuple[Any, ...], inline: bool) -> Any:
    flags = compiler.Flags()
    flags.forceinline = inline
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.no_rewrites, flags.error_model = False, True, "numpy"
    target = cpu_target.target_context
    library = _Unfinished(target.codegen(), function.__name__)
    return compiler.compile_extra(
        cpu_target.typing_context, target, function, arguments, None, flags, {}, library
    )


class _Unfinished(JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into other code."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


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


def fix_field(same: Callable[[Any], Any], field: str, value: int) -> None:
    """In compiled code, `same` returns its record as a type of which `field` is always `value`."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = same

        def generic(self, kinds: tuple[Any, ...], _keywords: Any) -> Any:
            return _WithConstant(kinds[0], field, value)(*kinds)

    infer_global(same, types.Function(Typing))
    extending.lower_builtin(same, types.Record)(lambda _context, _builder, _types, given: given[0])


def load_without_the_compiler(dispatcher: Any) -> None:
    """To load cached code, Numba would first import all that it needs to compile."""
    dispatcher._cache.load_overload = dispatcher._cache._load_overload


def trust_our_key(dispatcher: Any) -> None:
    """Numba's has a pickle of the closure, whose bytes differ once a module loads from bytecode."""
    dispatcher._cache._index_key = lambda signature, codegen: (signature, codegen.magic_tuple())
