"""TVM's predicate, added over again: each case's predicates move into a field that the passes have never met."""

import arm_explicit
import arm_unified

from bufir import ir
from bufir.encodings import explicit
from irtrial.study.programs import Program


def holds(program: Program) -> bool:
    return any(access.predicate is not None for access in program.accesses)


def represent(function: ir.Function) -> ir.Function:
    return _WithGuards("guard").visit_function(function)


def adopt(function: ir.Function) -> ir.Function:
    return _WithGuards("predicate").visit_function(function)


def expand(function: ir.Function) -> ir.Function:
    return _WithoutGuards(function.encoding).visit_function(function)


class _WithGuards(ir.Mutator):
    def __init__(self, mask_field: str) -> None:
        super().__init__()
        self.mask_field = mask_field

    def visit_load(self, node: ir.Load) -> ir.Expr:
        node = node.mutate_children(self)
        mask = {self.mask_field: node.predicate}
        if isinstance(node, explicit.BufferLoad):
            return arm_explicit.BufferLoad(node.buffer, node.indices, **mask)
        return arm_unified.AccessLoad(arm_unified.BufferAccess(node.buffer, node.indices, **mask))

    def visit_store(self, node: ir.Store) -> ir.Stmt:
        node = node.mutate_children(self)
        mask = {self.mask_field: node.predicate}
        if isinstance(node, explicit.BufferStore):
            return arm_explicit.BufferStore(node.buffer, node.indices, node.value, **mask)
        return arm_unified.AccessStore(arm_unified.BufferAccess(node.buffer, node.indices, **mask), node.value)


class _WithoutGuards(ir.Mutator):
    def __init__(self, encoding: ir.Encoding) -> None:
        super().__init__()
        self.target = encoding

    def visit_load(self, node: ir.Load) -> ir.Expr:
        node = node.mutate_children(self)
        return self.target.load(node.buffer, node.indices, _mask(node))

    def visit_store(self, node: ir.Store) -> ir.Stmt:
        node = node.mutate_children(self)
        return self.target.store(node.buffer, node.indices, node.value, _mask(node))


def _mask(node: ir.Access) -> ir.Expr | None:
    predicate, guard = node.predicate, getattr(node, "access", node).guard
    return ir.And(predicate, guard) if predicate and guard else predicate or guard
