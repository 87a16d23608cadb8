/* Vector code. */

//: ir_hidden
/* The same index. When gcc can see that it is a truth value, it may read element -1 for element 1. */
static inline int64_t ir_hidden(int64_t index) {
#ifndef __clang__
  __asm__("" : "+r"(index));
#endif
  return index;
}

//: ir_floats
#ifdef __AVX512F__
typedef float ir_floats __attribute__((vector_size(64), aligned(4)));
#else
typedef float ir_floats __attribute__((vector_size(32), aligned(4)));
#endif
typedef uint16_t ir_halves __attribute__((vector_size(sizeof(ir_floats) / 2), aligned(2)));

//: ir_unpack_halves
static inline void ir_unpack_halves(float to[16], const uint16_t from[16]) {
#ifdef __F16C__
  for (unsigned i = 0; i < 64 / sizeof(ir_floats); i++)
    __asm__("vcvtph2ps %1, %0" : "=v"(((ir_floats *)to)[i]) : "v"(((const ir_halves *)from)[i]));
#else
  for (int i = 0; i < 16; i++) to[i] = ir_unpack_half(from[i]);
#endif
}

//: ir_pack_halves
static inline void ir_pack_halves(uint16_t to[16], const float from[16]) {
#ifdef __F16C__
  for (unsigned i = 0; i < 64 / sizeof(ir_floats); i++)
    __asm__("vcvtps2ph $0, %1, %0" : "=v"(((ir_halves *)to)[i]) : "v"(((const ir_floats *)from)[i]));
#else
  for (int i = 0; i < 16; i++) to[i] = ir_pack_half(from[i]);
#endif
}

//: ir_widen
#if defined(__x86_64__) && !defined(__clang__)
/* gcc has a dot product of 16-bit lanes, but uses a slower sequence if it can see that they came from bytes. */
__attribute__((const, noipa)) static int16_t ir_hidden_zero(void) { return 0; }
static inline int32_t ir_widen(int16_t byte) { return (int16_t)(byte ^ ir_hidden_zero()); }
#else
static inline int32_t ir_widen(int16_t byte) { return byte; }
#endif

//: IR_KEEP_SCALAR
/* gcc can vectorize a group of conditional loads wrongly. A loop that holds this is not vectorized. */
#if defined(__AVX__) && !defined(__clang__)
#define IR_KEEP_SCALAR __asm__ volatile("")
#else
#define IR_KEEP_SCALAR
#endif

//: IR_KEEP_ORDER
/* gcc can vectorize a loop across a dependence between its iterations. A loop that holds this is not vectorized. */
#ifndef __clang__
#define IR_KEEP_ORDER __asm__ volatile("")
#else
#define IR_KEEP_ORDER
#endif

//: IR_VECTOR_MATH
#if defined(__x86_64__) && !defined(__clang__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235
#define IR_VECTOR_MATH __attribute__((simd("notinbranch")))
#else
#define IR_VECTOR_MATH
#endif
