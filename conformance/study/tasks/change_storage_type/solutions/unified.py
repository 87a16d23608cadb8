from arm_unified import AccessLoad, AccessStore, Mutator, updated

from bufir.ir import Buffer, Cast, DType, Expr, Function, Stmt


def change_storage_type(function: Function, buffer: Buffer, dtype: DType) -> Function:
    retyped = updated(buffer, dtype=dtype)

    class Retyper(Mutator):
        def visit_buffer_def(self, old: Buffer, alloc_data: bool) -> Buffer:
            return retyped if old is buffer else old

        def visit_access_load(self, node: AccessLoad) -> Expr:
            node = node.mutate_children(self)
            return Cast(updated(node, buffer=retyped), dtype=node.dtype) if node.buffer is buffer else node

        def visit_access_store(self, node: AccessStore) -> Stmt:
            node = node.mutate_children(self)
            if node.buffer is not buffer:
                return node
            return updated(node, buffer=retyped, value=Cast(node.value, dtype=dtype.with_lanes(node.value.dtype.lanes)))

    return Retyper().visit_function(function)
