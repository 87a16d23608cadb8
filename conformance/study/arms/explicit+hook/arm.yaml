format: 1
module: arm_explicit_hook
extends: explicit+util
allows: [visit_buffer_use]
fixed_cost:
  arm_explicit_hook: [Visitor.visit_buffer_use, Mutator.__init__, Mutator.define_buffer, Mutator.visit_buffer_use]
