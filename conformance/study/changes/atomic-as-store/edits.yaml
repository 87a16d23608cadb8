format: 1
ir:
  explicit:
    - old: class Visitor(
      new: |-
        @ir.node
        class AtomicAdd(BufferStore):
            order = ("value", "buffer", "indices", "predicate")
            mutate_children = ir.Node.mutate_children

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
            def visit_store(self, node):
                self.visit_atomic_add(node) if isinstance(node, AtomicAdd) else super().visit_store(node)

            def visit_atomic_add(self, node):
                self.visit_buffer_store(node)
    - old: |
        ExplicitMutator):
            pass
      new: |
        ExplicitMutator):
            def visit_store(self, node):
                return self.visit_atomic_add(node) if isinstance(node, AtomicAdd) else super().visit_store(node)

            def visit_atomic_add(self, node):
                return self.visit_buffer_store(node)
  explicit+blind: []
  unified:
    - old: class Visitor(
      new: |-
        @ir.node
        class AtomicAdd(AccessStore):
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
            def visit_store(self, node):
                self.visit_atomic_add(node) if isinstance(node, AtomicAdd) else super().visit_store(node)

            def visit_atomic_add(self, node):
                self.visit_access_store(node)
    - old: |
        UnifiedMutator):
            pass
      new: |
        UnifiedMutator):
            def visit_store(self, node):
                return self.visit_atomic_add(node) if isinstance(node, AtomicAdd) else super().visit_store(node)

            def visit_atomic_add(self, node):
                return self.visit_access_store(node)
  explicit+util: []
  interface+util: []
  unified+direction: []
repairs:
  - task: simplify_accesses
    arms: [explicit, explicit+blind, unified, explicit+util, interface+util]
    edits:
      - old: |2-

              return Simplifier
        new: |2-

                  def visit_atomic_add(self, node: AtomicAdd) -> Stmt:
                      return node.mutate_children(self)

              return Simplifier
