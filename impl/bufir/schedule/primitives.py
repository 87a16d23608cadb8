"""The schedule steps. Each checks that it is legal and returns the mutator that carries it out."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bufir import ir
from bufir.ir import Buffer, Function, IntImm, Region
from bufir.ir.build import is_const
from bufir.ir.fields import Role, held
from bufir.ir.walk import accesses, extension_nodes, statements, subexpressions
from bufir.schedule.index_map import IndexMap, illegal
from bufir.schedule.replace import ReplaceBuffer


class SetAxisSeparator(ReplaceBuffer):
    def __init__(self, function: Function, buffer: Buffer, separators: Sequence[int]) -> None:
        rank = len(buffer.shape)
        if not isinstance(separators, (list, tuple)) or any(type(each) is not int for each in separators):
            raise illegal(f"axis separators are a list of integers, not {separators!r}")
        if [0, *separators, rank] != sorted([0, *separators, rank]):
            raise illegal(f"axis separators must be in order, from 0 to the rank, {rank}; these are {list(separators)}")
        if tuple(separators) != buffer.axis_separators:
            _require_row_major(buffer)
        super().__init__(buffer, ir.updated(buffer, axis_separators=tuple(separators)))

    def replace_match_target(self, target: Buffer, source: Buffer) -> Buffer:
        separators = source.axis_separators
        if len(target.shape) != len(source.shape):
            separators = (0,) * len(separators)
        return ir.updated(target, axis_separators=separators)


class SetScope(ReplaceBuffer):
    def __init__(self, function: Function, buffer: Buffer, scope: str) -> None:
        if not isinstance(scope, str) or not re.fullmatch(r"(global|shared|local|warp)(\.[\w.-]+)?", scope, re.ASCII):
            raise illegal(f"{scope!r} is no scope: use global, shared, local or warp, with or without a `.suffix`")
        if scope != buffer.scope and buffer not in _allocations(function):
            raise illegal(f"`{buffer.name}` is a parameter or an alias, so its scope is not this function's to set")
        super().__init__(buffer, _in_scope(buffer, scope))

    def replace_match_target(self, target: Buffer, source: Buffer) -> Buffer:
        return _in_scope(target, source.scope)


class TransformLayout(ReplaceBuffer, ir.AccessMutator):
    def __init__(self, function: Function, buffer: Buffer, index_map: IndexMap) -> None:
        _require_row_major(buffer)
        _require_sole_way_in(function, buffer)
        shape, self.index_type = index_map.image(buffer.shape)
        last_axis_stays = index_map.inputs[-1:] == index_map.outputs[-1:] and not any(
            index_map.inputs[-1] in subexpressions(each) for each in index_map.outputs[:-1]
        )
        last_indices = [each.indices[-1] for each in accesses(function.body) if each.buffer is buffer and each.indices]
        if not last_axis_stays and any(index.dtype.lanes > 1 for index in last_indices):
            raise illegal(f"`{buffer.name}` has a vector index, so its last axis must stay as it is")
        separators = buffer.axis_separators if len(shape) == len(buffer.shape) else ()
        self.new = replace(buffer, shape=shape, axis_separators=separators)
        self.index_map = index_map
        super().__init__(buffer, self.new)

    def visit_access(self, node: ir.Access) -> ir.Access:
        access = node.mutate_children(self)
        if access.buffer is not self.new:
            return access
        dtype = self.index_type if access.predicate is None else ir.INT64
        return access.relocated(self.new, self.index_map.apply(access.indices, dtype), access.predicate)

    def visit_region(self, node: Region) -> Region:
        region = super().visit_region(node)
        if region.buffer is not self.new:
            return region
        if all(each.stop is None for each in region.ranges):
            point = self.index_map.apply([each.start for each in region.ranges], self.index_type)
            ranges = tuple(map(ir.Range, point))
        else:
            ranges = tuple(ir.Range(IntImm(0, dtype=extent.dtype), extent) for extent in self.new.shape)
        return Region(self.new, ranges, span=node.span)


def _in_scope(buffer: Buffer, scope: str) -> Buffer:
    if scope == buffer.scope:
        return buffer
    name = buffer.name + "_" + re.sub(r"\W", "_", scope)
    return replace(buffer, name=name, data=replace(buffer.data, name=name), scope=scope)


def _allocations(function: Function) -> set[Buffer]:
    found: set[Buffer] = set()
    for stmt in statements(function.body):
        if isinstance(stmt, ir.AllocBuffer):
            found.add(stmt.buffer)
        elif isinstance(stmt, ir.Block):
            found.update(stmt.allocs)
    return found


def _require_row_major(buffer: Buffer) -> None:
    if buffer.strides or not is_const(buffer.elem_offset, 0):
        raise illegal(f"`{buffer.name}` has strides or an element offset, which fix its layout")


def _require_sole_way_in(function: Function, buffer: Buffer) -> None:
    """Moving elements would show through anything else that addresses the same memory."""
    if buffer not in _allocations(function) and buffer not in function.params:
        raise illegal(f"`{buffer.name}` is an alias, so its layout is not its own")
    shared = buffer.data in subexpressions(function.body)
    shared |= any(buffer in held(node, Role.BUFFER_USE) for node in extension_nodes(function.body))
    for stmt in statements(function.body):
        match stmt:
            case ir.DeclBuffer(alias):
                shared |= alias.data is buffer.data
            case ir.Block(matches=matches):
                shared |= any(match.source.buffer is buffer for match in matches)
    if shared:
        raise illegal(f"an alias, a view, a match_buffer or a callee also sees the memory of `{buffer.name}`")
