/* Float formats that C lacks. */

//: ir_bits_of
static inline uint32_t ir_bits_of(float x) { return (union { float f; uint32_t u; }){.f = x}.u; }

//: ir_float_of
static inline float ir_float_of(uint32_t x) { return (union { float f; uint32_t u; }){.u = x}.f; }

//: ir_pick
/* Without a branch, which would keep a loop from becoming vector code. */
static inline uint32_t ir_pick(int first, uint32_t a, uint32_t b) { return b ^ ((a ^ b) & -(uint32_t)first); }

//: ir_unpack_half
/* A float16 is 16 bits in memory and a float in a variable. Not every compiler has _Float16. */
__attribute__((unused)) static inline float ir_unpack_half(uint32_t half) {
  uint32_t size = half << 17 >> 4;
  uint32_t subnormal = ir_bits_of(ir_float_of(size + 0x38800000u) - 0x1p-14f);
  uint32_t finite = ir_pick(size < 0x800000u, subnormal, size + 0x38000000u);
  return ir_float_of(half >> 15 << 31 | ir_pick(size < 0xf800000u, finite, size | 0x70000000u));
}

//: ir_pack_half
__attribute__((unused)) static inline uint16_t ir_pack_half(float x) {
  uint32_t size = ir_bits_of(x) & 0x7fffffffu, payload = size >> 13 & 0x3ffu;
  uint32_t normal = (size - 0x38000000u + 0xfffu + (size >> 13 & 1)) >> 13;
  uint32_t finite = ir_pick(size < 0x38800000u, ir_bits_of(ir_float_of(size) + 0.5f) - 0x3f000000u, normal);
  uint32_t beyond = ir_pick(size > 0x7f800000u, 0x7c00u | ir_pick(payload != 0, payload, 0x200u), 0x7c00u);
  return (uint16_t)(ir_bits_of(x) >> 31 << 15 | ir_pick(size < 0x47800000u, finite, beyond));
}

//: ir_half
__attribute__((unused)) static inline float ir_half(float x) { return ir_unpack_half(ir_pack_half(x)); }

//: ir_half_of_double
/* Rounds to odd on the way through float, so that the second rounding is the only one that shows. */
static inline float ir_half_of_double(double x) {
  float near = (float)x;
  uint32_t towards_zero = ir_bits_of(near) - (__builtin_fabs(near) > __builtin_fabs(x));
  return ir_half(ir_float_of(towards_zero | (near != x)));
}
