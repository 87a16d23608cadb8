summary: A let holds its scope as a body.
module: arm_nested
hooks: [{hook: visit_let_stmt, node: LetStmt}]
fixed_cost: {arm_nested: [Visitor, Mutator]}
allows: [visit_store]
