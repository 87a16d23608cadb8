format: 1
ir:
  explicit:
    - old: class Visitor(
      new: |-
        @ir.node
        class AtomicAdd(ir.Stmt):
            buffer: ir.Buffer
            indices: tuple[ir.Expr, ...]
            value: ir.Expr
            predicate: ir.Expr | None = None
            order = ("value", "buffer", "indices", "predicate")

            def as_store(self):
                old = BufferLoad(self.buffer, self.indices, self.predicate)
                return BufferStore(self.buffer, self.indices, ir.Add(old, self.value), self.predicate)


        __all__.append("AtomicAdd")


        class Visitor(
    - old: |
        ExplicitVisitor):
            pass
      new: |
        ExplicitVisitor):
            def visit_extension_stmt(self, node):
                self.visit_atomic_add(node) if isinstance(node, AtomicAdd) else super().visit_extension_stmt(node)

            def visit_atomic_add(self, node):
                node.visit_children(self)
    - old: |
        ExplicitMutator):
            pass
      new: |
        ExplicitMutator):
            def visit_extension_stmt(self, node):
                return self.visit_atomic_add(node) if isinstance(node, AtomicAdd) else super().visit_extension_stmt(node)

            def visit_atomic_add(self, node):
                return node.mutate_children(self)
  interface: []
  interface+bound: []
  explicit+blind:
    - old: '    def visit_buffer_store(self, node: BufferStore) -> None:'
      new: |2-
            def visit_atomic_add(self, node):
                self.visit_expr(node.value)
                self.visit_access(location(node))

            def visit_buffer_store(self, node: BufferStore) -> None:
    - old: '    def visit_buffer_store(self, node: BufferStore) -> Stmt:'
      new: |2-
            def visit_atomic_add(self, node):
                return placed(updated(node, value=self.visit_expr(node.value)), self.visit_access(location(node)))

            def visit_buffer_store(self, node: BufferStore) -> Stmt:
  unified:
    - old: class Visitor(
      new: |-
        @ir.node
        class AtomicAdd(ir.Stmt):
            access: BufferAccess
            value: ir.Expr

            visit_children = AccessStore.visit_children

            def mutate_children(self, mutator):
                return AtomicAdd(value=mutator.visit_expr(self.value), access=AccessLoad(self.access).mutate_children(mutator).access)

            def as_store(self):
                return AccessStore(self.access, ir.Add(AccessLoad(self.access), self.value))


        __all__.append("AtomicAdd")


        class Visitor(
    - old: |
        UnifiedVisitor):
            pass
      new: |
        UnifiedVisitor):
            def visit_extension_stmt(self, node):
                self.visit_atomic_add(node) if isinstance(node, AtomicAdd) else super().visit_extension_stmt(node)

            def visit_atomic_add(self, node):
                node.visit_children(self)
    - old: |
        UnifiedMutator):
            pass
      new: |
        UnifiedMutator):
            def visit_extension_stmt(self, node):
                return self.visit_atomic_add(node) if isinstance(node, AtomicAdd) else super().visit_extension_stmt(node)

            def visit_atomic_add(self, node):
                return node.mutate_children(self)
  explicit+util:
    - old: '    def visit_buffer_store(self, node: BufferStore) -> None:'
      new: |2-
            def visit_atomic_add(self, node):
                self.visit_access(node)

            def visit_buffer_store(self, node: BufferStore) -> None:
    - old: '    def visit_buffer_store(self, node: BufferStore) -> Stmt:'
      new: |2-
            def visit_atomic_add(self, node):
                return self.visit_access(node)

            def visit_buffer_store(self, node: BufferStore) -> Stmt:
  interface+util:
    - old: '    def visit_buffer_store(self, node: BufferStore) -> None:'
      new: |2-
            def visit_atomic_add(self, node):
                self.visit_access(node)

            def visit_buffer_store(self, node: BufferStore) -> None:
    - old: '    def visit_buffer_store(self, node: BufferStore) -> Stmt:'
      new: |2-
            def visit_atomic_add(self, node):
                return self.visit_access(node)

            def visit_buffer_store(self, node: BufferStore) -> Stmt:
  unified+direction:
    - old: '    def visit_store(self, node: Store) -> None:'
      new: |2-
            def visit_extension_stmt(self, node):
                self.writing = True
                super().visit_extension_stmt(node)

            def visit_store(self, node: Store) -> None:
    - old: '    def visit_store(self, node: Store) -> Stmt:'
      new: |2-
            def visit_extension_stmt(self, node):
                self.writing = True
                return super().visit_extension_stmt(node)

            def visit_store(self, node: Store) -> Stmt:
  explicit+hook: []
