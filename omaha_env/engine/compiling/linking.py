"""Machine code is made once, for an entry with all that it calls.

Numba alone would optimise each function and make its machine code, and do both again inside each of its callers.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.environment import lookup_environment

from omaha_env.forks import cached_property

_ENVIRONMENT = "_ZN08NumbaEnv"  # names the Python objects of a function, which it needs only to print


class _Library(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """That is left to the passes over the whole entry."""
        module.data_layout = self._codegen._data_layout


class PartLibrary(_Library):
    """A function that only compiled code calls. It stays in LLVM's language, without the functions that it calls."""

    def __init__(self, codegen: Any, name: str, inlined: bool) -> None:
        super().__init__(codegen, name)
        self.inlined, self._sources = inlined, list[Any]()

    def add_ir_module(self, source: Any) -> None:
        super().add_ir_module(source)
        if not self.inlined:
            self._sources.append(source)

    @cached_property
    def module_to_inline(self) -> Any:
        """From the source again, since older llvmlites cannot give a parsed function an attribute."""
        if self.inlined:
            return self._final_module
        twin = PartLibrary(self.codegen, self.name, inlined=True)
        for source in self._sources:
            for function in source.functions:
                if not function.is_declaration and "noinline" not in function.attributes:
                    function.attributes.add("alwaysinline")
            twin.add_ir_module(source)
        return twin._final_module

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """For a caller that Numba compiles in its own way, and which expects the function whole."""
        if self._shared_module is None:
            self._shared_module = module = self._final_module.clone()
            _link_callees(self, module)
            for function in module.functions:
                if not function.is_declaration and function.linkage == Linkage.external:
                    function.linkage = Linkage.linkonce_odr
        return self._shared_module


class EntryLibrary(_Library):
    """A function that Python calls. Its callees are private to it, so LLVM drops each that it has inlined."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.enable_object_caching()

    def finalize(self) -> None:
        module = self._final_module
        own = {each.name for each in (*module.functions, *module.global_variables) if not each.is_declaration}
        _link_callees(self, module)
        self._linking_libraries = []
        for function in module.functions:
            if not function.is_declaration and function.name not in own:
                function.linkage = Linkage.internal
        for variable in module.global_variables:
            if variable.name.startswith(_ENVIRONMENT) and variable.name not in own:
                variable.linkage = Linkage.linkonce_odr
        super().finalize()
        for variable in self._final_module.global_variables:
            if environment := lookup_environment(variable.name):
                self.codegen.set_env(variable.name, environment)

    def _optimize_final_module(self) -> None:
        """Without Numba's first round, which prepares for the pruning of reference counts."""
        passes = self._codegen._module_pass_manager()
        manager, *builder = passes if isinstance(passes, tuple) else (passes,)  # older Numbas have no builder
        manager.run(self._final_module, *builder)


def _link_callees(library: Any, module: Any) -> None:
    callees = list(_callees([library], set()))
    parts = [each for each in callees if isinstance(each, PartLibrary)]
    below_inlined = set(_callees([each for each in parts if each.inlined], set()))
    for part in parts:
        module.link_in(part.module_to_inline if part in below_inlined else part._final_module, preserve=True)
    for whole in callees:  # last, as LLVM takes from these only what is called by then
        if not isinstance(whole, PartLibrary):
            module.link_in(whole._get_module_for_linking(), preserve=True)


def _callees(callers: list[Any], seen: set[Any]) -> Iterator[Any]:
    for callee in (each for caller in callers for each in caller._linking_libraries):
        if callee not in seen:
            seen.add(callee)
            yield callee
            if isinstance(callee, PartLibrary):
                yield from _callees([callee], seen)
