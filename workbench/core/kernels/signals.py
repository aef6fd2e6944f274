"""Flags by which threads inside kernels hand each other work, far quicker than through Python.

What a thread wrote before it set a flag, another can read once it has seen that flag.
"""

from typing import Any

from workbench.core.kernels.vectors import Lanes


@Lanes.instruction
def read_flag(lanes: Lanes, flags: Any, place: Any) -> Any:
    """The flags are int64."""
    return lanes.build.load_atomic(lanes.build.gep(flags, [place]), "acquire", 8)


@Lanes.instruction
def set_flag(lanes: Lanes, flags: Any, place: Any, value: Any) -> None:
    lanes.build.store_atomic(value, lanes.build.gep(flags, [place]), "release", 8)


@Lanes.instruction
def swap_flag(lanes: Lanes, flags: Any, place: Any, expected: Any, value: Any) -> Any:
    """Set it only if it is as expected, and return what it was."""
    outcome = lanes.build.cmpxchg(lanes.build.gep(flags, [place]), expected, value, "seq_cst")
    return lanes.build.extract_value(outcome, 0)
