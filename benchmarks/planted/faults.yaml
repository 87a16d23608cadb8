# Each fault swaps one expression, `right`, for another, `wrong`, in one function of `bufir`.
# `wrong` may use the names in that function, and `ir`. Never drop or soften a fault because it is missed.

pass:
  simplify-negative-zero:
    mistake: "`x + 0.0` becomes `x`, though `x` may be -0.0."
    place: passes.scalar.identities:_by_shape
    right: (math.copysign(1, zero.value) < 0) == isinstance(expr, ir.Add)
    wrong: "True"
  simplify-cast-sign:
    mistake: A cast through a type of the other sign is dropped.
    place: passes.scalar.identities:_holds_all_of
    right: Interval.of(narrow).within(Interval.of(wide))
    wrong: narrow.bits <= wide.bits
  cse-loop-writes:
    mistake: A load is reused in a loop that overwrites it later in the body.
    place: passes.optional.cse:_Sharer.visit_for
    right: self.numbering.written(self.effects[node.body].writes)
    wrong: None
  inline-into-loop:
    mistake: A let that reads memory is inlined into a loop that writes it.
    place: passes.scalar.inline_lets:_Inliner.means_the_same_here
    right: self.loop_depth == let.loop_depth
    wrong: "True"
  forward-past-call:
    mistake: A store is forwarded past a call that overwrites it.
    place: passes.memory.forward_stores:_Forwarder.visit_invoke
    right: self.known.forget_aliases(handles_passed(node))
    wrong: None
  hoist-from-empty-loop:
    mistake: A loop that may have no iterations is taken to run.
    place: passes.optional.hoist_invariants:_Hoister.visit_for
    right: self.facts.linear(node.stop) - self.facts.linear(node.start) - 1
    wrong: self.facts.linear(node.stop) - self.facts.linear(node.start)
  interchange-direction:
    mistake: Loops are swapped across a (<, >) dependence.
    place: passes.loops.interchange:_keeps_its_order
    right: outer * deciding > 0
    wrong: "True"
  unroll-continue:
    mistake: A loop that holds `continue` is unrolled.
    place: passes.optional.unroll:_Unroller.visit_for
    right: effects(node.body).continues
    wrong: "False"
  vectorize-backward:
    mistake: A dependence of any known distance is allowed.
    place: passes.optional.vectorize:_keeps_its_order
    right: distances.get(loop.var, -1) > 0
    wrong: loop.var in distances
  vectorize-else-mask:
    mistake: A nested `else` forgets the outer mask.
    place: passes.optional.widening:Widener.visit_if
    right: outer is None
    wrong: "True"
  partition-break:
    mistake: A loop that holds `break` is split.
    place: passes.loops.partition_loops:can_split
    right: effects(loop.body).breaks
    wrong: "False"
  compact-carried:
    mistake: A temporary moves into a loop that carries its values.
    place: passes.memory.compact_buffers:_Planner.plan
    right: self.dependences.is_independent(loop, only=temporary.buffer.data)
    wrong: "True"
  dead-store-jump:
    mistake: A store is dead if overwritten later, even past a jump.
    place: passes.optional.remove_dead_stores:_DeadStores.visit_stmt
    right: self.doomed.forget_all()
    wrong: None
  no-op-masked-copy:
    mistake: Storing a masked load back in place counts as idle.
    place: passes.scalar.remove_no_op:_stores_what_is_there
    right: load.predicate is not None
    wrong: "False"
  reuse-lifetime:
    mistake: A lifetime ends one statement early.
    place: passes.optional.reuse_storage:_Planner.lifetimes
    right: time + 1
    wrong: time
  fuse-dependent:
    mistake: Loops are fused whatever their dependences.
    place: passes.loops.fuse_loops:fuse_loops
    right: Dependences(replace(function, body=Seq((*definitions, joined)))).is_independent(joined)
    wrong: "True"
  jam-dependent:
    mistake: Iterations that depend on each other run side by side.
    place: passes.loops.jam_loops:_Jammer.rewritten
    right: self.dependences.is_independent(stmt)
    wrong: "True"
  join-dependent:
    mistake: A split loop with several inner loops is joined unchecked.
    place: passes.loops.join_split_loops:_Joiner.joined
    right: len(pieces) > 1
    wrong: "False"
  pack-written:
    mistake: An operand is copied ahead of a loop that writes it.
    place: analysis.memory.contractions:_reads_only_its_own
    right: aliases.may_alias(each.buffer.data, update.buffer.data)
    wrong: "False"
  promote-shared:
    mistake: An accumulator is promoted though the update reads its neighbours.
    place: passes.memory.promote_accumulators:_Promoter.promoted
    right: self.is_sole_use(update)
    wrong: "True"
  sink-skewed:
    mistake: A reduction loop sinks past a loop that its dependence crosses.
    place: passes.loops.sink_reductions:_Sinker.rewrite
    right: dependence.distances.get(loop.var) == 0
    wrong: "True"
  peel-empty-reduction:
    mistake: A peeled `init` runs though the reduction is empty.
    place: passes.loops.peeling:peel_init
    right: facts.is_nonnegative(iterations[each.var].count - 1)
    wrong: "True"
  split-uneven:
    mistake: A loop is split by a divisor that leaves a remainder.
    place: passes.loops.split_fused_loops:_radices
    right: count % cut == 0
    wrong: "True"

