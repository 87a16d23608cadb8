format: 1
module: arm_unified
encoding: unified
load: {hook: visit_access_load, node: AccessLoad}
store: {hook: visit_access_store, node: AccessStore}
access: {hook: visit_access, node: BufferAccess}
location_field: access
fixed_cost:
  bufir.encodings.unified:
    [BufferAccess, AccessLoad, AccessStore, UnifiedVisitor, UnifiedMutator, _visit_access, _mutate_access]
