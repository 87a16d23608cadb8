from arm_nested import LetStmt, Store, Visitor

from bufir.ir import Seq, Stmt


def longest_run(body: Stmt) -> int:
    runs = [0]

    class Finder(Visitor):
        def visit_seq(self, node: Seq, run: int = 0) -> None:
            for stmt in node.stmts:
                if isinstance(stmt, LetStmt):
                    self.visit_seq(stmt.body, run)
                else:
                    run = run + 1 if isinstance(stmt, Store) else 0
                    runs.append(run)
                    self.visit_stmt(stmt)

    Finder().visit_stmt(body)
    return max(runs)
