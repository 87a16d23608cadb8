"""Give every access one index for each physical axis of its buffer [pass-flatten]."""

from functools import cached_property

from bufir import ir
from bufir.ir import INT64, UINT64, Buffer, DType, Expr, Function, IntImm, Region, Stmt
from bufir.ir.build import cast, is_const
from bufir.ir.fields import Role, held
from bufir.ir.layout import axis_groups, group_strides, index_type, offset_of, physical_shape
from bufir.ir.walk import accesses, extension_nodes
from bufir.passes.lowering.lower_match_buffer import without_matches
from bufir.passes.manager import function_pass


@function_pass
def flatten(function: Function) -> Function:
    """The signature keeps its logical shapes: the body reaches a parameter through a flat alias."""
    function = without_matches(function)
    flattener = _Flattener(function)
    body = flattener.visit_seq(function.body)
    aliases = [flattener.buffers[param] for param in function.buffer_params if param in flattener.buffers]
    if aliases:
        body = ir.Seq((*map(ir.DeclBuffer, aliases), body))
    return ir.updated(function, body=body)


def _is_flat(buffer: Buffer) -> bool:
    if buffer.strides or not is_const(buffer.elem_offset, 0):
        return False
    if not buffer.shape:
        return buffer.scope == "local" and not buffer.axis_separators  # a mutable scalar
    return buffer.axis_separators == tuple(range(1, len(buffer.shape)))


def _pinned(body: Stmt) -> set[Buffer]:
    """The buffers on whose shapes an extension's node may depend. One that it only points elsewhere is not."""
    pinned: set[Buffer] = set()
    for node in extension_nodes(body):
        aliases = ir.declared_effects(node).handles
        pinned.update(held(node, Role.BUFFER_USE, Role.DECLARED_BUFFER))
        pinned.update([buffer for buffer in held(node, Role.NEW_BUFFER) if buffer.data not in aliases])
    return pinned


class _Flattener(ir.AccessMutator):
    def __init__(self, function: Function) -> None:
        super().__init__()
        self.params = set(function.buffer_params)
        self.body = function.body
        self.pinned = _pinned(function.body)
        self.index_types: dict[Buffer, DType] = {}
        self.strides: dict[tuple[Buffer, DType], list[tuple[range, list[Expr]]]] = {}

    @cached_property
    def vector_indexed(self) -> set[Buffer]:
        return {each.buffer for each in accesses(self.body) if each.indices and each.indices[-1].dtype.lanes > 1}

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        if buffer in self.pinned or _is_flat(buffer):
            return buffer
        dtype = self.index_types[buffer] = index_type(buffer)
        shape = physical_shape(buffer, dtype)
        trailing = buffer.axis_separators.count(len(buffer.shape))
        if trailing and buffer in self.vector_indexed:
            shape = shape[:-trailing]  # only the last index can be a vector, so no empty group may follow it
        separators = tuple(range(1, len(shape)))
        return ir.updated(buffer, shape=shape, strides=(), elem_offset=IntImm(0), axis_separators=separators)

    def visit_buffer_use(self, buffer: Buffer) -> Buffer:
        if buffer in self.params and buffer not in self.buffers and buffer not in self.pinned and not _is_flat(buffer):
            return self.define_buffer(buffer, alloc_data=False)
        return super().visit_buffer_use(buffer)

    def visit_region(self, node: Region) -> Region:
        flat = self.visit_buffer_use(node.buffer)
        if flat is node.buffer:
            return super().visit_region(node)
        whole = tuple(ir.Range(IntImm(0, dtype=extent.dtype), extent) for extent in flat.shape)
        return Region(flat, whole, span=node.span)

    def visit_access(self, node: ir.Access) -> ir.Access:
        access, logical = node.mutate_children(self), node.buffer
        if access.buffer is logical:
            return access
        indices, dtype = access.indices, self.index_types[logical]
        has_wide_index = any(index.dtype.max_int > ir.INT32.max_int for index in indices)
        if access.predicate is not None:
            # An index that is masked off can be anything, and its offset must not overflow.
            dtype = UINT64 if has_wide_index else INT64
        elif has_wide_index:
            dtype = INT64
        origin = cast(logical.elem_offset, dtype)
        if (logical, dtype) not in self.strides:
            groups = [(group, group_strides(logical, group, dtype)) for group in axis_groups(logical)]
            self.strides[logical, dtype] = groups
        offsets = [
            offset_of(indices[group.start : group.stop], strides, origin)
            for group, strides in self.strides[logical, dtype]
        ]
        return access.relocated(access.buffer, tuple(offsets[: len(access.buffer.shape)]), access.predicate)
