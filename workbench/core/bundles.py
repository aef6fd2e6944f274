"""Named tuples of arrays that compiled code passes on as one pointer.

numba would pass every array as seven numbers. A call with all the grower's buffers would have
three hundred arguments, and compiling would take a fifth longer.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, imputils
from numba.core.typing import templates
from numba.extending import NativeValue, models, register_model, typeof_impl, unbox


class _Bundle(numba.types.Type):  # type: ignore[misc]
    def __init__(self, name: str, members: tuple[tuple[str, Any], ...]) -> None:
        self.members = dict(members)
        super().__init__(f"{name}({', '.join(map(str, self.members.values()))})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.name.partition("(")[0], ()


def bundled[Tuple: type](named_tuple: Tuple) -> Tuple:
    """Kernels may read its fields by name, and pass it on."""

    @typeof_impl.register(named_tuple)  # type: ignore[untyped-decorator]
    def _(arrays: Any, context: Any) -> _Bundle:
        kinds = (typeof_impl(array, context) for array in arrays)
        return _Bundle(type(arrays).__name__, tuple(zip(arrays._fields, kinds, strict=True)))

    return named_tuple


@register_model(_Bundle)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Bundle) -> None:
        arrays = [manager.lookup(member).get_value_type() for member in kind.members.values()]
        super().__init__(manager, kind, ir.LiteralStructType(arrays).as_pointer())
        self._bytes = 8 * sum(5 + 2 * member.ndim for member in kind.members.values())

    def from_argument(self, builder: Any, pointer: Any) -> Any:
        """Told that it is all there, LLVM may read from it ahead of a loop."""
        pointer.attributes.dereferenceable, pointer.attributes.align = self._bytes, 8
        return pointer


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):  # type: ignore[misc]
    key = _Bundle

    def generic_resolve(self, kind: _Bundle, name: str) -> Any:
        return kind.members.get(name)


@imputils.lower_getattr_generic(_Bundle)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, kind: _Bundle, pointer: Any, name: str) -> Any:
    place = list(kind.members).index(name)
    array = builder.load(cgutils.gep_inbounds(builder, pointer, 0, place))
    array.set_metadata("invariant.load", builder.module.add_metadata([]))
    return array


@unbox(_Bundle)  # type: ignore[untyped-decorator]
def _lay_out(kind: _Bundle, arrays: Any, call: Any) -> Any:
    """On the stack of the call from Python, whose dispatcher has checked the types."""
    build, python = call.builder, call.pyapi
    pointer = cgutils.alloca_once(build, call.context.get_value_type(kind).pointee)
    for place in range(len(kind.members)):
        target = build.bitcast(cgutils.gep_inbounds(build, pointer, 0, place), python.voidptr)
        python.numba_array_adaptor(python.tuple_getitem(arrays, place), target)
    return NativeValue(pointer)
