from arm_flat import Bind, Store, Visitor

from bufir.ir import Seq, Stmt


def longest_run(body: Stmt) -> int:
    runs = [0]

    class Finder(Visitor):
        def visit_seq(self, node: Seq) -> None:
            run = 0
            for stmt in node.stmts:
                if not isinstance(stmt, Bind):
                    run = run + 1 if isinstance(stmt, Store) else 0
                    runs.append(run)
                    self.visit_stmt(stmt)

    Finder().visit_stmt(body)
    return max(runs)
