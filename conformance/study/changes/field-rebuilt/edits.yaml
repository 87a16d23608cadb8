format: 1
repairs:
  - task: replace_buffer
    arms: [explicit]
    edits:
      - old: |2
                  def visit_buffer_store(self, node: BufferStore) -> Stmt:
                      return updated(node.mutate_children(self), buffer=replacements.get(node.buffer, node.buffer))
        new: |2
                  def visit_buffer_store(self, node: BufferStore) -> Stmt:
                      return updated(node.mutate_children(self), buffer=replacements.get(node.buffer, node.buffer), guard=self.visit_optional(node.guard))
      - old: |2
                      return updated(node.mutate_children(self), buffer=replacements.get(node.buffer, node.buffer))
        new: |2
                      return updated(node.mutate_children(self), buffer=replacements.get(node.buffer, node.buffer), guard=self.visit_optional(node.guard))
  - task: replace_buffer
    arms: [interface+bound, explicit+blind, unified, explicit+util, interface+util]
    edits:
      - old: |2
                      return updated(node.mutate_children(self), buffer=replacements.get(node.buffer, node.buffer))
        new: |2
                      return updated(node.mutate_children(self), buffer=replacements.get(node.buffer, node.buffer), guard=self.visit_optional(node.guard))
  - task: flatten_buffers
    arms: [explicit, interface]
    edits:
      - old: |2
                  return updated(node, buffer=flat[node.buffer], indices=(offset,))
        new: |2
                  return updated(node, buffer=flat[node.buffer], indices=(offset,), guard=node.guard)
  - task: flatten_buffers
    arms: [interface+bound, explicit+blind, unified, explicit+util, interface+util]
    edits:
      - old: |2
                      return updated(node, buffer=flat[node.buffer], indices=(offset,))
        new: |2
                      return updated(node, buffer=flat[node.buffer], indices=(offset,), guard=node.guard)
  - task: flatten_buffers
    arms: [explicit+hook]
    edits:
      - old: |2
                      return updated(moved, indices=(offset,))
        new: |2
                      return updated(moved, indices=(offset,), guard=moved.guard)
  - task: lower_views
    arms: [explicit, interface]
    edits:
      - old: |2
                  return updated(node, buffer=source, indices=tuple(map(add, node.indices, offsets)))
        new: |2
                  return updated(node, buffer=source, indices=tuple(map(add, node.indices, offsets)), guard=node.guard)
  - task: lower_views
    arms: [interface+bound, explicit+blind, unified, explicit+util, interface+util]
    edits:
      - old: |2
                      return updated(node, buffer=source, indices=tuple(map(add, node.indices, offsets)))
        new: |2
                      return updated(node, buffer=source, indices=tuple(map(add, node.indices, offsets)), guard=node.guard)
  - task: double_buffer
    arms: [explicit, interface]
    edits:
      - old: |2
                  return updated(node, buffer=doubled, indices=(floormod(step, 2), *node.indices))
        new: |2
                  return updated(node, buffer=doubled, indices=(floormod(step, 2), *node.indices), guard=node.guard)
  - task: double_buffer
    arms: [interface+bound, explicit+blind, unified, explicit+util, interface+util, unified+direction]
    edits:
      - old: |2
                      return updated(node, buffer=doubled, indices=(floormod(step, 2), *node.indices))
        new: |2
                      return updated(node, buffer=doubled, indices=(floormod(step, 2), *node.indices), guard=node.guard)
  - task: double_buffer
    arms: [explicit+hook]
    edits:
      - old: |2
                      return updated(node, indices=(floormod(step, 2), *node.indices))
        new: |2
                      return updated(node, indices=(floormod(step, 2), *node.indices), guard=node.guard)
  - task: change_storage_type
    arms: [explicit, explicit+blind, explicit+util, interface+util]
    edits:
      - old: |2
                      return updated(node, buffer=retyped, value=Cast(node.value, dtype=dtype.with_lanes(node.value.dtype.lanes)))
        new: |2
                      return updated(node, buffer=retyped, value=Cast(node.value, dtype=dtype.with_lanes(node.value.dtype.lanes)), guard=node.guard)
      - old: |2
                      return Cast(updated(node, buffer=retyped), dtype=node.dtype) if node.buffer is buffer else node
        new: |2
                      return Cast(updated(node, buffer=retyped, guard=node.guard), dtype=node.dtype) if node.buffer is buffer else node
  - task: change_storage_type
    arms: [unified]
    edits:
      - old: |2
                      return updated(node, buffer=retyped, value=Cast(node.value, dtype=dtype.with_lanes(node.value.dtype.lanes)))
        new: |2
                      return updated(node, buffer=retyped, value=Cast(node.value, dtype=dtype.with_lanes(node.value.dtype.lanes)), guard=node.access.guard)
      - old: |2
                      return Cast(updated(node, buffer=retyped), dtype=node.dtype) if node.buffer is buffer else node
        new: |2
                      return Cast(updated(node, buffer=retyped, guard=node.access.guard), dtype=node.dtype) if node.buffer is buffer else node
  - task: change_storage_type
    arms: [explicit+hook]
    edits:
      - old: |2
                      return updated(node, value=Cast(node.value, dtype=dtype.with_lanes(node.value.dtype.lanes)))
        new: |2
                      return updated(node, value=Cast(node.value, dtype=dtype.with_lanes(node.value.dtype.lanes)), guard=node.guard)
  - task: cache_read
    arms: [explicit, explicit+blind, explicit+util, interface+util]
    edits:
      - old: |2
                      return updated(node, buffer=cache) if node.buffer is buffer else node
        new: |2
                      return updated(node, buffer=cache, guard=node.guard) if node.buffer is buffer else node
  - task: cache_read
    arms: [unified]
    edits:
      - old: |2
                      return updated(node, buffer=cache) if node.buffer is buffer else node
        new: |2
                      return updated(node, buffer=cache, guard=node.access.guard) if node.buffer is buffer else node