repairs:
  - task: replace_buffer
    arms: [explicit]
    edits:
      - old: |2-

              return Replacer
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> Stmt:
                      return updated(node.mutate_children(self), buffer=replacements.get(node.buffer, node.buffer))

              return Replacer
  - task: replace_buffer
    arms: [interface+bound]
    edits:
      - old: visit_buffer_store =
        new: visit_atomic_add = visit_buffer_store =
  - task: flatten_buffers
    arms: [explicit, interface]
    edits:
      - old: |2-

              return Flattener
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> Stmt:
                      return flatten(node.mutate_children(self))

              return Flattener
  - task: flatten_buffers
    arms: [interface+bound]
    edits:
      - old: visit_buffer_store =
        new: visit_atomic_add = visit_buffer_store =
  - task: lower_views
    arms: [explicit, interface]
    edits:
      - old: |2-

              return Lowerer
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> Stmt:
                      return lower(node.mutate_children(self))

              return Lowerer
  - task: lower_views
    arms: [interface+bound]
    edits:
      - old: visit_buffer_store =
        new: visit_atomic_add = visit_buffer_store =
  - task: find_out_of_bounds
    arms: [explicit, interface]
    edits:
      - old: |2-

              Checker().visit_stmt(body)
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> None:
                      self.check(node)

              Checker().visit_stmt(body)
  - task: find_out_of_bounds
    arms: [interface+bound]
    edits:
      - old: visit_buffer_store =
        new: visit_atomic_add = visit_buffer_store =
  - task: allocation_scope
    arms: [explicit]
    edits:
      - old: |2-

              Finder().visit_stmt(body)
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> None:
                      node.visit_children(self)
                      record(node.buffer)

              Finder().visit_stmt(body)
  - task: allocation_scope
    arms: [interface+bound]
    edits:
      - old: visit_buffer_store =
        new: visit_atomic_add = visit_buffer_store =
  - task: read_write_regions
    arms: [explicit, interface, interface+bound, explicit+blind, unified, explicit+util, interface+util, unified+direction]
    edits:
      - old: |2-

              Detector().visit_stmt(body)
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> None:
                      self.visit_stmt(node.as_store())

              Detector().visit_stmt(body)
  - task: double_buffer
    arms: [explicit, interface, interface+bound, explicit+blind, explicit+util, interface+util, explicit+hook]
    edits:
      - old: |2-

              return Injector
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> Stmt:
                      return self.visit_stmt(node.as_store()) if node.buffer is buffer else node.mutate_children(self)

              return Injector
  - task: double_buffer
    arms: [unified, unified+direction]
    edits:
      - old: |2-

              return Injector
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> Stmt:
                      return self.visit_stmt(node.as_store()) if node.access.buffer is buffer else node.mutate_children(self)

              return Injector
  - task: change_storage_type
    arms: [explicit, explicit+blind, explicit+util, interface+util, explicit+hook]
    edits:
      - old: |2-

              return Retyper
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> Stmt:
                      return self.visit_stmt(node.as_store()) if node.buffer is buffer else node.mutate_children(self)

              return Retyper
  - task: change_storage_type
    arms: [unified]
    edits:
      - old: |2-

              return Retyper
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> Stmt:
                      return self.visit_stmt(node.as_store()) if node.access.buffer is buffer else node.mutate_children(self)

              return Retyper
  - task: insert_barriers
    arms: [explicit, interface+bound, explicit+blind, unified, explicit+util, interface+util, unified+direction]
    edits:
      - old: |2-

              stmts: list
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> None:
                      self.visit_stmt(node.as_store())

              stmts: list
  - task: is_pure
    arms: [explicit, explicit+blind, unified, explicit+util, interface+util]
    edits:
      - old: |2-

              Checker().visit_function(function)
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> None:
                      self.visit_stmt(node.as_store())

              Checker().visit_function(function)
