"""Numba's compiler, as the engine uses it. Other code in the process is compiled as it always is."""

from collections.abc import Callable
from typing import Any

from numba.core import compiler, types, utils
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, fold_arguments, infer_global

from omaha_env.engine.compiling.linking import EntryLibrary, PartLibrary

# Nothing compiled allocates, so reference counting is off: it would cost more than the rules do.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_PART_OPTIONS = OPTIONS | {"nopython": True, "no_cpython_wrapper": True, "fastmath": False}


class EntryCompiler(compiler.Compiler):
    def define_pipelines(self) -> list[Any]:
        self.state.library = EntryLibrary(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        return super().define_pipelines()


def register_part(function: Callable[..., Any], inline: bool) -> None:
    """Let compiled code call `function`. It is translated once for each set of types, whoever calls it."""
    signatures: dict[tuple[Any, ...], Any] = {}
    results: dict[tuple[Any, ...], Any] = {}

    class Part(AbstractTemplate):
        key = function

        def generic(self, given: tuple[Any, ...], named: dict[str, Any]) -> Any:
            parameters = utils.pysignature(function)
            kinds = fold_arguments(
                parameters,
                given,
                named,
                lambda index, parameter, kind: kind,
                lambda index, parameter, default: types.Omitted(default),
                lambda index, parameter, kinds: types.StarArgTuple(kinds),
            )
            if kinds not in signatures:
                results[kinds] = result = _compile_part(function, kinds, inline)
                signatures[kinds] = result.signature.replace(pysig=parameters)
            return signatures[kinds]

        def get_impl_key(self, signature: Any) -> Any:
            return results[signature.args].fndesc

    infer_global(function, types.Function(Part))


def _compile_part(function: Callable[..., Any], kinds: tuple[Any, ...], inline: bool) -> Any:
    flags, target = compiler.Flags(), cpu_target.target_context
    cpu_target.options.parse_as_flags(flags, _PART_OPTIONS | {"forceinline": inline})
    flags.no_compile = True
    library = PartLibrary(target.codegen(), function.__qualname__)
    result = compiler.compile_extra(cpu_target.typing_context, target, function, kinds, None, flags, {}, library)
    target.insert_user_function(result.fndesc, result.fndesc, [library])
    return result
