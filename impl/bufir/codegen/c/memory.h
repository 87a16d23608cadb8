/* Allocations that do not fit the stack. */

//: ir_allocate
int posix_memalign(void **, __SIZE_TYPE__, __SIZE_TYPE__);
void *malloc(__SIZE_TYPE__);
__attribute__((malloc, noinline)) static void *ir_allocate(uint64_t size) {
  void *memory;
  if (size > (uint64_t)1 << 40) return 0;
  if (size < 1024) return malloc(size ? size : 1); /* several times as quick */
  return posix_memalign(&memory, 64, size) ? 0 : memory;
}

//: ir_release
void free(void *);
static inline void ir_release(void *variable) { free(*(void **)variable); }
