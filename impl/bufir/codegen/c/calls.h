/* The quick way to call a kernel: a built-in function of Python. The rules for arguments are in runtime/arguments.py;
   this only tells whether a call is like one that they accepted, and hands any other back to Python.
   It needs no Python header. HEAD and ITEMS are the bytes before an object's own fields, and before a tuple's items. */

//: repeat_call
#include <stdint.h>

/* From Python's stable binary interface, in the order of runtime/repeats.py. */
static struct ir_python {
  int (*PyGILState_Ensure)(void);
  void (*PyGILState_Release)(int);
  void *(*PyEval_SaveThread)(void);
  void (*PyEval_RestoreThread)(void *);
  void *(*PyCFunction_NewEx)(void *, void *, void *);
  int (*PyList_SetItem)(void *, intptr_t, void *);
  void *(*PySequence_GetItem)(void *, intptr_t);
  char *(*PyBytes_AsString)(void *);
  long long (*PyLong_AsLongLongAndOverflow)(void *, int *);
  double (*PyFloat_AsDouble)(void *);
  void *(*PyObject_CallObject)(void *, void *);
  void *(*PyObject_CallMethod)(void *, const char *, const char *, ...);
  void (*Py_IncRef)(void *);
  void (*Py_DecRef)(void *);
  void *none;
} ir_python;

/* Any object starts like this. The rest is the start of NumPy's PyArrayObject, which is part of its binary interface. */
struct ir_object {
  char head[HEAD - sizeof(void *)];
  uintptr_t type, data;
  int rank;
  const intptr_t *shape, *strides;
  uintptr_t base, dtype;
  unsigned flags;
};
enum { IR_WRITEABLE = 0x400, IR_WARNS_ON_WRITE = ~0x7fffffff };

/* These are as runtime/repeats.py packs them. The sizes follow a call's arguments. */
enum { IR_ARRAY, IR_INTEGER, IR_FLOAT, IR_INTEGER_AS_FLOAT };
struct ir_call { uint64_t bytes, entry, count, has_result, sizes, forbids_overlap; };
struct ir_argument {
  uint64_t kind, type;
  int64_t least, most;
  uint64_t dtype, is_written, alignment, size, offset, rank;
  int64_t axes[];
};
union ir_word { uint64_t bits; double real; };

static int ir_takes_array(const struct ir_object *array, const struct ir_argument *known) {
  if (array->dtype != known->dtype || (uint64_t)array->rank != known->rank) return 0;
  for (int axis = 0; axis < array->rank; axis++) {
    if (array->shape[axis] != known->axes[2 * axis] || array->strides[axis] != known->axes[2 * axis + 1]) return 0;
  }
  if (known->is_written && (array->flags & (unsigned)(IR_WRITEABLE | IR_WARNS_ON_WRITE)) != IR_WRITEABLE) return 0;
  return !(array->data & (known->alignment - 1));
}

static int ir_takes_scalar(void *object, const struct ir_argument *known, union ir_word *word) {
  if (known->kind == IR_FLOAT) return word->real = ir_python.PyFloat_AsDouble(object), 1;
  int overflows;
  int64_t value = ir_python.PyLong_AsLongLongAndOverflow(object, &overflows);
  if (known->kind == IR_INTEGER) word->bits = (uint64_t)value; else word->real = (double)value;
  return !overflows && known->least <= value && value <= known->most;
}

/* Whether the arguments are like those of `call`. If so, `words` is all set but for the place of the result. */
static int ir_takes(const struct ir_call *call, struct ir_object *const *objects, union ir_word *words) {
  struct { uint64_t start, stop, is_written; } spans[MOST_WORDS], *last = spans, *other;
  const struct ir_argument *known = (const void *)(call + 1);
  int overlap = 0;
  for (uint64_t i = 0; i < call->count; i++, words++, known = (const void *)(known->axes + 2 * known->rank)) {
    if (objects[i]->type != known->type) return 0;
    if (known->kind != IR_ARRAY) {
      if (!ir_takes_scalar(objects[i], known, words)) return 0;
      continue;
    }
    if (!ir_takes_array(objects[i], known)) return 0;
    uint64_t start = objects[i]->data, stop = start + known->size;
    words->bits = start - known->offset;
    if (!known->size) continue;
    for (other = spans; other < last; other++) {
      overlap |= start < other->stop && other->start < stop && (known->is_written || other->is_written);
    }
    last->start = start, last->stop = stop, last++->is_written = known->is_written;
  }
  words += call->has_result;
  for (uint64_t i = 0; i < call->sizes; i++) words++->bits = ((const uint64_t *)(const void *)known)[i];
  words->bits = (uint64_t)overlap;
  return !(overlap && call->forbids_overlap);
}

/* `state` is a list: the accepted calls as bytes, which a call of no bytes ends. `checker` takes any other call. */
static void *ir_repeat(void *pair, void *tuple) {
  void *state = *(void **)((char *)pair + ITEMS), *checker = ((void **)((char *)pair + ITEMS))[1];
  void *accepted = ir_python.PySequence_GetItem(state, 0);
  const char *calls = ir_python.PyBytes_AsString(accepted);
  uint64_t count = (uint64_t)*(intptr_t *)((char *)tuple + HEAD), result = 0;
  union ir_word words[MOST_WORDS];
  struct ir_call call;
  for (; *(const uint64_t *)(const void *)calls; calls += call.bytes) {
    call = *(const struct ir_call *)(const void *)calls;
    if (call.count != count || !ir_takes((const void *)calls, (void *)((char *)tuple + ITEMS), words)) continue;
    ir_python.Py_DecRef(accepted);
    if (call.has_result) words[count].bits = (uintptr_t)&result;
    void *thread = ir_python.PyEval_SaveThread();
    int status = ((int (*)(const void *))call.entry)(words);
    ir_python.PyEval_RestoreThread(thread);
    if (status || call.has_result) return ir_python.PyObject_CallMethod(checker, "outcome", "iK", status, result);
    return ir_python.Py_IncRef(ir_python.none), ir_python.none;
  }
  ir_python.Py_DecRef(accepted);
  return ir_python.PyObject_CallObject(checker, tuple);
}

/* Puts the built-in function for a pair of a state and a checker into a list of one item. */
void kernel(const char *python, uintptr_t pair, uintptr_t list) {
  static struct { const char *name; void *(*call)(void *, void *); int takes_tuple; const char *doc; } method = {
      "kernel", ir_repeat, 1, 0};
  ir_python = *(const struct ir_python *)(const void *)python;
  int held = ir_python.PyGILState_Ensure();
  void *function = ir_python.PyCFunction_NewEx(&method, (void *)pair, 0);
  if (function) ir_python.PyList_SetItem((void *)list, 0, function);
  ir_python.PyGILState_Release(held);
}
