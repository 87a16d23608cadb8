format: 1
summary: '`explicit+util`, and a hook on the use of a buffer.'
module: arm_explicit_hook
extends: explicit+util
allows: [visit_buffer_use]
fixed_cost:
  arm_explicit_hook: [Visitor, Mutator]
