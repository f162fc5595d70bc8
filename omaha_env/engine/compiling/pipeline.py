"""Numba's compiler, as the engine uses it. Other code in the process is compiled as it always is."""

import contextlib
import gc
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from numba.core import compiler, errors, types, utils
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, fold_arguments, infer_global

from omaha_env.engine.compiling.linking import EntryLibrary, PartLibrary
from omaha_env.engine.compiling.passes import ShortCompiler

# Nothing compiled allocates, so reference counting is off: it would cost more than the rules do.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_PART_OPTIONS = OPTIONS | {"nopython": True, "no_cpython_wrapper": True, "fastmath": False}


class EntryCompiler(compiler.Compiler):
    """The `pipeline_class` of a function that Python calls."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        collecting = gc.isenabled()
        try:
            gc.disable()  # it would search the compiler's millions of objects again and again
            return _compile(function, self.state.args, self.state.return_type, self.state.flags, EntryLibrary)
        finally:
            if collecting:
                gc.enable()


def register_part(function: Callable[..., Any], inline: bool) -> None:
    """Let compiled code call `function`. It is translated once for each set of types, whoever calls it."""

    @cache
    def translated(kinds: tuple[Any, ...]) -> Any:
        flags: Any = compiler.Flags()
        cpu_target.options.parse_as_flags(flags, _PART_OPTIONS | {"forceinline": inline})
        flags.no_compile = True
        try:
            result = _compile(function, kinds, None, flags, partial(PartLibrary, inlined=inline))
        except errors.NumbaError as error:  # kept too, or each caller up the chain would try again
            return error
        cpu_target.target_context.insert_user_function(result.fndesc, result.fndesc, [result.library])
        return result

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
            if isinstance(result := translated(kinds), errors.NumbaError):
                raise result
            return result.signature.replace(pysig=parameters)

        def get_impl_key(self, signature: Any) -> Any:
            return translated(signature.args).fndesc

    infer_global(function, types.Function(Part))


def _compile(function: Callable[..., Any], kinds: tuple[Any, ...], returned: Any, flags: Any, library: Any) -> Any:
    typing, target = cpu_target.typing_context, cpu_target.target_context

    def by(pipeline: type) -> Any:
        code = library(target.codegen(), function.__qualname__)
        return compiler.compile_extra(typing, target, function, kinds, returned, flags, {}, code, pipeline)

    with contextlib.suppress(Exception):  # Numba's full compiler takes what this cannot, or says what is wrong
        return by(ShortCompiler)
    return by(compiler.Compiler)
