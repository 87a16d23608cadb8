format: 1
summary: Two nodes, and a shared hook blind to direction.
module: arm_explicit_blind
extends: explicit
access: {hook: visit_access, node: Location}
fixed_cost:
  arm_explicit_blind: [AnyNode, Location, location, placed, Visitor, Mutator]
