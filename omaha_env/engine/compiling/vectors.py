"""Several numbers at once, in the processor's vector instructions.

A vector is a few float32 that compiled code treats as one number. Arithmetic and comparisons work lane by lane, and a
comparison gives ones and zeros. LLVM keeps sums of vectors in registers, which Numba's loops over arrays do not.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import models, overload, register_model

from omaha_env.engine.compiling.jit import instruction

Vector: TypeAlias = Any
PLACES = 16
"""How many entries `places_above` reads."""
_INLINE: Any = {"forceinline": True, "_nrt": False}


class VectorType(numba.types.Type):
    """With `fused`, a product and a sum may be rounded once, which is quicker and differs between processors."""

    def __init__(self, width: int, fused: bool = False) -> None:
        super().__init__(f"Vector({width}, {fused})")
        self.width, self.flags = width, ("contract",) * fused

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.FloatType(), self.width)


@register_model(VectorType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, kind.llvm)


def shuffled(builder: Any, vector: Any, places: Sequence[int], second: Any = None) -> Any:
    """LLVM's vector of the lanes at `places`. Those of `second` follow those of the first."""
    order = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), list(places))
    return builder.shuffle_vector(vector, vector if second is None else second, order)


def _repeated(builder: Any, number: Any, width: int) -> Any:
    empty = ir.VectorType(number.type, width)(ir.Undefined)
    return shuffled(builder, builder.insert_element(empty, number, ir.IntType(32)(0)), [0] * width)


def _as_vector(context: Any, builder: Any, value: Any, given: Any, kind: VectorType) -> Any:
    if given == kind:
        return value
    return _repeated(builder, context.cast(builder, value, given, numba.float32), kind.width)


def _start(context: Any, builder: Any, row: Any, given: Any) -> Any:
    return context.make_array(given)(context, builder, row).data


def _is_row(given: Any, *elements: Any) -> bool:
    return isinstance(given, numba.types.Array) and given.dtype in elements and (given.ndim, given.layout) == (1, "C")


