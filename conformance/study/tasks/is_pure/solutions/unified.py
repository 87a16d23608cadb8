from arm_unified import AccessStore, Visitor

from bufir.ir import Buffer, Function


def is_pure(function: Function) -> bool:
    written: set[Buffer] = set()

    class Checker(Visitor):
        def visit_access_store(self, node: AccessStore) -> None:
            written.add(node.buffer)

    Checker().visit_function(function)
    return written.isdisjoint(function.params)
