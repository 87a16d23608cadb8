format: 1
summary: A shared node, whose hook cannot see direction.
module: arm_unified
encoding: unified
load: {hook: visit_access_load, node: AccessLoad}
store: {hook: visit_access_store, node: AccessStore}
access: {hook: visit_access, node: BufferAccess}
location_field: access
fixed_cost:
  bufir.encodings.unified: [BufferAccess, _HoldsAccess, AccessLoad, AccessStore, UnifiedVisitor, UnifiedMutator]
  arm_unified: [AnyNode, updated]
