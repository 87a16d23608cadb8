/* Allocations that do not fit the stack. */

//: ir_allocate
int posix_memalign(void **, __SIZE_TYPE__, __SIZE_TYPE__);
__attribute__((malloc, noinline)) static void *ir_allocate(uint64_t count, uint64_t size) {
  void *memory;
  if (count > ((uint64_t)1 << 40) / size) return 0;
  return posix_memalign(&memory, 64, count ? count * size : 1) ? 0 : memory;
}

//: ir_release
void free(void *);
static inline void ir_release(void *variable) { free(*(void **)variable); }
