explicit:
  swap-direction/hooks: 'The rule is symmetric: a read after a write, and a write after a read, both need a barrier.'
explicit+util:
  swap-direction/visit_access: 'The rule is symmetric: a read after a write, and a write after a read, both need a barrier.'
unified:
  swap-direction/hooks: 'The rule is symmetric: a read after a write, and a write after a read, both need a barrier.'
interface+bound:
  swap-direction/visit_buffer_load: 'The rule is symmetric: a read after a write, and a write after a read, both need a barrier.'
explicit+blind:
  swap-direction/hooks: 'The rule is symmetric: a read after a write, and a write after a read, both need a barrier.'
interface+util:
  swap-direction/visit_access: 'The rule is symmetric: a read after a write, and a write after a read, both need a barrier.'
unified+direction:
  swap-direction/visit_access: 'The rule is symmetric: a read after a write, and a write after a read, both need a barrier.'
