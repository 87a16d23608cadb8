/* Types that C lacks. The sections whose names start with a step of a conversion are parts of function bodies, and
   conversions.py fills in their constants. Those for floats serve vectors too, so they have no branches. */

//: ir_bits_of
static inline uint32_t ir_bits_of(float x) { return (union { float f; uint32_t u; }){.f = x}.u; }

//: ir_float_of
static inline float ir_float_of(uint32_t x) { return (union { float f; uint32_t u; }){.u = x}.f; }

//: ir_pick
/* Without a branch, which the data would make hard to predict. */
static inline uint32_t ir_pick(int first, uint32_t a, uint32_t b) { return b ^ ((a ^ b) & -(uint32_t)first); }

//: ir_less
/* Of numbers below 2^31, which vectors compare more cheaply as signed ones. */
static inline int ir_less(uint32_t a, uint32_t b) { return a < b; }

//: ir_odd_float
/* Rounds to odd, so that only a second rounding, to a narrower type, shows. */
static inline float ir_odd_float(double x) {
  float near = (float)x;
  uint32_t towards_zero = ir_bits_of(near) - (__builtin_fabs(near) > __builtin_fabs(x));
  return ir_float_of(towards_zero | (near != x));
}

//: odd_integer
/* Drops low bits that a double may not hold, and leaves a 1 above them so that no false tie forms. */
static inline double NAME(T a) { return (double)((U)(a >> 52) + 1 > 1 ? (T)(((U)a | ((a & 2047) + 2047)) & ~(U)2047) : a); }

//: IR_BITS_OF
/* The same four for vectors, of which U has uint32_t lanes and F float ones. `first` is a comparison. */
#define IR_BITS_OF(U, F, x) ((U)(x))
#define IR_FLOAT_OF(U, F, x) ((F)((U){0} + (x)))
#define IR_SIGNED(U, F, x) ((__typeof__((F){0} < (F){0}))((U){0} + (x)))
#define IR_LESS(U, F, a, b) (IR_SIGNED(U, F, a) < IR_SIGNED(U, F, b))
#define IR_PICK(U, blend, first, a, b) blend(first, (U){0} + (a), (U){0} + (b))

//: unpack_half_in_hardware
#if defined(__x86_64__) && defined(__F16C__) /* The instructions would make a signalling NaN quiet. */
  float near;
  __asm__("vmovd %1, %0\n\tvcvtph2ps %0, %0" : "=x"(near) : "r"(x));
  if (!__builtin_constant_p(x) && __builtin_expect(near == near, 1)) return near;
#endif

//: pack_half_in_hardware
#if defined(__x86_64__) && defined(__F16C__)
  float near;
  __asm__("vcvtps2ph $0, %1, %0" : "=x"(near) : "x"(x));
  if (!__builtin_constant_p(x) && __builtin_expect(x == x, 1)) return (uint16_t)ir_bits_of(near);
#endif

//: round_half_in_hardware
#if defined(__x86_64__) && defined(__F16C__)
  float near;
  __asm__("vcvtps2ph $0, %1, %0\n\tvcvtph2ps %0, %0" : "=x"(near) : "x"(x));
  if (!__builtin_constant_p(x) && __builtin_expect(x == x, 1)) return near;
#endif

//: unpack_upper_bits
  return ir_float_of(x << DROPPED);

//: pack_upper_bits
  uint32_t bits = ir_bits_of(x), top = bits >> DROPPED;
  uint32_t not_a_number = ir_pick((top & FRACTION_MASK) != 0, top, top | QUIET_NAN);
  return ir_pick(x == x, (bits + ((1u << DROPPED) / 2 - 1) + (top & 1)) >> DROPPED, not_a_number);

//: compute_upper_bits
  uint32_t bits = ir_bits_of(x);
  return ((bits + ((1u << DROPPED) / 2 - 1) + (bits >> DROPPED & 1)) | (uint32_t)(x != x)) >> DROPPED;

//: combine_upper_bits
  /* On these processors a NaN comes from an operand, or has no payload. Its low bits are 0, so rounding keeps it. */
  uint32_t bits = ir_bits_of(x), rounded = bits + ((1u << DROPPED) / 2 - 1) + (bits >> DROPPED & 1);
#if !defined(__x86_64__) && !defined(__aarch64__)
  rounded |= (uint32_t)(x != x);
#endif
  return rounded >> DROPPED;

//: unpack_finite
  uint32_t size = x & SIZE_MASK, wide = size << DROPPED, sign = x >> SIGN << 31;
  uint32_t subnormal = ir_bits_of(ir_float_of(wide + LEAST_NORMAL) - ir_float_of(LEAST_NORMAL));
  uint32_t finite = ir_pick(ir_less(size, FRACTION_MASK + 1), subnormal, wide + REBIAS);

//: unpack_ieee
  return ir_float_of(sign | ir_pick(ir_less(size, LARGEST + 1), finite, wide | 0x7f800000u));

//: unpack_fn
  return ir_float_of(sign | ir_pick(ir_less(size, LARGEST + 1), finite, 0x7fc00000u));

//: unpack_fnuz
  return ir_float_of(ir_pick(x != QUIET_NAN, sign | finite, 0x7fc00000u));

//: pack_finite
  uint32_t size = ir_bits_of(x) & 0x7fffffffu, sign = ir_bits_of(x) >> 31 << SIGN;
  uint32_t normal = (size - REBIAS + (1u << DROPPED) / 2 - 1 + ((size - REBIAS) >> DROPPED & 1)) >> DROPPED;
  uint32_t subnormal = ir_bits_of(ir_float_of(size) + ir_float_of(ALIGNER)) - ALIGNER;
  uint32_t finite = ir_pick(ir_less(size, LEAST_NORMAL), subnormal, normal);

//: pack_ieee
  uint32_t payload = size >> DROPPED & FRACTION_MASK;
  uint32_t beyond = ir_pick(ir_less(0x7f800000u, size), ir_pick(payload != 0, LARGEST + 1 + payload, QUIET_NAN), LARGEST + 1);
  return sign | ir_pick(ir_less(finite, LARGEST + 1), finite, beyond);

//: pack_fn
  return sign | ir_pick(ir_less(finite, LARGEST + 1), finite, QUIET_NAN);

//: pack_fnuz
  return ir_pick(ir_less(finite, LARGEST + 1), ir_pick(finite != 0, sign | finite, 0), QUIET_NAN);

//: unpack_integer
  return (int)((x & MASK) ^ SIGN) - SIGN;

//: pack_integer
  return (uint32_t)x & MASK;