analysis:
  alias-parameters:
    mistake: Buffer parameters never overlap.
    place: analysis.memory.aliases:Aliases.__init__
    right: not function.noalias
    wrong: "False"
  alias-view:
    mistake: A view is not traced to its source.
    place: analysis.memory.aliases:_Tracer.visit_extension_stmt
    right: self.derive(defined, base_handle(effects.handles[defined]))
    wrong: None
  range-wrapping:
    mistake: Narrow and unsigned arithmetic never wraps.
    place: analysis.integers.arithmetic:Arithmetic._wrapped
    right: self.fits(form, dtype)
    wrong: "True"
  range-off-by-one:
    mistake: "`a <= b` is read as `a < b`."
    place: analysis.integers.arithmetic:constraints_of
    right: op in (ir.GT, ir.LT)
    wrong: op is not ir.GE
  facts-or:
    mistake: The right side of `or` assumes the left.
    place: analysis.integers.fact_mutator:FactMutator.visit_binary
    right: isinstance(node, ir.And)
    wrong: "True"
  fold-truncation:
    mistake: Truncating division folds as flooring division.
    place: analysis.integers.folding:_truncated
    right: (a < 0) == (b < 0)
    wrong: "True"
  dependence-width:
    mistake: A dependence ignores how wide the later access is.
    place: analysis.memory.distances:distances
    right: 1 - second.location.size
    wrong: "0"
  overlap-partial:
    mistake: Accesses overlap only if they start at the same byte.
    place: analysis.memory.locations:Location.may_overlap
    right: -other.size < other.start.constant - self.start.constant < self.size
    wrong: other.start.constant == self.start.constant
  effects-call:
    mistake: A call writes nothing.
    place: analysis.memory.effects:_Collector.collect
    right: own.written_handles()
    wrong: () if isinstance(node, ir.Invoke) else own.written_handles()
  speculate-division:
    mistake: An integer division cannot fail.
    place: analysis.integers.speculation:cannot_fail
    right: isinstance(expr, DIVISIONS)
    wrong: "False"
  filled-by-masked-store:
    mistake: A masked store fills a temporary.
    place: analysis.memory.temporaries:Temporaries._filled_box
    right: store.access.predicate is not None
    wrong: "False"

lowering:
  init-first-axis:
    mistake: "`init` tests only the first reduce axis."
    place: passes.lowering.lower_init:without_init
    right: all_of(tests)
    wrong: tests[0]
  match-source-offset:
    mistake: A match forgets its source's element offset.
    place: passes.lowering.lower_match_buffer:_MatchLowerer.declare
    right: source.elem_offset
    wrong: ir.IntImm(0)
  view-shift-in-elements:
    mistake: A view's shift counts elements, not bytes.
    place: extensions.views:View.start
    right: (self.source.data, shift)
    wrong: (self.source.data, ir.Mul(shift, ir.IntImm(self.buffer.dtype.size, dtype=shift.dtype)))
  block-where:
    mistake: A block's `where` is dropped.
    place: passes.lowering.lower_blocks:_BlockLowerer.visit_block
    right: block.where is None
    wrong: "True"
  flatten-ramp-stride:
    mistake: A ramp's step is not scaled by the axis's stride.
    place: ir.layout:offset_of
    right: mul(cast(index.stride, dtype), stride)
    wrong: cast(index.stride, dtype)

