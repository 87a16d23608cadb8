format: 1
ir:
  explicit:
    - old: class Visitor(
      new: |-
        @ir.node
        class BufferLoad(BufferLoad):
            guard: ir.Expr | None = None
            order = ("buffer", "indices", "predicate", "guard")
            visit_children, mutate_children = ir.Node.visit_children, ir.Node.mutate_children


        class Visitor(
    - old: class Visitor(
      new: |-
        @ir.node
        class BufferStore(BufferStore):
            guard: ir.Expr | None = None
            order = ("value", "buffer", "indices", "predicate", "guard")
            visit_children, mutate_children = ir.Node.visit_children, ir.Node.mutate_children


        class Visitor(
  interface: []
  interface+bound: []
  explicit+blind:
    - old: |2
            predicate: Expr | None = None
      new: |2
            predicate: Expr | None = None
            guard: Expr | None = None
  unified:
    - old: def updated(
      new: |-
        @ir.node
        class BufferAccess(BufferAccess):
            guard: ir.Expr | None = None
            order = ("buffer", "indices", "predicate", "guard")
            visit_children, mutate_children = ir.Node.visit_children, ir.Node.mutate_children


        def updated(
  explicit+util: []
  interface+util: []
  unified+direction: []
  explicit+hook: []
repairs:
  - task: find_out_of_bounds
    arms: [explicit, interface, interface+bound, explicit+blind, unified, explicit+util, interface+util]
    edits:
      - old: node.predicate is None
        new: node.predicate is None and node.guard is None
  - task: inline_producer
    arms: [explicit, explicit+blind, explicit+util, interface+util]
    edits:
      - old: |2
                      inlined = substitute(value, dict(zip(index_vars, node.indices, strict=True)))
        new: |2
                      inlined = substitute(value, dict(zip(index_vars, node.indices, strict=True)))
                      inlined = IfThenElse(node.guard, inlined, const(0, node.dtype)) if node.guard else inlined
  - task: inline_producer
    arms: [unified]
    edits:
      - old: |2
                      inlined = substitute(value, dict(zip(index_vars, node.indices, strict=True)))
        new: |2
                      inlined = substitute(value, dict(zip(index_vars, node.indices, strict=True)))
                      inlined = IfThenElse(node.access.guard, inlined, const(0, node.dtype)) if node.access.guard else inlined
  - task: simplify_accesses
    arms: [explicit, explicit+blind, explicit+util, interface+util]
    edits:
      - old: node.predicate is None
        new: node.predicate is None and node.guard is None
  - task: simplify_accesses
    arms: [unified]
    edits:
      - old: node.predicate is None
        new: node.predicate is None and node.access.guard is None
