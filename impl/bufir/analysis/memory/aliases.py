"""Which data variables may reach the same memory."""

from __future__ import annotations

from collections.abc import Iterable

from bufir import ir
from bufir.ir import ANY_MEMORY, HANDLE, Buffer, Expr, Function, Stmt, Var, declared_effects, definitions
from bufir.ir.node_effects import ANYTHING, base_handle, handles_passed
from bufir.ir.walk import statements


class Aliases:
    """Traces each data variable of a function to its root, which is a parameter or an allocation."""

    def __init__(self, function: Function) -> None:
        tracer = _Tracer(function.body)
        self._roots, self._allocations = tracer.roots, tracer.allocations
        buffers = [buffer.data for buffer in function.buffer_params]
        handles = [param for param in function.params if isinstance(param, Var) and param.dtype is HANDLE]
        self._all = {*buffers, *handles, *tracer.allocations, *tracer.opaque}
        self._aliased = self._all if tracer.is_lost else self.roots(tracer.aliased)
        self._disjoint = set(buffers if function.noalias and not tracer.is_lost else ())
        # A raw handle may overlap any parameter, which puts even `noalias` buffers in its region.
        overlapping = handles + buffers if handles or not function.noalias else []
        if tracer.is_lost:
            overlapping, self._allocations = [*handles, *buffers, *tracer.opaque, *tracer.allocations], set()
        self._regions = dict.fromkeys(overlapping, overlapping[0]) if overlapping else {}

    def root(self, handle: Expr) -> Var:
        data = base_handle(handle)
        return self._roots.get(data, data)

    def roots(self, handles: Iterable[Expr]) -> set[Var]:
        roots = {self.root(handle) for handle in handles}
        return set(self._all) if ANY_MEMORY in roots else roots

    def region(self, handle: Expr) -> Var:
        """A key that is the same for any two handles that may alias."""
        root = self.root(handle)
        return self._regions.get(root, root)

    def regions(self, handles: Iterable[Expr]) -> set[Var]:
        return {self.region(root) for root in self.roots(handles)}

    def may_alias(self, a: Expr, b: Expr) -> bool:
        """Whether a write through one may be seen through the other."""
        roots = self.roots((a, b))
        return len(roots) == 1 or (self.region(a) is self.region(b) and not roots <= self._disjoint)

    def is_allocation(self, handle: Expr) -> bool:
        return self.root(handle) in self._allocations

    def is_aliased(self, handle: Expr) -> bool:
        """Whether the root is reached other than through the buffer that defines it."""
        return self.root(handle) in self._aliased


class _Tracer:
    def __init__(self, body: Stmt) -> None:
        self.roots: dict[Var, Var] = {}
        self.allocations: set[Var] = set()
        self.aliased: set[Var] = set()
        self.opaque: list[Var] = []
        """The roots that extensions' nodes define. No pass may take them for allocations of its own."""
        self.is_lost = False
        """Whether some handle may point anywhere."""
        for stmt in statements(body):
            self.visit_stmt(stmt)

    def derive(self, data: Var, source: Var) -> None:
        self.roots[data] = self.roots.get(source, source)
        self.aliased.add(source)

    def visit_stmt(self, node: Stmt) -> None:
        match node:
            case ir.Bind() if node.var.dtype is HANDLE:
                self.derive(node.var, base_handle(node.value))
            case ir.AllocBuffer():
                self.allocations.add(node.buffer.data)
            case ir.DeclBuffer():
                self.aliased.add(node.buffer.data)
            case ir.Invoke():
                self.aliased.update(handles_passed(node))
            case ir.Block():
                self.allocations.update([buffer.data for buffer in node.allocs])
                for match in node.matches:
                    self.derive(match.buffer.data, match.source.buffer.data)
            case _ if ir.is_extension(node):
                self.visit_extension_stmt(node)

    def visit_extension_stmt(self, node: Stmt) -> None:
        effects = declared_effects(node)
        self.aliased.update(effects.read_handles(), effects.written_handles())
        for defined in definitions(node):
            if isinstance(defined, Buffer):
                self.aliased.add(defined.data)
            elif defined in effects.handles:
                self.derive(defined, base_handle(effects.handles[defined]))
            elif defined.dtype is HANDLE:
                self.opaque.append(defined)
                self.is_lost |= effects is ANYTHING
