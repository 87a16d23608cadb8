summary: A let is a statement with no body.
module: arm_flat
hooks: [{hook: visit_bind, node: Bind}]
allows: [visit_store]
