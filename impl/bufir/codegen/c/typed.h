/* Operations that exist for each type. NAME is the function's name, T its type, U the unsigned type of the same width,
   and BITS that width. */

//: min
static inline T NAME(T a, T b) { return a < b ? a : b; }

//: max
static inline T NAME(T a, T b) { return a > b ? a : b; }

//: div
static inline T NAME(T a, T b) { return (T)(a / b); }

//: umod
static inline T NAME(T a, T b) { return (T)(a % b); }

//: mod
static inline T NAME(T a, T b) { return (T)(b == -1 ? 0 : a % b); }

//: floordiv
static inline T NAME(T a, T b) { return (T)(a / b - (a % b != 0 && (a ^ b) < 0)); }

//: floormod
static inline T NAME(T a, T b) {
  T rest = (T)(b == -1 ? 0 : a % b);
  return (T)(rest != 0 && (rest ^ b) < 0 ? rest + b : rest);
}

//: floordiv_positive
static inline T NAME(T a, T b) {
  T sign = (T)(a >> (BITS - 1));
  return (T)((T)((U)(a ^ sign) / (U)b) ^ sign);
}

//: floormod_positive
static inline T NAME(T a, T b) {
  T rest = (T)(a % b);
  return (T)(rest + (b & rest >> (BITS - 1)));
}

//: select
static inline T NAME(_Bool first, T a, T b) { return first ? a : b; }

//: shl
static inline T NAME(T a, T count) { return (T)((U)a << count); }

//: shr
static inline T NAME(T a, T count) { return (T)(a >> count); }

//: zero_if_small
/* Without this, gcc folds `(float)(int)x` to `truncf(x)`, which makes -0.75 into -0.0. */
static inline T NAME(T a) { return __builtin_fabs(a) < 1 ? 0 : a; }

//: add
/* Written in line, gcc folds `0.0 - (double)i` to a negation, which gives -0.0. */
static inline T NAME(T a, T b) { return a + b; }

//: sub
static inline T NAME(T a, T b) { return a - b; }
