"""A quicker way to compile the functions that a kernel calls.

`register_jitable` optimises each function and makes machine code for it, again at every level of
the call chain. Here a function is only translated, so LLVM runs once, on the whole kernel. This
leans on Numba's internals, so `jit` uses it only with the releases that it was tried on.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import extending, types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global


def register(function: Callable[..., Any], inline: bool) -> None:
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
