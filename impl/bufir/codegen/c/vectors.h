/* Vector code, in the vector types of GNU C. It is right on any machine, and fastest where the vectors fit registers.
   NAME is a function's name, V its vector type, T the type of a lane, LANES their number and BYTES their size. */

//: IR_VECTORS
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wpsabi"
/* The bytes of the widest vector for which x86 instructions are named here. */
#if !defined(__x86_64__) || !defined(__AVX2__) || !defined(__F16C__) || !defined(__FMA__)
#define IR_AVX 0
#elif defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#define IR_AVX 64
#define IR_ROUND "vrndscale"
#else
#define IR_AVX 32
#define IR_ROUND "vround"
#endif
/* An operand that may be in memory. Given the choice, clang would always put it there. */
#ifdef __clang__
#define IR_ANYWHERE "v"
#else
#define IR_ANYWHERE "vm"
#endif
#if defined(__clang__) || __GNUC__ >= 12
#define IR_SHUFFLE(picks, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define IR_SHUFFLE(picks, a, b, ...) __builtin_shuffle(a, b, (picks){__VA_ARGS__})
#endif
/* A scalar of which gcc cannot tell that it is a lane of some vector. */
#if defined(__AVX512F__) && !defined(__clang__)
#define IR_HIDDEN(type, ...) ({ type ir_hidden = (__VA_ARGS__); __asm__("" : "+vr"(ir_hidden)); ir_hidden; })
#else
#define IR_HIDDEN(type, ...) (__VA_ARGS__)
#endif

//: vector_type
typedef T V __attribute__((vector_size(BYTES), aligned(sizeof(T))));

//: vector_function
__attribute__((unused, always_inline)) static inline V NAME(PARAMETERS) {
  BODY
}

//: vector_conversion
/* gcc 12 drops a narrowing that a widening follows, so it must not see where a converted value came from. */
V r = __builtin_convertvector(a, V);
#if defined(__clang__)
#elif defined(__x86_64__) && (BYTES == 16 || IR_AVX >= BYTES)
  __asm__("" : "+v"(r));
#elif defined(__aarch64__) && BYTES == 16
  __asm__("" : "+w"(r));
#else
  __asm__("" : "+m"(r));
#endif
  return r;

//: vector_instruction
V r = FIRST;
#if CONDITION
  __asm__(INSTRUCTION);
#else
  OTHERWISE
#endif
  return r;

//: vector_narrowing
/* GATHER moves the bytes that are kept to the start of each half, and JOIN joins the halves. */
#if IR_AVX == 32
  __typeof__(a) upper;
  __asm__(GATHER "vextracti128 $1, %0, %x1\n\t" JOIN " %x1, %x0, %x0" : "+x"(a), "=x"(upper) : "x"(BYTES));
  return *(V *)&a;
#else
  return OTHERWISE;
#endif

//: vector_join
#if IR_AVX >= BYTES && !defined(__clang__)
  V r;
  __asm__(INSTRUCTION : "=x"(r) : "x"(a), "xm"(b));
  return r;
#else
  return (V){LANES};
#endif

//: vector_library_call
#if defined(__x86_64__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235 && (BYTES == 16 || IR_AVX >= BYTES)
  V SYMBOL(PARAMETERS) __attribute__((const));
  return SYMBOL(ARGUMENTS);
#else
  V r = a;
  OTHERWISE
  return r;
#endif

//: vector_masked_load
V r = {0};
#if IR_AVX == 64 && SIZE >= 16
  __asm__(MOVE " %1, %0%{%2%}%{z%}" : "=v"(r) : "m"(*(const char (*)[BYTES])a), "Yk"(MASK));
#else
  __builtin_memcpy(&r, a, BYTES);
#endif
  return r;
