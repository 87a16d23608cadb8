format: 1
summary: Two nodes, and a generic hook that sees direction.
module: arm_explicit_util
extends: explicit
access: {hook: visit_access, node: LoadOrStore}
fixed_cost:
  arm_explicit_util: [LoadOrStore, Visitor, Mutator]
