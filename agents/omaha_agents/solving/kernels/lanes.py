"""`Lanes`: a float32 for each hand of a deal, which compiled code treats as one number.

Arithmetic and comparisons work lane by lane, and a comparison gives ones and zeros. LLVM turns them into the
processor's vector instructions and keeps sums in registers, which Numba's loops over arrays do not.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numba
from llvmlite import ir
from numba.extending import models, overload, register_model

from omaha_env.kernels import inlined, instruction

HANDS = 64
Lanes: TypeAlias = Any

_VECTOR = ir.VectorType(ir.FloatType(), HANDS)
_INLINE: Any = {"forceinline": True, "_nrt": False}
_FUSED = ("contract",)


class _LanesType(numba.types.Type):
    pass


_LANES = _LanesType(f"Lanes{HANDS}")


@register_model(_LanesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Any) -> None:
        super().__init__(manager, lanes, _VECTOR)


def _shuffled(builder: Any, vector: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places))


def _vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """A number fills every lane."""
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, numba.float32)
    return _shuffled(builder, builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0)), [0] * HANDS)


def _address(context: Any, builder: Any, row: Any, kind: Any) -> Any:
    return builder.bitcast(context.make_array(kind)(context, builder, row).data, _VECTOR.as_pointer())


def _is_row(kind: Any) -> bool:
    return isinstance(kind, numba.types.Array) and (kind.dtype, kind.ndim, kind.layout) == (numba.float32, 1, "C")


@instruction
def load(typing_context: Any, row: Any) -> Any:
    """The lanes in a row of HANDS float32."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, arguments[0], row), align=4)

    return (_LANES(row), generate) if _is_row(row) else None


@instruction
def store(typing_context: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = _vector(context, builder, arguments[1], value)
        builder.store(vector, _address(context, builder, arguments[0], row), align=4)

    return (numba.void(row, value), generate) if _is_row(row) else None


@instruction
def spread(typing_context: Any, number: Any) -> Any:
    return _LANES(number), lambda context, builder, _, arguments: _vector(context, builder, arguments[0], number)


@instruction
def twins(typing_context: Any, lanes: Any) -> Any:
    """Each two neighbouring lanes, swapped."""
    places = [lane ^ 1 for lane in range(HANDS)]
    return _LANES(_LANES), lambda context, builder, _, arguments: _shuffled(builder, arguments[0], places)


@instruction
def total(typing_context: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, width = arguments[0], HANDS
        while width := width // 2:
            halves = (_shuffled(builder, vector, list(range(start, start + width))) for start in (0, width))
            vector = builder.fadd(*halves)
        return builder.extract_element(vector, ir.IntType(32)(0))

    return numba.float32(_LANES), generate


def _binary(emit: Callable[[Any, Any, Any], Any], *operators: Any) -> Any:
    def typer(typing_context: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return emit(
                builder, *(_vector(context, builder, *each) for each in zip(arguments, signature.args, strict=True))
            )

        return _LANES(left, right), generate

    operation = instruction(typer)

    def choose(left: Any, right: Any) -> Any:
        def on_lanes(left: Any, right: Any) -> Any:
            return operation(left, right)

        return on_lanes if _LANES in (left, right) else None

    for each in operators:
        overload(each, jit_options=_INLINE)(choose)
    return operation


def _comparison(sign: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, left, right: builder.uitofp(builder.fcmp_ordered(sign, left, right), _VECTOR)


_binary(lambda builder, left, right: builder.fadd(left, right, flags=_FUSED), operator.add, operator.iadd)
_binary(lambda builder, left, right: builder.fsub(left, right, flags=_FUSED), operator.sub, operator.isub)
_binary(lambda builder, left, right: builder.fmul(left, right, flags=_FUSED), operator.mul, operator.imul)
_binary(lambda builder, left, right: builder.fdiv(left, right), operator.truediv)
_binary(_comparison(">"), operator.gt)
equal = _binary(_comparison("=="))
larger = _binary(lambda builder, left, right: builder.select(builder.fcmp_ordered(">", left, right), left, right))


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
