format: 1
summary: That interface, and a shared hook on it that sees direction.
module: arm_interface_util
extends: interface
access: {hook: visit_access, node: Access}
fixed_cost:
  arm_interface_util: [Visitor, Mutator]
