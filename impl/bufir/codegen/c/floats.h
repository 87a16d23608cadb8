/* Types that C lacks. The sections whose names start with `pack` or `unpack` are parts of function bodies, and
   conversions.py fills in their constants. Those for floats serve vectors too, so they have no branches. */

//: ir_bits_of
static inline uint32_t ir_bits_of(float x) { return (union { float f; uint32_t u; }){.f = x}.u; }

//: ir_float_of
static inline float ir_float_of(uint32_t x) { return (union { float f; uint32_t u; }){.u = x}.f; }

//: ir_pick
/* Without a branch, which the data would make hard to predict. */
static inline uint32_t ir_pick(int first, uint32_t a, uint32_t b) { return b ^ ((a ^ b) & -(uint32_t)first); }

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

//: IR_PICK
/* The same three for vectors, of which U has uint32_t lanes and F float ones. `first` is a comparison. */
#define IR_BITS_OF(U, F, x) ((U)(x))
#define IR_FLOAT_OF(U, F, x) ((F)((U){0} + (x)))
#define IR_PICK(U, F, first, a, b) ((b) ^ (((a) ^ (b)) & (U)(first)))

//: unpack_upper_bits
  return ir_float_of(x << DROPPED);

//: pack_upper_bits
  uint32_t bits = ir_bits_of(x), top = bits >> DROPPED;
  uint32_t not_a_number = ir_pick((top & FRACTION_MASK) != 0, top, top | QUIET_NAN);
  return ir_pick(x == x, (bits + ((1u << DROPPED) / 2 - 1) + (top & 1)) >> DROPPED, not_a_number);

//: unpack_finite
  uint32_t size = x & SIZE_MASK, wide = size << DROPPED, sign = x >> SIGN << 31;
  uint32_t subnormal = ir_bits_of(ir_float_of(wide + LEAST_NORMAL) - ir_float_of(LEAST_NORMAL));
  uint32_t finite = ir_pick(size <= FRACTION_MASK, subnormal, wide + REBIAS);

//: unpack_ieee
  return ir_float_of(sign | ir_pick(size <= LARGEST, finite, wide | 0x7f800000u));

//: unpack_fn
  return ir_float_of(sign | ir_pick(size <= LARGEST, finite, 0x7fc00000u));

//: unpack_fnuz
  return ir_float_of(ir_pick(x != QUIET_NAN, sign | finite, 0x7fc00000u));

//: pack_finite
  uint32_t size = ir_bits_of(x) & 0x7fffffffu, sign = ir_bits_of(x) >> 31 << SIGN;
  uint32_t normal = (size - REBIAS + (1u << DROPPED) / 2 - 1 + ((size - REBIAS) >> DROPPED & 1)) >> DROPPED;
  uint32_t subnormal = ir_bits_of(ir_float_of(size) + ir_float_of(ALIGNER)) - ALIGNER;
  uint32_t finite = ir_pick(size < LEAST_NORMAL, subnormal, normal);

//: pack_ieee
  uint32_t payload = size >> DROPPED & FRACTION_MASK;
  uint32_t beyond = ir_pick(size > 0x7f800000u, ir_pick(payload != 0, LARGEST + 1 + payload, QUIET_NAN), LARGEST + 1);
  return sign | ir_pick(finite <= LARGEST, finite, beyond);

//: pack_fn
  return sign | ir_pick(finite <= LARGEST, finite, QUIET_NAN);

//: pack_fnuz
  return ir_pick(finite <= LARGEST, ir_pick(finite != 0, sign | finite, 0), QUIET_NAN);

//: unpack_integer
  return (int)((x & MASK) ^ SIGN) - SIGN;

//: pack_integer
  return (uint32_t)x & MASK;
