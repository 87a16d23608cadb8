format: 1
module: arm_explicit_util
extends: explicit
access: {hook: visit_access, node: LoadOrStore}
# Its load and store hooks only take the place of the ones that `explicit` is charged for.
fixed_cost:
  arm_explicit_util: [LoadOrStore, Visitor.visit_access, Mutator.visit_access]
