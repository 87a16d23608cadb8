explicit:
  swap-direction/hooks: 'The rule is symmetric: a read after a write, and a write after a read, both need a barrier.'
explicit+util:
  swap-direction/visit_access: 'The rule is symmetric: a read after a write, and a write after a read, both need a barrier.'
unified:
  swap-direction/hooks: 'The rule is symmetric: a read after a write, and a write after a read, both need a barrier.'
