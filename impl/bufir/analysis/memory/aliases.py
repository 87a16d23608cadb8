"""Which data variables may reach the same memory."""

from __future__ import annotations

from collections.abc import Iterable

from bufir.ir import HANDLE, Bind, Buffer, Call, Expr, Function, Invoke, MatchBuffer, Var, View, Visitor


def base_handle(handle: Expr) -> Var:
    """The variable that a handle expression offsets."""
    while isinstance(handle, Call):
        handle = handle.args[0]
    assert isinstance(handle, Var)
    return handle


class Aliases:
    """Traces each data variable of a function to its root, which is a parameter or an allocation."""

    def __init__(self, function: Function) -> None:
        tracer = _Tracer()
        tracer.visit_seq(function.body)
        self._roots, self._allocations = tracer.roots, tracer.allocations
        self._aliased = self.roots(tracer.aliased)
        buffers = [buffer.data for buffer in function.buffer_params]
        handles = [param for param in function.params if isinstance(param, Var) and param.dtype is HANDLE]
        self._disjoint = set(buffers if function.noalias else ())
        # A raw handle may overlap any parameter, which puts even `noalias` buffers in its region.
        overlapping = handles + buffers if handles or not function.noalias else []
        self._regions = dict.fromkeys(overlapping, overlapping[0]) if overlapping else {}

    def root(self, handle: Expr) -> Var:
        data = base_handle(handle)
        return self._roots.get(data, data)

    def roots(self, handles: Iterable[Expr]) -> set[Var]:
        return {self.root(handle) for handle in handles}

    def region(self, handle: Expr) -> Var:
        """A key that is the same for any two handles that may alias."""
        root = self.root(handle)
        return self._regions.get(root, root)

    def regions(self, handles: Iterable[Expr]) -> set[Var]:
        return {self.region(handle) for handle in handles}

    def may_alias(self, a: Expr, b: Expr) -> bool:
        """Whether a write through one may be seen through the other."""
        roots = self.roots((a, b))
        return len(roots) == 1 or (self.region(a) is self.region(b) and not roots <= self._disjoint)

    def is_allocation(self, handle: Expr) -> bool:
        return self.root(handle) in self._allocations

    def is_aliased(self, handle: Expr) -> bool:
        """Whether the root is reached other than through the buffer that defines it."""
        return self.root(handle) in self._aliased


class _Tracer(Visitor):
    def __init__(self) -> None:
        self.roots: dict[Var, Var] = {}
        self.allocations: set[Var] = set()
        self.aliased: set[Var] = set()

    def derive(self, data: Var, source: Var) -> None:
        self.roots[data] = self.roots.get(source, source)
        self.aliased.add(source)

    def visit_expr(self, node: Expr) -> None:
        pass

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
        (self.allocations if alloc_data else self.aliased).add(buffer.data)

    def visit_bind(self, node: Bind) -> None:
        if node.var.dtype is HANDLE:
            self.derive(node.var, base_handle(node.value))

    def visit_view(self, node: View) -> None:
        self.derive(node.buffer.data, node.source.data)

    def visit_match_buffer(self, node: MatchBuffer) -> None:
        self.derive(node.buffer.data, node.source.buffer.data)

    def visit_invoke(self, node: Invoke) -> None:
        self.aliased.update([base_handle(arg) for arg in node.args if arg.dtype is HANDLE])
