format: 1
summary: A shared node, whose hook sees direction.
module: arm_unified_direction
extends: unified
direction_flag: writing
fixed_cost:
  arm_unified_direction:
    - Visitor.writing
    - Visitor.visit_load
    - Visitor.visit_store
    - Mutator.writing
    - Mutator.visit_load
    - Mutator.visit_store