def vector_functions(kind: VectorType) -> tuple[Any, Any, Any]:
    """`load(row)`, `store(row, value)` and `spread(number)`, for rows of float32. A number fills every lane."""

    def load(typing_context: Any, row: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            start = _start(context, builder, arguments[0], row)
            return builder.load(builder.bitcast(start, kind.llvm.as_pointer()), align=4)

        return (kind(row), generate) if _is_row(row, numba.float32) else None

    def store(typing_context: Any, row: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            start = builder.bitcast(_start(context, builder, arguments[0], row), kind.llvm.as_pointer())
            builder.store(_as_vector(context, builder, arguments[1], value, kind), start, align=4)

        return (numba.void(row, value), generate) if _is_row(row, numba.float32) else None

    def spread(typing_context: Any, number: Any) -> Any:
        return kind(number), lambda context, builder, _, given: _as_vector(context, builder, given[0], number, kind)

    return instruction(load), instruction(store), instruction(spread)


def lanewise(emit: Callable[[Any, Any, Any, tuple[str, ...]], Any], *operators: Any) -> Any:
    """A function of two vectors, or of a vector and a number, which also serves as these `operators`."""

    def typer(typing_context: Any, left: Any, right: Any) -> Any:
        kind = left if isinstance(left, VectorType) else right

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            vectors = [_as_vector(context, builder, *each, kind) for each in zip(arguments, (left, right), strict=True)]
            return emit(builder, vectors[0], vectors[1], kind.flags)

        return kind(left, right), generate

    operation = instruction(typer)

    def choose(left: Any, right: Any) -> Any:
        def on_vectors(left: Any, right: Any) -> Any:
            return operation(left, right)

        return on_vectors if isinstance(left, VectorType) or isinstance(right, VectorType) else None

    for each in operators:
        overload(each, jit_options=_INLINE)(choose)
    return operation


def _comparison(sign: str) -> Callable[..., Any]:
    def emit(builder: Any, left: Any, right: Any, flags: tuple[str, ...]) -> Any:
        return builder.select(builder.fcmp_ordered(sign, left, right), left.type(1.0), left.type(0.0))

    return emit


def _common_bits(builder: Any, left: Any, right: Any, flags: tuple[str, ...]) -> Any:
    words = ir.VectorType(ir.IntType(32), left.type.count)
    return builder.bitcast(builder.and_(builder.bitcast(left, words), builder.bitcast(right, words)), left.type)


lanewise(lambda builder, left, right, flags: builder.fadd(left, right, flags=flags), operator.add, operator.iadd)
lanewise(lambda builder, left, right, flags: builder.fsub(left, right, flags=flags), operator.sub, operator.isub)
lanewise(lambda builder, left, right, flags: builder.fmul(left, right, flags=flags), operator.mul, operator.imul)
lanewise(lambda builder, left, right, _: builder.fdiv(left, right), operator.truediv)
lanewise(_comparison(">"), operator.gt)
equal = lanewise(_comparison("=="))
larger = lanewise(lambda builder, left, right, _: builder.select(builder.fcmp_ordered(">", left, right), left, right))
common_bits = lanewise(_common_bits)
"""The bits that both lanes have set."""


@instruction
def joined(typing_context: Any, vectors: Any) -> Any:
    """One vector of the lanes of a tuple of two, four or eight."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = cgutils.unpack_tuple(builder, arguments[0])
        while len(parts) > 1:
            pairs = zip(parts[::2], parts[1::2], strict=True)
            parts = [shuffled(builder, left, range(2 * left.type.count), right) for left, right in pairs]
        return parts[0]

    return VectorType(len(vectors) * vectors[0].width)(vectors), generate


@instruction
def quarter_sums(typing_context: Any, vector: Any) -> Any:
    """Of 32 lanes, the sums of each eight. They are added in pairs, so equal lanes round nothing."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = arguments[0]
        while (width := sums.type.count) > 4:
            step = 4 if width > 16 else 1  # first the lanes that lie in different halves of a register
            lefts = [lane for lane in range(width) if not lane & step]
            sums = builder.fadd(shuffled(builder, sums, lefts), shuffled(builder, sums, [at + step for at in lefts]))
        return sums

    return (VectorType(4)(vector), generate) if vector.width == 32 else None


def picker(places: Sequence[int]) -> Any:
    """A function that gives the vector of a vector's lanes at these `places`."""
    kind = VectorType(len(places))
    return instruction(lambda _, vector: (kind(vector), lambda _, builder, __, one: shuffled(builder, one[0], places)))


@instruction
def larger_bits(typing_context: Any, vector: Any, entries: Any, first: Any) -> Any:
    """In each lane, the larger of its bits and an entry of an array of uint32, which is read flat from `first`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        ours = builder.bitcast(arguments[0], words := ir.VectorType(ir.IntType(32), vector.width))
        start = builder.gep(_start(context, builder, arguments[1], entries), [arguments[2]])
        theirs = builder.load(builder.bitcast(start, words.as_pointer()), align=4)
        return builder.bitcast(builder.select(builder.icmp_unsigned(">", ours, theirs), ours, theirs), vector.llvm)

    return (vector(vector, entries, numba.int64), generate) if entries.dtype == numba.uint32 else None


@instruction
def places_above(typing_context: Any, row: Any, first: Any, least: Any) -> Any:
    """The set of those of PLACES entries from `first` that exceed `least`. That much memory must follow."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = builder.gep(_start(context, builder, arguments[0], row), [arguments[1]])
        bounds = _repeated(builder, context.cast(builder, arguments[2], least, row.dtype), PLACES)
        entries = builder.load(builder.bitcast(start, bounds.type.as_pointer()), align=1)
        compare = builder.fcmp_ordered if row.dtype == numba.float32 else builder.icmp_signed
        return builder.zext(builder.bitcast(compare(">", entries, bounds), ir.IntType(PLACES)), ir.IntType(64))

    usable = _is_row(row, numba.float32, numba.uint16, numba.int8)  # and uint16 only below 2**15
    return (numba.int64(row, numba.int64, least), generate) if usable else None
