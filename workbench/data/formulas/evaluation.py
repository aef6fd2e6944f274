"""Running a formula over a frame."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import InputError
from workbench.core.wording import counted, listed, quoted, shortened
from workbench.data.formulas.operations import FUNCTIONS, OPERATORS
from workbench.data.formulas.parsing import Formula, Instruction, Op
from workbench.data.formulas.values import Value, column_of, floats, texts, value_of


def evaluate(formula: Formula, frame: pd.DataFrame) -> Any:
    """The values of the new column."""
    stack: list[Value] = []
    with np.errstate(all="ignore"):
        for step in formula.program:
            if step.op is Op.CALL:
                stack[-step.n_operands :] = [_call(step, stack[-step.n_operands :])]
            elif step.op is Op.COLUMN:
                stack.append(value_of(frame[step.text]))
            elif step.op is Op.TEXT:
                stack.append(texts([step.text]))
            else:
                stack.append(floats(np.array([float(step.text)])))
        return column_of(stack[0], len(frame))


def _call(step: Instruction, operands: list[Value]) -> Value:
    name = quoted(shortened(step.text, 40))
    if step.text not in FUNCTIONS and step.text not in OPERATORS:
        raise InputError(f"There is no function {name}. There are {listed(list(FUNCTIONS))}.")
    function, fewest, most = FUNCTIONS.get(step.text) or OPERATORS[step.text]
    if not fewest <= len(operands) <= most:
        wanted = counted(most, "value") if fewest == most else f"{fewest} to {most} values"
        raise InputError(f"{name} takes {wanted}, not {len(operands)}.")
    return function(*operands)