schedule:
  layout-of-aliased:
    mistake: "`transform_layout` accepts a buffer that has a declared alias."
    place: schedule.primitives:_require_sole_way_in
    right: alias.data is buffer.data
    wrong: "False"
  layout-drops-predicate:
    mistake: "`transform_layout` drops an access's predicate."
    place: schedule.primitives:TransformLayout.visit_access
    right: access.relocated(self.new, self.index_map.apply(access.indices, dtype), access.predicate)
    wrong: access.relocated(self.new, self.index_map.apply(access.indices, dtype), None)
  scope-of-parameter:
    mistake: "`set_scope` accepts a parameter or an alias."
    place: schedule.primitives:SetScope.__init__
    right: buffer not in _allocations(function)
    wrong: "False"

codegen:
  c-floordiv-sign:
    mistake: "`//` by a power of two truncates."
    place: codegen.operators:Operators._division
    right: infix(a, '>>', integer(divisor.bit_length() - 1))
    wrong: infix(a, '/', b)
  c-16-bit-wrap:
    mistake: 16-bit arithmetic is left in `int`.
    place: codegen.operators:Operators.ring
    right: dtype.bits >= 32
    wrong: dtype.bits >= 16
  c-eager-logic:
    mistake: "`and` and `or` evaluate both sides."
    place: codegen.operators:Operators.binary
    right: "'&&' if isinstance(node, ir.And) else '||'"
    wrong: "'&' if isinstance(node, ir.And) else '|'"
  c-double-rounding:
    mistake: float64 goes to float16 through float32.
    place: codegen.operators:Operators.convert
    right: may_round_twice(source, target)
    wrong: "False"
  c-unmasked-load:
    mistake: A masked-off lane loads what is in memory.
    place: codegen.expressions:Expressions._load
    right: node.predicate is None
    wrong: "True"
  c-overlapping-lanes:
    mistake: A vector store writes lanes before it has read them all.
    place: codegen.storage:Storage.store
    right: self.reads_other_lanes(node)
    wrong: "False"
  c-bound-reread:
    mistake: A loop's bound is evaluated in every iteration.
    place: codegen.statements:Statements.loop
    right: isinstance(stop, (ir.IntImm, Var))
    wrong: "True"
  c-float-literal:
    mistake: A float32 literal has too few digits.
    place: codegen.syntax:_decimal
    right: "0.24"
    wrong: "2.4"
  c-int64-literal:
    mistake: An int64 literal has no suffix.
    place: codegen.syntax:integer
    right: dtype.c_suffix
    wrong: "'' if dtype.name == 'int64' else dtype.c_suffix"
  c-vector-tail:
    mistake: A vector loop loses its last few iterations.
    place: codegen.statements:Statements.iterations
    right: start == stop
    wrong: "True"
  c-disjoint-always:
    mistake: Overlapping arrays run the version made for disjoint ones.
    place: codegen.functions:emit
    right: _emit_choice(versions[0], versions[1], unit)
    wrong: _emit_choice(versions[1], versions[1], unit)

printer:
  print-right-operand:
    mistake: "`a - (b - c)` loses its brackets."
    place: script.printer.expressions:ExpressionPrinter._binary
    right: precedence + 1
    wrong: precedence
  print-bare-literals:
    mistake: Two int32 literals are left for Python to combine.
    place: script.printer.expressions:ExpressionPrinter._binary
    right: is_bare(expr.a) and is_bare(expr.b)
    wrong: "False"

encoding:
  explicit-load-visit:
    mistake: Visitors skip a load's predicate.
    place: encodings.explicit:BufferLoad.visit_children
    right: visitor.visit_optional(self.predicate)
    wrong: None
  explicit-store-mutate:
    mistake: Mutators skip a store's predicate.
    place: encodings.explicit:BufferStore.mutate_children
    right: mutator.visit_optional(self.predicate)
    wrong: self.predicate
  unified-buffer-use:
    mistake: Visitors are not told of an access's buffer.
    place: encodings.unified:BufferAccess.visit_children
    right: visitor.visit_buffer_use(self.buffer)
    wrong: None
  unified-stale-predicate:
    mistake: An access is kept if only its predicate changed.
    place: encodings.unified:BufferAccess.mutate_children
    right: (buffer, indices, predicate) == (self.buffer, self.indices, self.predicate)
    wrong: (buffer, indices) == (self.buffer, self.indices)
  unified-relocated-store:
    mistake: A relocated store loses its predicate.
    place: encodings.unified:AccessStore.relocated
    right: _store(buffer, indices, self.value, predicate, span=self.span)
    wrong: _store(buffer, indices, self.value, span=self.span)
