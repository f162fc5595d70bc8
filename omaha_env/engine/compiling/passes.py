"""The steps from a Python function to LLVM's language: those of Numba's that code without a heap needs."""

import copy
import operator
from collections import defaultdict
from functools import cache
from typing import Any

from numba.core import cgutils, ir, typed_passes, types, untyped_passes
from numba.core.compiler import CompilerBase
from numba.core.targetconfig import ConfigStack
from numba.extending import intrinsic

from omaha_env.engine.compiling.lowering import Lowering


class ShortCompiler(CompilerBase):
    def _compile_core(self) -> Any:
        # Not through a PassManager, which spells out the arguments' types before each step.
        with ConfigStack().enter(self.state.flags.copy()):
            for kind in _STEPS:
                step = kind()
                step.analysis = defaultdict(dict)
                step.run_pass(self.state)
        return self.state.cr


def _extreme(comparison: Any) -> Any:
    def typer(typing_context: Any, *kinds: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            from numba.cpython.builtins import do_minmax

            return do_minmax(context, builder, kinds, cgutils.unpack_tuple(builder, arguments[0]), comparison)

        if len(kinds) < 2 or not all(isinstance(each, types.Integer | types.Float) for each in kinds):
            return None
        return typing_context.unify_types(*kinds)(types.StarArgTuple.from_types(kinds)), generate

    return intrinsic(typer)


class _ExtremesInPlace:
    """Numba would compile `min` and `max` as functions of their own, for each mix of types."""

    smallest, largest = _extreme(operator.lt), _extreme(operator.gt)

    def run_pass(self, state: Any) -> None:
        for block in state.func_ir.blocks.values():
            for value in (assignment.value for assignment in block.find_insts(ir.Assign)):
                if isinstance(value, ir.Global) and (value.value is min or value.value is max):
                    value.value = self.smallest if value.value is min else self.largest


class _InferTypes(typed_passes.NopythonTypeInference):
    def run_pass(self, state: Any) -> Any:
        shared = state.typingctx
        state.typingctx = copy.copy(shared)

        def resolve(function: Any, given: Any, named: Any) -> Any:
            if not named and getattr(function, "__module__", None) == "_operator":
                return _signature_of(shared, function, tuple(given))
            return shared.resolve_function_type(function, given, named)

        state.typingctx.resolve_function_type = resolve
        try:
            return super().run_pass(state)
        finally:
            state.typingctx = shared


@cache
def _signature_of(typing_context: Any, operation: Any, kinds: tuple[Any, ...]) -> Any:
    return typing_context.resolve_function_type(operation, kinds, {})


class _Lower(typed_passes.NativeLowering):
    lowering_class = Lowering


_STEPS: tuple[Any, ...] = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    _ExtremesInPlace,
    _InferTypes,
    typed_passes.PreLowerStripPhis,
    typed_passes.AnnotateTypes,
    _Lower,
    typed_passes.NoPythonBackend,
)
