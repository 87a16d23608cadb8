# A study of its own, by file, in which one arm has a node of its own.
lets/study.yaml: |
  baseline: flat
lets/arms/flat/arm.yaml: |
  module: arm_flat
  hooks: [{hook: visit_bind, node: Bind}]
lets/arms/flat/arm_flat.py: |
  from bufir.ir import Bind, Mutator, Visitor

  __all__ = ["Bind", "Mutator", "Visitor"]
lets/arms/flat/guide.md: |
  A let is a `Bind`.
lets/arms/nested/arm.yaml: |
  module: arm_nested
  hooks: [{hook: visit_let_stmt, node: LetStmt}]
  fixed_cost: {arm_nested: [LetStmt, Visitor, Mutator]}
lets/arms/nested/arm_nested.py: |
  from bufir import ir

  __all__ = ["LetStmt", "Mutator", "Visitor"]


  @ir.node
  class LetStmt(ir.Stmt):
      var: ir.Var
      value: ir.Expr
      body: ir.Seq


  class Visitor(ir.Visitor):
      def visit_extension_stmt(self, node: ir.Stmt) -> None:
          self.visit_let_stmt(node) if isinstance(node, LetStmt) else node.visit_children(self)

      def visit_let_stmt(self, node: LetStmt) -> None:
          node.visit_children(self)


  class Mutator(ir.Mutator):
      def visit_extension_stmt(self, node: ir.Stmt) -> ir.Stmt:
          return self.visit_let_stmt(node) if isinstance(node, LetStmt) else node.mutate_children(self)

      def visit_let_stmt(self, node: LetStmt) -> ir.Stmt:
          return node.mutate_children(self)


  class Nester(ir.Mutator):
      def visit_seq(self, node: ir.Seq) -> ir.Seq:
          rest = ir.Seq()
          for stmt in reversed(super().visit_seq(node).stmts):
              rest = ir.Seq((LetStmt(stmt.var, stmt.value, rest),) if isinstance(stmt, ir.Bind) else (stmt, rest))
          return rest


  class Flattener(Mutator):
      def visit_let_stmt(self, node: LetStmt) -> ir.Stmt:
          return ir.Seq((ir.Bind(node.var, node.value), self.visit_seq(node.body)))


  def represent(function: ir.Function) -> ir.Function:
      return Nester().visit_function(function)


  def expand(function: ir.Function) -> ir.Function:
      return Flattener().visit_function(function)
lets/arms/nested/guide.md: |
  A let is a `LetStmt(var, value, body)`, with the hook `visit_let_stmt`.
lets/tasks/double_lets/task.yaml: |
  kind: rewrite
  returns: program
lets/tasks/double_lets/statement.md: |
  Write `double_lets(body) -> Stmt`, which doubles the value of every let.
lets/tasks/double_lets/driver.py: |
  def arguments(program, given):
      return (program.body,)
lets/tasks/double_lets/cases.yaml: |
  cases:
    - id: two
      program: |
        @T.prim_func
        def main(A: T.Buffer((1,), "int32")):
            x: T.let = A[0]
            y: T.let = x + 1
            A[0] = y
      inputs: {A: 5}
      expect: {outputs: {A: [22]}}
lets/tasks/double_lets/solutions/flat.py: |
  from arm_flat import Bind, Mutator
  from bufir.ir import Stmt
  from irtrial.study.toolkit import mul


  def double_lets(body: Stmt) -> Stmt:
      class Doubler(Mutator):
          def visit_bind(self, node: Bind) -> Stmt:
              return Bind(node.var, mul(node.value, 2))

      return Doubler().visit_stmt(body)
lets/tasks/double_lets/solutions/nested.py: |
  from arm_nested import LetStmt, Mutator
  from bufir.ir import Stmt
  from irtrial.study.toolkit import mul


  def double_lets(body: Stmt) -> Stmt:
      class Doubler(Mutator):
          def visit_let_stmt(self, node: LetStmt) -> Stmt:
              return LetStmt(node.var, mul(node.value, 2), self.visit_seq(node.body))

      return Doubler().visit_stmt(body)
