format: 1
summary: An interface, and a shared hook that sees direction.
module: arm_interface_util
extends: interface
access: {hook: visit_access, node: Access}
fixed_cost:
  arm_interface_util: [Visitor, Mutator]
