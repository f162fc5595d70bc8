"""`Lanes`: a vector with a float32 for each hand of a deal."""

from typing import Any, TypeAlias

import numba
from llvmlite import ir

from omaha_env.kernels import VectorType, inlined, instruction, larger, shuffled, vector_functions

HANDS = 64
Lanes: TypeAlias = Any

_LANES = VectorType(HANDS, fused=True)
load, store, spread = vector_functions(_LANES)


@instruction
def twins(typing_context: Any, lanes: Any) -> Any:
    """Each two neighbouring lanes, swapped."""
    places = [lane ^ 1 for lane in range(HANDS)]
    return _LANES(_LANES), lambda context, builder, _, arguments: shuffled(builder, arguments[0], places)


@instruction
def total(typing_context: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, width = arguments[0], HANDS
        while width := width // 2:
            halves = (shuffled(builder, vector, list(range(start, start + width))) for start in (0, width))
            vector = builder.fadd(*halves)
        return builder.extract_element(vector, ir.IntType(32)(0))

    return numba.float32(_LANES), generate


@inlined
def mean(lanes: Lanes) -> float:
    return total(lanes) / HANDS


@inlined
def exp(lanes: Lanes) -> Lanes:
    """For numbers up to 0. It is right to about 0.00001, and never less than e to the -20."""
    small = larger(lanes, -20) * (1 / 32)
    result = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small * (1 / 24))))
    for _ in range(5):
        result *= result
    return result


@inlined
def combine(weights: Any, rows: Any) -> Lanes:
    """`weights @ rows`."""
    result = spread(0)
    for index in range(len(rows)):
        result += weights[index] * load(rows[index])
    return result
