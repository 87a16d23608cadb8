format: 1
summary: A load hook and a store hook.
module: arm_explicit
encoding: explicit
load: {hook: visit_buffer_load, node: BufferLoad}
store: {hook: visit_buffer_store, node: BufferStore}
fixed_cost:
  bufir.encodings.explicit: [BufferLoad, BufferStore, ExplicitVisitor, ExplicitMutator]
