"""Every `X[i] = X[i] + v` of a case is an atomic update, which both reads and writes."""

import arm_explicit
import arm_unified

from bufir import ir
from bufir.encodings import explicit
from irtrial.study.programs import Program


def holds(program: Program) -> bool:
    return any(_increment(store) for store in program.stores)


def represent(function: ir.Function) -> ir.Function:
    return _WithAtomics().visit_function(function)


def expand(function: ir.Function) -> ir.Function:
    return _WithoutAtomics().visit_function(function)


def _increment(store: ir.Store) -> ir.Expr | None:
    match store:
        case ir.Store(buffer, indices, ir.Add(ir.Load(source, at, None), increment), None) if source is buffer:
            return increment if all(map(ir.structural_equal, indices, at)) else None
    return None


class _WithAtomics(ir.Mutator):
    def visit_store(self, node: ir.Store) -> ir.Stmt:
        if (increment := _increment(node)) is None:
            return node
        if isinstance(node, explicit.BufferStore):
            return arm_explicit.AtomicAdd(node.buffer, node.indices, increment)
        return arm_unified.AtomicAdd(node.access, increment)


class _WithoutAtomics(ir.Mutator):
    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        is_atomic = isinstance(node, arm_explicit.AtomicAdd | arm_unified.AtomicAdd)
        return node.as_store() if is_atomic else super().visit_stmt(node)
