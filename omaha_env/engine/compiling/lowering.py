"""Shorter ways from Numba's typed code to LLVM's, for the few operations that the engine is mostly made of.

Numba copies an array's whole description to the stack for each look at it, and leaves it to LLVM to undo that.
The results are the same, and anything else takes Numba's way.
"""

import operator
from typing import Any, cast

from numba.core import cgutils, lowering, types


class Lowering(lowering.Lower):
    def getvar(self, name: str) -> Any:
        self._alloca_var(name, self.typeof(name))  # Numba finds the variables by their `del`, which we leave out
        return super().getvar(name)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        signature = self.fndesc.calltypes[expr]
        if op in (operator.pow, operator.ipow) or not all(isinstance(each, types.Number) for each in signature.args):
            return super().lower_binop(resty, expr, op)
        operands = [self._cast_var(*each) for each in zip((expr.lhs, expr.rhs), signature.args, strict=True)]
        result = self.context.get_function(op, signature)(self.builder, operands)
        return self.context.cast(self.builder, result, signature.return_type, resty)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op == "getattr" and isinstance(record := self.typeof(expr.value.name), types.Record):
            if isinstance(resty, types.NestedArray) and resty == record.typeof(expr.attr):
                return self._array_in(self.loadvar(expr.value.name), record.offset(expr.attr), resty)
        elif expr.op in ("getitem", "static_getitem"):
            index = expr.index if expr.op == "getitem" else expr.index_var
            if (item := self._item(expr.value, index)) is not None:
                kind = self.typeof(expr.value.name)
                value = self.context.unpack_value(self.builder, kind.dtype, item)
                return self.context.cast(self.builder, value, kind.dtype, resty)
        return super().lower_expr(resty, expr)

    def lower_setitem(self, target_var: Any, index_var: Any, value_var: Any, signature: Any) -> Any:
        is_number = isinstance(self.typeof(value_var.name), types.Number | types.Boolean)
        if not is_number or (item := self._item(target_var, index_var)) is None:
            return super().lower_setitem(target_var, index_var, value_var, signature)
        kind, given = signature.args[0].dtype, signature.args[2]
        value = self.context.cast(self.builder, self._cast_var(value_var, given), given, kind)
        return self.context.pack_value(self.builder, kind, value, item)

    def _array_in(self, record: Any, offset: int, kind: Any) -> Any:
        model = self.context.data_model_manager[kind]
        known = {"nitems": kind.nitems, "itemsize": kind.size, "shape": list(kind.shape), "strides": list(kind.strides)}
        layout = model.get_value_type()
        array = layout([member(known.get(name)) for name, member in zip(model._fields, layout.elements, strict=True)])
        data = cgutils.get_record_member(self.builder, record, offset, self.context.get_data_type(kind.dtype))
        return model.set(self.builder, array, data, "data")

    def _item(self, array_var: Any, index_var: Any) -> Any:
        """The address of one item of a contiguous array, or None if the index asks for anything else."""
        kind = self.typeof(array_var.name)
        if index_var is None or self.context.enable_boundscheck or type(kind) not in (types.Array, types.NestedArray):
            return None
        index_kind = self.typeof(index_var.name)
        kinds = cast(Any, index_kind) if isinstance(index_kind, types.BaseTuple) else [index_kind]
        if not (kind.layout == "C" and kind.aligned and 0 < kind.ndim == len(kinds)):
            return None
        if not all(isinstance(each, types.Integer) for each in kinds):
            return None
        builder, model = self.builder, self.context.data_model_manager[kind]
        array, index = self.loadvar(array_var.name), self.loadvar(index_var.name)
        places = cgutils.unpack_tuple(builder, index) if isinstance(index_kind, types.BaseTuple) else [index]
        offset = None
        for axis, (place, each) in enumerate(zip(places, kinds, strict=True)):
            place = self.context.cast(builder, place, each, types.intp)
            length = builder.extract_value(array, [model.get_field_position("shape"), axis])
            if each.signed:
                place = builder.select(cgutils.is_neg_int(builder, place), builder.add(place, length), place)
            offset = place if offset is None else builder.add(builder.mul(offset, length), place)
        return builder.gep(model.get(builder, array, "data"), [offset])
