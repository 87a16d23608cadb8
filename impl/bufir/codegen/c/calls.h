/* The quick way to call a kernel from Python. The rules for arguments are in runtime/arguments.py; this only tells
   whether a call is like one that they accepted. HEAD and ITEMS are the bytes before an object's and a tuple's own. */

//: repeat_call
#include <stdint.h>

/* The start of NumPy's PyArrayObject, which is part of its binary interface. */
struct ir_array {
  char head[HEAD - sizeof(void *)];
  uintptr_t type, data;
  int rank;
  const intptr_t *shape, *strides;
  uintptr_t base, dtype;
  unsigned flags;
};
enum { IR_WRITEABLE = 0x400, IR_WARNS_ON_WRITE = ~0x7fffffff };

/* These two are as runtime/repeats.py packs them. */
struct ir_call { uint64_t bytes, entry, array_type, count, sizes, forbids_overlap; };
struct ir_argument { uint64_t dtype, value, is_fixed, is_written, alignment, size, offset, rank; int64_t axes[]; };

static int ir_is_alike(const struct ir_array *array, const struct ir_argument *known, uint64_t array_type) {
  if (array->type != array_type || array->dtype != known->dtype || (uint64_t)array->rank != known->rank) return 0;
  for (int axis = 0; axis < array->rank; axis++) {
    if (array->shape[axis] != known->axes[2 * axis] || array->strides[axis] != known->axes[2 * axis + 1]) return 0;
  }
  if (known->is_written && (array->flags & (unsigned)(IR_WRITEABLE | IR_WARNS_ON_WRITE)) != IR_WRITEABLE) return 0;
  return !(array->data & (known->alignment - 1));
}

static int ir_repeat(const struct ir_call *call, const struct ir_array *const *objects, const uint64_t *scalars) {
  uint64_t words[MOST_WORDS], spans = 0, count = call->count;
  struct { uint64_t start, size, is_written; } seen[MOST_WORDS];
  int overlap = 0;
  const struct ir_argument *known = (const void *)(call + 1);
  for (uint64_t i = 0; i < count; i++, known = (const void *)(known->axes + 2 * known->rank)) {
    if (!known->dtype) {
      words[i] = *scalars++;
      if (known->is_fixed && words[i] != known->value) return -1;
      continue;
    }
    if (!ir_is_alike(objects[i], known, call->array_type)) return -1;
    uint64_t start = objects[i]->data;
    words[i] = start - known->offset;
    if (!known->size) continue;
    for (uint64_t other = 0; other < spans; other++) {
      int meets = start < seen[other].start + seen[other].size && seen[other].start < start + known->size;
      overlap |= meets && (known->is_written || seen[other].is_written);
    }
    seen[spans].start = start, seen[spans].size = known->size, seen[spans++].is_written = known->is_written;
  }
  for (uint64_t i = 0; i < call->sizes; i++) words[count + i] = ((const uint64_t *)(const void *)known)[i];
  if (overlap && call->forbids_overlap) return -1;
  __builtin_memcpy(words + count + call->sizes, &overlap, sizeof overlap);
  return ((int (*)(const uint64_t *))call->entry)(words);
}

/* Runs the kernel and returns its status, or else returns -1. A call of no bytes ends the list. */
int kernel(const char *calls, uintptr_t tuple, const char *scalars) {
  int status = -1;
  for (const struct ir_call *call; status < 0 && (call = (const void *)calls)->bytes; calls += call->bytes) {
    if (call->count != (uint64_t)*(const intptr_t *)(tuple + HEAD)) break;
    status = ir_repeat(call, (const void *)(tuple + ITEMS), (const void *)scalars);
  }
  return status;
}
