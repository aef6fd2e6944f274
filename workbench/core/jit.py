"""How kernels are compiled. All compiled code, and its constants, lives in `kernels` packages.

Kernels allocate nothing: Python hands them every buffer. That lets numba drop its reference
counting, which otherwise costs more than a small node's whole search, and compile sooner.
"""

import threading
from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.core.errors import NumbaError
from numba.extending import intrinsic
from numpy.typing import NDArray

from workbench.core.kernel_cache import cache_folder
from workbench.core.linking import HelperCompiler, KernelCompiler, QuickCache

type Array = NDArray[Any]
type Record = Any
"""One element of a structured array; compiled code reads and writes its fields as attributes."""


_SHARED = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_HELPER = {**_SHARED, "no_cpython_wrapper": True, "pipeline_class": HelperCompiler}


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call. It must not inherit `forceinline` from one."""
    return cast(Function, numba.njit(function, forceinline=False, **_HELPER))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a helper into its callers, for the innermost loops."""
    compiled = numba.njit(function, forceinline=True, **_HELPER)
    return cast(Function, compiled)


def pasted[Function: Callable[..., Any]](function: Function) -> Function:
    """Paste a helper into its callers before typing.

    It may then return part of an array. For a large helper with one caller, this also saves
    seconds, since numba optimises a function's callees again with it.
    """
    return cast(Function, numba.njit(function, inline="always", **_SHARED))


class Kernel[**Arguments, Outcome]:
    """A compiled, cached function that Python calls, always with the same argument types."""

    def __init__(self, function: Callable[Arguments, Outcome]) -> None:
        # numba reads the folder now, so other numba code in the process keeps its own.
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
        try:
            self.dispatcher = numba.njit(function, pipeline_class=KernelCompiler, **_SHARED)
            self.dispatcher._cache = QuickCache(function)
        finally:
            numba.config.CACHE_DIR = usual
        self._loading = threading.Lock()
        self._loaded = False

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Outcome:
        if not self._loaded:
            with self._loading:
                self._load(tuple(numba.typeof(argument) for argument in args))
        outcome: Outcome = self.dispatcher(*args)
        return outcome

    @property
    def again(self) -> Callable[Arguments, Outcome]:
        """For arguments like the last call's: checking the types of fifty arrays takes 10 µs."""
        return self._first_version if len(self.dispatcher.overloads) == 1 else self

    def _load(self, signature: tuple[Any, ...]) -> None:
        try:
            self.dispatcher.compile(signature)
        except NumbaError:
            raise
        except Exception:
            # A damaged cache fails in many ways. If only saving failed, the kernel is usable.
            if not self.dispatcher.signatures:
                self.dispatcher.recompile()
                self.dispatcher.compile(signature)
        self._first_version: Callable[Arguments, Outcome] = self.dispatcher.get_overload(signature)
        self._loaded = True


def _atomic_load(typing_context: Any, flag: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(flag)(context, builder, arguments[0])
        return builder.load_atomic(array.data, "monotonic", 4)

    return numba.int32(flag), generate


# A plain read in a loop would be hoisted out of it, and never see the change.
is_set = cast(Callable[[NDArray[np.int32]], int], intrinsic(_atomic_load))

unsigned = cast(Callable[[Any], int], np.uint64)
"""Marks an index as never negative, which spares numba's check for wrap-around."""

whole = cast(Callable[[Any], int], np.int64)
"""Back to a signed integer: mixing the two in arithmetic would give a float."""
