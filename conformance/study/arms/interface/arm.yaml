format: 1
summary: Two hooks, and one interface over both nodes.
module: arm_interface
extends: explicit
fixed_cost:
  bufir.ir.access: [Access]
  arm_interface: [AnyAccess]
