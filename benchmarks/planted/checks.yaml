# Like faults.yaml, for functions of `irtrial` that a check rests on.

last-iteration:
  mistake: A loop's last iteration is left out.
  place: symbolic.machine:SymbolicMachine._iterate
  right: loop.counter < loop.stop
  wrong: loop.counter < loop.stop - 1
branch-leaks:
  mistake: A branch's condition is taken to hold after it.
  place: symbolic.machine:SymbolicMachine.guarded
  right: terms.implication(condition, goes_on)
  wrong: condition & goes_on
break-ignored:
  mistake: A loop with a `break` is taken to run in full.
  place: symbolic.machine:SymbolicMachine._iterate
  right: bool({ir.Break, ir.Return} & effects)
  wrong: "False"
remainder-range:
  mistake: A remainder's range ends one short.
  place: symbolic.terms:remainder
  right: b - 1
  wrong: b - 2
no-wrapping:
  mistake: A narrow type is taken to hold any value.
  place: symbolic.terms:wrapped
  right: low <= value.low and value.high <= high
  wrong: "True"
path-off-by-one:
  mistake: A guard is taken to imply a bound one tighter.
  place: symbolic.traversal:follows
  right: terms.bounds(claim.args[0] - bound)[0] >= 0
  wrong: terms.bounds(claim.args[0] - bound)[0] >= -1
guess-unproved:
  mistake: A guess about a carried integer is used without proof.
  place: symbolic.solver:Solver._proved
  right: self.refutes(terms.negation(proof))
  wrong: "True"
no-nan:
  mistake: No float is ever NaN.
  place: symbolic.floats:is_nan
  right: value > INFINITY
  wrong: "False"
small-sizes-only:
  mistake: Sizes are held to 2^29.
  place: symbolic.entry:most_elements
  right: 1 << 30
  wrong: 1 << 29
later-store-initialises:
  mistake: A store of a later iteration is taken to initialise.
  place: check.initialisation:_has_written
  right: instance(counter) < counter
  wrong: instance(counter) != counter
clamp-is-callers:
  mistake: A wrong guard or clamp is left to the caller.
  place: check.blame:is_callers
  right: not solver.refutes(reached, _below(holds.args[0], -_FAR), unclamped=True)
  wrong: "True"
index-is-kernels:
  mistake: A loaded index is blamed on the kernel.
  place: check.blame:is_callers
  right: not sources(*operands(obligation))
  wrong: "True"
overflow-is-callers:
  mistake: An index that overflows within its buffer is left to the caller.
  place: check.blame:overflows_within_buffer
  right: obligation.feeds
  wrong: ()
stores-never-race:
  mistake: Two stores are taken to store the same value.
  place: check.conflicts:races
  right: real(first.value) != other.of(real(second.value))
  wrong: "False"
spatial-never-differ:
  mistake: Two instances of a block are taken for one.
  place: check.conflicts:spatial_conflicts
  right: differ & meets(first, second, other)
  wrong: "False"
unrun-is-unreachable:
  mistake: A store that did not run is taken to be unreachable.
  place: check.coverage:Coverage._is_unreachable
  right: self.subject.solver.refutes(reached)
  wrong: "True"
doubt-is-proof:
  mistake: What the solver could not decide is reported as proved.
  place: check.examination:_doubts
  right: undecided
  wrong: ()
gap-is-proof:
  mistake: A node that was not followed is not named.
  place: check.examination:_doubts
  right: subject.trace.gaps
  wrong: ()
first-input-only:
  mistake: The compiled kernel is run on the first input alone.
  place: runner.judging.judgement:Judgement._run
  right: len(self._references)
  wrong: "1"
