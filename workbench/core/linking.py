"""Sparing numba the work that our kernels do not need, in compiling and in loading.

numba optimises every function together with all its callees, and makes machine code of it, so
a helper five calls deep is built five times. Only kernels are ever run, so the rest is skipped.
This leans on numba's internals, which is why its version is capped.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typed_passes import InlineOverloads, NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes

# They are for closures, whole-array arithmetic and numpy's functions, which kernels do without.
_NEEDLESS = InlineClosureLikes, InlineOverloads, NopythonRewrites
_NO_ENGINE = SimpleNamespace(set_env=lambda name, environment: None)


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """numba would set up all the passes for each function that is merely declared, too."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager(opt=1)
                passes.run(function, builder)


class _Unbuilt(_Library):
    _finalized: bool

    @property
    def codegen(self) -> Any:
        return _NO_ENGINE if self._finalized else self._codegen

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(_Library):
    def _optimize_final_module(self) -> None:
        """A private helper can be given just the arguments that it uses."""
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage.name == "linkonce_odr":
                function.linkage = "internal"
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class HelperCompiler(Compiler):  # type: ignore[misc]
    library: type = _Unbuilt

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0] not in _NEEDLESS]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class KernelCompiler(HelperCompiler):
    library = _Whole


class QuickCache(FunctionCache):  # type: ignore[misc]
    """To load a kernel, numba would first import all that it needs to compile one."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)
